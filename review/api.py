"""The API's operations for posting a real conversation, or a whole log."""

import json
from typing import Any, Literal, cast

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Field, File, Form, Router, Schema, UploadedFile
from ninja.errors import HttpError
from ninja.responses import Status
from pydantic import ConfigDict

from cases.formats import tree
from cases.formats.chats import openai_messages
from cases.formats.chats.dialogue import moment
from cases.formats.errors import FormatError
from cases.formats.found import Found, reading
from cases.formats.logs import Entry
from cases.formats.masking import Masker
from cases.models import Suite
from cases.script import MAX_ID
from cases.transcript import Transcript
from cases.values import storable
from convlab.accounts.access import Request
from convlab.accounts.models import Role, User
from convlab.accounts.tokens import TokenAuth
from convlab.jobs.models import Job
from convlab.jobs.queue import text_of
from convlab.web.refusals import REFUSALS, Refusal
from review.forms import refusal_of
from review.services import sent_logs
from review.services.screening import Screening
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
    screen: bool = Field(False, description="Queue it only if it shows trouble; otherwise only count it.")
    sample: float = Field(0, ge=0, le=1, description="With `screen`, the share of the rest that is queued.")


class Replaced(Schema):
    kind: str
    original: str
    placeholder: str


class Queued(Schema):
    id: int | None = Field(description="The conversation's number; null if it is not stored.")
    new: bool
    replacements: list[Replaced]
    left_out: list[str] = Field(description="What could not be carried over, such as an image.")
    queued: bool = Field(True, description="With `screen`: whether it belongs in the review queue.")
    reason: str | None = Field(None, description="With `screen`: why it does.")
    suspected_turn: int | None = Field(None, description="With `screen`: its first suspect turn.")


class Log(Schema):
    id: int
    state: Literal["working", "done", "failed"]
    detail: str = Field("", description="Why it failed.")
    read: int = Field(0, description="Conversations in the log.")
    known: int = Field(0, description="Those of them that had been counted before.")
    queued: dict[str, int] = Field({}, description="How many were queued, by reason.")
    unreadable: int = Field(0, description="Entries that were skipped. The notes name the first.")
    notes: list[str] = []


@router.post(
    "/transcripts",
    operation_id="post_transcript",
    auth=TokenAuth(Role.REVIEWER),
    response={200: Queued, 201: Queued} | REFUSALS,
    exclude_unset=True,
)
def post_transcript(request: HttpRequest, body: Escalation) -> Any:
    """Put a real conversation into the review queue. The answer is 201 if it was stored, else 200."""
    suite = _suite_named(body.suite)
    if body.sample and not body.screen:
        raise HttpError(422, _("“sample” is a share of what screening leaves out, so it needs “screen”."))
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
    left_out = [note.text for note in found.notes]
    if body.screen:
        answer = _screened(suite, found.transcripts[0], body, cast(User, request.user))
        return Status(201 if answer["new"] and not body.dry_run else 200, answer | {"left_out": left_out})
    arrival = transcripts.arrival(found.transcripts[0], Masker(suite.term_values()), mask=body.mask)
    if body.dry_run:
        transcripts.recognise(suite, [arrival])
    else:
        transcripts.store(suite, [arrival], cast(User, request.user))
    answer = {
        "id": arrival.pk,
        "new": arrival.is_new,
        "replacements": arrival.replacements if body.mask else [],
        "left_out": left_out,
    }
    return Status(201 if arrival.is_new and not body.dry_run else 200, answer)


@router.post("/logs", operation_id="post_log", auth=TokenAuth(Role.REVIEWER), response={202: Log} | REFUSALS)
def post_log(
    request: HttpRequest,
    files: File[list[UploadedFile]],
    suite: Form[str],
    sample: float = Form(0, ge=0, le=1),
    mask: Form[bool] = True,
) -> Any:
    """Have a whole log screened, in any format of transcripts. Ask `/logs/{id}` for the result."""
    if refusal := refusal_of(files):
        raise HttpError(422, refusal)
    job = sent_logs.send("review.screen_posted", cast(Request, request), _suite_named(suite), sample, mask)
    return Status(202, {"id": job.pk, "state": "working"})


@router.get(
    "/logs/{int:id}",
    operation_id="get_log",
    auth=TokenAuth(Role.REVIEWER),
    response={200: Log, 410: Refusal} | REFUSALS,
)
def get_log(request: HttpRequest, id: int) -> Any:
    """How the screening of a log that you posted went."""
    job = Job.objects.filter(pk=id, by=cast(User, request.user), task="review.screen_posted").first()
    if job is None:
        raise HttpError(410, _("There is no such log, or its result is no longer kept."))
    if not job.finished_at:
        return {"id": id, "state": "working"}
    if job.error:
        return {"id": id, "state": "failed", "detail": str(job.last_error)}
    return {"id": id, **json.loads(text_of(job))}


def _suite_named(name: str) -> Suite:
    if suite := Suite.objects.active().filter(name=storable(name)).first():
        return suite
    raise HttpError(404, _("There is no suite “%(name)s”.") % {"name": name})


def _screened(suite: Suite, transcript: Transcript, body: Escalation, by: User) -> dict[str, Any]:
    screening = Screening(suite, by, sample=body.sample, mask=body.mask, dry_run=body.dry_run)
    screening.store([finding := screening.examine(Entry(transcript))])
    arrival = finding.arrival
    return {
        "id": arrival and arrival.pk,
        "new": finding.stored_now,
        "replacements": arrival.replacements if arrival and body.mask else [],
        "queued": bool(arrival),
        "reason": finding.reason or None,
        "suspected_turn": arrival and arrival.suspected_turn,
    }
