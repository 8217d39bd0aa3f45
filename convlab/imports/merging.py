"""Merging a part of a file with the suite's, and saying where they clash."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from django.utils.translation import gettext as _

from cases.analysis.merge import Clash, Merge, merge
from cases.checks.base import Check
from cases.messages import short
from cases.script import Case, Scenario, Turn
from cases.terms import Term
from cases.values import Value, texts_in
from convlab.imports.bases import History, Part, Setting, name_of

_EXCERPT = 200


class ClashingText(NamedTuple):
    place: str
    in_file: str
    here: str


@dataclass(frozen=True)
class ImportClash:
    """A part that is left as it is, since the file's edits cannot be combined with what happened here."""

    kind: str  # In the reader's language.
    name: str
    why: str
    texts: Sequence[ClashingText] = ()
    case_id: int | None = None


@dataclass(frozen=True)
class Combined(Generic[Part]):
    value: Part
    remark: str = ""


def combine(
    history: History[Part], stored: Part | None, case_id: int | None = None
) -> Combined[Part] | ImportClash:
    """What the suite's part becomes with the edits of the file's."""
    brought = history.now

    def clash(why: str, clashes: Sequence[Clash] = ()) -> ImportClash:
        return ImportClash(_kind(brought), name_of(brought), why, list(map(_texts, clashes)), case_id)

    if stored == brought or (stored is None and not history.is_known):
        return Combined(brought)
    if stored is None:
        return clash(_("It was edited in the file, but the suite no longer has it under this name."))
    merged = _merge(history.last, brought, stored) if history.last else None
    if merged and not merged.clashes:
        undone = brought == history.exported
        return Combined(merged.value, _("The file takes back what it changed earlier.") if undone else "")
    for name, earlier in history.elsewhere.items():
        if not (over := _merge(earlier, brought, stored)).clashes:
            return Combined(over.value, _("It replaces what was imported from “%(file)s”.") % {"file": name})
    if merged:
        return clash(_("The same part was changed in the file and here."), merged.clashes)
    if history.is_known:
        return clash(_("A purge has removed what it was at the export, so its edits cannot be told."))
    return clash(_("It is new in the file, but the suite has another one of this name."))


def _merge(base: Part, brought: Part, stored: Part) -> Merge[Part]:
    if not isinstance(base, Setting):
        return merge(base, brought, stored)
    merged = merge(base.in_file(), brought.in_file(), stored.in_file())
    return Merge(Setting.of(merged.value, base.name), merged.clashes)


def _kind(part: Value) -> str:
    kinds = {Case: _("Case"), Scenario: _("Scenario"), Term: _("Term"), Setting: _("Setting")}
    return kinds[type(part)]


def _texts(clash: Clash) -> ClashingText:
    place = _("Turn %(place)s") % {"place": clash.place} if clash.place else ""
    sides = clash.options["mine"], clash.options["theirs"]
    in_file, here = (_words(side) or _("(nothing)") for side in sides)
    if clash.path[-1:] == ("order",):
        return ClashingText(place, _("another order"), _("another order"))
    return ClashingText(place, short(in_file, _EXCERPT), short(here, _EXCERPT))


def _words(part: object) -> str:
    if isinstance(part, Check):
        return part.describe()
    if isinstance(part, Turn):
        return " · ".join([part.user, *map(_words, part.expect)])
    if isinstance(part, Value | Mapping):
        return " · ".join(texts_in(part.dump() if isinstance(part, Value) else part))
    if isinstance(part, list | tuple):
        return ", ".join(map(_words, part))
    return "" if part is None else str(part)
