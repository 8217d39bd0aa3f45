"""Why did it fail? Change one thing at a time; the first variation that passes names the cause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cases.reasons import Reason
from cases.resolve import vocabulary_of
from cases.script import Case
from runs.engine.diagnosis import reasons
from runs.engine.diagnosis.finding import Cause, Finding, Mark, Reading, Variation
from runs.engine.diagnosis.lab import TRIES, Lab, calls
from runs.engine.diagnosis.subject import last_context
from runs.engine.diagnosis.variations import alone, can_stand_alone, has_means, restated, spelled_out
from runs.engine.played import Played

# Every cause rests on "it fails every time". An assistant that fails half the time fails 3 replays in a row
# once in 8, and 9 once in 512.
REPLAYS = 9
_LOOKS = (2, 3, 6)  # After so many tries, an experiment whose outcome is clear is not played further.


@dataclass(frozen=True, slots=True)
class Why:
    subject: Case
    replays: int = REPLAYS
    tries: int = TRIES

    @property
    def greatest_cost(self) -> int:
        varied = sum(calls(script) for _, script, _ in self._experiments())
        return self.replays * calls(self.subject) + self.tries * varied

    def conclude(self, lab: Lab) -> Finding:
        cause, reason = self._cause(lab)
        notes = tuple(self._restated_by_means()) if cause == Cause.REFERENCE else ()
        return Finding(cause=cause, reason=reason, notes=notes, readings=lab.readings)

    def _cause(self, lab: Lab) -> tuple[Cause, Reason]:
        turn = len(self.subject.turns)
        for times in _steps_to(self.replays):
            first = lab.played(self.subject, self.tries) if times > self.tries else ()
            # Where the earlier replies vary, the failure may hang on them, so each replay needs its own.
            again = lab.read(Variation.AGAIN, self.subject, times, after=first if _begin_alike(first) else ())
            if Mark.ERRED in again.marks:
                return Cause.UNKNOWN, reasons.erred()
            if again.passes:
                return Cause.UNSTABLE, reasons.unstable(turn=turn, failed=times - again.passes, tries=times)

        failures = lab.played(self.subject, self.tries)
        for variation, script, cause in self._experiments():
            for times in _steps_to(self.tries):
                reading = lab.read(variation, script, times, after=failures)
                if not (reading.always(Mark.PASSED) or reading.always(Mark.FAILED)):
                    return Cause.UNKNOWN, _doubt(reading)
            if reading.always(Mark.PASSED):
                terms = list(last_context(self.subject).standing)
                return cause, _SENTENCES[cause](turn=turn, terms=terms)

        if turn > 1 and not can_stand_alone(self.subject):
            return Cause.UNKNOWN, reasons.no_means(turn=turn)
        return Cause.KNOWLEDGE, reasons.knowledge(turn=turn)

    def _experiments(self) -> Iterator[tuple[Variation, Case, Cause]]:
        """The variations that apply, in order, each with the cause that its passing shows."""
        subject = self.subject
        if len(subject.turns) == 1:
            return
        constrained = bool(last_context(subject).standing)
        if constrained:
            yield Variation.RESTATED, restated(subject), Cause.CONSTRAINT
        if has_means(subject):
            yield Variation.SPELLED_OUT, spelled_out(subject), Cause.REFERENCE
        if constrained and has_means(subject):
            yield Variation.BOTH, restated(spelled_out(subject)), Cause.BOTH
        yield Variation.ALONE, alone(subject), Cause.HISTORY

    def _restated_by_means(self) -> Iterator[Reason]:
        turn, vocabulary = self.subject.turns[-1], vocabulary_of(self.subject)
        added = vocabulary.named(turn.means).keys() - vocabulary.named(turn.user).keys()
        if terms := [term for term in last_context(self.subject).standing if term in added]:
            yield reasons.means_restates(terms=terms)


_SENTENCES = {
    Cause.CONSTRAINT: reasons.constraint,
    Cause.REFERENCE: reasons.reference,
    Cause.BOTH: reasons.both,
    Cause.HISTORY: reasons.history,
}


def _steps_to(most: int) -> list[int]:
    return [*(times for times in _LOOKS if times < most), most]


def _begin_alike(tries: Sequence[Played]) -> bool:
    """Whether all replies before the last are the same in each try, word for word and call for call."""
    beginnings = [
        [
            (reply.text, reply.thinking, [(call.name, call.arguments) for call in reply.tool_calls])
            for turn in played.turns[:-1]
            if (reply := turn.reply)
        ]
        for played in tries
    ]
    return all(beginning == beginnings[0] for beginning in beginnings)


def _doubt(reading: Reading) -> Reason:
    if Mark.ERRED in reading.marks:
        return reasons.erred()
    return reasons.mixed() if Mark.FAILED in reading.marks else reasons.hollow()
