"""Naming cases outside convlab, where no purge reaches.

A case's title and id are often its first message, and nothing records whether a customer wrote that.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.text import slugify
from django.utils.translation import gettext as _

from cases.i18n import numeral
from cases.models import Case
from cases.script import Kind, walk
from runs.news.message import MOST_LISTED, Link, Listing, plain

_BY_AN_AUTHOR = (Case.Origin.WRITTEN, Case.Origin.IMPORTED)
_TELLING = 20  # Characters in a row that make a quote.


class Entry(NamedTuple):
    case_id: int
    url: str
    note: str = ""


def listing(heading: str, entries: Sequence[Entry], url_of_all: str) -> list[Listing]:
    """The first cases by name and the rest by their number, or nothing if there are none."""
    if not entries:
        return []
    names = names_of([entry.case_id for entry in entries[:MOST_LISTED]])
    links = [Link(names[entry.case_id], entry.url, entry.note) for entry in entries[:MOST_LISTED]]
    if more := len(entries) - len(links):
        links.append(Link(_("and %(count)s more") % {"count": numeral(more)}, url_of_all))
    return [Listing(heading, links)]


def names_of(ids: Sequence[int]) -> dict[int, str]:
    # A copy of a promoted case counts as written here, and keeps the title even if its turns are reworded.
    real = Case.objects.filter(origin=Case.Origin.ESCALATION).values_list("title", "draft__goal")
    promoted = _squeezed(str(text) for texts in real for text in texts if text)
    return {case.pk: _name(case, promoted) for case in Case.objects.filter(pk__in=ids)}


def _name(case: Case, promoted: list[str]) -> str:
    number = (_("Question %(number)s") if case.kind == Kind.QUESTION else _("Case %(number)s")) % {
        "number": case.pk
    }
    if case.origin not in _BY_AN_AUTHOR:
        return f"{number} · {case.get_origin_display()}"
    draft = case.draft_value()
    turns = (turn for _place, turn in walk(draft.turns))
    said = _squeezed(text for turn in turns for text in (turn.user, *turn.also_said)) + promoted
    if not _quotes(case.title, said):
        return plain(case.title)
    # The id of a simulation's find is made from its goal, which may be a customer's.
    return number if _quotes(case.key, said + _squeezed([draft.goal])) else plain(case.key)


def _quotes(name: str, said: Sequence[str]) -> bool:
    name = slugify(name, allow_unicode=True)
    pieces = [name[start : start + _TELLING] for start in range(len(name) - _TELLING + 1)]
    everything = "\n".join(said)
    return (
        not name
        or any(piece in everything for piece in pieces)
        or any(f"{name}-".startswith(f"{text}-") for text in said)
    )


def _squeezed(texts: Iterable[str]) -> list[str]:
    """As an id would spell them."""
    return [slugify(text, allow_unicode=True) for text in texts]
