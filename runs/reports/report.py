"""The report itself. Its transcripts wait in a temporary file, so that its size hardly depends on theirs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from io import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, Self

from cases.script import Kind
from cases.transcript import Usage
from cases.values import Verdict
from runs.engine.judge_trust import JudgeStanding, Trust
from runs.engine.verdicts import CaseStanding, run_verdict
from runs.reports.figures import Figure, figures
from runs.reports.values import About, CaseReport, DiagnosisReport

_IN_MEMORY = 2**20
_MOST_NOTES = 20


class _Entry(NamedTuple):
    offset: int
    kind: Kind
    standing: CaseStanding


class Report:
    """Cases may be added in any order, and are read in the order of their positions."""

    def __init__(self, about: About) -> None:
        self.about = about
        self.usage = Usage()
        self.replies = 0
        self.conversations = self.reused = 0
        self.notes: Counter[str] = Counter()  # Retries and dropped parameters, with the turns that had them.
        self.warnings: list[tuple[int, str, str]] = []  # A case's position and id, and what it left untested.
        self.unclosed = 0  # Conversations whose session could not be closed.
        self.unclosed_warning = ""  # That of the first.
        self.warned: list[tuple[int, str, str]] = []  # Likewise, with what a `warn` check found.
        self.tolerated: list[int] = []  # The positions of cases that passed with failed tries.
        self.expired = 0  # Cases that block because their excuse has ended.
        self.unsure = 0  # Replies with a check that failed because the rules could not tell.
        self._entries: dict[int, _Entry] = {}
        self._spool = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, case: CaseReport, position: int | None = None) -> None:
        position = len(self) if position is None else position
        self._keep(position, case)
        self.warnings += [(position, case.id, text) for text in case.warnings if text not in case.warned]
        self.warned += [(position, case.id, text) for text in case.warned]
        if case.standing == CaseStanding.PASS and case.having(Verdict.FAIL):
            self.tolerated.append(position)
        self.expired += case.expired and case.standing.blocks
        for conversation in case.conversations:
            self.conversations += 1
            self.reused += conversation.replayed
            if conversation.warning:
                self.unclosed += 1
                self.unclosed_warning = self.unclosed_warning or conversation.warning
            self.usage += conversation.usage
            self.replies += sum(turn.reply is not None for turn in conversation.turns)
            self.unsure += sum(any(check.unsure for check in turn.checks) for turn in conversation.turns)
            for note in (note for turn in conversation.turns for note in dict.fromkeys(turn.notes)):
                if note in self.notes or len(self.notes) < _MOST_NOTES:
                    self.notes[note] += 1

    def amend(self, **about: object) -> None:
        self.about = self.about.model_copy(update=about)

    def note_judge(self, trust: Trust) -> None:
        """Say how far the judge that a verdict rests on can be trusted. Short of that, it is a warning."""
        note = trust.sentence(self.about.judge)
        warned = () if trust.standing == JudgeStanding.TRUSTED else (note,)
        self.amend(judge_standing=trust.standing, judge_note=note, warnings=(*warned, *self.about.warnings))

    def diagnose(self, position: int, wording: int, repeat: int, diagnosis: DiagnosisReport) -> None:
        case = self._case(position)
        conversations = tuple(
            conversation.model_copy(update={"diagnosis": diagnosis})
            if (conversation.wording, conversation.repeat) == (wording, repeat)
            else conversation
            for conversation in case.conversations
        )
        self._keep(position, case.model_copy(update={"conversations": conversations}))

    @property
    def verdict(self) -> Verdict:
        return run_verdict((entry.standing for entry in self._entries.values()), self.about.unmatched_paths)

    @property
    def figures(self) -> list[Figure]:
        return figures({kind: self.counts(kind) for kind in Kind})

    def counts(self, kind: Kind | None = None) -> Counter[str]:
        return Counter(entry.standing for entry in self._entries.values() if kind in (None, entry.kind))

    def cases(self, standing: CaseStanding | None = None, kind: Kind | None = None) -> Iterator[CaseReport]:
        for position, entry in sorted(self._entries.items()):
            if standing in (None, entry.standing) and kind in (None, entry.kind):
                yield self._case(position)

    def cases_at(self, positions: Iterable[int]) -> Iterator[CaseReport]:
        return map(self._case, sorted(positions))

    def cases_as_json(self) -> Iterator[str]:
        return (self._line(position).decode() for position in sorted(self._entries))

    def _keep(self, position: int, case: CaseReport) -> None:
        self._entries[position] = _Entry(self._spool.seek(0, SEEK_END), case.kind, case.standing)
        self._spool.write(case.model_dump_json().encode() + b"\n")

    def _case(self, position: int) -> CaseReport:
        return CaseReport.model_validate_json(self._line(position))

    def _line(self, position: int) -> bytes:
        self._spool.seek(self._entries[position].offset)
        return self._spool.readline().removesuffix(b"\n")
