"""What git has just done, and what each stage runs."""
