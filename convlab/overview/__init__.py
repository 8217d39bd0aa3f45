"""The first page, the guide, and the insights that join runs with reviews."""
