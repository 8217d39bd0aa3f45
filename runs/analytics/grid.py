"""A run's cases by their turns."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.db.models import F, QuerySet
from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from cases.excuses import OVERALL
from cases.values import Verdict
from runs.analytics.figures import KINDS, STANDINGS
from runs.analytics.tables import csv_file
from runs.models import Conversation, Run, RunCase, Turn
from runs.models.conversations import MARKS
from runs.models.runs import RunCaseQuerySet
from runs.reports import words

_VERDICTS = {mark: verdict.value if verdict else "" for verdict, mark in MARKS.items()}
_SHOWN = (
    "kind",
    "verdict",
    *("known_failure", "excuses", "until", "failed_tries", "run__created_at"),
    "shown_id",
    "marks",
    "first_failed_turn",
    "run_id",
)


@dataclass(frozen=True)
class Row:
    held: Any  # A RunCase with its standing.
    conversation_id: int | None
    marks: str
    overall: str = ""  # The verdict of its checks on the whole conversation, if it has any.

    @property
    def expired(self) -> bool:
        return bool(self.held.until) and self.held.until < timezone.localdate(self.held.run.created_at)

    @property
    def limits(self) -> str:
        return " ".join(words.limits(self.held.excuse_values(), self.held.until, self.expired))

    @property
    def url(self) -> str:
        """Of the transcript, at its first failing turn."""
        return (
            turn_url(
                self.conversation_id,
                self.held.first_failed_turn or (OVERALL if self.overall == "fail" else None),
            )
            if self.conversation_id
            else ""
        )

    @property
    def cells(self) -> list[tuple[int, str, str]]:
        """Number, verdict and address of each turn."""
        if not self.conversation_id:
            return []
        start = turn_url(self.conversation_id, None)
        return [(at, _VERDICTS[mark], f"{start}#turn-{at}") for at, mark in enumerate(self.marks, 1)]


def turn_url(conversation_id: int, turn: int | str | None) -> str:
    return reverse("conversation", args=[conversation_id]) + (f"#turn-{turn}" if turn else "")


def slice_url(run_id: int, key: str) -> str:
    return f"{reverse('run', args=[run_id])}?{urlencode({'show': key})}#cases"


def slice_title(key: str) -> str:
    start, _colon, name = key.partition(":")
    if start in KINDS:
        return " · ".join(str(words) for words in (KINDS[start], STANDINGS.get(name)) if words)
    titles = {
        "broke": _("Newly broken"),
        "tolerated": _(words.TOLERATED),
        "warned": _("With a warning"),
        "late": _("Fine at first, failed later"),
        "named": _("With a reply that names the standing constraint"),
        "unnamed": _("With a reply that does not name the standing constraint"),
        "turn": _("Conversations that first fail at turn %(name)s"),
        "tag": _("Tested, with the tag “%(name)s”"),
        "tag-failed": _("Failed, with the tag “%(name)s”"),
        "tag-error": _("Could not test, with the tag “%(name)s”"),
        "term": _("With a check about “%(name)s”"),
        "term-failed": _("Failed a check about “%(name)s”"),
    }
    return titles[start] % {"name": name} if start in titles else str(STANDINGS.get(start, _("All cases")))


def light(held: RunCaseQuerySet) -> QuerySet[Any]:
    """With their cases' names, and without their scripts."""
    return held.select_related("case", "run").only(*_SHOWN, "case__key", "case__title").with_standing()


def rows_of(ids: Sequence[int]) -> list[Row]:
    held = light(RunCase.objects.all()).in_bulk(ids)
    pending = Conversation.objects.filter(
        run_case__in=[pk for pk, run_case in held.items() if not run_case.verdict]
    )
    so_far = {row[0]: row[1:] for row in pending.order_by("-id").values_list("run_case", "id", "marks")}
    overall = _overall(Conversation.objects.filter(pk__in=[run_case.shown_id for run_case in held.values()]))
    shown = ((held[pk], *so_far.get(pk, (held[pk].shown_id, held[pk].marks))) for pk in ids)
    return [Row(run_case, id, marks, overall.get(id, "")) for run_case, id, marks in shown]


def what_went_wrong(rows: Sequence[Row]) -> dict[int, str]:
    """By the id of each row's case in the run, its first failed check in words."""
    failed = {row.conversation_id: row.held for row in rows if row.held.first_failed_turn}
    turns = Turn.objects.current().filter(
        conversation__in=failed, number=F("conversation__first_failed_turn")
    )
    found = {}
    for turn in turns:
        results = (result for result in turn.value().results if result.verdict == Verdict.FAIL)
        found[failed[turn.conversation_id].pk] = next((str(r) for r in results if not r.warning), "")
    return found


def _overall(conversations: QuerySet[Conversation]) -> dict[int, str]:
    found = {}
    for conversation in conversations.exclude(overall=None).only("overall", "run_id"):
        verdicts = {result.verdict for result in conversation.overall_results()}
        worst = (
            verdict.value for verdict in (Verdict.FAIL, Verdict.ERROR, Verdict.PASS) if verdict in verdicts
        )
        found[conversation.pk] = next(worst, "")
    return found


def grid_csv(run: Run, ids: Sequence[int], warned: Container[int], origin: str) -> HttpResponse:
    held = light(run.cases.all()).in_bulk()
    overall = _overall(run.conversations.all())
    rows = [
        Row(held[pk], held[pk].shown_id, held[pk].marks, overall.get(held[pk].shown_id, "")) for pk in ids
    ]
    turns = max((len(row.marks) for row in rows), default=0)
    columns = [_("Id"), _("Case"), _("Kind"), _("Verdict"), _("Known failure"), _("First failed turn")]
    columns += [_("Transcript"), *(_("Turn %(number)d") % {"number": index + 1} for index in range(turns))]
    columns += [_("The whole conversation"), _("Counts as"), _("Failed tries"), _("Excuse"), _("Warning")]

    def cells(row: Row) -> Iterator[str | int | None]:
        held = row.held
        yield from (
            held.case.key,
            held.case.title,
            held.kind,
            held.result,
            held.known_failure,
            held.first_failed_turn,
        )
        yield row.url and origin + row.url
        yield from (_VERDICTS[mark] for mark in row.marks)
        yield from [""] * (turns - len(row.marks))
        yield from (
            row.overall,
            str(STANDINGS[held.standing]),
            held.failed_tries,
            row.limits,
            int(held.pk in warned),
        )

    return csv_file(f"run-{run.pk}", columns, (list(cells(row)) for row in rows))
