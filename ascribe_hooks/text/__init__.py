"""Small tools for text, which know nothing of git, files or formats."""
