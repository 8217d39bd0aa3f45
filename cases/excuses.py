"""The limits of a known failure: which checks may fail, and until which day."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from cases.checks.about import Constraint
from cases.checks.registry import KINDS
from cases.i18n import gettext as _
from cases.messages import short, with_suggestion
from cases.values import Value

OVERALL = "overall"  # In place of a turn, for the checks on the whole conversation.

_PLACE = re.compile(r"[1-9][0-9]*(\.[1-9][0-9]*\.[1-9][0-9]*)*")
_CELL = re.compile(rf"(?P<turn>[0-9.]+|{OVERALL})?[\s:]*(?P<kind>[a-z_]+)?\s*(?:#(?P<nth>[0-9]{{1,9}}))?")
_DAYS = (
    re.compile(r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)"),
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})"),
)


class Excuse(Value):
    """Checks that a known failure may fail. What is left out means any."""

    turn: str = ""  # A turn's place (see `cases.script.walk`), or OVERALL.
    kind: str = ""
    nth: Annotated[int, Field(ge=1)] | None = None  # Among the turn's checks of that kind.

    @field_validator("turn", mode="before")
    @classmethod
    def _is_a_place(cls, given: Any) -> str:
        place = str(given).strip()
        if place not in ("", OVERALL) and not _PLACE.fullmatch(place):
            raise ValueError(_("Give a turn's number, such as 3, or 2.1.1 in a branch, or “overall”."))
        return place

    @field_validator("kind")
    @classmethod
    def _is_a_kind(cls, kind: str) -> str:
        if kind not in ("", Constraint.kind, *KINDS):
            message = _("There is no check “%(kind)s”.") % {"kind": short(kind)}
            raise ValueError(with_suggestion(message, kind, [Constraint.kind, *KINDS]))
        return kind

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.kind or (self.turn and not self.nth)):
            raise ValueError(_("An excuse names a turn, a kind of check, or both."))
        return self

    @model_validator(mode="before")
    @classmethod
    def _from_cell(cls, cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        if not (parts := _CELL.fullmatch(" ".join(cell.lower().split()))):
            message = _(
                "“%(excuse)s” is no excuse. Write the turn and the kind of check, as in “3: mentions”."
            )
            raise ValueError(message % {"excuse": short(cell)})
        return {name: part for name, part in parts.groupdict().items() if part}

    @property
    def cell(self) -> str:
        """As a sheet or a form holds it: “3: mentions #2”."""
        return ": ".join(filter(None, (self.turn, self.kind))) + (f" #{self.nth}" if self.nth else "")

    def covers(self, check: "Excuse") -> bool:
        """`check` is one that `excuses_for` gave."""
        return (
            self.turn in ("", check.turn)
            and self.kind in ("", check.kind)
            and self.nth in (None, check.nth or 1)
        )

    def __str__(self) -> str:
        if not self.kind:
            return at_place(self.turn, _("any check"))
        label = _(KINDS.get(self.kind, Constraint).label) + " …"
        return at_place(self.turn, f"{label} (#{self.nth})" if self.nth else label)


def at_place(place: str, text: str) -> str:
    if place == OVERALL:
        return _("The whole conversation: %(reason)s") % {"reason": text}
    if not place:
        return _("Any turn: %(text)s") % {"text": text}
    return _("Turn %(place)s: %(text)s") % {"place": place, "text": text}


def excuses_for(place: str, kinds: Iterable[str]) -> Iterator[Excuse]:
    """For each of a turn's checks, the excuse that covers it and no other."""
    kinds, seen = list(kinds), Counter[str]()
    for kind in kinds:
        seen[kind] += 1
        yield Excuse.model_construct(turn=place, kind=kind, nth=seen[kind] if kinds.count(kind) > 1 else None)


def _day(given: Any) -> Any:
    """01/02/2027 is refused, since it is January in one country and February in the next."""
    if given is None or isinstance(given, date):
        return given
    for layout in _DAYS:
        if parts := layout.fullmatch(str(given).strip()):
            with suppress(ValueError):
                return date(int(parts["year"]), int(parts["month"]), int(parts["day"]))
    message = _("“%(day)s” is no day. Write it as year, month and day: 2027-01-31.")
    raise ValueError(message % {"day": short(given)})


Day = Annotated[date | None, BeforeValidator(_day)]
