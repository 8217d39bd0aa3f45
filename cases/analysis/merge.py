"""Three-way merge: what two people made of one case, scenario or term, and where their changes clash."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Generic, Literal, TypeVar

from pydantic import ValidationError

from cases.analysis.pairing import origins
from cases.checks.base import Check
from cases.script import Turn
from cases.values import Value

Side = Literal["base", "mine", "theirs", "both"]
Merged = TypeVar("Merged", bound=Value)
Path = tuple[str | int, ...]

_NAME_LISTS = {"tags", "allows", "clears", "also", "signs", "habits"}  # Another name is no rewording.
# Two constraints that were set apart may be rivals, and a mark that is left with no excuse excuses all.
_WHOLE_LISTS = {"sets", "excuses", "derived_from", "derived_digests"}


@dataclass(frozen=True)
class Clash:
    """One part that both have changed, each in their own way."""

    path: Path  # Field names, and indexes into the base's lists.
    options: Mapping[Side, Any]  # It has "both" where the two can stand side by side.

    @property
    def key(self) -> str:
        """Changes with their side, so a choice never overrides something that the chooser did not see."""
        return sha256(repr((self.path, self.options["theirs"])).encode()).hexdigest()[:16]

    @property
    def place(self) -> str:
        """The base's turn, such as "2" or "2.1.3". Empty for what belongs to no one turn."""
        steps = zip(self.path, self.path[1:], strict=False)
        numbers = [
            index + 1 for name, index in steps if name in ("turns", "branches") and isinstance(index, int)
        ]
        return ".".join(map(str, numbers if len(numbers) % 2 else numbers[:-1]))


@dataclass(frozen=True)
class Merge(Generic[Merged]):
    value: Merged
    clashes: list[Clash]  # Those for which no choice was given.


def merge(
    base: Merged,
    mine: Merged,
    theirs: Merged,
    choices: Mapping[str, Side] | None = None,
    otherwise: Side = "theirs",
) -> Merge[Merged]:
    """The changes of both. A clash goes to the side that `choices` has for its key, else to `otherwise`."""
    merger = _Merger(choices or {}, otherwise)
    return Merge(merger.part((), base, mine, theirs), merger.clashes)


class _Merger:
    def __init__(self, choices: Mapping[str, Side], otherwise: Side) -> None:
        self._choices, self._otherwise = choices, otherwise
        self.clashes: list[Clash] = []

    def part(self, path: Path, base: Any, mine: Any, theirs: Any, *, whole: bool = False) -> Any:
        """None stands for a part that is not there."""
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        if not whole and type(base) is type(mine) is type(theirs):
            if isinstance(base, Value) and not isinstance(base, Check):
                return self._fields(path, base, mine, theirs)
            if isinstance(base, dict):
                sides = (base, mine, theirs)
                parts = {
                    key: self.part((*path, key), *(side.get(key) for side in sides)) for key in theirs | mine
                }
                return {key: part for key, part in parts.items() if part is not None}
            if isinstance(base, tuple):
                return self._list(path, base, mine, theirs)
        return self._clash(path, {"base": base, "mine": mine, "theirs": theirs})

    def _clash(self, path: Path, options: Mapping[Side, Any]) -> Any:
        clash = Clash(path, options)
        if (side := self._choices.get(clash.key)) and side in options:
            return options[side]
        self.clashes.append(clash)
        return options[self._otherwise]

    def _fields(self, path: Path, base: Value, mine: Value, theirs: Value) -> Any:
        known, sides = len(self.clashes), (base, mine, theirs)
        fields = {
            name: self.part(
                (*path, name), *(getattr(side, name) for side in sides), whole=name in _WHOLE_LISTS
            )
            for name in type(base).model_fields
        }
        try:
            merged = type(base).model_validate(fields)
            if not (isinstance(merged, Turn) and merged.means and merged.stands_alone):
                return merged
        except ValidationError:
            pass
        # Each side is sound, but the two together are not: too many turns, say.
        del self.clashes[known:]
        return self._clash(path, {"base": base, "mine": mine, "theirs": theirs})

    def _list(self, path: Path, base: Sequence[Any], mine: Sequence[Any], theirs: Sequence[Any]) -> Any:
        my, their = (_ListEdit(base, side, reworded=path[-1] not in _NAME_LISTS) for side in (mine, theirs))
        merged = self._added(path, -1, my.added[-1], their.added[-1])
        for index in self._order(path, len(base), list(my.kept), list(their.kept)):
            item = self.part((*path, index), base[index], my.kept.get(index), their.kept.get(index))
            merged += [] if item is None else [item]
            merged += self._added(path, index, my.added[index], their.added[index])
        if path[-1] == "turns":
            return tuple(merged)
        return tuple(item for index, item in enumerate(merged) if item not in merged[:index])

    def _order(self, path: Path, length: int, mine: list[int], theirs: list[int]) -> list[int]:
        """Every index of the base, in the order of whoever moved something."""
        shared = set(mine) & set(theirs)
        orders = ([index for index in side if index in shared] for side in (range(length), mine, theirs))
        order = self.part((*path, "order"), *orders, whole=True)
        for side in (theirs, mine, range(length)):
            for position, index in enumerate(side):
                if index not in order:
                    order.insert(order.index(side[position - 1]) + 1 if position else 0, index)
        return order

    def _added(self, path: Path, after: int, mine: list[Any], theirs: list[Any]) -> list[Any]:
        """New turns in one place clash, since each was written to follow the turn before."""
        if path[-1] != "turns":
            return mine + theirs
        only_mine = [turn for turn in mine if turn not in theirs]
        if all(turn in mine for turn in theirs) and len(mine) > len(theirs):
            return list(mine)
        if not only_mine:
            return list(theirs)
        options: dict[Side, Any] = {"base": [], "mine": mine, "theirs": theirs, "both": theirs + only_mine}
        return list(self._clash((*path, f"after {after + 1}"), options))


class _ListEdit:
    """What one side made of a list, by the base's indexes. What is new follows an index, or -1."""

    def __init__(self, base: Sequence[Any], edited: Sequence[Any], *, reworded: bool) -> None:
        self.kept: dict[int, Any] = {}
        self.added: dict[int, list[Any]] = defaultdict(list)
        last = -1
        for item, origin in zip(edited, origins(base, edited, reworded=reworded), strict=True):
            if origin is None:
                self.added[last].append(item)
            else:
                self.kept[last := origin] = item
