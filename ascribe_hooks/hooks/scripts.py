"""The plain hook scripts. Starting Python is most of a hook's time, so each script first asks if there is any work."""

import os
import shlex
import sys

# Installed scripts outlive versions: `ascribe-hooks hook STAGE ARGUMENTS` must keep its meaning, and `is_ours` must
# go on knowing every text that was released.
_START = """\
#!/bin/sh
# Written by `ascribe-hooks install`; `ascribe-hooks uninstall` removes it.
"""
_CALL = """\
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

# A pattern that starts with `*` and has no other wildcard is the quickest for git to match.
_TRACKED = """\
tracked() { GIT_LITERAL_PATHSPECS=0 GIT_GLOB_PATHSPECS=0 GIT_NOGLOB_PATHSPECS=0 git ls-files -- "*$1"; }
"""
_HAS_PERSONAL_MEMOS = """\
has_personal_memos() {
    tracked ascribe.toml | {
        while IFS= read -r model; do
            case $model in '"'*) exit 0 ;; esac  # git has quoted the name, so leave it to Python
            [ -d "${model%ascribe.toml}.ascribe/memos" ] && exit 0
        done
        exit 1
    }
}
"""
_GUARDS = {
    "commit-msg": _TRACKED + '[ -n "$(tracked MEM.md)" ] || exit 0\n',
    "post-commit": _TRACKED
    + _HAS_PERSONAL_MEMOS
    + """\
# A rebase is relinked at its end. After an ordinary commit, only personal memos can have anything to follow.
state=${GIT_DIR:-.git}
[ -d "$state" ] || state=$(git rev-parse --git-dir)
if [ -d "$state/rebase-merge" ] || [ -d "$state/rebase-apply" ]; then exit 0; fi
case $(git log -g -1 --no-show-signature --format=%gs HEAD -- 2>/dev/null) in
    "commit: "* | "commit (amend): "* | "commit (initial): "*)
        [ -d "$state/sequencer" ] || has_personal_memos || exit 0 ;;
esac
""",
    "post-rewrite": '[ "$1" = rebase ] || exit 0\n',
    "post-checkout": _TRACKED
    + _HAS_PERSONAL_MEMOS
    + '[ "$3" = 1 ] && [ "$1" != "$2" ] && has_personal_memos || exit 0\n',
}


def _call(stage: str) -> str:
    python = shlex.quote(sys.executable.replace(os.sep, "/"))
    ending = " || true" if stage.startswith("post-") else ""
    return _CALL.format(python=python, stage=stage, ending=ending)


def script(stage: str) -> str:
    return _START + _GUARDS.get(stage, "") + _call(stage)


def is_ours(text: str, stage: str) -> bool:
    """One of our scripts and nothing more, whichever Python it names. One that a user has added to is theirs."""

    def shape(whole: str) -> list[str]:
        return [line for line in whole.splitlines() if not line.startswith("python=")]

    from_0_1 = _START + _call(stage)
    return shape(text) in (shape(script(stage)), shape(from_0_1))


def line_to_add(stage: str) -> str:
    """For a hook script of the user's own."""
    on_failure = "true" if stage.startswith("post-") else "exit $?"
    return f'ascribe-hooks hook {stage} "$@" || {on_failure}'


def calls_us(text: str, stage: str) -> bool:
    calls = (f"ascribe-hooks hook {stage}", f"ascribe_hooks hook {stage}")
    return any(call in line for line in text.splitlines() if not line.lstrip().startswith("#") for call in calls)
