"""Screening live conversations: counting each once, and queueing those that show trouble and a sample."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import islice

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from cases.formats.logs import Entry
from cases.formats.masking import Masker
from cases.models import Suite
from cases.script import walk
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import insert_rows, update_rows
from review import events
from review.models import Screened, TrafficCount
from runs.engine.screening.screener import Screener, Suspicion
from runs.models import Conversation, Installation
from runs.services import transcripts
from runs.services.transcripts import Arrival

SAMPLE = Conversation.ReviewReason.SAMPLE.value

_BATCH = 500
_CASES_READ = 50  # To learn which groups are constraints.


@dataclass
class Finding:
    """What screening makes of one conversation."""

    digest: int
    day: date
    suspicion: Suspicion | None = None
    arrival: Arrival | None = None  # If it belongs in the queue.
    stored_now: bool = False

    @property
    def reason(self) -> str:
        return self.arrival.reason if self.arrival else ""


@dataclass
class Tally:
    read: int = 0
    known: int = 0  # Counted before.
    queued: Counter[str] = field(default_factory=Counter)  # By reason.
    waiting_already: int = 0  # They belong in the queue, which has had them.
    details: int = 0  # Personal ones, in what was queued.
    changed: bool = False


class Screening:
    """One pass over a log. Each batch is stored for good, so a pass that broke off can simply be repeated."""

    def __init__(
        self,
        suite: Suite,
        by: User | None,
        *,
        sample: float = 0,
        mask: bool = False,
        dry_run: bool = False,
    ) -> None:
        """The suite may be one that is not saved yet."""
        self.suite, self.tally, self.mask = suite, Tally(), mask
        self._by, self._sample, self._dry_run = by, sample, dry_run
        terms = suite.term_values() if suite.pk else ()
        self.screener = Screener(suite.defaults(terms), _constraint_groups(suite) if terms else ())
        self._masker = Masker(terms)
        self._key = hashlib.sha256(Installation.salt().encode()).digest()
        self._zone, self._today = timezone.get_default_timezone(), timezone.localdate()
        self._file, self._alike = "", Counter[bytes]()
        self._unsaved: dict[int, str] = {}  # What a dry run would have stored.

    def run(self, entries: Iterable[Entry], on_progress: Callable[[int], None] = lambda read: None) -> Tally:
        findings = map(self.examine, entries)
        while batch := list(islice(findings, _BATCH)):
            self.store(batch)
            on_progress(self.tally.read)
        return self.tally

    def examine(self, entry: Entry) -> Finding:
        transcript, identity = entry.transcript, self._identity(entry)
        digest = int.from_bytes(hashlib.blake2b(identity, digest_size=8, key=self._key).digest(), signed=True)
        day = transcript.happened_at.astimezone(self._zone).date() if transcript.happened_at else self._today
        suspicion = self.screener.suspicion(transcript)
        # The draw goes by the conversation, so the same log gives the same sample.
        if not suspicion and int.from_bytes(identity[:4]) >= self._sample * 2**32:
            return Finding(digest, day)
        arrival = transcripts.arrival(transcript, self._masker, mask=self.mask, local_id=bool(entry.file))
        arrival.reason = suspicion.trouble.value if suspicion else SAMPLE
        arrival.suspected_turn = suspicion.turn if suspicion else None
        arrival.turns = self.screener.turns(transcript, arrival.transcript)
        return Finding(digest, day, suspicion, arrival)

    def store(self, findings: list[Finding]) -> None:
        if self._dry_run:
            self._take(findings)
            return
        with transaction.atomic():
            if not self.suite.pk:
                self.suite = Suite.objects.get_or_create(name=self.suite.name)[0]
            Suite.objects.select_for_update(no_key=True).get(
                pk=self.suite.pk
            )  # It may be sent twice at once.
            if taken := self._take(findings):
                self._write(taken)
                audit.record_hourly(self._by, events.SCREENED(suite=self.suite.name), self.suite)

    def _take(self, findings: list[Finding]) -> list[tuple[Finding, Screened]]:
        """The findings that change something, each with its row as it stands."""
        stored = Screened.objects.filter(suite=self.suite.pk, digest__in=[one.digest for one in findings])
        rows = {row.digest: row for row in stored}
        taken: dict[int, tuple[Finding, Screened]] = {}
        for finding in findings:
            digest = finding.digest
            row = rows.get(digest) or Screened(suite_id=self.suite.pk, digest=digest, day=finding.day)
            before = row.reason if row.pk else None
            before = taken[digest][0].reason if digest in taken else self._unsaved.get(digest, before)
            self.tally.known += before is not None
            # One that looked fine may have gone on since, or the suite may know more now.
            if before is None or (finding.reason and not before):
                taken[digest] = finding, row
            elif finding.arrival:
                finding.arrival.pk = row.conversation_id
        transcripts.recognise(self.suite, [one.arrival for one, _row in taken.values() if one.arrival])
        for finding, _row in taken.values():
            if finding.arrival and finding.arrival.is_new:
                finding.stored_now = True
                self.tally.queued[finding.reason] += 1
                self.tally.details += len(finding.arrival.replacements)
            if self._dry_run:
                self._unsaved[finding.digest] = finding.reason
        self.tally.read += len(findings)
        self.tally.waiting_already += sum(bool(one.arrival and not one.stored_now) for one in findings)
        self.tally.changed |= bool(taken)
        return list(taken.values())

    def _write(self, taken: list[tuple[Finding, Screened]]) -> None:
        arrivals = [finding.arrival for finding, _row in taken if finding.arrival]
        transcripts.write(self.suite, [arrival for arrival in arrivals if arrival.is_new])
        # The twins of one that was only stored just now.
        transcripts.recognise(self.suite, [arrival for arrival in arrivals if arrival.pk is None])
        counts = Counter[tuple[date, str]]()
        for finding, row in taken:
            counts[row.day, row.reason] -= bool(row.pk)
            counts[row.day, finding.reason] += 1
            row.reason, row.conversation_id = finding.reason, finding.arrival.pk if finding.arrival else None
            row.shown_in = finding.suspicion.shown_in if finding.suspicion else None
        update_rows([row for _finding, row in taken if row.pk], ["reason", "conversation", "shown_in"])
        insert_rows([row for _finding, row in taken if not row.pk])
        for (day, reason), more in counts.items():
            key = {"suite": self.suite, "day": day, "reason": reason}
            if more and not TrafficCount.objects.filter(**key).update(count=F("count") + more):
                TrafficCount.objects.create(**key, count=more)

    def _identity(self, entry: Entry) -> bytes:
        """With an id, a conversation stays the same as it goes on. Ids get reused, so its start counts."""
        transcript = entry.transcript
        named = transcript.outside_id and not entry.local_id
        exchanges = (
            transcript.exchanges[: 1 if transcript.exchanges[0].user else 2]
            if named
            else transcript.exchanges
        )
        said = [(exchange.user, exchange.reply and exchange.reply.text) for exchange in exchanges]
        when = "" if named else str(transcript.happened_at)
        identity = hashlib.sha256(json.dumps([transcript.outside_id, when, said]).encode()).digest()
        if transcript.outside_id:
            return identity
        if entry.file != self._file:
            self._file, self._alike = entry.file, Counter()
        self._alike[identity] += 1  # Many users say the very same, and each of them counts.
        return hashlib.sha256(b"%b%d" % (identity, self._alike[identity])).digest()


def _constraint_groups(suite: Suite) -> set[str]:
    cases = suite.cases.filter(archived_at=None, draft__icontains='"sets"').order_by("id")[:_CASES_READ]
    names = {name for case in cases for _place, turn in walk(case.draft_value().turns) for name in turn.sets}
    return set(suite.terms.filter(name__in=names).values_list("group", flat=True))
