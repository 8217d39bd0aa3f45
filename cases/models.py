from collections.abc import Mapping
from itertools import count
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cases.excuses import Excuse
from cases.script import Case as CaseScript
from cases.script import Scenario as ScenarioScript
from cases.script import SuiteDefaults
from cases.terms import Term as TermValue


class ArchivableQuerySet(models.QuerySet[Any]):
    def active(self) -> "ArchivableQuerySet":
        return self.filter(archived_at=None)

    def free_name(self, stem: str) -> str:
        """The name itself, or with the first number that no row has."""
        names = (stem if number == 1 else f"{stem[:190]} {number}" for number in count(1))
        return next(name for name in names if not self.filter(name=name).exists())


class Archivable(models.Model):
    """Things are archived, not deleted, since runs point at them."""

    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)

    objects = ArchivableQuerySet.as_manager()

    class Meta:
        abstract = True


class Suite(Archivable):
    class Language(models.TextChoices):
        ENGLISH = "en", _("English")
        GERMAN = "de", _("German")
        NONE = "none", _("Another language")

    class Reading(models.TextChoices):
        NATURAL = "natural", _("Natural")
        LITERAL = "literal", _("Literal")

    name = models.CharField(max_length=200, unique=True)
    description = models.TextField(blank=True)
    language = models.CharField(max_length=10, choices=Language, default=Language.NONE)
    reading = models.CharField(max_length=10, choices=Reading, default=Reading.LITERAL)
    variables = models.JSONField(default=dict, blank=True)
    always = models.JSONField(default=list, blank=True)  # Checks for every reply of every case.
    reference = models.TextField(blank=True)
    small_talk = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return self.name

    def term_values(self) -> tuple[TermValue, ...]:
        return tuple(term.value() for term in self.terms.all())

    def defaults(self, terms: tuple[TermValue, ...] | None = None) -> SuiteDefaults:
        """Pass `terms` to save a query in a loop."""
        stored = {name: getattr(self, name) for name in SuiteDefaults.model_fields.keys() - {"terms"}}
        return SuiteDefaults(**stored, terms=self.term_values() if terms is None else terms)


class Term(models.Model):
    """The suite's term as it is today. Frozen versions hold their own copies."""

    suite = models.ForeignKey(Suite, models.CASCADE, related_name="terms")
    name = models.TextField()
    group = models.TextField(blank=True)
    also = models.JSONField(default=list, blank=True)
    signs = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["suite", "name"], name="term_name_is_unique_in_suite")]

    def __str__(self) -> str:
        return self.name

    def value(self) -> TermValue:
        return TermValue(name=self.name, group=self.group, also=self.also, signs=self.signs)


# A case with no mark, or with one that has limits.
CAN_BLOCK = Q(known_failure="") | ~Q(excuses=[]) | Q(until__isnull=False)


class Marked(models.Model):
    """A known-failure mark, as a case has it today or had it in a run."""

    known_failure = models.TextField(blank=True)
    excuses = models.JSONField(default=list, blank=True)
    until = models.DateField(null=True, blank=True)

    class Meta:
        abstract = True

    def excuse_values(self) -> tuple[Excuse, ...]:
        return tuple(map(Excuse.model_validate, self.excuses))

    @property
    def mark(self) -> dict[str, Any]:
        """As a script holds it."""
        return {"known_failure": self.known_failure, "excuses": self.excuse_values(), "until": self.until}

    @property
    def mark_text(self) -> str:
        """What a page names as the mark that it showed."""
        return " ".join(
            [self.known_failure, *(excuse.cell for excuse in self.excuse_values()), str(self.until or "")]
        )

    def put_mark(self, mark: Mapping[str, Any]) -> None:
        self.known_failure, self.until = mark["known_failure"], mark["until"]
        self.excuses = [excuse.dump() for excuse in mark["excuses"]]


