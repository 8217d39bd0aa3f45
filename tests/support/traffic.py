"""Live conversations for tests, as values and as the lines of a log."""

from cases.formats.chats.dialogue import Message, moment, transcript_of
from cases.formats.chats.openai_messages import write_line


def talk(*texts, id="", date=""):
    """The user and the assistant speak in turn."""
    messages = [Message(("user", "assistant")[index % 2], text) for index, text in enumerate(texts)]
    return transcript_of(messages, outside_id=id, happened_at=moment(date) if date else None)


def log_of(transcripts):
    return "".join(map(write_line, transcripts))


FINE = talk("When do you open?", "At nine.")
CORRECTED = talk("When do you open?", "We close at six.", "That's not what I asked.", "At nine.")
