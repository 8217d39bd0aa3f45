"""Conversation cases proposed from single questions, by rules. Nothing here needs Django or a model."""
