"""Every number of a run is a named slice of its cases, so each one leads to its transcripts.

A finished run is summarised once. While it is played, the database counts what needs no reading of replies.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Count, Q
from django.utils import timezone

from cases.models import Tag
from cases.script import Kind
from cases.values import Value, Verdict
from runs.analytics.figures import FAILING, KINDS, STANDINGS
from runs.analytics.gate_history import gate_before, passed_in
from runs.analytics.live_slices import LiveSlices
from runs.analytics.reply_statistics import Replies, ReplyCounter
from runs.analytics.statistics import pass_hat
from runs.models import Run, RunSlice, RunSummary
from runs.reports.figures import Figure, Standings, figures

Slices = dict[str, list[int]]

LARGE = 2000  # Conversations. Reading the replies of more takes too long for a page.

_LEFT_TO_THE_WORKER = timedelta(minutes=2)
_URGENCY = {standing: rank for rank, standing in enumerate(STANDINGS)}
_GREATEST_K = 20


class Analysis(Value):
    sizes: dict[str, int] = {}  # Of the slices.
    before: int | None = None  # The gate against which cases count as newly broken.
    pass_hat: dict[str, list[float | None]] = {}  # By kind, from k = 1.
    replies: Replies | None = None


@dataclass(frozen=True)
class Summary:
    run: Run
    standings: Standings
    analysis: Analysis
    unstored: Callable[[str], Sequence[int]] | None = None  # Gives a slice.

    @property
    def unread(self) -> bool:
        """A finished gate whose replies a worker is still reading."""
        return bool(self.run.finished_at) and self.run.kind == Run.Kind.GATE and not self.analysis.replies

    @property
    def figures(self) -> list[Figure]:
        return figures(self.standings)

    def size(self, key: str) -> int:
        return self.analysis.sizes.get(key, 0)

    def sizes(self, prefix: str) -> dict[str, int]:
        """Of the slices "prefix:name", by name."""
        split = ((key.partition(":"), size) for key, size in self.analysis.sizes.items())
        return {name: size for (start, _colon, name), size in split if start == prefix}

    def slices(self, *keys: str) -> dict[str, Sequence[int]]:
        stored = self.run.slices.filter(key__in=keys).values_list("key", "run_case_ids")
        find = self.unstored or dict(stored).__getitem__
        return {key: find(key) if self.size(key) else [] for key in keys}


def summary_of(run: Run, *, hurry: bool = False) -> Summary:
    """Whoever asks first about a finished gate has it summarised, be that a worker or a page.

    One who is in a `hurry` goes without the replies of a large run that has only just ended.
    """
    if not run.finished_at or run.kind != Run.Kind.GATE:
        live = LiveSlices(run, _keys)
        return Summary(run, _standings(live.sizes), Analysis(sizes=live.sizes), live.ids)
    if stored := RunSummary.objects.filter(run=run).first():
        return Summary(run, stored.standings, Analysis.model_validate(stored.analysis))
    columns = (
        "id",
        "case_id",
        "version_id",
        "kind",
        "result",
        "standing",
        "first_failed_turn",
        "failed_tries",
    )
    rows = sorted(run.cases.with_standing().values_list(*columns, named=True), key=_urgency)
    slices: Slices = defaultdict(list)
    for row in rows:
        for key in _keys(row):
            slices[key].append(row.id)
    standings = _standings(_sizes(slices))
    if hurry and _left_to_the_worker(run):
        return Summary(run, standings, _analyse(run, rows, slices, None), slices.__getitem__)
    analysis = _analyse(run, rows, slices, ReplyCounter(run))
    versions = versions_digest(row.version_id for row in rows)
    with suppress(IntegrityError), transaction.atomic():  # Someone else was quicker.
        RunSummary.objects.create(run=run, standings=standings, versions=versions, analysis=analysis.dump())
        RunSlice.objects.bulk_create(
            RunSlice(run=run, key=key, run_case_ids=ids) for key, ids in slices.items()
        )
    return Summary(run, standings, analysis, slices.__getitem__)


def is_unread(run: Run) -> bool:
    """What `summary_of(run, hurry=True).unread` would say, without counting the cases."""
    return _left_to_the_worker(run) and not RunSummary.objects.filter(run=run).exists()


def _left_to_the_worker(run: Run) -> bool:
    just_ended = run.finished_at is not None and timezone.now() - run.finished_at < _LEFT_TO_THE_WORKER
    return just_ended and run.total > LARGE


def versions_digest(ids: Iterable[int]) -> str:
    return hashlib.sha256(str(sorted(ids)).encode()).hexdigest()


def _urgency(row: Any) -> tuple[int, str, int]:
    return _URGENCY[row.standing], row.kind, row.id


def _keys(row: Any) -> Iterator[str]:
    yield from ("all", row.kind, row.standing, f"{row.kind}:{row.standing}")
    if row.standing == Verdict.PASS and row.failed_tries:
        yield "tolerated"
    if row.kind == Kind.CONVERSATION and row.result in FAILING and row.first_failed_turn:
        yield f"turn:{row.first_failed_turn}"
        if row.first_failed_turn > 1:
            yield "late"


def _standings(sizes: Mapping[str, int]) -> Standings:
    return {kind: {standing: sizes.get(f"{kind}:{standing}", 0) for standing in STANDINGS} for kind in KINDS}


def _sizes(slices: Slices) -> dict[str, int]:
    return {key: len(ids) for key, ids in slices.items()}


def _analyse(run: Run, rows: Sequence[Any], slices: Slices, reader: ReplyCounter | None) -> Analysis:
    """Adds to the slices those that only a finished run has."""
    tags = defaultdict(list)
    for case_id, name in Tag.objects.filter(case__results__run=run).values_list("case_id", "name"):
        tags[case_id].append(name)
    before = gate_before(run)
    passed = passed_in(before)
    for row in rows:
        if row.result in FAILING and row.version_id in passed:
            slices["broke"].append(row.id)
        for name in tags[row.case_id]:
            slices[f"tag-error:{name}" if row.result == Verdict.ERROR else f"tag:{name}"].append(row.id)
            if row.result in FAILING:
                slices[f"tag-failed:{name}"].append(row.id)
    if reader:
        place = {row.id: index for index, row in enumerate(rows)}
        slices.update({key: sorted(ids, key=place.__getitem__) for key, ids in reader.slices.items()})
    return Analysis(
        sizes=_sizes(slices),
        before=before.pk if before else None,
        pass_hat=_pass_hat(run) if run.repeats > 1 else {},
        replies=reader.replies() if reader else None,
    )


def _pass_hat(run: Run) -> dict[str, list[float | None]]:
    tested = run.conversations.exclude(verdict=Verdict.ERROR).values_list("run_case", "wording")
    scripts = tested.annotate(passed=Count("id", filter=Q(verdict=Verdict.PASS)), tested=Count("id"))
    tries: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    kinds = dict(run.cases.values_list("id", "kind"))
    for case_id, _wording, passed, count in scripts:
        tries[kinds[case_id]][passed, count] += 1
    ks = range(1, min(run.repeats, _GREATEST_K) + 1)
    return {kind: [pass_hat(seen.elements(), k) for k in ks] for kind, seen in tries.items()}
