"""The list of a suite's cases."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Count, F, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from cases.analysis.coverage import CoveredFault
from cases.models import Case, Suite, Tag
from cases.script import Kind
from cases.services.derived_cases import derived_in, with_changed_questions
from cases.services.seen import Seen
from cases.views.common import notices
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request
from convlab.library.coverage import FAULTS
from convlab.library.filters import KINDS, ORDERS, RESULTS, STATES, CaseFilters
from convlab.library.views.results import recent_results
from convlab.library.views.suites import archived_suites
from convlab.overview.first_gate import WAYS
from convlab.web.paging import page_of
from runs.models import Run, Target


class _Menu(NamedTuple):
    name: str
    label: str
    chosen: object
    options: list[tuple[Any, Any]]
    unset: str = ""  # What it says when nothing is chosen, if not its label.


def case_list(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return render(request, "library/no_suite.html", {"archived": archived_suites()})
    filters = CaseFilters.of(request.GET)
    cases = filters.cases(suite)
    rows = cases.defer("draft", "search_text", "renames").annotate(version=F("current__number"))
    page = page_of(request, rows.prefetch_related("tags"))
    strips = recent_results([case.pk for case in page], filters.target)
    tags = Tag.objects.filter(case__suite=suite).order_by("name").values_list("name", flat=True).distinct()
    context = {
        "filters": filters,
        "covers": FAULTS[CoveredFault(filters.covers)].label if filters.covers else "",
        "menus": _menus(suite, filters, tags),
        "tags": tags,
        "page": page,
        "seen": Seen.of(suite, page),
        "rows": [(case, strips[case.pk]) for case in page],
        "found": cases.aggregate(
            all=Count("id"),
            questions=Count("id", Q(kind=Kind.QUESTION)),
            conversations=Count("id", Q(kind=Kind.CONVERSATION)),
        ),
        "question_changed": with_changed_questions(
            suite, derived_in(suite).filter(pk__in=[case.pk for case in page])
        ),
        "only_questions": len(page.rows) > 1 and not suite.cases.filter(kind=Kind.CONVERSATION).exists(),
        "has_cases": bool(page.rows) or suite.cases.exists(),
        "ways": WAYS.values(),
        "has_frozen": suite.cases.filter(archived_at=None, current__isnull=False).exists(),
        "other_suites": Suite.objects.active().exclude(pk=suite.pk).order_by("name").only("name"),
    }
    return render(request, "library/cases.html", notices(request, suite) | context)


def _menus(suite: Suite, filters: CaseFilters, tags: Iterable[str]) -> list[_Menu]:
    tested = Target.objects.filter(pk__in=suite.runs.filter(kind=Run.Kind.GATE).values("target"))
    stand_in = _("%(name)s (rule-based stand-in)")
    targets = [
        (target.pk, stand_in % {"name": target.name} if target.stand_in else target.name)
        for target in tested.order_by("name")
    ]
    names = [(name, name) for name in dict.fromkeys([*tags, filters.tag]) if name]
    orders = [(key, order[0]) for key, order in ORDERS.items()]
    menus = [
        _Menu("kind", _("Kind"), filters.kind, list(KINDS.items())),
        _Menu("state", _("State"), filters.state, [(key, state[0]) for key, state in STATES.items()]),
        _Menu("tag", _("Tag"), filters.tag, names),
        _Menu("origin", _("Origin"), filters.origin, list(Case.Origin.choices)),
        _Menu("result", _("Last result"), filters.result, list(RESULTS.items())),
        _Menu("target", _("Assistant"), filters.target, targets if len(targets) > 1 else []),
        _Menu("order", _("Order"), filters.order, orders[1:], str(orders[0][1])),
    ]
    return [menu for menu in menus if menu.options]
