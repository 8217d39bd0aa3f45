"""A script as a user: fixed turns, with branches chosen by rules alone."""

from collections.abc import Iterator, Sequence

from cases.checks.base import Context
from cases.checks.results import context_after
from cases.resolve import vocabulary_of
from cases.script import Case, Turn, walk
from cases.transcript import Exchange, Reply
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
        self._turns = case.turns
        self._said = wordings(case)[wording]

    async def next_turn(self, history: Sequence[PlayedTurn]) -> Cue | Ending:
        cues = self.cues(history)
        return cues[len(history)] if len(cues) > len(history) else Ending(ended=Ended.SCRIPT_END)

    def cues(self, history: Sequence[Exchange]) -> list[Cue]:
        """The script's turns along the path that these replies took, and the next one if there is one."""
        cues: list[Cue] = []
        ahead = list(self._placed(self._turns, ""))
        while ahead and len(cues) <= len(history):
            cue = ahead.pop(0)
            reply = history[len(cues)].reply if len(cues) < len(history) else None
            cues.append(cue)
            if reply and cue.turn.branches:
                ahead[:0] = self._branch(cues, reply)
        return cues

    def _branch(self, cues: Sequence[Cue], reply: Reply) -> Iterator[Cue]:
        context = Context(self.vocabulary)
        for cue in cues:
            context = context_after(context, cue.turn)
        for index, branch in enumerate(cues[-1].turn.branches, 1):
            if all(check.test(reply, context).verdict == Verdict.PASS for check in branch.when):
                return self._placed(branch.turns, f"{cues[-1].place}.{index}.")
        return iter(())

    def _placed(self, turns: Sequence[Turn], prefix: str) -> Iterator[Cue]:
        for number, turn in enumerate(turns, 1):
            place = f"{prefix}{number}"
            said = self._said.get(place)
            yield Cue(turn.model_copy(update={"user": said}) if said else turn, place)
