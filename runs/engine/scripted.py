"""A script as a user: fixed turns, with branches chosen by rules alone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from cases.checks.base import Context
from cases.checks.results import Result, context_after, result_of
from cases.filling import filled_checks, filled_turn
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.resolve import vocabulary_of
from cases.script import Case, Turn, walk
from cases.transcript import Exchange, Reply, variables_of
from cases.values import Verdict
from runs.engine.play import Cue
from runs.engine.played import Ended, Ending, Played, PlayedTurn

_no_way_on = define(
    "script.no_way_on",
    gettext_noop("The condition of a branch after turn %(place)s could not be tested: %(cause)s"),
)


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
        self._said = wordings(case)[wording] if wording else {}

    def learn(self, variables: Mapping[str, str]) -> None:
        self._known = variables
        self.always = filled_checks(self._case.always, variables)
        self.overall = filled_checks(self._case.overall, variables)

    async def next_turn(self, history: Sequence[PlayedTurn]) -> Cue | Ending:
        for place, condition in self.open_conditions(history):
            if condition.verdict == Verdict.ERROR:
                return Ending(
                    ended=Ended.TARGET_ERROR, reason=_no_way_on(place=place, cause=condition.reason)
                )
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

    def open_conditions(self, history: Sequence[Exchange]) -> Iterator[tuple[str, Result]]:
        """With its turn's place, each condition that kept a branch shut only by erring or being unsure."""
        cues = self.cues(history) if any(turn.branches for turn in self._case.turns) else []
        for count, (cue, said) in enumerate(zip(cues, history, strict=False), 1):
            if said.reply and cue.turn.branches:
                for unmet in takewhile(bool, self._unmet(cues[:count], said.reply, variables_of(history))):
                    if all(result.verdict == Verdict.ERROR or result.unsure for result in unmet):
                        yield from ((cue.place, result) for result in unmet)

    def _branch(self, cues: Sequence[Cue], reply: Reply, variables: Mapping[str, str]) -> Iterator[Cue]:
        for index, unmet in enumerate(self._unmet(cues, reply, variables)):
            if not unmet:
                return self._placed(cues[-1].turn.branches[index].turns, f"{cues[-1].place}.{index + 1}.")
        return iter(())

    def _unmet(
        self, cues: Sequence[Cue], reply: Reply, variables: Mapping[str, str]
    ) -> Iterator[list[Result]]:
        """For each branch of the last turn, the conditions that the reply does not pass."""
        context = Context(self.vocabulary)
        for cue in cues:
            context = context_after(context, filled_turn(cue.turn, variables))
        for branch in cues[-1].turn.branches:
            results = (result_of(check, reply, context) for check in filled_checks(branch.when, variables))
            yield [result for result in results if result.verdict != Verdict.PASS]

    def _placed(self, turns: Sequence[Turn], prefix: str) -> Iterator[Cue]:
        for number, turn in enumerate(turns, 1):
            place = f"{prefix}{number}"
            said = self._said.get(place)
            yield Cue(turn.model_copy(update={"user": said}) if said else turn, place)
