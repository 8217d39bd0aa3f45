"""What a study finds, with the readings that it rests on."""

from enum import StrEnum

from cases.i18n import gettext as _
from cases.i18n import gettext_noop, ngettext
from cases.reasons import Reason
from cases.values import Value, Verdict
from runs.engine.diagnosis import reasons


class Cause(StrEnum):
    CONSTRAINT = "constraint"
    REFERENCE = "reference"
    BOTH = "both"
    HISTORY = "history"
    KNOWLEDGE = "knowledge"
    UNSTABLE = "unstable"
    UNKNOWN = "unknown"

    @property
    def label(self) -> str:
        return _(_CAUSES[self])


_CAUSES = {
    Cause.CONSTRAINT: gettext_noop("Lost constraint"),
    Cause.REFERENCE: gettext_noop("Lost reference"),
    Cause.BOTH: gettext_noop("Lost constraint and reference"),
    Cause.HISTORY: gettext_noop("Misled by an earlier turn"),
    Cause.KNOWLEDGE: gettext_noop("Wrong on its own"),
    Cause.UNSTABLE: gettext_noop("Unstable"),
    Cause.UNKNOWN: gettext_noop("Cause unknown"),
}


class Variation(StrEnum):
    AGAIN = "again"
    RESTATED = "restated"
    SPELLED_OUT = "spelled_out"
    BOTH = "both"
    ALONE = "alone"
    DISTANCE = "distance"
    DISTRACTION = "distraction"

    @property
    def label(self) -> str:
        return _(_VARIATIONS[self])


_VARIATIONS = {
    Variation.AGAIN: gettext_noop("The script again, unchanged"),
    Variation.RESTATED: gettext_noop("With the constraint restated"),
    Variation.SPELLED_OUT: gettext_noop("With the turn spelled out"),
    Variation.BOTH: gettext_noop("Spelled out, with the constraint restated"),
    Variation.ALONE: gettext_noop("The turn alone, with no history"),
    Variation.DISTANCE: gettext_noop("With small talk in between"),
    Variation.DISTRACTION: gettext_noop("With a distraction in between"),
}


class Mark(StrEnum):
    """What one try of an experiment shows about its last turn."""

    PASSED = "passed"
    FAILED = "failed"
    HOLLOW = "hollow"  # It passed, but on nothing beyond an echo or silence.
    ERRED = "erred"

    @property
    def verdict(self) -> Verdict:
        return {Mark.PASSED: Verdict.PASS, Mark.FAILED: Verdict.FAIL}.get(self, Verdict.ERROR)


class Reading(Value):
    """One experiment: a script, and a mark for each time that it was played."""

    key: str  # Names the script; see `lab.key_of`.
    variation: Variation
    marks: tuple[Mark, ...]
    distance: int = 0  # How many turns after the constraint the last turn came, where that is measured.

    def always(self, mark: Mark) -> bool:
        return set(self.marks) == {mark}

    @property
    def passes(self) -> int:
        return sum(mark in (Mark.PASSED, Mark.HOLLOW) for mark in self.marks)

    @property
    def worst(self) -> Mark:
        return next(
            (mark for mark in (Mark.ERRED, Mark.FAILED, Mark.HOLLOW) if mark in self.marks), Mark.PASSED
        )

    @property
    def tally(self) -> str:
        mark, tries = self.worst, len(self.marks)
        templates = {
            Mark.ERRED: ngettext(
                "%(count)s of %(tries)s try erred", "%(count)s of %(tries)s tries erred", tries
            ),
            Mark.FAILED: ngettext(
                "%(count)s of %(tries)s try failed", "%(count)s of %(tries)s tries failed", tries
            ),
            Mark.HOLLOW: ngettext(
                "%(count)s of %(tries)s try passed without proving anything",
                "%(count)s of %(tries)s tries passed without proving anything",
                tries,
            ),
            Mark.PASSED: ngettext(
                "%(count)s of %(tries)s try passed", "%(count)s of %(tries)s tries passed", tries
            ),
        }
        return templates[mark] % {"count": self.marks.count(mark), "tries": tries}

    def __str__(self) -> str:
        return f"{self.variation.label}: {self.tally}"


class Finding(Value):
    reason: Reason  # The finding in one sentence.
    notes: tuple[Reason, ...] = ()
    readings: tuple[Reading, ...] = ()
    cause: Cause = Cause.UNKNOWN
    kept: tuple[int, ...] = ()  # The numbers of the turns in a shorter version, if one was found.
    holds: int | None = None  # The greatest distance at which a constraint held.
    lost: int | None = None
    breaks: tuple[str, ...] = ()  # The keys of the scripts that broke it, for a person to look at.

    @property
    def is_final(self) -> bool:
        """Whether the same experiments would only find the same again, unlike after an error or a cap."""
        lasting = (reasons.hollow().code, reasons.no_means().code)
        return self.cause != Cause.UNKNOWN or self.reason.code in lasting
