"""Where two drafts of one case differ, in plain sentences."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from django.utils.translation import gettext as _

from cases.script import Case, Turn, walk


class Line(NamedTuple):
    where: str
    text: str


class Difference(NamedTuple):
    theirs: Sequence[Line]
    mine: Sequence[Line]


def differences(theirs: Case, mine: Case) -> list[Difference]:
    one, other = list(_lines(theirs)), list(_lines(mine))
    matcher = SequenceMatcher(None, [it.text for it in one], [it.text for it in other], autojunk=False)
    return [
        Difference(one[start:end], other[other_start:other_end])
        for what, start, end, other_start, other_end in matcher.get_opcodes()
        if what != "equal"
    ]


def _lines(case: Case) -> Iterator[Line]:
    yield from (
        Line(where, text) for where, text in ((_("Title"), case.title), (_("Goal"), case.goal)) if text
    )
    yield from (Line(_("Term"), ", ".join((*term.names, *term.signs))) for term in case.terms or ())
    yield from (Line(_("Every reply"), check.describe()) for check in case.always)
    for place, turn in walk(case.turns):
        yield from (Line(_("Turn %(place)s") % {"place": place}, text) for text in _of_turn(turn))


def _of_turn(turn: Turn) -> Iterator[str]:
    for sentence, texts in (
        (_("The user says “%(text)s”"), [turn.user]),
        (_("Or says “%(text)s”"), turn.also_said),
        (_("It means “%(text)s”"), [turn.means] if turn.means else []),
        (_("A right reply: “%(text)s”"), turn.examples.right),
        (_("A wrong reply: “%(text)s”"), turn.examples.wrong),
        (_("Tool result: %(text)s"), [f"{tool} → {result}" for tool, result in turn.tool_results.items()]),
        (_("Branch: %(text)s"), ["; ".join(it.describe() for it in branch.when) for branch in turn.branches]),
    ):
        yield from (sentence % {"text": text} for text in texts)
    if turn.stands_alone:
        yield _("Stands alone")
    yield from (_("%(term)s from here on") % {"term": name} for name in turn.sets)
    yield from (_("No constraint on %(group)s any more") % {"group": name} for name in turn.clears)
    yield from (_("Allows %(term)s") % {"term": name} for name in turn.allows)
    yield from (check.describe() for check in turn.expect)
