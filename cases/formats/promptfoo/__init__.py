"""promptfoo's tests, read as cases."""
