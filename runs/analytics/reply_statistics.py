"""What can only be learnt by reading every reply of a run."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import ceil

from cases.checks.base import Check
from cases.checks.vocabulary import Vocabulary, vocabulary_for
from cases.reasons import Reason
from cases.resolve import vocabulary_of
from cases.transcript import Usage
from cases.values import Value, Verdict
from convlab.bulk_sql import batches
from runs.engine.played import PlayedTurn
from runs.models import Conversation, Run, Turn

_CASES_AT_ONCE = 200
_NOTES = 8


class Timing(Value):
    seconds: float
    conversation: int
    turn: int


class ReplyNote(Value):
    """Points at one turn that has the note, since a purge must be able to remove its text."""

    count: int
    turn_id: int
    index: int


class Replies(Value):
    count: int = 0  # Also 0 in a summary that an earlier release made.
    constrained: int = 0  # Given while a constraint stood.
    naming: int = 0  # Of those, the ones that named it.
    timings: tuple[Timing, ...] = ()  # The median, the 95th percentile and the slowest.
    usage: Usage = Usage()  # The assistant's alone.
    notes: tuple[ReplyNote, ...] = ()


class ReplyCounter:
    def __init__(self, run: Run) -> None:
        self.slices: dict[str, set[int]] = defaultdict(set)
        self._timings: list[tuple[float, int, int]] = []
        self._named: Counter[bool] = Counter()
        self._usage = Usage()
        self._notes: Counter[str] = Counter()
        self._noted_at: dict[str, tuple[int, int]] = {}
        # A frozen version holds only the terms that it names, which a bare part number does not.
        self._of_suite = vocabulary_for(run.suite.term_values(), run.suite.language, run.suite.reading)
        for case_id, vocabulary, row in _turns(run):
            turn = row.value()
            self._read_checks(case_id, vocabulary, turn)
            self._read_reply(case_id, vocabulary, turn, row)
        overall = run.conversations.exclude(overall=None).only("run_id", "run_case_id", "overall")
        for played in overall.iterator(_CASES_AT_ONCE):
            if played.run_case_id and any(result.warning for result in played.overall_results()):
                self.slices["warned"].add(played.run_case_id)

    def replies(self) -> Replies:
        ranked = sorted(self._timings)
        picked = [ranked[ceil(share * len(ranked)) - 1] for share in (0.5, 0.95, 1) if ranked]
        return Replies(
            count=len(ranked),
            constrained=self._named.total(),
            naming=self._named[True],
            timings=tuple(Timing(seconds=row[0], conversation=row[1], turn=row[2]) for row in picked),
            usage=self._usage,
            notes=tuple(
                ReplyNote(count=count, turn_id=self._noted_at[key][0], index=self._noted_at[key][1])
                for key, count in self._notes.most_common(_NOTES)
            ),
        )

    def _read_checks(self, case_id: int, vocabulary: Vocabulary, turn: PlayedTurn) -> None:
        for result in turn.results:
            if result.warning:
                self.slices["warned"].add(case_id)
            if result.verdict != Verdict.ERROR:
                for name in _terms(result.check, vocabulary, self._of_suite):
                    self.slices[f"term:{name}"].add(case_id)
                    if result.verdict == Verdict.FAIL:
                        self.slices[f"term-failed:{name}"].add(case_id)

    def _read_reply(self, case_id: int, vocabulary: Vocabulary, turn: PlayedTurn, row: Turn) -> None:
        if not (reply := turn.reply):
            return
        self._timings.append((reply.seconds, row.conversation_id, turn.number))
        self._usage += reply.usage
        if turn.standing:
            named = set(turn.standing).issubset(vocabulary.named(reply.text))
            self._named[named] += 1
            self.slices["named" if named else "unnamed"].add(case_id)
        for key, index in {note.model_dump_json(): at for at, note in enumerate(reply.notes)}.items():
            self._notes[key] += 1
            self._noted_at.setdefault(key, (row.pk, index))


def notes_of(replies: Replies) -> list[tuple[int, Reason, Turn]]:
    """Retries and dropped parameters: on how many turns, what, and one such turn."""
    rows = Turn.objects.in_bulk([note.turn_id for note in replies.notes])
    found = []
    for note in replies.notes:
        reply = rows[note.turn_id].value().reply if note.turn_id in rows else None
        if reply and note.index < len(reply.notes):
            found.append((note.count, reply.notes[note.index], rows[note.turn_id]))
    return found


def _turns(run: Run) -> Iterator[tuple[int, Vocabulary, Turn]]:
    ids = list(run.cases.exclude(version=None).values_list("id", flat=True))
    for batch in batches(ids, _CASES_AT_ONCE):
        held = run.cases.filter(pk__in=batch).select_related("version")
        scripts = {
            run_case.pk: run_case.version.value()
            for run_case in held.defer("version__written")
            if run_case.version
        }
        vocabularies = {pk: vocabulary_of(script) for pk, script in scripts.items()}
        played = Conversation.objects.filter(run_case__in=scripts, purged_at=None)
        case_of = dict(played.values_list("id", "run_case"))
        for row in Turn.objects.current().filter(conversation__in=played):
            case_id = case_of[row.conversation_id]
            yield case_id, vocabularies[case_id], row


def _terms(check: Check, own: Vocabulary, of_suite: Vocabulary) -> set[str]:
    pointed_to = (_pointed_to(own, phrase) or _pointed_to(of_suite, phrase) for phrase in check.phrases())
    return set(check.terms()).union(*pointed_to)


@lru_cache(maxsize=4096)
def _pointed_to(vocabulary: Vocabulary, phrase: str) -> tuple[str, ...]:
    return tuple(vocabulary.pointed_to(phrase))
