"""What an import does or did, and that in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cases.formats.found import ImportNote
from convlab.imports.plan import CasePlan, Change, ImportPlan
from runs.services import transcripts


@dataclass
class ImportOutcome:
    plan: ImportPlan
    arrivals: list[transcripts.Arrival]
    notes: list[ImportNote]
    makes_suite: bool

    @property
    def changes(self) -> Counter[str]:
        return Counter(
            [
                *(case.change for case in self.plan.cases),
                *(scenario.change for scenario in self.plan.scenarios),
            ]
        )

    @property
    def changes_anything(self) -> bool:
        plan, changes = self.plan, self.changes
        settings = self.makes_suite or plan.settings or plan.changed_terms
        items = changes[Change.NEW] or changes[Change.CHANGED] or any(case.version for case in plan.cases)
        return bool(settings or items or any(arrival.is_new for arrival in self.arrivals))

    @property
    def contradicting(self) -> list[CasePlan]:
        return [case for case in self.plan.cases if case.contradictions]

    def summary(self) -> list[str]:
        """It reads the same before and after writing."""
        return [*self._contents(), *self._effects()]

    def _contents(self) -> Iterator[str]:
        if cases := self.plan.cases:
            turns = _turns(sum(len(case.value.turns) for case in cases))
            line = ngettext(
                "%(count)s case (%(turns)s): %(fate)s.", "%(count)s cases (%(turns)s): %(fate)s.", len(cases)
            )
            yield line % {"count": len(cases), "turns": turns, "fate": _fate([case.change for case in cases])}
        if scenarios := self.plan.scenarios:
            line = ngettext("%(count)s scenario: %(fate)s.", "%(count)s scenarios: %(fate)s.", len(scenarios))
            yield line % {"count": len(scenarios), "fate": _fate([scenario.change for scenario in scenarios])}
        if count := len(self.arrivals):
            turns = _turns(
                sum(bool(turn.user) for arrival in self.arrivals for turn in arrival.transcript.exchanges)
            )
            fate = _fate([Change.NEW if arrival.is_new else Change.SAME for arrival in self.arrivals])
            line = ngettext(
                "%(count)s conversation (%(turns)s): %(fate)s.",
                "%(count)s conversations (%(turns)s): %(fate)s.",
                count,
            )
            yield line % {"count": count, "turns": turns, "fate": fate}

    def _effects(self) -> Iterator[str]:
        plan = self.plan
        if count := len(plan.changed_terms):
            line = ngettext("%(count)s term is new or changed.", "%(count)s terms are new or changed.", count)
            yield line % {"count": count}
        if plan.settings and not self.makes_suite:
            yield _("Settings of the suite that change: %(names)s.") % {"names": ", ".join(plan.settings)}
        if count := plan.newer_here:
            line = ngettext(
                "%(count)s item was not edited in the file, and keeps what was changed here.",
                "%(count)s items were not edited in the file, and keep what was changed here.",
                count,
            )
            yield line % {"count": count}
        if count := len(plan.clashes):
            line = ngettext(
                "%(count)s item clashes with what was changed here, and is left as it is.",
                "%(count)s items clash with what was changed here, and are left as they are.",
                count,
            )
            yield line % {"count": count}
        if count := len(self.contradicting):
            line = ngettext(
                "%(count)s case has checks that contradict its own examples.",
                "%(count)s cases have checks that contradict their own examples.",
                count,
            )
            yield line % {"count": count}
        if count := sum(1 for case in plan.cases if case.version):
            line = ngettext(
                "%(count)s case gets a frozen version.", "%(count)s cases get a frozen version.", count
            )
            yield line % {"count": count}
        if count := sum(1 for case in plan.cases if case.problems):
            line = ngettext(
                "%(count)s case cannot be frozen yet and stays a draft.",
                "%(count)s cases cannot be frozen yet and stay drafts.",
                count,
            )
            yield line % {"count": count}


def _turns(count: int) -> str:
    return ngettext("%(count)s turn", "%(count)s turns", count) % {"count": count}


def _fate(changes: list[Change]) -> str:
    words = {
        Change.NEW: _("%(count)s new"),
        Change.CHANGED: _("%(count)s changed"),
        Change.SAME: _("%(count)s unchanged"),
    }
    return ", ".join(
        text % {"count": changes.count(change)} for change, text in words.items() if change in changes
    )
