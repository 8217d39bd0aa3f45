"""Chat logs, read as transcripts."""
