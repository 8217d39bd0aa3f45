"""How far someone has come with a demo, read from its runs and cases, and the runs that take them further."""

from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from cases.models import Case
from cases.script import Kind
from cases.services.derived_cases import derived_in
from cases.values import Verdict
from convlab.accounts.models import User
from convlab.demo.server import is_serving
from review.models import Decision, Promotion
from runs.analytics.only_in_conversation import OnlyInConversation, only_in_conversation
from runs.models import Conversation, Demo, Run
from runs.services.campaigns import CampaignPlan, start_campaign
from runs.services.start_run import CannotStart, new_run, start_gate

_TIMES_PER_SCENARIO = 3


@dataclass(frozen=True, slots=True)
class Score:
    passed: int
    total: int


@dataclass
class Tour:
    demo: Demo

    @cached_property
    def going(self) -> list[Run]:
        runs = self.demo.suite.runs.filter(finished_at=None, target__in=self.demo.targets)
        return list(runs.exclude(kind=Run.Kind.TRIAL).select_related("assistant").order_by("id"))

    @cached_property
    def gates(self) -> tuple[Run, Run] | None:
        """The latest whole gates of "before" and "after"."""
        whole = self._finished(Run.Kind.GATE).filter(partial=False).exclude(verdict=Verdict.INCOMPLETE)
        before, after = (whole.filter(target=target).last() for target in (self.demo.before, self.demo.after))
        return (before, after) if before and after else None

    @cached_property
    def scores(self) -> dict[Kind, list[Score]]:
        """For each set, how "before" and "after" did."""
        if not self.gates:
            return {}
        counts = {"passed": Count("id", filter=Q(verdict=Verdict.PASS)), "total": Count("id")}
        return {
            kind: [Score(**run.cases.filter(kind=kind).aggregate(**counts)) for run in self.gates]
            for kind in (Kind.CONVERSATION, Kind.QUESTION)
        }

    @property
    def comparison_url(self) -> str:
        return f"{reverse('compare')}?a={self.gates[0].pk}&b={self.gates[1].pk}" if self.gates else ""

    @property
    def questions_level(self) -> bool:
        return len(set(self.scores.get(Kind.QUESTION, ()))) == 1

    @cached_property
    def example(self) -> Conversation | None:
        """A conversation in which "before" lost the thread after a good start."""
        if not self.gates:
            return None
        return (
            self.gates[0].conversations.filter(first_failed_turn__gt=1).order_by("run_case_id", "id").first()
        )

    @cached_property
    def simulation(self) -> Run | None:
        """The latest one that found something to review."""
        return self._finished(Run.Kind.SIMULATION).filter(conversations__review_reason__gt="").last()

    @cached_property
    def reviewed(self) -> bool:
        return Decision.objects.filter(conversation__suite=self.demo.suite).exists()

    @cached_property
    def unfinished(self) -> Promotion | None:
        """A promotion whose case is not frozen yet."""
        drafts = Promotion.objects.filter(case__current=None, case__archived_at=None)
        return drafts.filter(case__suite=self.demo.suite).last()

    @cached_property
    def promoted(self) -> Case | None:
        frozen = self.demo.suite.cases.filter(archived_at=None, current__isnull=False)
        return frozen.filter(origin=Case.Origin.SIMULATED).order_by("id").last()

    @cached_property
    def promoted_verdicts(self) -> list[str]:
        """How the promoted case, as it is frozen now, did in both gates; nothing unless both held it."""
        if not (self.promoted and self.gates):
            return []
        results = self.promoted.results.filter(version=self.promoted.current)
        verdicts = dict(results.filter(run__in=self.gates).values_list("run_id", "verdict"))
        return [verdicts[run.pk] for run in self.gates] if len(verdicts) == len(self.gates) else []

    @cached_property
    def has_derived(self) -> bool:
        return derived_in(self.demo.suite).filter(current__isnull=False).exists()

    @cached_property
    def only_in_conversation(self) -> OnlyInConversation | None:
        """The figure of "before", once a gate has played derived cases."""
        return only_in_conversation(self.gates[0]) if self.gates else None

    def _finished(self, kind: str) -> QuerySet[Run]:
        return self.demo.suite.runs.filter(kind=kind, finished_at__isnull=False, stopped__isnull=True)


@transaction.atomic
def run_both(demo: Demo, by: User) -> None:
    if _is_idle(demo):
        for target in (demo.before, demo.after):
            start_gate(new_run(demo.suite, Run.Kind.GATE, target, by))


@transaction.atomic
def explore_before(demo: Demo, by: User) -> None:
    if _is_idle(demo):
        scenarios = list(demo.suite.scenarios.filter(archived_at=None).order_by("id"))
        plan = CampaignPlan(
            demo.suite,
            scenarios=scenarios,
            assistants=[demo.before],
            simulators=[demo.user],
            count=_TIMES_PER_SCENARIO,
            seed=0,  # Every newcomer meets the same finds.
        )
        start_campaign(plan, by)


def _is_idle(demo: Demo) -> bool:
    """The lock makes a double click start one set of runs."""
    if not is_serving(demo.url):
        raise CannotStart(_("The stand-ins are not running. Start convlab with “convlab serve --demo”."))
    return not Tour(Demo.objects.select_for_update().get(pk=demo.pk)).going
