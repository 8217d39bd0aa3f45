"""convlab tests whole conversations with an LLM assistant."""
