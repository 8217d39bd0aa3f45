"""The case editor: a chat with checks attached."""
