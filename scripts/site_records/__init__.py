"""Builds sites with their real generators, and reads what they built."""
