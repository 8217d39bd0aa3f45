"""Correcting a case from one of its stored conversations."""
