"""The case library and a suite's settings: pages that join cases with their runs."""
