"""What stored work is expected to take, and what it took. The reckoning is `runs.engine.forecast`."""

from collections.abc import Collection
from functools import reduce
from itertools import product
from operator import add

from django.db.models import Q

from cases import script
from cases.models import Suite, Version
from convlab.bulk_sql import batches
from runs.analytics.gate_history import whole_gates
from runs.analytics.reply_statistics import Replies
from runs.engine import forecast as engine
from runs.engine.forecast import Calls, Forecast, Measured, Party
from runs.engine.simulated import TRIES
from runs.models import Run, RunSummary, SuiteSettings, Target, TargetSnapshot
from runs.reports import words
from runs.services.campaigns import CampaignPlan
from runs.services.diagnoses.plans import DiagnosisPlan, reachable
from runs.services.start_run import keys_to_rerun

_Endpoint = Target | TargetSnapshot


def of_gate(
    suite: Suite,
    assistant: _Endpoint,
    only: Collection[str] | None,
    repeats: int,
    *,
    judge: TargetSnapshot | None = None,
    at_most: bool = False,
) -> Forecast:
    """With `at_most`, the run may stop early or reuse replies."""
    calls = _frozen_calls(suite, only) * repeats
    return _forecast(suite, calls.at_most() if at_most else calls, assistant, judge, same_work=only is None)


def of_rerun(earlier: Run, assistant: Target) -> Forecast:
    capped = bool(earlier.token_cap or earlier.cost_cap)
    return of_gate(earlier.suite, assistant, keys_to_rerun(earlier), earlier.repeats, at_most=capped)


def of_campaign(plan: CampaignPlan) -> Forecast:
    each = sum((engine.calls_of_scenario(scenario.value(), TRIES) for scenario in plan.scenarios), Calls())
    calls = each * (len(plan.personas) * plan.count)
    calls = calls.at_most() if plan.cost_cap else calls
    pairs = product(plan.assistants, plan.simulators)
    return reduce(add, (_forecast(plan.suite, calls, bot, plan.judge, user) for bot, user in pairs))


def of_diagnosis(plan: DiagnosisPlan, assistant: _Endpoint, cap: int, *, here: bool = False) -> Forecast:
    subjects = [item.diagnosis.subject_value() for item in plan.items]
    judge = (plan.like.judge if here else reachable(plan.like.judge)) if plan.like else None
    return _forecast(
        plan.suite, engine.calls_of_diagnosis(subjects, min(plan.greatest_cost, cap)), assistant, judge
    )


def cost_of(*runs: Run) -> str:
    """What they have cost so far, in words."""
    unpriced = dict.fromkeys(name for run in runs for name in run.unpriced)
    return words.spent(sum(run.cost for run in runs), list(unpriced))


def _forecast(
    suite: Suite,
    calls: Calls,
    assistant: _Endpoint,
    judge: _Endpoint | None,
    simulator: _Endpoint | None = None,
    *,
    same_work: bool = False,
) -> Forecast:
    judge = judge or SuiteSettings.of(suite).judge
    return engine.forecast(
        calls,
        _party(assistant),
        judge=_party(judge) if judge else None,
        simulator=_party(simulator) if simulator else None,
        reference=len(suite.reference) if calls.judge else 0,
        measured=_measured(suite, assistant),
        same_work=same_work,
    )


def _party(endpoint: _Endpoint) -> Party:
    return Party(endpoint.name, endpoint.settings_value())


def _frozen_calls(suite: Suite, only: Collection[str] | None) -> Calls:
    """Only a script with a judged check or a branch has to be read."""
    frozen = suite.cases.filter(archived_at=None, current__isnull=False)
    intricate = Q(current__needs_judge=True) | Q(current__written__icontains='"branches"')
    columns = ("key", "current", "current__turn_count", "current__wording_count", "intricate")
    calls, to_read = Calls(), []
    for key, version, turns, wordings, is_intricate in frozen.annotate(intricate=intricate).values_list(
        *columns
    ):
        if only is None or key in only:
            if is_intricate:
                to_read.append(version)
            else:
                calls += engine.calls_of_turns(turns, turns) * wordings
    for batch in batches(to_read):
        for stored in Version.objects.filter(pk__in=batch).values_list("script", flat=True):
            calls += engine.calls_of_case(script.Case.model_validate(stored))
    return calls


def _measured(suite: Suite, assistant: _Endpoint) -> Measured | None:
    """From the suite's last whole gate on this target, unless that had another model or prompt."""
    target = assistant.pk if isinstance(assistant, Target) else assistant.target_id
    gates = whole_gates().filter(suite=suite, target=target, stopped__isnull=True)
    last = (
        (gates if target else gates.filter(assistant__name=assistant.name))
        .select_related("assistant")
        .first()
    )
    if not last or _prompting(last.assistant) != _prompting(assistant):
        return None
    replies = RunSummary.objects.filter(run=last).values_list("analysis__replies", flat=True).first()
    if not replies:
        return None
    counted = Replies.model_validate(replies)
    return Measured(counted.usage, counted.count)


def _prompting(endpoint: _Endpoint) -> dict[str, object]:
    return endpoint.settings_value().model_dump(include={"model", "system_prompt", "params", "tools", "body"})
