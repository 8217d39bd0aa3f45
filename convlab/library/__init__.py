"""The case library and a suite's settings, which join cases with their runs."""
