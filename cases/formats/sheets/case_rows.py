"""Cases, one row a turn; scenarios and terms, one row each."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import Any

from cases.checks.base import Check
from cases.formats.errors import FormatError
from cases.formats.foreign_checks import agrees_with
from cases.formats.found import Found, Options, id_from, reading
from cases.formats.sheets.check_text import read_check, read_choices, read_value
from cases.formats.sheets.table import Record, SheetTable, grouped, id_in, in_order, split
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import Case, Scenario, Turn, unless_denied
from cases.terms import Term

LIST_CHECKS = ("mentions", "mentions_any", "avoids", "affirms", "denies")
SINGLE_CHECKS = ("about", "refers_to", "judge")
# By the column of each kind whose values are written as `check_text` says. "Field" heads too much else.
TEXT_CHECKS = {kind: kind for kind in ("calls", "calls_in_order", "cites", "grounded", "warn")} | {
    "field": "field_is"
}
CASE_CHECKS = {"overall": "overall_checks", "always": "always_checks"}
SUITE_CHECKS = "suite_checks"
TURN_LISTS = ("sets", "clears", "allows", "also_said")
CASE_TEXTS = ("title", "goal", "known_failure")
CASE_LISTS = ("derived_from", "derived_digests")

_CHECKS = {*LIST_CHECKS, *SINGLE_CHECKS, *TEXT_CHECKS.values(), "any_of"}
_OF_A_TURN = {"user", "means", "expected", *_CHECKS, *TURN_LISTS}


def read_cases(table: SheetTable, found: Found, options: Options) -> set[str]:
    """Returns the roles that it used, as do the others."""
    used = {
        "case",
        "turn",
        "tags",
        "variable",
        "excuses",
        "until",
        *CASE_TEXTS,
        *CASE_LISTS,
        *CASE_CHECKS.values(),
        *_OF_A_TURN,
    }
    records = table.records(used)
    found.from_sheet = True
    of_suite = _listed(table.records({SUITE_CHECKS}), SUITE_CHECKS) if SUITE_CHECKS in table.roles else None
    if of_suite or (of_suite is not None and found.base):  # Only an export's emptied column removes them.
        found.always = (*(found.always or ()), *of_suite)
    used = used | {SUITE_CHECKS}
    if any(column.role == "case" and column.sample for column in table.columns):
        records = _copies_unnumbered(records) if found.base else records
        groups = grouped(records, interleaved="turn" in table.roles)
        found.cases += [case_from(id_in(name), _in_order(rows), options) for name, rows in groups.items()]
        return used
    questions: list[list[Record]] = []
    for record in records:
        if questions and "user" in record.merged:
            questions[-1].append(record)
        else:
            questions.append([record])
    found.made_up_ids = True
    found.cases += [case_from(id_from(rows[0].text("user")), rows, options) for rows in questions]
    return used - {"turn"}


def _copies_unnumbered(records: Iterator[Record]) -> Iterator[Record]:
    """A row that was copied below itself and reworded is the next turn, whatever number it took along."""
    above = None
    for record in records:
        numbered = (record.text("case"), record.text("turn"), record.text("user"))
        if above and above[:2] == numbered[:2] and above != numbered:
            record.cells.pop("turn", None)
        above = numbered
        yield record


def _in_order(records: list[Record]) -> list[Record]:
    """A row that only describes the case needs no turn number."""
    return [*filterfalse(_is_a_turn, records), *in_order(list(filter(_is_a_turn, records)))]


def _is_a_turn(record: Record) -> bool:
    return not _OF_A_TURN.isdisjoint(record.cells)


def case_from(id: str, records: list[Record], options: Options) -> Case:
    turns: list[Turn] = []
    numbers: set[str] = set()
    for record in records:
        if not _is_a_turn(record) and len(records) > 1:
            continue  # A row that only names or describes the case.
        with reading(record.place):
            turn = _turn(record, options)
            if turns and "user" in record.merged:
                more = tuple(check for check in turn.expect if check not in turns[-1].expect)
                turns[-1] = turns[-1].model_copy(update={"expect": turns[-1].expect + more})
                continue
            if record.text("turn") in numbers:
                raise FormatError(_("The case has this turn twice. Number its turns 1, 2, 3."))
            numbers.update(record.cells.get("turn", ()))
            turns.append(turn)
    with reading(records[0].place):
        if not turns:
            raise _no_user_text()
        tags = dict.fromkeys(tag for record in records for tag in record.values("tags"))
        texts: dict[str, Any] = {role: _shared(records, role) for role in CASE_TEXTS}
        # Each row's own "no" is a denial; joined, they would read as a reason and excuse the case.
        marks = (record.text("known_failure") for record in records)
        reasons = (Case(id=id, turns=(), known_failure=mark).known_failure for mark in marks if mark)
        texts["known_failure"] = "\n".join(dict.fromkeys(filter(None, reasons)))
        if texts["known_failure"]:  # Emptying that one cell removes the whole mark.
            cells = dict.fromkeys(cell for record in records for cell in record.values("excuses"))
            texts["excuses"] = tuple(cells)
            texts["until"] = _shared(records, "until") or None
        for role in CASE_LISTS:
            texts[role] = tuple(dict.fromkeys(cell for record in records for cell in record.values(role)))
        texts |= {name: _listed(records, role) for name, role in CASE_CHECKS.items()}
        return Case(id=id, tags=tuple(tags), variables=_variables(records), turns=tuple(turns), **texts)


def _listed(records: Iterable[Record], role: str) -> tuple[Check, ...]:
    """The checks that any of the rows has in this column, each once."""
    checks: dict[str, Check] = {}
    for record in records:
        with reading(record.place):
            checks |= {line: read_check(line) for line in record.values(role)}
    return tuple(checks.values())


def _variables(records: list[Record]) -> dict[str, str]:
    """A value may stand in any of a case's rows, or in all of them."""
    variables: dict[str, str] = {}
    for record in records:
        for name, value in record.variables:
            if variables.setdefault(name, value) != value:
                cause = _("The variable “%(name)s” has two values. Keep one.")
                raise FormatError(cause % {"name": short(name)}, place=record.place)
    return variables


