"""Starting and cancelling a campaign: one run for each assistant and simulator, all with the same seeds."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from django.db import transaction
from django.utils.translation import gettext as _

from cases import script
from cases.analysis.problems import problems
from cases.models import Persona, Scenario, Suite
from cases.resolve import resolve
from cases.terms import Term
from cases.variables import filled
from convlab.accounts import audit
from convlab.accounts.models import User
from runs import events, reasons
from runs.models import Campaign, Conversation, Run, Target, TargetSnapshot
from runs.services.finish_run import stop_run
from runs.services.side_effects import refuse_side_effects
from runs.services.start_run import CannotStart, launch, new_run, require_prices, require_variables

MOST_CONVERSATIONS = 20_000
USUAL_SAMPLE_RATE = 0.05
LARGEST_SEED = 2**30  # Each conversation adds its number, and servers take 32 bits.

_Part = tuple[Scenario, Persona | None, script.Scenario]


@dataclass(frozen=True)
class CampaignPlan:
    suite: Suite
    scenarios: Sequence[Scenario]
    assistants: Sequence[Target | TargetSnapshot]
    simulators: Sequence[Target | TargetSnapshot]
    personas: Sequence[Persona | None] = (None,)  # None plays a scenario as it is written.
    count: int = 1
    sample_rate: float = 0
    token_cap: int | None = None  # For each run.
    cost_cap: float | None = None
    variables: Mapping[str, str] = field(default_factory=dict)  # In place of the suite's.
    label: str = ""
    judge: TargetSnapshot | None = None  # Instead of the suite's.
    seed: int = field(default_factory=lambda: random.randrange(LARGEST_SEED))
    allow_side_effects: bool = False
    request_key: str = ""  # The same start twice makes one campaign.

    @property
    def size(self) -> int:
        pairs = len(self.assistants) * len(self.simulators)
        return pairs * len(self.scenarios) * len(self.personas) * self.count

    @property
    def repetitive(self) -> list[Target | TargetSnapshot]:
        """The models that will word a scenario's conversations alike, since a seed cannot move them."""
        cold = [one for one in self.simulators if one.settings.get("params", {}).get("temperature") == 0]
        return cold if self.count > 1 else []


@transaction.atomic
def start_campaign(plan: CampaignPlan, by: User | None, *, here: bool = False) -> Campaign:
    """Store every conversation to be played, or raise CannotStart. With `here`, no worker touches them."""
    Suite.objects.select_for_update(no_key=True).get(pk=plan.suite.pk)  # A double click waits here.
    if plan.request_key and (earlier := Campaign.objects.filter(runs__request_key=plan.request_key).first()):
        return earlier
    _check_size(plan)
    if not plan.allow_side_effects:
        refuse_side_effects(plan.assistants)
    parts = list(_parts(plan))
    campaign = Campaign.objects.create(
        suite=plan.suite, label=plan.label, cost_cap=plan.cost_cap, started_by=by
    )
    shared = {"campaign": campaign, "label": plan.label, "sample_rate": plan.sample_rate}
    runs = [
        new_run(
            plan.suite,
            Run.Kind.SIMULATION,
            assistant,
            by,
            judge=plan.judge,
            here=here,
            simulator=simulator,
            token_cap=plan.token_cap,
            **shared,
        )
        for assistant, simulator in product(plan.assistants, map(_as_simulator, plan.simulators))
    ]
    runs[0].request_key = plan.request_key
    _check_runs(plan, runs, parts)
    for run in runs:
        launch(run, _conversations(plan, parts))
    audit.record(by, events.CAMPAIGN_STARTED(number=campaign.pk), campaign)
    return campaign


def check_campaign(plan: CampaignPlan, run: Run) -> None:
    """Raise where the plan, with this one run, could not start. Stores nothing."""
    _check_size(plan)
    _check_runs(plan, [run], list(_parts(plan)))


def cancel_campaign(campaign: Campaign, by: User) -> None:
    unfinished = list(campaign.runs.filter(finished_at=None).values_list("id", flat=True))
    for run_id in unfinished:
        stop_run(run_id, reasons.CANCELLED())
    if unfinished:
        audit.record(by, events.CAMPAIGN_CANCELLED(number=campaign.pk), campaign)


def obstacles(scenario: script.Scenario, suite: Suite, terms: Sequence[Term]) -> list[str]:
    """Why a scenario cannot be played with the suite's terms as they are today."""
    return list(map(str, problems(_resolved(scenario, suite, terms), terms)))


def _resolved(scenario: script.Scenario, suite: Suite, terms: Sequence[Term]) -> script.Scenario:
    return resolve(scenario, suite.defaults(tuple(terms)))


def _parts(plan: CampaignPlan) -> Iterator[_Part]:
    terms = plan.suite.term_values()
    for scenario in plan.scenarios:
        if found := obstacles(scenario.value(), plan.suite, terms):
            message = _("The scenario %(name)s cannot be played. %(problem)s")
            raise CannotStart(message % {"name": scenario.key, "problem": found[0]})
        written = scenario.value()
        written = written.model_copy(update={"variables": {**plan.variables, **written.variables}})
        value = _resolved(written, plan.suite, terms)
        for persona in plan.personas:
            yield scenario, persona, _played_by(persona, value) if persona else value


def _played_by(persona: Persona, scenario: script.Scenario) -> script.Scenario:
    habits = tuple(habit for habit in script.Habit if habit in persona.habits)
    return scenario.model_copy(update={"persona": persona.description, "habits": habits})


def _conversations(plan: CampaignPlan, parts: Sequence[_Part]) -> Iterator[Conversation]:
    """Round by round, so that a campaign that is capped or cancelled has still tried every scenario."""
    scripts = [value.dump() for _scenario, _persona, value in parts]
    for repeat in range(plan.count):
        for number, (scenario, persona, value) in enumerate(parts):
            yield Conversation(
                source=Conversation.Source.SIMULATED,
                scenario=scenario,
                persona=persona,
                script=scripts[number],
                goal=filled(value.goal, value.variables),
                repeat=repeat + 1,
                seed=plan.seed + number * plan.count + repeat,
            )


def _as_simulator(model: Target | TargetSnapshot) -> TargetSnapshot:
    return model.snapshot() if isinstance(model, Target) else model


def _check_size(plan: CampaignPlan) -> None:
    if not plan.scenarios:
        raise CannotStart(_("The suite %(name)s has no scenario to play.") % {"name": plan.suite.name})
    if not 0 < plan.size <= MOST_CONVERSATIONS:
        message = _("A simulation plays from 1 to %(most)s conversations, and this would be %(size)s.")
        raise CannotStart(message % {"most": MOST_CONVERSATIONS, "size": plan.size})


def _check_runs(plan: CampaignPlan, runs: Sequence[Run], parts: Sequence[_Part]) -> None:
    for model in plan.simulators:
        if not model.settings_value().takes_instructions:
            message = _("%(name)s cannot play the user: that takes an OpenAI-compatible model.")
            raise CannotStart(message % {"name": model.name})
    _check_judge(runs[0], parts)
    if plan.cost_cap is not None:
        require_prices(runs)
    given = {scenario.key: value.variables for scenario, _persona, value in parts}
    for run in runs:
        require_variables(run, given.items())


def _check_judge(run: Run, parts: Sequence[_Part]) -> None:
    for scenario, _persona, value in parts:
        if not run.judge and any(any(check.properties()) for check in value.checks()):
            message = _("The scenario %(name)s has a judged check, but the suite has no judge.")
            raise CannotStart(message % {"name": scenario.key})
