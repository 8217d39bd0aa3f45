"""Settings, Audit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date

from django import forms
from django.apps import apps
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cases.formats.sheets.table_writer import CSV_TYPE, Cell, write_csv
from cases.reasons import Reason
from convlab.accounts.access import Request, requires
from convlab.accounts.models import AuditEvent, Role, User
from convlab.web.downloads import attachment
from convlab.web.paging import page_of
from runs.models import Run

_TOPICS = {
    "froze": (_("Freezing"), Q(action="case.froze")),
    "promoted": (_("Promotions"), Q(action="review.promoted")),
    "archived": (
        _("Archiving"),
        Q(action__endswith=".archived") | Q(action__endswith=".brought_back"),
    ),
    "known": (_("Known failures"), Q(action__in=["case.marked_known", "case.unmarked_known"])),
    "cases": (_("Cases and suites"), Q(subject_type__startswith="cases.")),
    "review": (_("Review"), Q(action__startswith="review.")),
    "runs": (
        _("Runs"),
        Q(subject_type__in=["runs.run", "runs.campaign", "runs.schedule"]) | Q(action="trial.started"),
    ),
    "targets": (_("Targets"), Q(action__startswith="target.")),
    "people": (_("People and tokens"), Q(action__startswith="person.") | Q(action__startswith="token.")),
    "downloads": (_("Downloads"), Q(action="file.downloaded")),
    "privacy": (_("Privacy"), Q(action__startswith="privacy.")),
}
# For subjects that do not know their own page.
_PAGE_OF_ONE = {
    "cases.suite": "suite",
    "cases.scenario": "scenario",
    "cases.persona": "persona",
    "runs.campaign": "campaign",
    "runs.target": "target",
}
_PAGE_OF_ALL = {
    "review.fault": "review_faults",
    "accounts.token": "tokens",
    "privacy.retention": "privacy",
    "runs.webhook": "webhooks",
}


class _Filters(forms.Form):
    who = forms.ModelChoiceField(
        User.objects.order_by("username"),
        label=_("Who"),
        required=False,
        empty_label=_("Anyone"),
    )
    what = forms.ChoiceField(
        label=_("What"),
        required=False,
        choices=[("", _("Everything")), *((key, topic[0]) for key, topic in _TOPICS.items())],
    )
    since = forms.DateField(label=_("From"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))

    def events(self) -> QuerySet[AuditEvent]:
        """Newest first. A filter that makes no sense is left out, and the page says so."""
        self.is_valid()
        chosen, rows = self.cleaned_data, AuditEvent.objects.select_related("actor").order_by("-id")
        if chosen.get("who"):
            rows = rows.filter(actor=chosen["who"])
        if chosen.get("what"):
            rows = rows.filter(_TOPICS[chosen["what"]][1])
        return rows.filter(at__date__range=(chosen.get("since") or date.min, chosen.get("until") or date.max))


@requires(Role.ADMIN)
def audit(request: Request) -> HttpResponse:
    filters = _Filters(request.GET)
    page = page_of(request, filters.events())
    urls = _subject_urls(page)
    rows = [(event, _sentence(event), urls.get((event.subject_type, event.subject_id))) for event in page]
    context = {"filters": filters, "page": page, "rows": rows, "by_schedule": _by_schedule(page.rows)}
    return render(request, "administration/audit.html", context)


@requires(Role.ADMIN)
def as_csv(request: Request) -> HttpResponse:
    table = write_csv(_table(_Filters(request.GET).events()))
    return attachment(table, CSV_TYPE, "audit.csv")


def _table(events: QuerySet[AuditEvent]) -> Iterator[list[Cell]]:
    yield ["time", "user", "action", "description", "subject", "subject_id"]
    for event in events.iterator():
        time = timezone.localtime(event.at).isoformat(timespec="seconds")
        user = event.actor.username if event.actor else ""
        yield [
            time,
            user,
            event.action,
            _sentence(event),
            event.subject_type.partition(".")[2],
            event.subject_id,
        ]


def _sentence(event: AuditEvent) -> str:
    details = dict(event.details)
    if "roles" in details:
        details["roles"] = [str(Role(code).label) for code in details["roles"]]
    try:
        return str(Reason(code=event.action, params=details))
    except KeyError:  # Written by another release. The log must stay readable.
        return event.action


def _by_schedule(events: Collection[AuditEvent]) -> set[int]:
    """Of the events that have no actor, those that did not come from the command line."""
    scheduled = Run.objects.exclude(schedule=None)
    return set(
        AuditEvent.objects.filter(
            Q(action="schedule.skipped")
            | Q(Exists(scheduled.filter(pk=OuterRef("subject_id"))), action="gate.started")
            | Q(Exists(scheduled.filter(campaign=OuterRef("subject_id"))), action="campaign.started"),
            pk__in=[event.pk for event in events if not event.actor],
        ).values_list("pk", flat=True)
    )


def _subject_urls(events: Iterable[AuditEvent]) -> dict[tuple[str, int], str]:
    """One query for each kind of subject."""
    ids = defaultdict(set)
    for event in events:
        ids[event.subject_type].add(event.subject_id)
    models = {model._meta.label_lower: model for model in apps.get_models()}
    urls = {}
    for kind in ids.keys() & models.keys():
        for pk, subject in models[kind]._default_manager.in_bulk(ids[kind]).items():
            if hasattr(subject, "get_absolute_url"):
                urls[kind, pk] = subject.get_absolute_url()
            elif kind in _PAGE_OF_ONE:
                urls[kind, pk] = reverse(_PAGE_OF_ONE[kind], args=[pk])
            elif kind in _PAGE_OF_ALL:
                urls[kind, pk] = reverse(_PAGE_OF_ALL[kind])
    return urls
