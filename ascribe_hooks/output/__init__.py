"""Findings, rewrites and reviews as text for people and for other programs."""
