"""Checks that need history or the clock, and questions that no program can settle."""
