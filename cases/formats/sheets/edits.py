"""Carrying what was edited in a sheet over to the exported value, which holds more than a sheet can."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from cases.analysis.pairing import origins
from cases.checks.base import Check
from cases.formats.found import Options
from cases.formats.sheets.case_rows import case_from, scenario_from
from cases.formats.sheets.check_text import check_text
from cases.formats.sheets.columns import guess, variable_in
from cases.formats.sheets.export import checks_by_column, checks_in_cell, column_of, rows_of
from cases.formats.sheets.table import Record, join, split
from cases.formats.sheets.table_writer import fitted_to_cell
from cases.script import Case, Scenario, Turn
from cases.terms import Term
from cases.values import Value

_Item = TypeVar("_Item", Case, Scenario, Term)
_Edited = TypeVar("_Edited", bound=Value)


def with_edits(exported: _Item, edited: _Item, *, workbook: bool) -> _Item:
    """`exported`, changed where `edited` differs from what reading its own rows gives."""
    if isinstance(exported, Term):
        lists = {name: tuple(split(join(getattr(exported, name)))) for name in ("also", "signs")}
        return _carried(exported, exported.model_copy(update=lists), edited)
    records = [_record(row, workbook) for row in rows_of(exported)]
    if isinstance(exported, Scenario):
        return _carried(exported, scenario_from(records[0]), edited)
    if not records:
        return exported.model_copy(update={"turns": edited.turns})
    return _carried(exported, case_from(exported.id, records, Options()), edited)


def _record(row: dict[str, str], workbook: bool) -> Record:
    cells = {heading: fitted_to_cell(cell) if workbook else cell for heading, cell in row.items()}
    record = Record("")
    for heading, cell in cells.items():
        role, text = guess(heading)[0], re.sub(r"\r\n?", "\n", cell)
        record.cells[role] = [text]
        if role == "variable":
            record.variables.append((variable_in(heading), text))
    return record


def _carried(exported: _Edited, shown: _Edited, edited: _Edited) -> _Edited:
    update: dict[str, Any] = {}
    for name, now in edited:
        whole, was = getattr(exported, name), getattr(shown, name)
        if now == was:
            continue
        if name == "turns":
            update[name] = _turns(whole, was, now)
        elif name in ("overall", "always"):
            update[name] = with_cell(whole, now)
        elif name == "variables":
            untouched = {key: value for key, value in whole.items() if was.get(key) == now.get(key)}
            update[name] = dict(sorted((now | untouched).items()))
        elif name in ("expect", "reached_when"):
            update[name] = _checks(whole, was, now)
        else:
            update[name] = now
    if update.get("means"):
        update["stands_alone"] = False
    return exported.model_copy(update=update)


def with_cell(exported: Sequence[Check], edited: Sequence[Check]) -> tuple[Check, ...]:
    """The checks of an edited cell as they were exported, and those that the cell could not hold."""
    by_text = {check_text(check): check for check in exported}
    kept = [by_text.get(check_text(check) or "", check) for check in edited]
    if kept == [check for check in exported if check_text(check)]:
        return tuple(exported)
    return (*kept, *checks_in_cell(exported)[1])


def _turns(exported: Sequence[Turn], shown: Sequence[Turn], edited: Sequence[Turn]) -> tuple[Turn, ...]:
    with_rows = [turn for turn in exported if turn.user.strip()]
    turns = [
        turn if origin is None else _carried(with_rows[origin], shown[origin], turn)
        for turn, origin in zip(edited, origins(shown, edited), strict=True)
    ]
    for index, turn in enumerate(exported):
        if not turn.user.strip():
            turns.insert(index, turn)
    return tuple(turns)


def _checks(exported: Sequence[Check], shown: Sequence[Check], edited: Sequence[Check]) -> tuple[Check, ...]:
    """An edited cell's checks take the place of those that it showed."""
    before, after = checks_by_column(shown)[0], checks_by_column(edited)[0]
    changed = {kind for kind in before | after if before.get(kind) != after.get(kind)}
    homeless = checks_by_column(exported)[1]
    new = [check for check in edited if column_of(check) in changed]
    checks = []
    for check in exported:
        if column_of(check) not in changed or check in homeless:
            checks.append(check)
        else:
            checks += [other for other in new if other.kind == check.kind]
            new = [other for other in new if other.kind != check.kind]
    return (*checks, *new)
