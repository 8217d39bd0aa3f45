"""Replaying: the replies of an earlier conversation stand in for the assistant, and are checked anew."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.script import Case, walk
from cases.transcript import Exchange, Reply, Usage, variables_of
from cases.variables import filled
from runs.engine.played import Ended, Ending, Played
from runs.engine.scripted import ScriptedUser
from runs.targets.base import Client, ClientSession, TargetError

_missing = define("replay.missing", gettext_noop("There are no earlier replies for this conversation."))
_erred = define("replay.erred", gettext_noop("The earlier conversation has no reply to turn %(number)s."))
_differs = define(
    "replay.differs",
    gettext_noop("Turn %(number)s was reworded or takes another branch, so the earlier reply does not fit."),
)
_other_inputs = define(
    "replay.other_inputs", gettext_noop("The earlier replies were given for other variables or tool results.")
)
earlier_note = define("replay.note", gettext_noop("When it was played: %(note)s"))


def inputs_of(case: Case) -> str:
    """A digest of what the assistant gets from a case beside the user's words. Empty if that is nothing."""
    given: list[object] = [turn.tool_results for _place, turn in walk(case.turns) if turn.tool_results]
    given += [{"": case.variables}] if case.variables else []  # No tool has an empty name.
    return hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:16] if given else ""


@dataclass(frozen=True)
class Recording:
    exchanges: Sequence[Exchange] = ()
    inputs: str = ""  # See `inputs_of`.
    left_out: Reason | None = None  # Why it has no exchanges, if those of a report did not fit.

    def misfit(self, case: Case, wording: int) -> Reason | None:
        """Why it cannot answer every turn that today's script would take."""
        if not self.exchanges:
            return self.left_out or _missing()
        if self.inputs != inputs_of(case):
            return _other_inputs()
        for number, cue in enumerate(ScriptedUser(case, wording).cues(self.exchanges), 1):
            said = self.exchanges[number - 1] if number <= len(self.exchanges) else None
            if said and said.user != filled(cue.turn.user, variables_of(self.exchanges)):
                return _differs(number=number)
            if not (said and said.reply):
                return _erred(number=number)
        return None


def is_other_script(misfit: Reason | None) -> bool:
    return misfit is not None and misfit.code == _differs().code


def unanswered(misfit: Reason) -> Played:
    """No turn of it is checked: a part of a conversation gives no verdict on the whole."""
    return Played(turns=(), ending=Ending(ended=Ended.NOT_RECORDED, reason=misfit))


class RecordedSession:
    """A session that sends nothing. Its recording must have no `misfit`."""

    warning: Reason | None = None

    def __init__(self, recording: Recording) -> None:
        self._exchanges = recording.exchanges
        self.variables = dict(variables_of(recording.exchanges))

    async def open(self) -> None:
        pass

    async def send(self, history: Sequence[Exchange], user: str, tool_results: Mapping[str, str]) -> Reply:
        said = self._exchanges[len(history)]
        if said.user != user or not said.reply:
            raise TargetError(_differs(number=len(history) + 1))
        return said.reply.model_copy(update={"usage": Usage()})  # It was paid for the first time.

    async def close(self) -> None:
        pass


def session_for(
    client: Client | None, recording: Recording | None, variables: Mapping[str, str]
) -> ClientSession:
    if recording:
        return RecordedSession(recording)
    assert client
    return client.session(variables)
