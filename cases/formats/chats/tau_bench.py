"""The trajectories of tau-bench, as transcripts."""

from dataclasses import replace
from typing import Any

from cases.formats.chats.dialogue import transcript_of
from cases.formats.chats.openai_messages import messages_of
from cases.formats.fields import first_text
from cases.formats.found import Found


def fits(record: dict[str, Any]) -> bool:
    return "traj" in record


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format, found.made_up_ids = "tau-bench", True
    messages = [
        # The simulated user's signal to stop is not something that it said, unless it said nothing else.
        replace(message, text=message.text.replace("###STOP###", "").strip() or message.text)
        if message.speaker == "user"
        else message
        for message in messages_of(record["traj"], found, place)
    ]
    info = record.get("info")
    goal = first_text(info.get("task") if isinstance(info, dict) else None, "instruction")
    id = f"task-{first_text(record, 'task_id') or 0}-trial-{first_text(record, 'trial') or 0}"
    found.transcripts.append(transcript_of(messages, outside_id=id, goal=goal))
