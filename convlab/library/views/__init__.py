"""The pages of the case library."""
