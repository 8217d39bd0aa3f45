"""A case file as a spreadsheet, with a list of what a sheet cannot hold."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from cases.checks.base import Check
from cases.checks.registry import AnyOf
from cases.formats.found import ImportNote
from cases.formats.sheets.case_rows import (
    CASE_CHECKS,
    CASE_LISTS,
    CASE_TEXTS,
    LIST_CHECKS,
    SINGLE_CHECKS,
    SUITE_CHECKS,
    TEXT_CHECKS,
    TURN_LISTS,
)
from cases.formats.sheets.check_text import check_text, value_text
from cases.formats.sheets.columns import base_heading, variable_heading
from cases.formats.sheets.table import id_cell, join
from cases.formats.sheets.table_writer import MAX_XLSX_CELL, write_csv, write_xlsx
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.script import Case, CaseFile, Scenario

_Cells = dict[str, str]

_ALWAYS_SHOWN = ("case", "user", "mentions", "avoids", "judge", "means", "sets", "tags")
_OF_A_CASE = {"id", "tags", "variables", "turns", "excuses", "until", *CASE_TEXTS, *CASE_LISTS, *CASE_CHECKS}
_OF_A_TURN = {"user", "means", "expect", *TURN_LISTS}
_OF_A_SCENARIO = {
    "id",
    "goal",
    "persona",
    "facts",
    "sets",
    "max_turns",
    "variables",
    "reached_when",
    "overall",
}
# An older sheet cannot have these, so their absence takes nothing back.
_OPTIONAL = {"affirms", "denies", "any_of", *TEXT_CHECKS.values(), *CASE_CHECKS.values()}
_IN_WORDS = {
    "always": gettext_noop("checks for every reply"),
    "branches": gettext_noop("branches"),
    "examples": gettext_noop("examples of replies"),
    "habits": gettext_noop("habits"),
    "language": gettext_noop("the language"),
    "reading": gettext_noop("the way of reading"),
    "suite_always": gettext_noop("that the suite’s checks do not apply"),
    "reference": gettext_noop("the reference text"),
    "scenarios": gettext_noop("scenarios"),
    "small_talk": gettext_noop("small talk"),
    "stands_alone": gettext_noop("that the turn stands alone"),
    "terms": gettext_noop("terms"),
    "tool_results": gettext_noop("tool results"),
    "variables": gettext_noop("the suite’s variables"),
}


def to_csv(file: CaseFile) -> tuple[bytes, list[ImportNote]]:
    """One table: the cases, or the scenarios of a suite that has only those."""
    table = _scenario_table(file) if file.scenarios and not file.cases else _case_table(file)
    return write_csv(_with_base(table, file)), left_out(file, workbook=False)


def to_xlsx(file: CaseFile) -> tuple[bytes, list[ImportNote]]:
    notes = left_out(file, workbook=True)
    sheets = {_("Cases"): _case_table(file)}
    if file.scenarios:
        sheets[_("Scenarios")] = _scenario_table(file)
    if file.terms:
        terms = [[term.name, term.group, join(term.also), join(term.signs)] for term in file.terms]
        sheets[_("Terms")] = [["term", "group", "also", "signs"], *terms]
    sheets = {name: _with_base(table, file) for name, table in sheets.items()}
    for name, rows in sheets.items():
        for number, row in enumerate(rows, 1):
            if any(len(cell) > MAX_XLSX_CELL for cell in row):
                place = _("sheet “%(name)s”, row %(number)s") % {"name": name, "number": number}
                notes.append(ImportNote(_("A text is too long for a cell and was cut."), place=place))
    if notes:
        sheets[_("Not included")] = [[_("Where"), _("What")], *([note.place, note.text] for note in notes)]
    return write_xlsx(sheets), notes


def left_out(file: CaseFile, *, workbook: bool) -> list[ImportNote]:
    one_table = {"cases" if file.cases else "scenarios"}
    return list(_left_out(file, {"cases", "scenarios", "terms"} if workbook else one_table))


def template() -> bytes:
    """A workbook to fill in, with a conversation and a single question as examples."""
    key, fees, plan = _("fees-of-the-basic-plan"), _("monthly fee | setup fee"), _("plan")
    cases = [
        _ALWAYS_SHOWN,
        [key, _("I am on the Basic plan. Which fees are there?"), fees, "", "", "", "Basic", _("fees")],
        ["", _("How much is the monthly fee?"), "9 €", "19 €"],
        ["", _("And the other one?"), "25 €", "", "", _("How much is the setup fee?")],
        [_("opening-hours"), _("When can I call you?"), "", "", _("Gives the opening hours")],
    ]
    terms = [
        ["term", "group", "also", "signs"],
        ["Basic", plan, _("small plan"), "9 € | 25 €"],
        ["Premium", plan, _("large plan"), "19 € | 40 €"],
    ]
    return write_xlsx({_("Cases"): cases, _("Terms"): terms})


def same_in_a_sheet(
    one: Case | Scenario, other: Case | Scenario, columns: Collection[str] = _OPTIONAL
) -> bool:
    """Whether the two differ at most in what a sheet with these columns cannot hold."""
    missing = _OPTIONAL.difference(columns)
    first, second = (
        [{role: cell for role, cell in row.items() if role not in missing} for row in rows_of(item)]
        for item in (one, other)
    )
    return first == second


def in_missing_columns(case: Case, columns: Collection[str]) -> list[str]:
    missing = _OPTIONAL.difference(columns)
    return [f"{role}: {cell}" for row in rows_of(case) for role, cell in row.items() if role in missing]


def _case_table(file: CaseFile) -> list[list[str]]:
    cases = [rows_of(case) for case in file.cases]
    # In a row of their own, so that they do not go when a case does.
    of_suite = [{SUITE_CHECKS: cell}] if (cell := checks_in_cell(file.always)[0]) else []
    table = _table([*(row for rows in cases for row in rows), *of_suite], _ALWAYS_SHOWN)
    if all(len(rows) <= 1 for rows in cases):
        return table
    # With their numbers, a conversation's turns find together again after the rows were sorted.
    numbers = ["turn", *(str(number) for rows in cases for number in range(1, len(rows) + 1))]
    numbers += [""] * len(of_suite)
    return [[*row, number] for row, number in zip(table, numbers, strict=True)]


def _with_base(table: list[list[str]], file: CaseFile) -> list[list[str]]:
    if not file.base:
        return table
    return [[*table[0], base_heading(file.base)], *([*row, ""] for row in table[1:])]


def _scenario_table(file: CaseFile) -> list[list[str]]:
    rows = [row for scenario in file.scenarios for row in rows_of(scenario)]
    return _table(rows, ("scenario", "goal", "persona"))


def _table(rows: list[_Cells], always: Sequence[str]) -> list[list[str]]:
    headings = list(dict.fromkeys([*always, *(heading for row in rows for heading in row)]))
    return [headings, *([row.get(heading, "") for heading in headings] for row in rows)]


def rows_of(item: Case | Scenario) -> list[_Cells]:
    if isinstance(item, Scenario):
        texts = {
            "scenario": id_cell(item.id),
            "goal": item.goal,
            "persona": item.persona,
            "facts": item.facts,
        }
        rows = [
            texts
            | {"sets": join(item.sets), "max_turns": str(item.max_turns)}
            | checks_by_column(item.reached_when)[0]
        ]
    else:
        rows = [
            {"case": id_cell(item.id), "user": turn.user, "means": turn.means}
            | checks_by_column(turn.expect)[0]
            | {role: join(getattr(turn, role)) for role in TURN_LISTS}
            for turn in item.turns
            if turn.user.strip()
        ]
        if rows:
            rows[0] |= {"tags": join(item.tags)} | {role: getattr(item, role) for role in CASE_TEXTS}
            rows[0] |= {role: join(getattr(item, role)) for role in CASE_LISTS}
            rows[0] |= {
                "excuses": join([excuse.cell for excuse in item.excuses]),
                "until": str(item.until or ""),
            }
    if rows:
        rows[0] |= {role: checks_in_cell(getattr(item, name, ()))[0] for name, role in CASE_CHECKS.items()}
        rows[0] |= {variable_heading(name): value for name, value in item.variables.items()}
    return [{heading: cell.strip() for heading, cell in row.items() if cell.strip()} for row in rows]


def checks_by_column(checks: Sequence[Check]) -> tuple[_Cells, list[Check]]:
    """The checks by column, and those that have none."""
    values: dict[str, list[str]] = {}
    homeless = []
    for check in checks:
        # Two lists of alternatives in one cell would be a weaker check.
        if (lines := _lines(check)) and not (
            check.kind in ("mentions_any", "any_of") and check.kind in values
        ):
            values.setdefault(column_of(check), []).extend(lines)
        else:
            homeless.append(check)
    return {column: join(texts) for column, texts in values.items()}, homeless


def column_of(check: Check) -> str:
    return TEXT_CHECKS.get(check.kind, check.kind)


def checks_in_cell(checks: Sequence[Check]) -> tuple[str, list[Check]]:
    """Checks of any kind in one cell, and those that it cannot hold."""
    lines = [(check, check_text(check)) for check in checks]
    return join([line for _check, line in lines if line]), [check for check, line in lines if not line]


def _lines(check: Check) -> list[str]:
    """What stands for it in its kind's column. Empty if that cannot hold it."""
    if check.kind in LIST_CHECKS + SINGLE_CHECKS:
        value = check.written()[check.kind]
        return value if isinstance(value, list) else [value]
    if isinstance(check, AnyOf):
        lines = [check_text(choice) for choice in check.value]
    else:
        lines = [value_text(check) if check.kind in TEXT_CHECKS else None]
    return [line for line in lines if line] if all(lines) else []


