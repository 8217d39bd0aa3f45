"""Which item of an edited list was which before. Turns and checks have no ids, so their words must tell."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product

from cases.script import Turn
from cases.values import Value, texts_in

_ALIKE = 0.5
_MOST_PAIRS = 10_000  # Looking for the most alike is quadratic.


def origins(old: Sequence[object], new: Sequence[object], *, reworded: bool = True) -> list[int | None]:
    """For each new item its index in `old`, or None. Items may have moved and, if so allowed, changed."""
    before, after = ([repr(_data(item)) for item in items] for items in (old, new))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    found: dict[int, int] = {}
    for how, start, end, first, last in blocks:
        if how == "equal":
            found.update(zip(range(first, last), range(start, end), strict=True))

    def unpaired(start: int, end: int, first: int, last: int) -> tuple[list[int], list[int]]:
        taken = set(found.values())
        gone = [was for was in range(start, end) if was not in taken]
        return gone, [now for now in range(first, last) if now not in found]

    gone, come = unpaired(0, len(old), 0, len(new))
    for now in come:
        if (was := next((was for was in gone if before[was] == after[now]), None)) is not None:
            found[now] = was
            gone.remove(was)
    if reworded:
        found |= _most_alike(old, new, *unpaired(0, len(old), 0, len(new)))
        for _how, start, end, first, last in blocks:
            gone, come = unpaired(start, end, first, last)
            # At the end, what is left over was appended. Elsewhere nothing tells which is the new one.
            if len(gone) == len(come) or (end == len(old) and len(gone) < len(come)):
                found.update(zip(come, gone, strict=False))
    return [found.get(now) for now in range(len(new))]


def _most_alike(
    old: Sequence[object], new: Sequence[object], gone: list[int], come: list[int]
) -> dict[int, int]:
    if len(gone) * len(come) > _MOST_PAIRS:
        return {}
    before, after = {was: _words(old[was]) for was in gone}, {now: _words(new[now]) for now in come}
    scores = {(was, now): [*map(_overlap, before[was], after[now])] for was, now in product(gone, come)}
    found: dict[int, int] = {}
    for was, now in sorted(scores, key=lambda pair: (-sum(scores[pair]), abs(pair[0] - pair[1]))):
        if max(scores[was, now]) >= _ALIKE and now not in found and was not in found.values():
            found[now] = was
    return found


def _words(item: object) -> list[set[str]]:
    """A turn is known by what the user says, even if all its checks are new."""
    parts = [item.user, item] if isinstance(item, Turn) else [item]
    return [set(re.findall(r"\w+", " ".join(texts_in(_data(part))))) for part in parts]


def _overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def _data(item: object) -> object:
    return item.model_dump(mode="json", exclude_defaults=True) if isinstance(item, Value) else item
