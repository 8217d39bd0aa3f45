"""Keeping scenarios and personas, and making a scenario from a case or a real conversation."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cases import script
from cases.analysis.steps import steps
from cases.checks.base import Check
from cases.checks.vocabulary import Vocabulary, vocabulary_for
from cases.formats.masking import Masker
from cases.messages import clipped
from cases.models import Case, Persona, Scenario, Suite
from cases.resolve import vocabulary_of
from cases.services.archived_suites import require_active
from cases.services.drafts import free_key, title_of
from cases.transcript import Exchange, Transcript
from convlab.accounts import audit
from convlab.accounts.models import User
from runs import events
from runs.engine.simulator_course import holds_throughout
from runs.engine.simulator_words import brings_up, is_farewell, is_greeting, owns, points_back
from runs.models import Conversation

# These say what the user must come away with. The others hold for one wording of one turn.
_SHOW_A_GOAL = ("mentions", "mentions_any", "contains", "matches", "calls", "judge")
_SPARE_TURNS = 4
_MOST_WISHES = 20
_LONGEST_WISH = 500


class NothingToExplore(Exception):
    """The message is for the person who asked for a scenario."""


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
    checks = [check for turn in turns for check in turn.expect if check.kind in _SHOW_A_GOAL]
    habits = {script.Habit.SAYS_ONCE: sets, script.Habit.REFERS_BACK: any(turn.means for turn in turns)}
    return script.Scenario(
        id=case.key,
        goal=value.goal.strip() or title_of(value).strip() or case.key,
        facts=_wish_list([turn.means or turn.user for turn in turns]),
        habits=tuple(habit for habit, shown in habits.items() if shown),
        language=value.language,
        reading=value.reading,
        terms=value.terms,
        variables=value.variables,
        sets=sets,
        tool_results={name: result for turn in turns for name, result in turn.tool_results.items()},
        max_turns=_turns_for(len(turns)),
        reached_when=_distinct([*checks, *filter(holds_throughout, value.always)]),
        overall=value.overall,
    )


@transaction.atomic
def explore_around(conversation_id: int, by: User) -> Scenario:
    """The scenario of a real conversation, made now unless it has one."""
    # A purge or a masking at this moment must not miss the copy.
    conversation = Conversation.objects.select_for_update(no_key=True).get(pk=conversation_id)
    if conversation.purged_at:
        raise NothingToExplore(_("The text of this conversation was purged."))
    if not conversation.explored_as:
        conversation.explored_as = save_scenario(
            Scenario(suite=conversation.suite), _around(conversation), by
        )
        conversation.save(update_fields=["explored_as"])
    return conversation.explored_as


def _around(conversation: Conversation) -> script.Scenario:
    """Of the user's side alone: the replies may be wrong, so they supply no check."""
    defaults = conversation.suite.defaults()
    vocabulary = vocabulary_for(defaults.terms, defaults.language)
    turns = [Exchange(user=turn.user, reply=turn.reply) for turn in conversation.played_turns()]
    # It may have come in unmasked, and a scenario is sent to a model.
    masked, _replaced = Masker(defaults.terms).mask(
        Transcript(exchanges=tuple(turns), goal=conversation.goal)
    )
    said = [clipped(" ".join(turn.user.split()), _LONGEST_WISH) for turn in masked.exchanges]
    wishes = [
        text for text in dict.fromkeys(said) if text and not is_greeting(text) and not is_farewell(text)
    ]
    if not (wishes := wishes[:_MOST_WISHES]):
        raise NothingToExplore(_("The user asks for nothing in this conversation."))
    sets = tuple(_constraints(wishes, vocabulary))
    follows_up = any("?" in wish and points_back(wish) for wish in wishes[1:])
    habits = {script.Habit.SAYS_ONCE: sets, script.Habit.REFERS_BACK: follows_up}
    suspect = said[(conversation.suspected_turn or 1) - 1 :][:1]
    questions = [wish for wish in wishes if "?" in wish]
    question = next(
        (one for one in questions if one in suspect and not points_back(one)), (questions or wishes)[0]
    )
    return script.Scenario(
        id=f"conversation-{conversation.pk}",  # An id goes into reports and logs, where no purge reaches.
        goal=clipped(masked.goal.strip(), _LONGEST_WISH) or question,
        facts=_wish_list(wishes),
        habits=tuple(habit for habit, shown in habits.items() if shown),
        sets=sets,
        max_turns=_turns_for(len(wishes)),
    )


def _constraints(said: Sequence[str], vocabulary: Vocabulary) -> Iterator[str]:
    """What the user has. A scenario's constraint never changes, so they must have named no rival of it."""
    for group in vocabulary.groups.values():
        named = [term for term in group if any(brings_up(text, term, vocabulary) for text in said)]
        if len(named) == 1 and any(owns(text, named[0], vocabulary) for text in said):
            yield named[0].name


def _wish_list(messages: Sequence[str]) -> str:
    """As `simulator_course.split_facts` reads it."""
    wishes = "".join(f"\n- {' '.join(message.split())}" for message in messages if message.strip())
    return wishes and _("What you want to bring up, in your own words:") + wishes


def _turns_for(wishes: int) -> int:
    return min(max(wishes, _SPARE_TURNS) + _SPARE_TURNS, 100)


def _distinct(checks: list[Check]) -> tuple[Check, ...]:
    return tuple(check for number, check in enumerate(checks) if check not in checks[:number])
