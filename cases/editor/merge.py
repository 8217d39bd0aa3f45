"""Combining what two people did to one draft, where they changed different parts of it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from cases.script import Case, Turn

_Change = tuple[int, int, tuple[Turn, ...]]  # These turns in place of those from start to end.


def combine(base: Case, mine: Case, theirs: Case) -> Case | None:
    """A draft with the changes of both, or None if they changed the same turn or the same field."""
    fields = {}
    for name in Case.model_fields.keys() - {"id", "turns"}:
        was, my, their = (getattr(draft, name) for draft in (base, mine, theirs))
        if my != was and their not in (was, my):
            return None
        fields[name] = their if my == was else my

    changes = _changes(base.turns, mine.turns)
    changes += [change for change in _changes(base.turns, theirs.turns) if change not in changes]
    turns: list[Turn] = []
    done, last_start = 0, -1
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        if start < done or start == last_start:
            return None
        turns += [*base.turns[done:start], *new]
        done, last_start = end, start
    return theirs.model_copy(update={**fields, "turns": (*turns, *base.turns[done:])})


def _changes(before: Sequence[Turn], after: Sequence[Turn]) -> list[_Change]:
    one, other = ([turn.model_dump_json() for turn in turns] for turns in (before, after))
    steps = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    return [
        (start, end, tuple(after[first:last])) for what, start, end, first, last in steps if what != "equal"
    ]
