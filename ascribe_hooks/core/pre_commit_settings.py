"""Pre-commit hides the files of its top-level `exclude` from other hooks. Ours take no file names, so they ask here."""

import os
import re

from ascribe_hooks.repo.facts import File, Reader

SETTINGS_FILE = ".pre-commit-config.yaml"

_EXCLUDE = Reader("pre-commit-exclude", f"{__name__}:read_exclude", str)


def read_exclude(data: bytes) -> str:
    """Settings that are broken are pre-commit's to report."""
    if b"exclude" not in data:
        return ""
    import yaml

    try:
        settings = yaml.load(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return re.compile(settings["exclude"]).pattern or ""
    except (yaml.YAMLError, re.error, TypeError, KeyError, ValueError):
        return ""


def exclude_in(settings: File) -> str:
    """A pattern to search paths for. Empty unless pre-commit or prek is running us."""
    return settings.facts(_EXCLUDE) if "PRE_COMMIT" in os.environ else ""
