"""Diagnoses as the workers play them and the pages show them."""
