"""The part of a purge that reaches the scenarios which were made from real conversations."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from cases.models import Scenario, Snapshot
from convlab.privacy.blanking import BLANK
from runs.models import Conversation


def made_from(conversations: Collection[int]) -> QuerySet[Scenario]:
    return Scenario.objects.filter(
        pk__in=Conversation.objects.filter(pk__in=conversations).values("explored_as")
    )


def simulations_of(conversations: Collection[int]) -> QuerySet[Conversation]:
    return Conversation.objects.filter(scenario__in=made_from(conversations))


def blank_scenarios(conversations: Collection[int]) -> set[int]:
    """Blank and archive their scenarios. Returns the conversations that played those, to be blanked too."""
    for scenario in made_from(conversations).select_for_update(no_key=True):
        scenario.written = {"id": scenario.key, "goal": BLANK}
        scenario.archived_at = scenario.archived_at or timezone.now()
        scenario.save(update_fields=["written", "archived_at"])
        forget_exports(scenario)
    return blank_scripts(conversations)


def blank_scripts(conversations: Collection[int]) -> set[int]:
    """Blank the copy of the scenario that each of their simulations holds, and return those."""
    played = simulations_of(conversations)
    played.update(script={"id": BLANK, "goal": BLANK})
    return set(played.values_list("pk", flat=True))


def forget_exports(scenario: Scenario) -> None:
    Snapshot.objects.filter(suite=scenario.suite_id, case=None, data__id=scenario.key).delete()
