"""Removing the text of transcripts from every app that holds a copy."""
