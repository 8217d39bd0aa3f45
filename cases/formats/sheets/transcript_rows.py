"""Chat logs in a sheet."""

from collections.abc import Callable, Iterable

from cases.formats.chats.dialogue import Message, moment, speaker_of, transcript_of
from cases.formats.chats.log_order import newest_first, oldest_first
from cases.formats.errors import FormatError
from cases.formats.found import Found, reading
from cases.formats.sheets.table import Record, SheetTable, grouped, in_order
from cases.i18n import gettext as _

_SHARED = {"case", "turn", "date", "goal"}


def read_messages(table: SheetTable, found: Found) -> set[str]:
    """One row a message. With no column for the conversation, the sheet is one."""
    used = {"role", "text", *_SHARED}
    records = table.records(used)
    groups = grouped(records, interleaved=True, exact=True) if "case" in table.roles else {"": list(records)}
    _add(
        groups.items(), lambda record: [Message(speaker_of(record.text("role")), record.text("text"))], found
    )
    return used


def read_exchanges(table: SheetTable, found: Found) -> set[str]:
    """One row a question and its answer. With no column for the conversation, each row is one."""
    reply = "reply" if "reply" in table.roles else "expected"
    used = {"user", reply, *_SHARED}
    records = table.records(used)
    groups = (
        grouped(records, interleaved=True, exact=True).items()
        if "case" in table.roles
        else (("", [record]) for record in records)
    )
    _add(
        groups,
        lambda record: [Message("user", record.text("user")), Message("assistant", record.text(reply))],
        found,
    )
    return used


def _add(
    groups: Iterable[tuple[str, list[Record]]], messages_of: Callable[[Record], list[Message]], found: Found
) -> None:
    found.made_up_ids = True
    logs = list(groups)
    backwards = newest_first([records for _name, records in logs])
    for name, rows in logs:
        records = oldest_first(rows) if backwards else rows
        messages, happened_at = [], None
        for record in in_order(records):
            with reading(record.place):
                messages += messages_of(record)
        if dated := next((record for record in records if record.text("date")), None):
            try:
                happened_at = moment(dated.text("date"))
            except FormatError as error:
                found.note(error.cause, dated.place)
        if records:
            goal = next((record.text("goal") for record in records if record.text("goal")), "")
            with reading(records[0].place):
                found.transcripts.append(
                    transcript_of(messages, outside_id=name, goal=goal, happened_at=happened_at)
                )
    if backwards:
        found.note(_("The newest messages stood first, so the rows were read from the bottom up."), "")
