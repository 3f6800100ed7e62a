"""Follows a target through git, and rewrites the references to it."""
