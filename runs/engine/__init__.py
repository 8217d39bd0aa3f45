"""The conversation loop and its users. It stores nothing and imports no Django."""
