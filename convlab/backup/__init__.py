"""Backups: everything that is stored, in a file that either database can read."""
