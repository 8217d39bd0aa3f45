"""How far a stored judge can be trusted, and which runs and suites rest on one."""

from collections.abc import Callable

from django.db.models import Q
from django.utils import timezone

from cases.models import CAN_BLOCK, Suite, Version
from runs.engine.judge_probe import ProbeResult, fingerprint
from runs.engine.judge_trust import Trust
from runs.models import JudgeProbe, Run, SuiteSettings, TargetSnapshot

measures: list[Callable[[TargetSnapshot], Trust]] = []  # The review app adds people's labels when it loads.


def trust_of(judge: TargetSnapshot) -> Trust:
    result = probe_result(judge)
    return Trust.of(*([result.trust] if result else []), *(measure(judge) for measure in measures))


def probe_result(judge: TargetSnapshot) -> ProbeResult | None:
    """Found by its fingerprint, so that a new name or time-out does not clear a failing judge."""
    probes = JudgeProbe.objects.filter(result__fingerprint=fingerprint(judge.settings_value()))
    latest = probes.order_by("probed_at").last()
    return ProbeResult.model_validate(latest.result) if latest else None


def store_probe(judge: TargetSnapshot, result: ProbeResult) -> None:
    done = {"result": result.dump(), "probed_at": timezone.now(), "answered": None, "error": None}
    JudgeProbe.objects.update_or_create(judge=judge, defaults=done)


def gating_judge_of_run(run: Run) -> TargetSnapshot | None:
    """The judge, if a case that can block has a judged check, or had the judge settle a doubt.

    A failing one is always named, since its standing is why doubts were left open.
    """
    if run.kind != Run.Kind.GATE or not run.judge_id:
        return None
    judged = Q(version__needs_judge=True) | Q(conversations__judge_verdicts__isnull=False)
    return run.judge if run.judge_failing or run.cases.filter(judged, CAN_BLOCK).exists() else None


def gating_judge_of_suite(suite: Suite) -> TargetSnapshot | None:
    """The judge that the next gate would rely on."""
    target = SuiteSettings.of(suite).judge
    if not target or target.archived_at:
        return None
    current = suite.cases.filter(CAN_BLOCK, archived_at=None).values("current")
    return target.snapshot() if Version.objects.filter(pk__in=current, needs_judge=True).exists() else None
