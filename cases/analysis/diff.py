"""What differs between two scripts of a case, in plain words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, NamedTuple

from cases.checks.base import Check
from cases.i18n import gettext as _
from cases.script import Branch, Case, Turn
from cases.terms import Term

How = Literal["added", "removed", "changed", "same"]

_MOST_WORDS = 2000  # Comparing word by word is quadratic; longer texts are shown whole.
_ALIKE = 0.5


class Piece(NamedTuple):
    how: How
    text: str


class Line(NamedTuple):
    how: How
    label: str
    pieces: Sequence[Piece]


@dataclass(frozen=True)
class Difference:
    """The lines that differ in one part of a case."""

    heading: str
    lines: Sequence[Line]
    note: str = ""


def differences(old: Case | None, new: Case) -> list[Difference]:
    """With no old script, everything in the new one is added."""
    old = old or Case(id=new.id, turns=(), language=new.language, reading=new.reading, terms=new.terms)
    whole = [
        *_text(_("Title"), old.title, new.title),
        *_text(_("Goal"), old.goal, new.goal),
        *_text(_("Language"), _language(old), _language(new)),
        *_text(_("Reading"), _reading(old), _reading(new)),
        *_variables(old.variables, new.variables),
        *_items(_("Every reply"), _said(old.always), _said(new.always)),
        *_items(_("The whole conversation"), _said(old.overall), _said(new.overall)),
    ]
    found = [
        Difference(_("The case"), whole),
        *_turns(old.turns, new.turns, ""),
        *term_differences(old.terms or (), new.terms or ()),
    ]
    return [difference for difference in found if difference.lines]


def term_differences(old: Sequence[Term], new: Sequence[Term]) -> list[Difference]:
    gone, come = [item for item in old if item not in new], [item for item in new if item not in old]
    pairs: list[tuple[Term | None, Term | None]] = []
    for before in list(gone):
        if after := next((added for added in come if added.name == before.name), None):
            pairs.append((before, after))
            gone.remove(before)
            come.remove(after)
    if len(gone) == len(come) == 1 and gone[0].group == come[0].group:
        pairs.append((gone.pop(), come.pop()))
    pairs += [*((check, None) for check in gone), *((None, check) for check in come)]
    return [_term(before, after) for before, after in pairs]


def _term(before: Term | None, after: Term | None) -> Difference:
    nothing = Term.model_construct(name="")
    old, new = before or nothing, after or nothing
    lines = [
        *_text(_("Name"), old.name, new.name),
        *_text(_("Group"), old.group, new.group),
        *_items(_("Other name"), old.also, new.also),
        *_items(_("Sign"), old.signs, new.signs),
    ]
    return Difference(_("The term %(name)s") % {"name": new.name or old.name}, lines, _note(before, after))


def _turns(old: Sequence[Turn], new: Sequence[Turn], prefix: str) -> Iterator[Difference]:
    for was, now, moved in _paired([turn.user for turn in old], [turn.user for turn in new]):
        before, after = None if was is None else old[was], None if now is None else new[now]
        place = f"{prefix}{(now if now is not None else was or 0) + 1}"
        one, other = before or Turn(user=""), after or Turn(user="")
        lines, note = list(_turn(one, other)), _note(before, after)
        if moved:
            note = _("Moved, was turn %(place)s") % {"place": f"{prefix}{(was or 0) + 1}"}
        if one.user == other.user and (lines or note):
            lines.insert(0, Line("same", _("User"), [Piece("same", other.user)]))
        yield Difference(_("Turn %(place)s") % {"place": place}, lines, note)
        for number, (first, second) in enumerate(zip_longest(one.branches, other.branches), 1):
            yield from _branch(first, second, place, number)


def _branch(before: Branch | None, after: Branch | None, place: str, number: int) -> Iterator[Difference]:
    old, new = (branch or Branch(when=(), turns=()) for branch in (before, after))
    heading = _("Branch %(number)s after turn %(place)s") % {"number": number, "place": place}
    yield Difference(
        heading, list(_items(_("Condition"), _said(old.when), _said(new.when))), _note(before, after)
    )
    yield from _turns(old.turns, new.turns, f"{place}.{number}.")


def _paired(old: list[str], new: list[str]) -> Iterator[tuple[int | None, int | None, bool]]:
    """Which old turn became which new one, and whether it moved. Inserting a turn changes no other."""
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    loose = [index for how, start, end, *_new in blocks if how != "equal" for index in range(start, end)]
    moved: dict[int, int] = {}
    for now in (index for how, *_old, start, end in blocks if how != "equal" for index in range(start, end)):
        if (was := next((index for index in loose if old[index] == new[now]), None)) is not None:
            moved[now] = was
            loose.remove(was)
    for how, old_start, old_end, new_start, new_end in blocks:
        left = [index for index in range(old_start, old_end) if how == "equal" or index in loose]
        for now in range(new_start, new_end):
            if now in moved:
                yield moved[now], now, True
            elif left and (len(left) >= new_end - now or _alike(old[left[0]], new[now])):
                yield left.pop(0), now, False
            else:
                yield None, now, False
        yield from ((index, None, False) for index in left)


def _turn(old: Turn, new: Turn) -> Iterator[Line]:
    yield from _text(_("User"), old.user, new.user)
    yield from _items(_("Other wording"), old.also_said, new.also_said)
    yield from _text(_("Means"), old.means, new.means)
    yield from _items(_("Means"), *([_("It stands alone")] * turn.stands_alone for turn in (old, new)))
    yield from _items(_("Sets the constraint"), old.sets, new.sets)
    yield from _items(_("Ends the constraint on"), old.clears, new.clears)
    yield from _items(_("Allows"), old.allows, new.allows)
    for tool in old.tool_results | new.tool_results:
        label = _("Result of %(tool)s") % {"tool": tool}
        before, after = (turn.tool_results.get(tool) for turn in (old, new))
        yield from _text(label, *(_("(empty)") if value == "" else value or "" for value in (before, after)))
    yield from _items(_("Check"), _said(old.expect), _said(new.expect))
    yield from _items(_("Right example"), old.examples.right, new.examples.right)
    yield from _items(_("Wrong example"), old.examples.wrong, new.examples.wrong)


def _variables(old: dict[str, str], new: dict[str, str]) -> Iterator[Line]:
    for name in sorted(old | new):
        values = (side[name] or _("(empty)") if name in side else "" for side in (old, new))
        yield from _text(_("Variable %(name)s") % {"name": name}, *values)


def _items(label: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Line]:
    gone, come = [check for check in old if check not in new], [check for check in new if check not in old]
    if len(gone) == len(come) == 1:
        yield from _text(label, gone[0], come[0])
    else:
        yield from (line for text in gone for line in _text(label, text, ""))
        yield from (line for text in come for line in _text(label, "", text))


def _text(label: str, old: str, new: str) -> Iterator[Line]:
    if old == new:
        return
    if not (old and new):
        how: How = "added" if new else "removed"
        yield Line(how, label, [Piece(how, old or new)])
    elif _alike(old, new):
        yield Line("changed", label, [piece for piece in _pieces(_words(old), _words(new)) if piece.text])
    else:
        yield Line("changed", label, [Piece("removed", old), Piece("added", new)])


def _pieces(old: list[str], new: list[str]) -> Iterator[Piece]:
    blocks: list[tuple[str, int, int, int, int]] = []
    for how, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        # Neighbouring words that changed read as one change, not as old and new words in turns.
        if how != "equal" and len(blocks) > 1 and "".join(old[blocks[-1][1] : old_start]).isspace():
            _how, old_start, _old_end, new_start, _new_end = blocks[-2]
            del blocks[-2:]
        blocks.append((how, old_start, old_end, new_start, new_end))
    for change, old_start, old_end, new_start, new_end in blocks:
        yield Piece("same" if change == "equal" else "removed", "".join(old[old_start:old_end]))
        if change != "equal":
            yield Piece("added", "".join(new[new_start:new_end]))


def _alike(old: str, new: str) -> bool:
    one, other = old.split(), new.split()
    return len(one + other) <= _MOST_WORDS and SequenceMatcher(None, one, other).ratio() >= _ALIKE


def _words(text: str) -> list[str]:
    return re.findall(r"[\w-]+|\s+|.", text)


def _said(checks: Iterable[Check]) -> list[str]:
    return [check.describe() for check in checks]


def _reading(case: Case) -> str:
    return _("Natural") if case.reading == "natural" else _("Literal")


def _language(case: Case) -> str:
    names = {"en": _("English"), "de": _("German"), "none": _("Another language")}
    return names[case.language] if case.language else ""


def _note(before: object, after: object) -> str:
    return _("Removed") if after is None else _("Added") if before is None else ""
