"""Stored diagnoses: planned, started, advanced by the workers, and read back."""
