"""Outdated versions: frozen cases whose suite has changed its defaults, such as its terms, since."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from cases import script
from cases.models import Case, Suite, Version
from cases.resolve import inherited, resolve
from cases.services.term_rename import Rename
from convlab.bulk_sql import update_rows
from convlab.jobs.task import Track, untracked

_BATCH = 500
_EMBEDDED = tuple(script.SuiteDefaults.model_fields)


def note_rename(case: Case, rename: Rename) -> None:
    """Versions never change, so a case remembers the renames that its versions have missed. Not saved."""
    if case.current:
        case.renames = [*case.renames, {"after": case.current.number, "rename": rename.dump()}]


def _in_todays_names(
    written: Mapping[str, Any], number: int, renames: Sequence[Mapping[str, Any]]
) -> script.Case:
    """What a version had written, with the terms called what they are called today."""
    value = script.Case.model_validate(written)
    for noted in renames:
        if number <= noted["after"]:
            value = Rename.model_validate(noted["rename"]).applied_to(value)
    return value


def written_today(case: Case, version: Version) -> script.Case:
    return _in_todays_names(version.written, version.number, case.renames)


def mark_outdated(suite: Suite, track: Track = untracked) -> int:
    """Set the `behind` flags from the stored defaults. Returns how many active cases fell behind."""
    defaults = suite.defaults()
    wrong = [
        Case(pk=row["pk"], behind=not row["behind"], archived_at=row["archived_at"])
        for row in _frozen(suite, track, _("Finding the cases that are now behind…"))
        if _is_behind(row, defaults) != row["behind"]
    ]
    update_rows(wrong, ["behind"])
    return sum(case.behind and not case.archived_at for case in wrong)


def frozen_scripts(suite: Suite, track: Track = untracked) -> Iterator[tuple[int, script.Case]]:
    """For each active frozen case, its id and the script that refreezing would start from."""
    rows = _frozen(suite, track, _("Reading the frozen cases…"))
    return ((row["pk"], _written(row)) for row in rows if not row["archived_at"])


def _is_behind(row: Mapping[str, Any], defaults: script.SuiteDefaults) -> bool:
    written = _written(row)
    frozen = {name: row[f"current__script__{name}"] for name in _EMBEDDED}
    today = resolve(written, defaults).model_dump(mode="json", by_alias=True, include=set(_EMBEDDED))
    return inherited(today, len(written.always)) != inherited(frozen, len(written.always))


def _frozen(suite: Suite, track: Track, doing: str) -> Iterable[Mapping[str, Any]]:
    version = ("number", "written", *(f"script__{name}" for name in _EMBEDDED))
    cases = suite.cases.filter(current__isnull=False).order_by("id")
    fields = ("pk", "behind", "archived_at", "renames", *(f"current__{name}" for name in version))
    return track(cases.values(*fields).iterator(_BATCH), doing, cases.count())


def _written(row: Mapping[str, Any]) -> script.Case:
    return _in_todays_names(row["current__written"], row["current__number"], row["renames"])
