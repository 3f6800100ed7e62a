"""Paths that start from a folder which their surroundings give: a drawn tree, a `cd`, an agent's settings."""
