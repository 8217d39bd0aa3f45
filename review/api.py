"""The API's operation for posting an escalated conversation."""

import json
from typing import Any, cast

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from ninja.responses import Status
from pydantic import ConfigDict

from cases.formats import tree
from cases.formats.chats import openai_messages
from cases.formats.chats.dialogue import moment
from cases.formats.errors import FormatError
from cases.formats.found import Found, reading
from cases.formats.masking import Masker
from cases.models import Suite
from cases.script import MAX_ID
from cases.values import storable
from convlab.accounts.models import Role, User
from convlab.accounts.tokens import TokenAuth
from convlab.web.refusals import REFUSALS
from runs.services import transcripts

router = Router(tags=["review"])


class Escalation(Schema):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    suite: str = Field(description="The suite's name.")
    messages: list[dict[str, Any]] = Field(description="OpenAI-style messages, with tool calls if any.")
    outside_id: str = Field("", max_length=MAX_ID, description="Your id for it. Posting it twice makes one.")
    date: str = Field("", description="When it happened, such as 2025-03-31 or 2025-03-31T14:05:00Z.")
    goal: str = Field("", description="What the user wanted, if you know.")
    mask: bool = Field(True, description="Replace e-mail addresses, phone and account numbers.")
    dry_run: bool = Field(False, description="Store nothing; only say what would happen.")


class Replaced(Schema):
    kind: str
    original: str
    placeholder: str


class Queued(Schema):
    id: int | None = Field(description="The conversation's number; null if a dry run would make it.")
    new: bool
    replacements: list[Replaced]
    left_out: list[str] = Field(description="What could not be carried over, such as an image.")


@router.post(
    "/transcripts",
    operation_id="post_transcript",
    auth=TokenAuth(Role.REVIEWER),
    response={200: Queued, 201: Queued} | REFUSALS,
)
def post_transcript(request: HttpRequest, body: Escalation) -> Any:
    """Put a real conversation into the review queue. The answer is 201 if it was stored, else 200."""
    suite = Suite.objects.active().filter(name=storable(body.suite)).first()
    if suite is None:
        raise HttpError(404, _("There is no suite “%(name)s”.") % {"name": body.suite})
    found = Found("")
    try:
        with reading():
            record = tree.load_json(
                json.dumps(body.model_dump(include={"messages", "outside_id", "date", "goal"}))
            )
            openai_messages.read(record, found, "")
            if body.date:
                moment(body.date)  # A file gets by without an unclear date; a program can send a better one.
    except FormatError as error:
        raise HttpError(422, str(error)) from None
    arrival = transcripts.arrival(found.transcripts[0], Masker(suite.term_values()), mask=body.mask)
    if body.dry_run:
        transcripts.recognise(suite, [arrival])
    else:
        transcripts.store(suite, [arrival], cast(User, request.user))
    answer = {
        "id": arrival.pk,
        "new": arrival.is_new,
        "replacements": arrival.replacements if body.mask else [],
        "left_out": [note.text for note in found.notes],
    }
    return Status(201 if arrival.is_new and not body.dry_run else 200, answer)
