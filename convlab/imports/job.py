"""An import as a whole: cases, scenarios and transcripts, all or nothing."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from cases.formats.errors import FormatError
from cases.formats.found import Found, ImportNote
from cases.formats.masking import Masker
from cases.models import ImportedCopy, Suite, Tag
from cases.reasons import define
from cases.script import MAX_ID
from cases.values import storable
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.imports import planner
from convlab.imports.bases import SETTINGS
from convlab.imports.outcome import ImportOutcome
from convlab.imports.plan import Change, ImportPlan
from convlab.imports.write import write_plan
from runs.services import transcripts

IMPORTED = define(
    "suite.imported",
    gettext_noop("Imported cases and scenarios into %(suite)s: %(new)s new, %(changed)s changed"),
)

Stage = Literal["comparing", "writing"]


@dataclass
class Import:
    suite_name: str
    founds: Sequence[Found]
    by: User | None = None
    freeze: bool = False
    mask: bool = False
    keep: Collection[str] = ()  # Matches that are not to be masked.
    add_as_new: bool = False
    # Told the stage, and how many of how many items are done. It may raise, which undoes everything.
    on_progress: Callable[[Stage, int, int], None] = lambda stage, done, total: None
    _done: Counter[str] = field(default_factory=Counter, init=False)

    def preview(self) -> ImportOutcome:
        outcome = self._prepare()
        transcripts.recognise(outcome.plan.suite, outcome.arrivals)
        return _with_taken_ids(outcome)

    def run(self, then: Callable[[ImportOutcome], None] = lambda outcome: None) -> ImportOutcome:
        """`then` is the last step of the transaction, and may undo it by raising."""
        # Comparing is the slow part, and SQLite has one writer. So it is done first, and again only if
        # someone changed the suite meanwhile.
        seen = _state_of(self.suite_name)
        outcome = self._prepare()
        with transaction.atomic():
            suite, made = Suite.objects.get_or_create(name=self.suite_name)
            if made and outcome.makes_suite:
                outcome.plan.suite.pk = suite.pk
            elif _state_of(self.suite_name, lock=True) != seen:
                outcome = self._prepare()
            suite, changes = outcome.plan.suite, outcome.changes
            write_plan(outcome.plan, self.by, lambda count: self._step("writing", count))
            transcripts.store(suite, outcome.arrivals, self.by, lambda count: self._step("writing", count))
            if (
                changes[Change.NEW]
                or changes[Change.CHANGED]
                or outcome.plan.changed_terms
                or outcome.plan.settings
            ):
                event = IMPORTED(suite=suite.name, new=changes[Change.NEW], changed=changes[Change.CHANGED])
                audit.record(self.by, event, suite)
            then(_with_taken_ids(outcome))
        return outcome

    def _prepare(self) -> ImportOutcome:
        suite = suite_named(self.suite_name)
        self._done.clear()
        plan = ImportPlan(suite, self.by, self.freeze, self.add_as_new)
        planner.fill(plan, self.founds, lambda: self._step("comparing", 1))
        masker, arrivals = Masker(plan.terms, self.keep), []
        for found in self.founds:
            for transcript in found.transcripts:
                arrivals.append(
                    transcripts.arrival(transcript, masker, mask=self.mask, local_id=found.made_up_ids)
                )
                self._step("comparing", 1)
        return ImportOutcome(
            plan, arrivals, [note for found in self.founds for note in found.notes], suite.pk is None
        )

    def _step(self, stage: Stage, count: int) -> None:
        self._done[stage] += count
        self.on_progress(stage, self._done[stage], self._total)

    @cached_property
    def _total(self) -> int:
        return sum(len(found.cases) + len(found.scenarios) + len(found.transcripts) for found in self.founds)


def suite_named(name: str) -> Suite:
    if not name.strip() or len(name) > MAX_ID or storable(name) != name:
        raise FormatError(_("A suite needs a name of at most %(limit)s characters.") % {"limit": MAX_ID})
    suite = Suite.objects.filter(name=name).first() or Suite(name=name)
    if suite.archived_at:
        raise FormatError(_("The suite “%(name)s” is archived. Bring it back first.") % {"name": name})
    return suite


def _state_of(name: str, *, lock: bool = False) -> object:
    """What a plan rests on."""
    suites = Suite.objects.select_for_update(no_key=True) if lock else Suite.objects.all()
    if (suite := suites.filter(name=storable(name)).first()) is None:
        return None
    cases = suite.cases.select_for_update(no_key=True) if lock else suite.cases.all()
    scenarios = suite.scenarios.select_for_update(no_key=True) if lock else suite.scenarios.all()
    return (
        (suite.pk, suite.term_values(), [getattr(suite, name) for name in SETTINGS]),
        list(
            cases.order_by("id").values_list("id", "revision", "current", "known_failure", "excuses", "until")
        ),
        list(Tag.objects.filter(case__suite=suite).values_list("case", "name")),
        list(scenarios.order_by("id").values_list("id", "written")),
        list(ImportedCopy.objects.filter(export__suite=suite).order_by("id").values_list("imported_at")),
    )


def _with_taken_ids(outcome: ImportOutcome) -> ImportOutcome:
    text = _("A conversation with this id is already here, with another text. It stays as it is.")
    outcome.notes += [
        ImportNote(text, place=arrival.transcript.outside_id)
        for arrival in outcome.arrivals
        if arrival.differs
    ]
    return outcome
