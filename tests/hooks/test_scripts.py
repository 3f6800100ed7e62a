"""Which git commands make the plain scripts start Python."""

import re
import sys

import pytest

from ascribe_hooks.hooks.stages import STAGES
from hooked import MINE, OLD, commit
from sandbox import posix_only

pytestmark = posix_only

FIRST_RELEASE = """\
#!/bin/sh
# Written by `ascribe-hooks install`; `ascribe-hooks uninstall` removes it.
python={python}
if [ -x "$python" ]; then
    "$python" -P -m ascribe_hooks hook {stage} "$@"
elif command -v ascribe-hooks >/dev/null 2>&1; then
    ascribe-hooks hook {stage} "$@"
else
    echo "ascribe-hooks is no longer installed: install it again, or delete $0" >&2
    false
fi{ending}
"""
COMMIT = ["commit", "--allow-empty", "--message", "Edit"]
STARTS = {
    "a commit": ({}, COMMIT, ["pre-commit"]),
    "an amend": ({}, [*COMMIT, "--amend"], ["pre-commit"]),
    "a commit beside personal memos": ({MINE: OLD}, COMMIT, ["pre-commit", "post-commit"]),
    "the same, in a folder with an odd name": (
        {"é x/ascribe.toml": "", f"é x/{MINE}": OLD},
        COMMIT,
        ["pre-commit", "post-commit"],
    ),
    "a commit in a MEM project": ({"kb/MEM.md": ""}, COMMIT, ["pre-commit", "commit-msg"]),
    "a switch": ({}, ["switch", "other"], []),
    "a switch beside personal memos": ({MINE: OLD}, ["switch", "other"], ["post-checkout"]),
    "a checkout of files": ({MINE: OLD}, ["checkout", "other", "--", "."], []),
    "a merge": ({}, ["merge", "other"], ["post-merge"]),
    "a rebase": ({}, ["rebase", "other"], ["post-rewrite"]),
    "a cherry-pick": ({}, ["cherry-pick", "other"], ["post-commit"]),
}


@pytest.mark.parametrize(("files", "words", "stages"), STARTS.values(), ids=STARTS)
def test_python_starts_only_where_there_may_be_work(plain, files, words, stages):
    with plain.branch("other"):
        plain.commit({"theirs.txt": ""})
    plain.commit(files | {"ours.txt": ""})
    # In Python's place, a program that only says which stage called it.
    plain.write({".git/tell": '#!/bin/sh\necho "started for $5"\n'})
    (plain.path / ".git/tell").chmod(0o755)
    for stage in STAGES:
        script = re.sub("python=.*", "python=.git/tell", plain.read(f".git/hooks/{stage}"))
        plain.write({f".git/hooks/{stage}": script})
    assert re.findall(r"started for (\S+)", plain.git(*words).said) == stages


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_the_scripts_of_the_first_release_work_and_are_ours(plain, command):
    current = {stage: plain.read(f".git/hooks/{stage}") for stage in STAGES}
    for stage in STAGES:
        ending = " || true" if stage.startswith("post-") else ""
        plain.write({f".git/hooks/{stage}": FIRST_RELEASE.format(python=sys.executable, stage=stage, ending=ending)})
    assert "memo-detached" in commit(plain.stage({"docs/guide.md": None})).said
    assert plain.run(command).code == 0
    after = {hook.name: hook.read_text() for hook in (plain.path / ".git/hooks").iterdir() if hook.name in STAGES}
    assert after == (current if command == "install" else {})
