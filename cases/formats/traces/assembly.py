"""From recorded calls, in any order, to conversations.

A trace is one request to the assistant. It may hold several calls to a model, each with the history.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from cases.formats.chats.dialogue import Message, transcript_of
from cases.formats.errors import FormatError
from cases.formats.spool import Spool
from cases.formats.traces.payloads import is_cut_off, messages_in, unpacked
from cases.i18n import gettext as _
from cases.transcript import Transcript

_MODEL = 2
_Turn = list[Message]  # What the user said, and all that followed. The first may be a greeting alone.


class Step(NamedTuple):
    """One recorded call. Without turns it only tells which conversation its trace belongs to."""

    trace: str
    session: str
    start: float = 0  # Seconds since 1970.
    end: float = 0
    depth: int = _MODEL  # Less for an application's own input and output: 0 for the whole request's.
    system: str = ""
    turns: Sequence[_Turn] = ()
    resumes: bool = False  # Its input ends with a tool's result, so an earlier call began its turn.


def step_of(bare: Step, asked: Any, answered: Any) -> Step:
    asked, answered = unpacked(asked), unpacked(answered)
    if is_cut_off(asked) or is_cut_off(answered):
        raise FormatError(
            _("The messages of a call are cut off. Raise the exporter’s limit on their length.")
        )
    given, output = messages_in(asked, "user"), messages_in(answered, "assistant")
    if any(message.speaker == "user" for message in output):  # A graph answers with its whole state.
        given, output = output, []
        resumes = False
    else:
        resumes = bool(given) and given[-1].speaker == "tool"
    turns: list[_Turn] = []
    for message in (*given, *output):
        if message.speaker == "user" or (not turns and message.speaker != "system"):
            turns.append([message])
        elif message.speaker != "system":
            turns[-1].append(message)
    if not (resumes or (turns and turns[-1][0].speaker == "user")):
        return bare
    system = "\n\n".join([bare.system, *(message.text for message in given if message.speaker == "system")])
    return bare._replace(system=system.strip(), turns=turns, resumes=resumes)


class Conversation(NamedTuple):
    id: str
    start: float
    system: str
    turns: list[_Turn]

    def transcript(self) -> Transcript:
        messages = [Message("system", self.system), *(message for turn in self.turns for message in turn)]
        started = datetime.fromtimestamp(self.start, UTC) if self.start else None
        return transcript_of(messages, outside_id=self.id, happened_at=started)


class Assembly:
    def __init__(self) -> None:
        self._traces = Spool[Step]()

    def add(self, step: Step) -> None:
        if step.turns or step.session:
            self._traces.add(step.trace, step, step.start)

    def conversations(self) -> Iterator[Conversation]:
        named, unnamed = Spool[Step](), Spool[list[Step]]()
        for _trace, steps in self._traces.drain():
            if not (spoken := _spoken(steps)):
                continue
            session = next((step.session for step in steps if step.session), "")
            for step in spoken if session else ():
                named.add(step.session or session, step, step.start)
            if not session:
                unnamed.add(spoken[0].turns[0][0].text[:200], spoken, spoken[0].start)
        for session, steps in named.drain():
            yield _joined(Conversation(session, steps[0].start, steps[0].system, []), steps)
        for _opening, traces in unnamed.drain():
            yield from _chained(traces)


def _spoken(steps: list[Step]) -> list[Step]:
    """The steps of a trace that the user saw, without those that rewrite a query or think of a title."""
    top = min((step.depth for step in steps if step.turns), default=_MODEL)
    outer = [step for step in steps if step.turns and step.depth == top < _MODEL]
    calls = [step for step in steps if step.turns and step.depth == _MODEL]
    if calls:
        main = max(reversed(calls), key=lambda step: sum(map(len, step.turns)))
        calls = [step for step in calls if step.system == main.system]
    # An agent that another one calls on starts before that has ended.
    outer = [step for step in outer if not any(other.start < step.start < other.end for other in outer)]
    if not (outer and calls):
        return outer or calls
    # The model's calls also have the tools and the history, but its prompt may not be the user's words.
    (asked, answer), inner = _words(outer[-1].turns[-1]), _words(calls[-1].turns[-1])
    return calls if asked == inner[0] and inner[1].endswith(answer) else outer


def _joined(conversation: Conversation, steps: list[Step]) -> Conversation:
    turns = conversation.turns
    for step in steps:
        *history, current = step.turns
        if turns and current[0].speaker != "user":  # The server keeps the history; only results were sent.
            turns[-1] = turns[-1] + current
        elif turns and _redoes(step, turns):
            turns[-1] = current
        else:
            known = _asked(history[: len(turns)]) == _asked(turns)
            turns += [*history[len(turns) :], current] if known else [current]
    return conversation


def _redoes(step: Step, turns: list[_Turn]) -> bool:
    """Whether it goes on with the last turn or tries it again. Otherwise the same words are a new turn."""
    if step.turns[-1][0].text != turns[-1][0].text:
        return False
    unanswered = len(turns[-1]) == 1 and len(step.turns) <= len(turns)
    return step.resumes or unanswered or (len(turns) > 1 and _asked(step.turns) == _asked(turns))


def _chained(traces: list[list[Step]]) -> list[Conversation]:
    """With no id to go by, a trace continues a conversation whose words are its history."""
    conversations: list[Conversation] = []
    waiting: dict[int, list[Conversation]] = defaultdict(list)
    for steps in traces:
        first = steps[0]
        if earlier := waiting.get(_state(first.turns if first.resumes else first.turns[:-1], first.resumes)):
            conversation = earlier.pop()
        else:
            conversations.append(conversation := Conversation(first.trace, first.start, first.system, []))
        turns = _joined(conversation, steps).turns
        waiting[_state(turns, bool(turns[-1][-1].calls))].append(conversation)
    return conversations


def _state(turns: Sequence[_Turn], awaits_tool: bool) -> int:
    words = [_words(turn) for turn in turns]
    return hash((*words[:-1], words[-1][0]) if awaits_tool else tuple(words))


def _asked(turns: Sequence[_Turn]) -> list[str]:
    return [turn[0].text for turn in turns]


def _words(turn: _Turn) -> tuple[str, str]:
    answers = [message.text for message in turn[1:] if message.speaker == "assistant" and message.text]
    return turn[0].text.strip(), answers[-1].strip() if answers else ""
