"""Spreadsheets: CSV, xlsx and pasted cells, read and written."""
