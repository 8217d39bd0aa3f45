"""How each judge does on the probe, and how it compares with people."""

from collections.abc import Callable
from dataclasses import dataclass

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cases.models import Suite
from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role, User
from convlab.web import params
from convlab.web.paging import page_of
from review import events
from review.models import Label, Opinion
from review.services import judge_agreement, labels
from runs.engine import judge_probe
from runs.engine.played import PlayedTurn
from runs.models import JudgeProbe, Run, SuiteSettings, Target, TargetSnapshot
from runs.services import judge_trust
from runs.services.judge_probes import end_probe, start_probe
from runs.worker.presence import live_workers

_DIFFERING = ("false_passes", "false_fails", "unclear")  # The worst first.
_LIMITS = {
    "enough": judge_agreement.ENOUGH,
    "each": judge_agreement.ENOUGH_OF_EACH,
    "kappa": judge_agreement.GOOD_KAPPA,
    "let_through": judge_probe.MOST_LET_THROUGH,
    "others": judge_probe.MOST_OTHER_MISTAKES,
}


@dataclass(frozen=True)
class _JudgeRow:
    judge: TargetSnapshot
    agreement: judge_agreement.Agreement
    probed: judge_probe.ProbeResult | None
    standing: str
    suites: list[Suite]  # Where it is the judge today.
    outdated: bool


def judges(request: Request) -> HttpResponse:
    suites: dict[int, list[Suite]] = {}
    in_use = SuiteSettings.objects.filter(judge__isnull=False, suite__archived_at=None)
    for chosen in in_use.select_related("judge", "suite"):
        if chosen.judge:
            suites.setdefault(chosen.judge.snapshot().pk, []).append(chosen.suite)
    ran = Exists(Run.objects.filter(judge=OuterRef("pk")))
    asked = Exists(Opinion.objects.filter(judge=OuterRef("pk")))
    probed = Exists(JudgeProbe.objects.filter(judge=OuterRef("pk")))
    found = TargetSnapshot.objects.filter(Q(pk__in=suites) | ran | asked | probed).select_related("target")
    snapshots = sorted(found, key=lambda snapshot: (snapshot.pk not in suites, -snapshot.pk))
    context = {
        "rows": [
            _JudgeRow(
                snapshot,
                judge_agreement.agreement(snapshot.pk),
                judge_trust.probe_result(snapshot),
                judge_trust.trust_of(snapshot).standing,
                suites.get(snapshot.pk, []),
                _outdated(snapshot),
            )
            for snapshot in snapshots
        ],
        "models": _models(),
        "any_labels": Label.objects.exists(),
        "limits": _LIMITS,
    }
    return render(request, "review/judges.html", context)


def judge(request: Request, pk: int) -> HttpResponse:
    snapshot = get_object_or_404(TargetSnapshot.objects.select_related("target"), pk=pk)
    found = judge_agreement.agreement(pk)
    cells = judge_agreement.cells(pk)
    page = page_of(request, [key for cell in _DIFFERING for key in cells if cells[key] == cell], size=20)
    shown = Opinion.objects.prefetch_related("reply__conversation__turns").in_bulk(page.rows)
    labelled = Label.objects.filter(reply__opinions__judge=snapshot)
    probe = JudgeProbe.objects.filter(judge=snapshot).first()
    probing = bool(probe and probe.answered is not None)
    context = {
        "judge": snapshot,
        "outdated": _outdated(snapshot),
        "agreement": found,
        "done": found.answered + found.disputed,
        "notice": judge_notice(snapshot),
        "probe": probe,
        "probing": probing,
        "to_go": len(judge_probe.questions()) - ((probe and probe.answered) or 0),
        "has_judged": Run.objects.filter(judge=snapshot).exists(),
        "probed": judge_trust.probe_result(snapshot),
        "probe_size": len(judge_probe.questions()),
        "page": page,
        "disagreements": [(shown[key], _turn(shown[key])) for key in page if key in shown],
        "labels": labelled.count(),
        "blind": labelled.filter(blind=True).count(),
        "any_labels": Label.objects.exists(),
        "unattended": (found.unasked or probing) and not live_workers(),
        "limits": _LIMITS,
    }
    return render(request, "review/judge.html", context)


@require_POST
@requires(Role.REVIEWER, Role.AUTHOR)
def try_on_labels(request: Request) -> HttpResponse:
    return _try(request, labels.try_judge)


@require_POST
@requires(Role.REVIEWER, Role.AUTHOR)
def try_on_probe(request: Request) -> HttpResponse:
    return _try(request, start_probe)


@require_POST
@requires(Role.REVIEWER, Role.AUTHOR)
def stop_trying(request: Request, pk: int) -> HttpResponse:
    judge = get_object_or_404(TargetSnapshot, pk=pk)
    labels.stop_trying(judge)
    end_probe(None, pk)
    audit.record(request.user, events.STOPPED_JUDGE(judge=judge.name), judge.target or judge)
    return redirect("judge", pk)


def standing_notice(request: Request) -> HttpResponse:
    """A fragment for other pages: empty unless the run or the suite's next gate rests on a judge."""
    run = Run.objects.filter(pk=params.number(request.GET, "run") or 0).first()
    suite = Suite.objects.filter(pk=params.number(request.GET, "suite") or 0).first()
    gating = (
        judge_trust.gating_judge_of_run(run) if run else suite and judge_trust.gating_judge_of_suite(suite)
    )
    if not gating:
        return HttpResponse()
    return render(request, "review/judge_notice.html", {"notice": judge_notice(gating)})


def judge_notice(snapshot: TargetSnapshot) -> dict[str, object]:
    trust = judge_trust.trust_of(snapshot)
    return {"judge": snapshot.pk, "standing": trust.standing, "text": trust.sentence(snapshot.name)}


def _try(request: Request, start: Callable[[TargetSnapshot, User], object]) -> HttpResponse:
    chosen = params.number(request.POST, "target")
    target = next((model for model in _models() if model.pk == chosen), None)
    if target is None:
        messages.error(request, _("Choose a model that can judge."))
        return redirect("judges")
    snapshot = target.snapshot()
    start(snapshot, request.user)
    return redirect("judge", snapshot.pk)


def _models() -> list[Target]:
    """Models set up to judge, and any other target that a suite has made its judge."""
    judging = Q(use=Target.Use.MODEL) | Q(pk__in=SuiteSettings.objects.values("judge"))
    found = Target.objects.active().filter(judging).order_by("name")
    return [target for target in found if target.settings_value().takes_instructions]


def _outdated(snapshot: TargetSnapshot) -> bool:
    target = snapshot.target
    return bool(
        target and (target.name, target.settings_value()) != (snapshot.name, snapshot.settings_value())
    )


def _turn(opinion: Opinion) -> PlayedTurn | None:
    conversation = opinion.reply.conversation
    return None if conversation.purged_at else conversation.played_turns()[opinion.reply.turn - 1]
