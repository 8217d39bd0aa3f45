"""Parameters that a server refuses are renamed or left out, and the reply says so."""

import re
from collections.abc import Mapping
from typing import Any

from cases.reasons import Reason
from runs.targets import reasons
from runs.targets.failures import Answer, complaint

Changes = dict[str, str | None]
"""For each refused parameter, its other name, or None to leave it out."""

_TWINS = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_SCHEMA_WORDS = r"response[_ ]format|json[_ ]?(schema|mode|object)|schema|grammar|structured output"
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|too many tokens|prompt is too long", re.I)


def changed(params: Mapping[str, Any], changes: Changes) -> tuple[dict[str, Any], tuple[Reason, ...]]:
    """The parameters as the server wants them, and a note for each change."""
    sent, notes = {}, []
    for name, value in params.items():
        if (other := changes.get(name, name)) is None:
            notes.append(reasons.dropped(name=name))
            continue
        sent[other] = value
        if other != name:
            notes.append(reasons.renamed(name=name, other=other))
    return sent, tuple(notes)


def next_change(answer: Answer, params: Mapping[str, Any], changes: Changes, *, our_schema: bool) -> Changes:
    """What to try after this error; nothing if it is not about a parameter."""
    said = complaint(answer.text)[:4000]
    sent = {other: name for name in params if (other := changes.get(name, name))}
    schema_sent = our_schema and "response_format" in sent
    if answer.status in (500, 501):  # Some local servers crash on a schema instead of refusing it.
        return {"response_format": None} if schema_sent and re.search(_SCHEMA_WORDS, said, re.I) else {}
    if answer.status not in (400, 422) or _TOO_LONG.search(said):
        return {}
    blamed = re.search(r'"param\\?":\s*\\?"(\w+)', answer.text)
    places = {name: found.start() for name in sent if (found := _mention(name, said))}
    refused = blamed[1] if blamed and blamed[1] in sent else min(places, key=places.__getitem__, default=None)
    if refused is None:
        # Our own schema is only a help, and servers refuse it in too many wordings to list.
        return {"response_format": None} if schema_sent else {}
    name = sent[refused]
    return {name: _TWINS.get(name) if name == refused else None}


def _mention(name: str, said: str) -> re.Match[str] | None:
    if name == "response_format":
        return re.search(_SCHEMA_WORDS, said, re.I)
    word = re.escape(name) + (f"|{_TWINS[name]}" if name in _TWINS else "")
    return re.search(rf"\b({word})\b", said, re.I)
