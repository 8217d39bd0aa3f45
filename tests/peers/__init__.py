"""Servers built from other projects' real packages. They run in an environment of their own: `make peers`.

Each plays the same assistant. It lists what it knows of the conversation, except that it answers
"stock" with a tool and a source, "fail" with an error after its first words, and "long" up to a token limit.
"""

ANSWER = "Four are in stock."
ARGUMENTS = {"part": "seal"}
PASSAGE = "Seals are kept in hall 2."


def recital(said):
    return "So far: " + " | ".join(said)


def pieces(text):
    return [text[at : at + 5] for at in range(0, len(text), 5)]
