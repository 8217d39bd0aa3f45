"""The connection test: a few messages without retries, and what can be learnt from their answers."""