class Case(Archivable, Marked):
    """Tags and the known-failure mark stand outside the script, so changing them needs no new version."""

    class Origin(models.TextChoices):
        WRITTEN = "written", _("Written here")
        IMPORTED = "imported", _("Imported")
        SIMULATED = "simulated", _("From a simulation")
        ESCALATION = "escalation", _("From a real conversation")
        DIAGNOSIS = "diagnosis", _("From a diagnosis")
        DERIVED = "derived", _("From single questions")

    suite = models.ForeignKey(Suite, models.PROTECT, related_name="cases")
    key = models.CharField(max_length=200)  # The id in files and reports.
    draft = models.JSONField()
    revision = models.PositiveIntegerField(default=1)  # Of the draft; two writers cannot both raise it.
    current = models.OneToOneField("Version", models.PROTECT, null=True, blank=True, related_name="+")
    renames = models.JSONField(default=list, blank=True)  # Those that its versions missed.
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.WRITTEN)
    updated_at = models.DateTimeField(default=timezone.now)
    updated_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    # Worked out from the draft, for lists and filters.
    title = models.TextField(blank=True)
    kind = models.CharField(max_length=20)
    turn_count = models.PositiveIntegerField(default=0)
    search_text = models.TextField(blank=True)
    changed = models.BooleanField(default=True)  # The draft differs from the current version.
    behind = models.BooleanField(default=False)  # The suite's defaults have changed since it was frozen.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["suite", "key"], name="case_key_is_unique_in_suite"),
            models.CheckConstraint(
                condition=Q(current__isnull=False) | Q(changed=True, behind=False),
                name="case_without_version_is_a_draft",
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.key

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.pk])

    @property
    def excuse_has_ended(self) -> bool:
        return self.until is not None and self.until < timezone.localdate()

    def draft_value(self) -> CaseScript:
        return CaseScript.model_validate(self.draft)


class Tag(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=200, db_index=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["case", "name"], name="tag_is_unique_on_case")]

    def __str__(self) -> str:
        return self.name


class Version(models.Model):
    """A frozen script."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    written = models.JSONField()  # The draft as it was, for restoring and refreezing.
    script = models.JSONField()  # The same with its language and terms, which is what gates play.
    note = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    # Worked out from the script, so that starting a gate need not read it.
    kind = models.CharField(max_length=20)
    turn_count = models.PositiveIntegerField()
    wording_count = models.PositiveIntegerField()
    needs_judge = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "number"], name="version_number_is_unique")]

    def __str__(self) -> str:
        return f"{self.case} v{self.number}"

    def save(self, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A frozen version never changes.")
        super().save(**kwargs)

    def value(self, in_place_of_suites: Mapping[str, str] | None = None) -> CaseScript:
        """The script, if need be with other values for the variables that are not the case's own."""
        if not in_place_of_suites:
            return CaseScript.model_validate(self.script)
        variables = {
            **self.script.get("variables", {}),
            **in_place_of_suites,
            **self.written.get("variables", {}),
        }
        return CaseScript.model_validate(self.script | {"variables": variables})


class Comment(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Scenario(Archivable):
    suite = models.ForeignKey(Suite, models.PROTECT, related_name="scenarios")
    key = models.CharField(max_length=200)
    written = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["suite", "key"], name="scenario_key_is_unique_in_suite")
        ]

    def __str__(self) -> str:
        return self.written["goal"]

    def value(self) -> ScenarioScript:
        return ScenarioScript.model_validate(self.written)


class Persona(Archivable):
    suite = models.ForeignKey(Suite, models.PROTECT, related_name="personas")
    name = models.CharField(max_length=200)
    description = models.TextField()
    habits = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["suite", "name"], name="persona_name_is_unique_in_suite")
        ]

    def __str__(self) -> str:
        return self.name


class SkippedProposal(models.Model):
    """A conversation that was proposed from the suite's questions, and that is not to come back."""

    suite = models.ForeignKey(Suite, models.CASCADE, related_name="skipped_proposals")
    digest = models.CharField(max_length=64)  # Of its id, which may hold a user's words.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["suite", "digest"], name="proposal_is_skipped_once")]

    def __str__(self) -> str:
        return self.digest


class Export(models.Model):
    """What a file held when it was exported: its base. The file names it by its token."""

    suite = models.ForeignKey(Suite, models.CASCADE, related_name="exports")
    token = models.CharField(max_length=64)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    format = models.CharField(max_length=10, blank=True)  # Empty if it came from another suite.
    drafts = models.BooleanField()
    times = models.PositiveIntegerField(default=0)  # How often this very file was given out.
    parts = models.JSONField()  # For each case, scenario, term and setting, the digest of a snapshot.
    renames = models.JSONField(default=list, blank=True)  # Of terms and groups, since then.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["suite", "token"], name="export_token_is_unique_in_suite")
        ]

    def __str__(self) -> str:
        return self.token


class ImportedCopy(models.Model):
    """An edited export as it was last imported, which is the base of its next import."""

    export = models.ForeignKey(Export, models.CASCADE, related_name="copies")
    name = models.CharField(max_length=200)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    parts = models.JSONField()  # As an export's, but only those that were ever edited.
    imported_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Snapshot(models.Model):
    """A case, scenario, term or setting as some file held it."""

    suite = models.ForeignKey(Suite, models.CASCADE, related_name="snapshots")
    digest = models.CharField(max_length=64)
    case = models.ForeignKey(Case, models.CASCADE, null=True, blank=True, related_name="snapshots")
    data = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["suite", "digest"], name="snapshot_is_unique_in_suite")
        ]

    def __str__(self) -> str:
        return self.digest
