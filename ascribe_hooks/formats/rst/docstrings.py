"""The labels in a source file, which autodoc may bring into a site."""

import re

from ascribe_hooks.text.slugs import docutils_name

_LABEL = r"\.\. +_`?([^`\n]{1,200}?)`?:(?=\s*?(?:\n|\"{3}|'{3}))|(?<!\w)_`([^`]{1,200})`|:name: +([^\n]{1,200})"


def labels_in(data: bytes) -> list[str]:
    """One in a comment or in any other string counts too, which at worst hides a broken reference."""
    if not (b".. " in data or b"_`" in data):
        return []
    return [docutils_name("".join(groups)) for groups in re.findall(_LABEL, data.decode(errors="replace"))]
