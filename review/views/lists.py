"""The queue, what was decided, and the drafts that promotions left."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from cases.models import Scenario, Suite
from convlab.accounts.access import Request
from convlab.web import params
from convlab.web.paging import page_of
from review.models import Candidate, Decision, Promotion
from review.services import decisions
from review.services.promotion import goal_of
from review.services.queue import QueueFilters
from review.views.common import reviewers, undoable
from runs.models import Conversation, Turn

_LATEST_SAMPLES = 200  # Older ones measured checks that have changed since.


@dataclass(frozen=True)
class _QueueRow:
    conversation: Conversation
    goal: str
    opening: str
    duplicates: int


def queue(request: Request) -> HttpResponse:
    filters = QueueFilters.read(request.GET)
    waiting = filters.waiting()
    people = ("candidate__assignee", "candidate__claimed_by")
    page = page_of(
        request, waiting.select_related(*people).defer("simulator_prompt", "system").order_by("id")
    )
    context = {
        "page": page,
        "rows": _rows(page.rows),
        "count": waiting.count(),
        "now": timezone.now(),
        "reviewers": reviewers(),
        "undoable": undoable(request.user),
    }
    return render(request, "review/queue.html", context | _filter_bar(filters))


def sidebar_count(request: Request) -> HttpResponse:
    return render(request, "ui/sidebar.html#review_count")


def finds(request: Request) -> HttpResponse:
    """For a simulation's page: what has become of the conversations that it sent to review."""
    filters = QueueFilters.read(request.GET)
    return render(request, "review/finds.html", {"filters": filters, "size": filters.size()})


def decided(request: Request) -> HttpResponse:
    filters = QueueFilters.read(request.GET)
    asked = {name: params.text(request.GET, name) for name in ("outcome", "fault")}
    chosen = {
        name: value for name, value in {**asked, "turn": params.number(request.GET, "turn")}.items() if value
    }
    rows = Decision.objects.filter(filters.matching("conversation__"), **chosen).order_by("-id")
    page = page_of(request, rows.select_related("by", "conversation__promotion__case"))
    context = {
        "page": page,
        "rows": list(zip(page, _rows([candidate.conversation for candidate in page]), strict=True)),
        "chosen": chosen,
        "outcomes": Decision.Outcome.choices,
        "faults": decisions.faults(),
    }
    return render(request, "review/decided.html", context | _filter_bar(filters))


def drafts(request: Request) -> HttpResponse:
    unfinished = Promotion.objects.filter(case__current=None, case__archived_at=None).order_by("id")
    page = page_of(request, unfinished.select_related("case__suite", "by", "handed_to"))
    return render(request, "review/drafts.html", {"page": page})


def sample(request: Request) -> HttpResponse:
    """How often the conversations that looked fine turned out wrong, which measures the filter itself."""
    telling = (*Decision.REAL_FAULTS, Decision.Outcome.ASSISTANT_RIGHT)
    drawn = Conversation.objects.filter(
        QueueFilters.read(request.GET).matching(),
        review_reason=Conversation.ReviewReason.SAMPLE,
        decision__outcome__in=telling,
    ).exclude(source=Conversation.Source.IMPORTED)  # Those measure screening, on a page of their own.
    latest = drawn.order_by("-id").values_list("decision__outcome", flat=True)[:_LATEST_SAMPLES]
    wrong = [outcome in Decision.REAL_FAULTS for outcome in latest]
    return render(request, "review/sample.html", {"reviewed": len(wrong), "wrong": sum(wrong)})


def _rows(conversations: list[Conversation]) -> list[_QueueRow]:
    ids = [conversation.pk for conversation in conversations]
    members = Candidate.objects.filter(duplicate_of__in=ids).values_list("duplicate_of")
    duplicates = dict(members.annotate(Count("pk")))
    # Two turns, since the assistant may have spoken first.
    early = Turn.objects.current().filter(conversation__in=ids, number__lte=2).order_by("-number")
    openings = {
        pk: data["user"] for pk, data in early.values_list("conversation", "data") if data.get("user")
    }
    return [
        _QueueRow(
            conversation,
            goal_of(conversation),
            openings.get(conversation.pk, ""),
            duplicates.get(conversation.pk, 0),
        )
        for conversation in conversations
    ]


def _filter_bar(filters: QueueFilters) -> dict[str, Any]:
    scenarios = Scenario.objects.filter(Q(archived_at=None) | Q(pk=filters.scenario)).order_by("id")
    return {
        "filters": filters,
        "suites": Suite.objects.only("name").order_by("name"),
        "scenarios": scenarios.filter(suite=filters.suite) if filters.suite else scenarios,
        "sources": Conversation.Source.choices,
        "reasons": Conversation.ReviewReason.choices,
    }
