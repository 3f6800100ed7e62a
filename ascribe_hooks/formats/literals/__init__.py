"""The literal values in a settings file, with their spans. No file is ever run."""
