"""Changing what is stored: drafts, versions, terms, and many cases at once."""
