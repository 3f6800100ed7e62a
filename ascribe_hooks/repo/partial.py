"""A partial clone. Left to itself, git would fetch each missing object as it is read, and die when offline."""

import os
from collections.abc import Callable, Collection, Iterable
from itertools import islice

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.process import Running

_MOST_FETCHED_AHEAD = 5000
# As git's own lazy fetch, with no maintenance afterwards.
_FETCH = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no")


class PartialClone:
    def __init__(self, start: Callable[..., Running]) -> None:
        self._start = start
        self._is_here: dict[str, bool] = {}
        self._has_fetched = False
        self._is_offline = os.environ.get("GIT_NO_LAZY_FETCH", "0").lower() not in ("", "0", "false", "no", "off")

    def absent(self, ids: Iterable[str]) -> set[str]:
        """Those that are yet to be fetched."""
        wanted = set(ids)
        if unknown := wanted.difference(self._is_here):  # `- keys()` would walk all that is known
            options = ("--objects", "--no-object-names", "--filter=tree:0", "--ignore-missing", "--missing=allow-any")
            here = set(self._start("rev-list", *options, "--stdin").output(_as_lines(unknown)).split())
            self._is_here |= {one: one in here for one in unknown}
        return {one for one in wanted if not self._is_here[one]}

    def fetch(self, ids: Iterable[str], likely_next: Callable[[], Iterable[str]]) -> set[str]:
        """Fetch in one go those that are absent. Returns the ones that couldn't be had."""
        needed = self.absent(ids)
        if not needed or self._is_offline:
            return needed
        # A second fetch is a sign that the caller reads file by file.
        ahead = self.absent(islice(likely_next(), _MOST_FETCHED_AHEAD)) if self._has_fetched else set()
        self._has_fetched = True
        self._is_offline = not any(self._fetch_from(remote, needed | ahead) for remote in self._remotes())
        for one in needed | ahead:
            del self._is_here[one]
        return needed & self.absent(needed | ahead)

    def _settings(self, pattern: str) -> dict[str, str]:
        records = self._start("config", "-z", "--get-regexp", pattern).output(allowed=(0, 1)).split("\0")[:-1]
        return {name: value for name, _, value in (record.partition("\n") for record in records)}

    def _remotes(self) -> list[str]:
        promising = (name for name, value in self._settings(r"^remote\..*\.promisor$").items() if value != "false")
        names = [name.removeprefix("remote.").removesuffix(".promisor") for name in promising]
        return list(dict.fromkeys([*names, *self._settings(r"^extensions\.partialclone$").values()]))

    def lacks_trees(self) -> bool:
        return any("tree:" in value for value in self._settings(r"^remote\..*\.partialclonefilter$").values())

    def _fetch_from(self, remote: str, ids: Collection[str]) -> bool:
        command = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", *_FETCH, "--filter=blob:none", "--stdin")
        try:
            self._start(*command, "--", remote).output(_as_lines(ids))
        except CannotRun:
            return False
        return True


def _as_lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{one}\n" for one in ids).encode()
