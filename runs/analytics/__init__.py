"""What is worked out from finished runs: figures, summaries, comparisons and trends."""
