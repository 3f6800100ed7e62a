"""The hooks that a coding agent runs: at a read or an edit, and when it is about to stop."""
