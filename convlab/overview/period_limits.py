"""What the figures of a printed report do not show."""

from collections.abc import Iterator

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from convlab.library.coverage import coverage_of
from convlab.overview.period import Period
from convlab.web import dates
from runs.analytics.trends import changes
from runs.models import Run
from runs.reports import words
from runs.reports.stored import report_of

_READ_FOR_COVERAGE = 1000


def limits_of(period: Period, last: Run) -> Iterator[str]:
    if last.target and last.target.stand_in:
        yield _("The assistant is a rule-based stand-in. These figures say nothing about any real model.")
    yield _(
        "The cases are no random sample of real conversations. So a share that passed is not the share "
        "of users who get a right answer, and a reply is held only to the checks that someone wrote."
    )
    if turns := last.cases.aggregate(most=Max("version__turn_count"))["most"]:
        yield ngettext(
            "No case is longer than %(count)d turn.", "No case is longer than %(count)d turns.", turns
        ) % {"count": turns}
    if last.repeats == 1:
        yield _("Each case was played once. One that fails only now and then may have passed by luck.")
    with report_of(last) as report:
        yield from words.notes(report)
    yield from _of_the_period(period, last)
    coverage = coverage_of(last.suite, _READ_FOR_COVERAGE)
    if coverage.read == coverage.total and coverage.filled < len(coverage.cells):
        yield _(
            "Today the suite has a frozen case for %(filled)d of its %(all)d pairs of a term and a kind of "
            "fault. The others are not tested."
        ) % {"filled": coverage.filled, "all": len(coverage.cells)}


def _of_the_period(period: Period, last: Run) -> Iterator[str]:
    if changed := dict.fromkeys(sentence for step in changes(period.gates) for sentence in step):
        yield " ".join([_("The gates of this period are not all alike."), *changed])
    if period.month and timezone.localdate(last.created_at) < timezone.localdate(period.end):
        yield _("No gate gave a verdict after %(day)s. A hosted model can change without a release.") % {
            "day": dates.day(timezone.localdate(last.created_at))
        }
    others = period.runs().filter(kind=Run.Kind.GATE).exclude(finished_at=None)
    if count := others.exclude(partial=False, replies_from=None).count():
        yield ngettext(
            "%(count)d partial or replayed run is not counted.",
            "%(count)d partial or replayed runs are not counted.",
            count,
        ) % {"count": count}
