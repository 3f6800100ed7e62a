import pytest

from ascribe_hooks.text.similarity import nearest


@pytest.mark.parametrize(
    ("name", "choice", "is_offered"),
    [
        ("#300-2022-07-13", "#630-2022-07-16", False),
        ("2026-03-01.md", "2026-03-02.md", False),
        ("#v1-2-3", "#v123", True),
        ("#300-2022-07", "#300-2022-07-13", True),
        ("#step-2-install", "#step-3-install", True),
    ],
)
def test_another_version_or_date_is_no_slip(name, choice, is_offered):
    assert nearest(name, [choice]) == (choice if is_offered else None)
