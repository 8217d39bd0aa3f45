"""What can be said of a script by reading it: problems, advice, coverage, suggestions and differences."""
