"""Chat logs that a tool has exported with the newest message on top."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby, pairwise

from cases.formats.chats.dialogue import SPEAKERS, moment
from cases.formats.errors import FormatError
from cases.formats.sheets.columns import plain
from cases.formats.sheets.table import Record


def newest_first(conversations: Sequence[list[Record]]) -> bool:
    """Whether time runs backwards in some of them, and forwards in none."""
    backwards = False
    for records in conversations:
        for earlier, later in pairwise(_moments(records)):
            if earlier < later:
                return False
            backwards |= earlier > later
    return backwards


def oldest_first(records: list[Record]) -> list[Record]:
    """A question and its answer that share a time may stand either way round. More answered ones win."""
    if not _moments(records):
        return records
    by_time = [list(rows) for _date, rows in groupby(records, key=lambda record: record.text("date"))]
    return max(records[::-1], [row for rows in reversed(by_time) for row in rows], key=_answered)


def _moments(records: list[Record]) -> list[datetime]:
    """Empty unless the dates are all there is to go by, and all are clear."""
    if any(record.text("turn") for record in records):
        return []
    try:
        return [moment(record.text("date")) for record in records]
    except FormatError:
        return []


def _answered(records: list[Record]) -> int:
    speakers = (SPEAKERS.get(plain(record.text("role"))) for record in records)
    return sum(pair == ("user", "assistant") for pair in pairwise(speakers))
