"""A script as a user: fixed turns, with branches chosen by rules alone."""

from collections.abc import Iterator, Mapping, Sequence

from cases.checks.base import Context
from cases.checks.results import context_after
from cases.filling import filled_checks, filled_turn
from cases.resolve import vocabulary_of
from cases.script import Case, Turn, walk
from cases.transcript import Exchange, Reply, variables_of
from cases.values import Verdict
from runs.engine.play import Cue
from runs.engine.played import Ended, Ending, Played, PlayedTurn


def wordings(case: Case) -> list[dict[str, str]]:
    """What each wording of a case says differently, by place. The first is the script as written."""
    return [{}, *({place: text} for place, turn in walk(case.turns) for text in turn.also_said)]


def went_unsaid(case: Case, wording: int, played: Played) -> bool:
    """Whether the wording's branch was not taken, so that the script was played as written."""
    if not wording or played.ending.ended != Ended.SCRIPT_END:
        return False
    return wordings(case)[wording].keys().isdisjoint(turn.place for turn in played.turns)


class ScriptedUser:
    """Plays one wording of a case that holds its own language and terms."""

    def __init__(self, case: Case, wording: int = 0) -> None:
        self.vocabulary = vocabulary_of(case)
        self.always = case.always
        self.overall = case.overall
        self.variables = case.variables
        self._case = case
        self._known: Mapping[str, str] = {}
        self._said = wordings(case)[wording]

    def learn(self, variables: Mapping[str, str]) -> None:
        self._known = variables
        self.always = filled_checks(self._case.always, variables)
        self.overall = filled_checks(self._case.overall, variables)

    async def next_turn(self, history: Sequence[PlayedTurn]) -> Cue | Ending:
        cues = self.cues(history)
        if len(cues) <= len(history):
            return Ending(ended=Ended.SCRIPT_END)
        cue = cues[len(history)]
        return Cue(filled_turn(cue.turn, self._known), cue.place)

    def cues(self, history: Sequence[Exchange]) -> list[Cue]:
        """The script's turns along the path that these replies took, and the next one if there is one.

        They are as written, with their variables not filled in.
        """
        cues: list[Cue] = []
        ahead = list(self._placed(self._case.turns, ""))
        while ahead and len(cues) <= len(history):
            cue = ahead.pop(0)
            reply = history[len(cues)].reply if len(cues) < len(history) else None
            cues.append(cue)
            if reply and cue.turn.branches:
                ahead[:0] = self._branch(cues, reply, variables_of(history))
        return cues

    def _branch(self, cues: Sequence[Cue], reply: Reply, variables: Mapping[str, str]) -> Iterator[Cue]:
        context = Context(self.vocabulary)
        for cue in cues:
            context = context_after(context, filled_turn(cue.turn, variables))
        for index, branch in enumerate(cues[-1].turn.branches, 1):
            if all(
                check.test(reply, context).verdict == Verdict.PASS
                for check in filled_checks(branch.when, variables)
            ):
                return self._placed(branch.turns, f"{cues[-1].place}.{index}.")
        return iter(())

    def _placed(self, turns: Sequence[Turn], prefix: str) -> Iterator[Cue]:
        for number, turn in enumerate(turns, 1):
            place = f"{prefix}{number}"
            said = self._said.get(place)
            yield Cue(turn.model_copy(update={"user": said}) if said else turn, place)
