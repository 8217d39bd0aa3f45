"""Cutting a text to stand in a message."""


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def short(text: object, limit: int = 60) -> str:
    """Enough of a text to recognise it, on one line."""
    return clipped(" ".join(str(text)[: limit * 4].split()), limit)
