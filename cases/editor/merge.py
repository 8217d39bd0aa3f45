"""Showing a merged draft in place of the page's own, without taking away the box that someone is in."""

from collections.abc import Sequence

from cases import script
from cases.analysis.pairing import origins
from cases.editor.draft_state import TEXT_LISTS, DraftState, DraftTurn


def merged_state(state: DraftState, own: script.Case, merged: script.Case) -> DraftState:
    """`own` is what `state` says. Its turns keep their names and their blank boxes."""
    fresh = DraftState.of(merged)
    _carry_over(state.turns, own.turns, fresh.turns, merged.turns)
    return fresh


def _carry_over(
    shown: Sequence[DraftTurn],
    own: Sequence[script.Turn],
    fresh: Sequence[DraftTurn],
    merged: Sequence[script.Turn],
) -> None:
    for turn, written, index in zip(fresh, merged, origins(own, merged), strict=True):
        if index is None:
            continue
        before = shown[index]
        turn.name = before.name
        if before.means == "" and not (turn.means or turn.stands_alone):
            turn.means = ""
        for name in TEXT_LISTS:
            for position, text in enumerate(getattr(before, name)):
                if not text.strip():
                    getattr(turn, name).insert(position, text)
        own_branches = own[index].branches
        for number, was in enumerate(origins(own_branches, written.branches)):
            if was is not None:
                old, new = before.branches[was], turn.branches[number]
                new.name = old.name
                _carry_over(old.turns, own_branches[was].turns, new.turns, written.branches[number].turns)