def _left_out(file: CaseFile, held: set[str]) -> Iterator[ImportNote]:
    suite = file.model_copy(update={"cases": ()}).dump()
    has_column = {"always"} if "cases" in held else set()
    unheld = checks_in_cell(file.always)[1] if has_column else []
    yield from _beyond(suite, {"convlab", "suite", "base", *held, *has_column}, unheld, _("suite"))
    for case in file.cases:
        data = case.dump()
        yield from _beyond(data, _OF_A_CASE, checks_in_cell((*case.always, *case.overall))[1], case.id)
        if not case.turns:
            yield ImportNote(_("A case without turns is left out."), place=case.id)
        for number, (turn, written) in enumerate(zip(case.turns, data["turns"], strict=True), 1):
            place = _("%(case)s, turn %(number)s") % {"case": case.id, "number": number}
            if not turn.user.strip():
                yield ImportNote(_("A turn without the user's text is left out."), place=place)
            yield from _beyond(written, _OF_A_TURN, checks_by_column(turn.expect)[1], place)
    if "scenarios" in held:
        for scenario in file.scenarios:
            unheld = checks_by_column(scenario.reached_when)[1] + checks_in_cell(scenario.overall)[1]
            yield from _beyond(scenario.dump(), _OF_A_SCENARIO, unheld, scenario.id)


def _beyond(
    data: dict[str, Any], held: set[str], unheld: Sequence[Check], place: str
) -> Iterator[ImportNote]:
    if "variables" in held:
        for name, value in data.get("variables", {}).items():
            if value != value.strip() or not value:
                lost = _(
                    "A cell cannot hold the variable “%(name)s”, which is empty or has spaces around it."
                )
                yield ImportNote(lost % {"name": name}, place=place)
    if keys := [_(_IN_WORDS.get(key, key)) for key in data if key not in held]:
        yield ImportNote(_("The sheet has no place for: %(keys)s.") % {"keys": ", ".join(keys)}, place=place)
    for check in unheld:
        yield ImportNote(
            _("The sheet has no column for this check: %(check)s") % {"check": check.describe()}, place=place
        )
