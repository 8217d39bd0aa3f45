"""What to test: suites, terms, cases and scenarios."""
