"""Bytes in, facts out. Nothing here knows about git, files or layouts."""
