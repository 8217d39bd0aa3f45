"""DeepEval's goldens. One with an input or with turns is a case, and one with a scenario alone is that."""

import re
from typing import Any

from cases.formats import tree
from cases.formats.errors import FormatError
from cases.formats.fields import as_list, field, first_text, text_field
from cases.formats.foreign_checks import agrees_with, calls
from cases.formats.found import Found, check_count, id_from, reading
from cases.formats.sheets.table import SheetTable
from cases.i18n import gettext as _
from cases.script import Case, Scenario

_OF_A_QUESTION = {
    "expected_output",
    "expectedOutput",
    "actual_output",
    "actualOutput",
    "expected_tools",
    "context",
}
_OF_A_CONVERSATION = {"expected_outcome", "expectedOutcome", "user_description", "userDescription", "turns"}
_LEFT_OUT = ("context", "retrieval_context", "expectations", "expected_labels")


def fits(record: dict[str, Any]) -> bool:
    if first_text(record, "scenario"):
        return len(record) == 1 or not _OF_A_CONVERSATION.isdisjoint(record)
    return bool(first_text(record, "input")) and (len(record) == 1 or not _OF_A_QUESTION.isdisjoint(record))


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format, found.made_up_ids = "DeepEval", True
    for key in _LEFT_OUT:
        if field(record, key):
            found.note_setting(key, place)
    tools = as_list(field(record, "expected_tools"))
    checks = [calls(first_text(tool, "name"), field(tool, "input_parameters")) for tool in tools]
    name, goal = first_text(record, "name"), first_text(record, "scenario")
    if not goal:
        user, answer = first_text(record, "input"), text_field(record, "expected_output")
        turn = {"user": user, "expect": checks + ([agrees_with(answer)] if answer else [])}
        found.cases.append(Case.model_validate({"id": id_from(user), "title": name, "turns": [turn]}))
        return
    if outcome := text_field(record, "expected_outcome"):
        checks.append({"judge": outcome})
    persona = text_field(record, "user_description") or first_text(record.get("persona"), "characteristics")
    shared = {"id": id_from(f"{goal} {persona}"), "goal": goal, "overall": checks}
    messages = as_list(record.get("turns"))
    turns = [{"user": first_text(item, "content")} for item in messages if first_text(item, "role") == "user"]
    if turns:
        found.note_once(
            _("The user's turns become a script, and no simulated user goes on from them."), place
        )
        found.cases.append(Case.model_validate(shared | {"title": name, "turns": turns}))
    else:
        found.scenarios.append(Scenario.model_validate(shared | {"persona": persona}))


def fits_sheet(table: SheetTable) -> bool:
    """Goldens of conversations. Those of single questions are an ordinary sheet."""
    headings = set(_keys(table))
    return (
        "scenario" in headings and bool(headings & _OF_A_CONVERSATION) and not table.roles & {"user", "goal"}
    )


def read_sheet(table: SheetTable, found: Found) -> None:
    check_count(len(table.rows))
    keys = _keys(table)
    for number, cells in table.rows:
        table.check_row(number, cells)
        record: dict[str, Any] = dict(zip(keys, cells, strict=False))
        with reading(place := table.grid.place(number)):
            if not record.get("scenario"):
                raise FormatError(_("The goal is missing. Fill it in, or remove the row."))
            for key in ("turns", "expected_tools"):
                record[key] = tree.load_json(record.get(key) or "[]")
            read(record, found, place)


def _keys(table: SheetTable) -> list[str]:
    """“Expected Outcome” and `expectedOutcome` as `expected_outcome`."""
    return [re.sub(r"(?<=[a-z])(?=[A-Z])|[\s-]+", "_", heading).lower() for heading in table.header]