def _no_user_text() -> FormatError:
    return FormatError(_("What the user says is missing. Fill it in, or remove the row."))


def _shared(records: list[Record], role: str) -> str:
    """What a case's rows say of it, each text once."""
    return "\n".join(dict.fromkeys(record.text(role) for record in records if record.text(role)))


def _turn(record: Record, options: Options) -> Turn:
    if not record.text("user"):
        raise _no_user_text()
    checks = _checks(record)
    if options.expected_as_mentions and record.values("expected"):
        checks.append({"mentions": record.values("expected")})
    elif answer := record.text("expected"):
        checks.append(agrees_with(answer))
    lists = {role: record.values(role) for role in TURN_LISTS if role in record.cells}
    return Turn.model_validate(
        {"user": record.text("user"), "means": record.text("means"), "expect": checks} | lists
    )


def _checks(record: Record) -> list[dict[str, Any]]:
    lists: list[dict[str, Any]] = [{kind: values} for kind in LIST_CHECKS if (values := record.values(kind))]
    singles = [{kind: value} for kind in SINGLE_CHECKS for value in record.values(kind)]
    texts = [
        read_value(kind, line)
        for kind, role in TEXT_CHECKS.items()
        for line in record.values(role)
        if kind != "grounded" or unless_denied(line)
    ]
    texts += [read_choices(lines) for lines in map(split, record.cells.get("any_of", ())) if lines]
    return lists + singles + [check.written() for check in texts]


def read_scenarios(table: SheetTable, found: Found) -> set[str]:
    used = {"case", "goal", "persona", "facts", "sets", "max_turns", "variable", "overall_checks", *_CHECKS}
    places: dict[str, str] = {}
    found.from_sheet = True
    for record in table.records(used):
        with reading(record.place):
            if not record.text("goal"):
                raise FormatError(_("The goal is missing. Fill it in, or remove the row."))
            if name := record.text("case"):
                _check_once(name, record, places)
            else:
                found.made_up_ids = True
            found.scenarios.append(scenario_from(record))
    return used


def scenario_from(record: Record) -> Scenario:
    data: dict[str, Any] = {
        role: record.text(role) for role in ("goal", "persona", "facts", "max_turns") if record.text(role)
    }
    id = id_in(record.text("case")) or id_from(f"{record.text('goal')} {record.text('persona')}")
    data["variables"] = _variables([record])
    data["overall"] = _listed([record], CASE_CHECKS["overall"])
    return Scenario.model_validate(
        data | {"id": id, "sets": record.values("sets"), "reached_when": _checks(record)}
    )


def read_terms(table: SheetTable, found: Found) -> set[str]:
    used = {"term", "group", "also", "signs"}
    places: dict[str, str] = {}
    for record in table.records(used):
        with reading(record.place):
            _check_once(record.text("term"), record, places)
            also, signs = tuple(record.values("also")), tuple(record.values("signs"))
            found.terms.append(
                Term(name=record.text("term"), group=record.text("group"), also=also, signs=signs)
            )
    return used


def _check_once(name: str, record: Record, places: dict[str, str]) -> None:
    if places.setdefault(name, record.place) != record.place:
        cause = _("“%(name)s” is already used in %(place)s. Give each row its own name.")
        raise FormatError(cause % {"name": short(name), "place": places[name]})
