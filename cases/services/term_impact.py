"""What a change of terms would touch, worked out before it is made."""

from dataclasses import dataclass

from cases.analysis.diff import Difference, term_differences
from cases.models import Case, Scenario, Suite
from cases.resolve import Script
from cases.services.outdated_versions import frozen_scripts
from cases.services.terms import TermChange
from cases.services.versions import in_suite

_SHOWN = 100


@dataclass(frozen=True)
class Listed:
    """Cases, of which a page shows the first."""

    ids: list[int]
    shown: list[Case]

    @classmethod
    def of(cls, ids: list[int]) -> "Listed":
        return cls(ids, list(Case.objects.filter(pk__in=ids[:_SHOWN]).order_by("id").only("title", "key")))

    @property
    def more(self) -> int:
        return len(self.ids) - len(self.shown)


@dataclass(frozen=True)
class Impact:
    change: TermChange
    differences: list[Difference]
    frozen: Listed
    drafts: Listed
    scenarios: list[Scenario]


def impact_of(suite: Suite, change: TermChange) -> Impact:
    now = suite.term_values()
    then = change.applied_to(now)

    def touches(script: Script) -> bool:
        renamed = change.rename.applied_to(script) if change.rename else script
        return set(in_suite(suite, renamed, then).terms or ()) != set(
            in_suite(suite, script, now).terms or ()
        )

    drafts = suite.cases.filter(archived_at=None, changed=True).order_by("id").only("draft", "suite")
    return Impact(
        change,
        term_differences(change.old, change.new),
        Listed.of([pk for pk, script in frozen_scripts(suite) if touches(script)]),
        Listed.of([case.pk for case in drafts.iterator() if touches(case.draft_value())]),
        [
            scenario
            for scenario in suite.scenarios.filter(archived_at=None).order_by("id")
            if touches(scenario.value())
        ],
    )
