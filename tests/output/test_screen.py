import pytest

from ascribe_hooks.model.findings import Finding, Problem, Report
from ascribe_hooks.output.findings import as_text
from ascribe_hooks.output.screen import Block, fit


def block(name, size):
    return Block(name, [str(number) for number in range(size)])


@pytest.mark.parametrize(
    ("sizes", "room", "lines", "dropped"),
    [
        ([3], 4, "a 0 1 2", 0),
        ([9], 4, "a 0 1 and 7 more", 0),
        ([9, 2], 6, "a 0 and 8 more b 0 1", 0),
        ([9, 2, 5], 6, "a 0 and 8 more b 0 1", 5),
        ([9, 2], 1, "a 0 and 8 more", 2),
    ],
)
def test_blocks_are_shortened_before_any_is_dropped(sizes, room, lines, dropped):
    shown, uncounted = fit([block(name, size) for name, size in zip("abc", sizes, strict=False)], room)
    assert (" ".join(map(str.strip, shown)), uncounted) == (lines, dropped)


def test_findings_of_one_rule_and_group_share_a_heading():
    def finding(rule, line, group):
        return Finding(
            rule, "advice", Problem("p.md", line, "a message", group=group), hints=("for all", f"for {line}")
        )

    findings = [finding("one", line, "a.py moved\x1b") for line in range(1, 8)]
    assert as_text(Report([*findings, finding("two", 8, "a.py moved\x1b"), finding("one", 9, "")])).splitlines() == [
        "advice one: a.py moved\\x1b",
        "  p.md:1, p.md:2, p.md:3, p.md:4, p.md:5 and 2 more",
        "  for all",
        "advice two: a.py moved\\x1b",
        "  p.md:8",
        "  for all",
        "  for 8",
        "p.md:9:1: advice one: a message",
        "  for all",
        "  for 9",
        "9 advice.",
    ]
