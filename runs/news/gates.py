"""What a gate has changed, and how to say it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from cases.script import Kind
from cases.values import Verdict
from runs.analytics.figures import conclusion
from runs.analytics.gate_history import gates_until
from runs.analytics.summaries import summary_of
from runs.engine.caps import FAILED_FAST
from runs.engine.verdicts import CaseStanding
from runs.models import Run, RunCase
from runs.news.case_names import Entry, listing
from runs.news.message import Link, Message, plain

_LOOK_BACK = 30  # Gates. A case that was not tested for longer fails anew.


@dataclass
class GateChange:
    run: Run
    earlier: list[Run]  # The newest first.

    @classmethod
    def of(cls, run: Run) -> "GateChange | None":
        """None for a gate that has no say: partial, replayed, cancelled, or overtaken by a newer one."""
        gates = list(gates_until(run)[: _LOOK_BACK + 1])
        return cls(run, gates[1:]) if gates and gates[0] == run else None

    @property
    def was(self) -> str:
        """A first gate is news only if it is not green."""
        return self.earlier[0].verdict if self.earlier else Verdict.PASS

    @property
    def is_news(self) -> bool:
        return self.run.verdict != self.was or bool(self.newly_failing or self.newly_untested)

    @cached_property
    def newly_failing(self) -> set[int]:
        """The cases that block now, and did not when they were last tested."""
        open_cases, new = _ids(self.run.cases.blocking()), set[int]()
        for gate in self.earlier:
            if not open_cases:
                break
            untested = open_cases & _ids(_untested(gate))
            new |= open_cases - untested - _ids(gate.cases.blocking())
            open_cases = untested
        return new | open_cases

    @cached_property
    def newly_untested(self) -> set[int]:
        if self.run.stop_reason == FAILED_FAST():
            return set()  # It was asked to leave them out, and which those are is chance.
        return _ids(_untested(self.run)) - (_ids(_untested(self.earlier[0])) if self.earlier else set())

    @property
    def failed_before(self) -> set[int]:
        decided = next((gate for gate in self.earlier if gate.verdict != Verdict.INCOMPLETE), None)
        return _ids(decided.cases.blocking()) if decided else set()


def gate_message(change: GateChange, site: str) -> Message:
    run, figures = change.run, summary_of(change.run).figures
    url, held = site + run.get_absolute_url(), run.cases.with_standing()
    failing, untested = _entries(run.cases.blocking(), site), _entries(_untested(run), site)
    lists = {
        _("Newly failing"): [entry for entry in failing if entry.case_id in change.newly_failing],
        _("Failing as before"): [entry for entry in failing if entry.case_id not in change.newly_failing],
        _("Could not be tested"): sorted(untested, key=lambda row: row.case_id not in change.newly_untested),
    }
    if run.verdict == Verdict.PASS:
        before = change.failed_before
        for heading, standings in (
            (_("Passing again"), (CaseStanding.PASS, CaseStanding.MENDED)),
            (_("Still failing, but excused"), (CaseStanding.KNOWN, CaseStanding.STILL_FAILING)),
        ):
            entries = _entries(held.filter(standing__in=standings), site)
            lists[heading] = [entry for entry in entries if entry.case_id in before]
    tone, headline = _headline(change)
    lines = [plain(conclusion(run, figures), 600), _why_stopped(run)]
    lines += [f"{figure.label}: {figure}" for figure in figures if figure.total]
    lines.append(run.label and _("Label: %(label)s") % {"label": plain(run.label)})
    return Message(
        tone,
        headline % {"suite": plain(run.suite.name), "target": plain(run.assistant.name)},
        [line for line in lines if line],
        [part for heading, entries in lists.items() for part in listing(heading, entries, url)],
        Link(_("Open the run"), url),
    )


def _headline(change: GateChange) -> tuple[Literal["good", "bad", "warning"], str]:
    run = change.run
    if run.verdict == Verdict.INCOMPLETE:
        return "warning", _("%(suite)s could not be tested in full on %(target)s.")
    if run.verdict == Verdict.PASS:
        if run.cases.filter(counts_as=CaseStanding.STILL_FAILING).exists():
            return "good", _("%(suite)s has no new failures on %(target)s.")
        return "good", _("%(suite)s is green again on %(target)s.")
    if not change.failed_before:
        return "bad", _("%(suite)s turned red on %(target)s.")
    if change.newly_failing:
        return "bad", _("%(suite)s has new failures on %(target)s.")
    return "bad", _("%(suite)s is still red on %(target)s.")


def _why_stopped(run: Run) -> str:
    reason = run.stop_reason
    if reason and "cause" in reason.params:  # A server's complaint may repeat what it was asked.
        return _("%(target)s did not answer.") % {"target": plain(str(reason.params["target"]))}
    return plain(str(reason or ""), 300)


def _untested(run: Run) -> QuerySet[RunCase]:
    return run.cases.with_standing().filter(standing=CaseStanding.ERROR)


def _ids(held: QuerySet[RunCase]) -> set[int]:
    return set(held.values_list("case", flat=True))


def _entries(held: QuerySet[RunCase], site: str) -> list[Entry]:
    """Each leads to the conversation that shows how the case did."""
    rows = held.order_by("id").values_list("case", "shown_id", "verdict", "kind", "first_failed_turn")
    return [
        Entry(case, site + reverse("conversation", args=[shown]), _note(verdict, kind, turn))
        for case, shown, verdict, kind, turn in rows
    ]


def _note(verdict: str, kind: str, turn: int | None) -> str:
    if verdict == Verdict.FLAKY:
        return _("flaky")
    if verdict == Verdict.FAIL and kind == Kind.CONVERSATION and turn:
        return _("turn %(number)s") % {"number": turn}
    return ""
