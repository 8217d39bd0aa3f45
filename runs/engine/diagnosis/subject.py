"""The subject of a study is a resolved case with one path and one wording. Its last turn is under study."""

from collections.abc import Sequence
from functools import reduce

from cases.checks.base import Context
from cases.checks.results import context_after
from cases.resolve import vocabulary_of
from cases.script import Case, Turn
from runs.engine.played import Played
from runs.engine.scripted import ScriptedUser


def subject_of(case: Case, wording: int, played: Played) -> Case:
    """The case along the path and in the wording that was played, up to its first failing turn."""
    cues = ScriptedUser(case, wording).cues(played.turns)
    return straight(with_turns(case, [cue.turn for cue in cues[: played.first_failed_turn]]))


def straight(case: Case) -> Case:
    """The case without branches, other wordings and checks on the whole conversation."""
    return with_turns(
        case.model_copy(update={"overall": ()}),
        [turn.model_copy(update={"branches": (), "also_said": ()}) for turn in case.turns],
    )


def with_turns(case: Case, turns: Sequence[Turn]) -> Case:
    return case.model_copy(update={"turns": tuple(turns)})


def only(case: Case, numbers: Sequence[int]) -> Case:
    return with_turns(case, [case.turns[number - 1] for number in numbers])


def last_context(case: Case) -> Context:
    """What stands when the last turn is answered."""
    return reduce(context_after, case.turns, Context(vocabulary_of(case)))


def setter(case: Case, term: str) -> int:
    """The number of the turn from which a standing term stands: the latest that sets it."""
    vocabulary = vocabulary_of(case)
    return max(
        number
        for number, turn in enumerate(case.turns, 1)
        if any(vocabulary.term(name) == vocabulary.term(term) for name in turn.sets)
    )
