"""The replies in a JSON report, for `--replay`."""

from collections.abc import Iterable

from cases.script import Case
from cases.transcript import Exchange, Reply
from runs.engine.replay import Recording, earlier_note, is_other_script
from runs.reports.values import About, CaseReport, ConversationReport, TurnReport


class Recordings:
    def __init__(self, about: About, cases: Iterable[CaseReport]) -> None:
        self.about = about
        self.replies_from = about.replies_from or about.started_at
        self._cases = {case.id: case for case in cases}

    def find(self, case: Case, wording: int, repeat: int) -> Recording:
        """The nearest that the report has, which may still have a `misfit`.

        Adding or removing a wording shifts the numbers of the others, so each one is tried.
        """
        if not (earlier := self._cases.get(case.id)):
            return Recording()
        tries = [conversation for conversation in earlier.conversations if conversation.repeat == repeat]
        found = [
            Recording(exchanges_of(conversation), earlier.inputs)
            for conversation in sorted(tries, key=lambda conversation: conversation.wording != wording)
        ]
        alike = (recording for recording in found if not is_other_script(recording.misfit(case, wording)))
        return next(alike, found[0] if found else Recording())


def exchanges_of(conversation: ConversationReport) -> list[Exchange]:
    said = list(map(_exchange, conversation.turns))
    return [first.model_copy(update={"variables": conversation.variables}) for first in said[:1]] + said[1:]


def _exchange(turn: TurnReport) -> Exchange:
    if turn.reply is None:
        return Exchange(user=turn.user)
    notes = tuple(earlier_note(note=note) for note in turn.notes)
    reply = Reply(
        text=turn.reply,
        tool_calls=turn.tool_calls,
        sources=turn.sources if turn.sources_seen else None,
        fields=turn.fields,
        unmatched_paths=turn.unmatched_paths,
        seconds=turn.seconds or 0,
        notes=notes,
    )
    return Exchange(user=turn.user, reply=reply)
