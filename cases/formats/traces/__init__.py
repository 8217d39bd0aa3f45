"""Conversations put together from the calls that a tracing tool has recorded."""
