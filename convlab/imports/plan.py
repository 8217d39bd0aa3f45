"""What an import would do to a suite's cases, scenarios, terms and settings. The planners fill it in."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from cases import script
from cases.formats.found import Found
from cases.models import Case, Scenario, Suite, Version
from cases.services.drafts import title_of
from cases.terms import Term
from convlab.accounts.models import User
from convlab.imports.bases import Base
from convlab.imports.merging import ImportClash


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    SAME = "same"


@dataclass
class CasePlan:
    row: Case  # As it will be, but not saved.
    value: script.Case
    change: Change = Change.SAME
    tags: tuple[str, ...] | None = None  # None where they stay.
    marked: bool = False  # Its known-failure mark changes.
    version: Version | None = None
    problems: list[str] = field(default_factory=list)  # Why it cannot be frozen.
    contradictions: list[str] = field(default_factory=list)  # Between its checks and its examples.
    remarks: list[str] = field(default_factory=list)


@dataclass
class ScenarioPlan:
    row: Scenario
    value: script.Scenario
    change: Change
    problems: list[str]


@dataclass(frozen=True)
class TakenId:
    """A case or scenario whose id the suite uses for something that, for all we know, is another one."""

    found: Found
    brought: script.Case | script.Scenario
    stored: script.Case | script.Scenario

    @property
    def in_file(self) -> str:
        return _title(self.brought)

    @property
    def here(self) -> str:
        return _title(self.stored)


def _title(value: script.Case | script.Scenario) -> str:
    return title_of(value) if isinstance(value, script.Case) else value.goal


@dataclass
class ImportPlan:
    suite: Suite  # With the files' settings, but not saved.
    by: User | None = None
    freeze: bool = False
    add_as_new: bool = False  # What has a taken id gets another one.
    settings: list[str] = field(default_factory=list)  # Those that change.
    terms: tuple[Term, ...] = ()  # All that the suite will have.
    changed_terms: list[Term] = field(default_factory=list)
    cases: list[CasePlan] = field(default_factory=list)
    scenarios: list[ScenarioPlan] = field(default_factory=list)
    clashes: list[ImportClash] = field(default_factory=list)
    replaced: list[TakenId] = field(default_factory=list)  # Or, with `add_as_new`, spared.
    newer_here: int = 0  # Parts that were not edited in their file, and differ from it.
    bases: list[Base] = field(default_factory=list)
    foreign: list[Found] = field(default_factory=list)  # Exports of another suite.

    @cached_property
    def defaults(self) -> script.SuiteDefaults:
        """Not to be asked before the settings and terms are planned."""
        return self.suite.defaults(self.terms)
