"""The two ways in which bad input ends: the run stops, or one file is set aside."""


class CannotRun(Exception):
    """The command can't do its job. The message names the cause, and the exit code is 2."""


class Unreadable(Exception):
    """One file isn't text that we can read. The message completes "this page …"."""
