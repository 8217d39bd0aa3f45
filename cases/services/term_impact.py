"""What a change of terms would touch, worked out before it is made."""

from dataclasses import dataclass

from cases.models import Case, Scenario, Suite
from cases.resolve import Script, resolve
from cases.services.outdated_versions import frozen_scripts
from cases.services.terms import TermChange
from convlab.jobs.task import Track, untracked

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
    frozen: Listed
    drafts: Listed
    scenarios: list[Scenario]


def impact_of(suite: Suite, change: TermChange, track: Track = untracked) -> Impact:
    now = suite.defaults()
    then = suite.defaults(change.applied_to(now.terms))

    def touches(script: Script) -> bool:
        renamed = change.rename.applied_to(script) if change.rename else script
        return set(resolve(renamed, then).terms or ()) != set(resolve(script, now).terms or ())

    drafts = suite.cases.filter(archived_at=None, changed=True).order_by("id").only("draft", "suite")
    return Impact(
        Listed.of([pk for pk, script in frozen_scripts(suite, track) if touches(script)]),
        Listed.of([case.pk for case in drafts.iterator() if touches(case.draft_value())]),
        [
            scenario
            for scenario in suite.scenarios.filter(archived_at=None).order_by("id")
            if touches(scenario.value())
        ],
    )
