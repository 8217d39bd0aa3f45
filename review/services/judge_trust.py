"""The warning for wherever an unmeasured or poor judge gates."""

from django.utils.translation import gettext as _

from cases.i18n import numeral
from cases.models import Suite, Version
from review.services.judge_agreement import Agreement, JudgeStanding, agreement
from runs.models import Run, SuiteSettings, TargetSnapshot


def gating_judge_of_run(run: Run) -> TargetSnapshot | None:
    if run.kind != Run.Kind.GATE or not run.judge_id:
        return None
    held = run.cases.filter(known_failure="").values("version")
    return run.judge if Version.objects.filter(pk__in=held, needs_judge=True).exists() else None


def gating_judge_of_suite(suite: Suite) -> TargetSnapshot | None:
    """The judge that the next gate would rely on."""
    target = SuiteSettings.of(suite).judge
    if not target or target.archived_at:
        return None
    current = suite.cases.filter(archived_at=None, known_failure="").values("current")
    return target.snapshot() if Version.objects.filter(pk__in=current, needs_judge=True).exists() else None


def run_warning(run: Run) -> str:
    """Empty if no judged check gates in this run, or if its judge is good."""
    judge = gating_judge_of_run(run)
    return warning(judge, agreement(judge.pk)) if judge else ""


def warning(judge: TargetSnapshot, found: Agreement) -> str:
    if found.standing == JudgeStanding.GOOD:
        return ""
    if found.standing == JudgeStanding.UNMEASURED:
        message = _(
            "The judge “%(judge)s” has not been measured against enough labels from people, "
            "so nobody knows whether its verdicts can be trusted."
        )
    elif found.often_unclear:
        message = _(
            "The judge “%(judge)s” does poorly: it gave no verdict on %(unclear)s of %(answered)s labelled "
            "replies. Do not rely on its verdicts."
        )
    else:
        message = _(
            "The judge “%(judge)s” does poorly: it agrees with people on %(agreed)s of %(compared)s replies "
            "(kappa %(kappa)s), and passed %(false_passes)s of the %(people_no)s that they failed. "
            "Do not rely on its verdicts."
        )
    counts = ("unclear", "answered", "agreed", "compared", "false_passes", "people_no")
    kappa = numeral(found.kappa or 0, 2)
    return message % {"judge": judge.name, "kappa": kappa, **{name: getattr(found, name) for name in counts}}
