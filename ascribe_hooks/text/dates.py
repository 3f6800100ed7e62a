"""Dates, in the one spelling that can't be misread."""

import re
from datetime import date

_ISO = re.compile(r"(?<![0-9])[0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9])")


def as_date(text: str) -> date | None:
    """The date, when the whole text is a real YYYY-MM-DD."""
    try:
        return date.fromisoformat(text) if _ISO.fullmatch(text) else None
    except ValueError:
        return None


def first_date(text: str) -> date | None:
    return next(filter(None, map(as_date, _ISO.findall(text))), None)
