"""Keeping scenarios and personas, and making a scenario from a case."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cases import script
from cases.analysis.steps import steps
from cases.checks.base import Check
from cases.models import Case, Persona, Scenario, Suite
from cases.resolve import vocabulary_of
from cases.services.archived_suites import require_active
from cases.services.drafts import free_key, title_of
from convlab.accounts import audit
from convlab.accounts.models import User
from runs import events
from runs.engine.simulated import holds_throughout

# These say what the user must come away with. The others hold for one wording of one turn.
_SHOW_A_GOAL = ("mentions", "mentions_any", "contains", "matches", "calls", "judge")
_SPARE_TURNS = 4


@transaction.atomic
def save_scenario(scenario: Scenario, value: script.Scenario, by: User | None) -> Scenario:
    """A new scenario gets a free id like the value's; a stored one keeps its own."""
    require_active(scenario.suite_id)
    if scenario.pk is None:
        suite = Suite.objects.select_for_update(no_key=True).get(pk=scenario.suite_id)
        scenario.key = free_key(suite.scenarios.values_list("key", flat=True), value.id)
    scenario.written = value.model_copy(update={"id": scenario.key}).dump()
    scenario.save()
    audit.record(by, events.SAVED_SCENARIO(name=scenario.key), scenario)
    return scenario


@transaction.atomic
def set_archived(row: Scenario | Persona, archived: bool, by: User) -> None:
    require_active(row.suite_id)
    row.archived_at = timezone.now() if archived else None
    row.save(update_fields=["archived_at"])
    event = events.ARCHIVED if archived else events.BROUGHT_BACK
    audit.record(by, event(name=row.key if isinstance(row, Scenario) else row.name), row)


def scenario_from(case: Case) -> script.Scenario:
    """A user who wants what the case's user wanted, but asks for it in their own words."""
    value = case.draft_value()
    vocabulary = vocabulary_of(value, case.suite.defaults())
    main = [step for place, step in steps(value, vocabulary).items() if "." not in place]
    sets = main[-1].context.standing if main else ()
    # A scenario's constraints never change, so what was asked under a replaced one is left out.
    turns = [step.turn for step in main if set(step.context.standing) <= set(sets)]
    wishes = "".join(f"\n- {said}" for turn in turns if (said := turn.means or turn.user).strip())
    checks = [check for turn in turns for check in turn.expect if check.kind in _SHOW_A_GOAL]
    habits = {script.Habit.SAYS_ONCE: sets, script.Habit.REFERS_BACK: any(turn.means for turn in turns)}
    return script.Scenario(
        id=case.key,
        goal=value.goal.strip() or title_of(value).strip() or case.key,
        facts=wishes and _("What you want to bring up, in your own words:") + wishes,
        habits=tuple(habit for habit, shown in habits.items() if shown),
        language=value.language,
        reading=value.reading,
        terms=value.terms,
        variables=value.variables,
        sets=sets,
        tool_results={name: result for turn in turns for name, result in turn.tool_results.items()},
        max_turns=min(max(len(turns), _SPARE_TURNS) + _SPARE_TURNS, 100),
        reached_when=_distinct([*checks, *filter(holds_throughout, value.always)]),
        overall=value.overall,
    )


def _distinct(checks: list[Check]) -> tuple[Check, ...]:
    return tuple(check for number, check in enumerate(checks) if check not in checks[:number])
