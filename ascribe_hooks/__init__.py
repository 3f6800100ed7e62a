"""Git hooks that keep memos and Markdown knowledge bases attached to what they are about."""

__version__ = "0.3.0"
