"""Checking the checks: do a turn's rules accept its right examples and reject its wrong ones?"""

from dataclasses import dataclass

from cases.analysis.steps import Step, reads_text
from cases.checks.base import Check
from cases.checks.results import Result, check_reply
from cases.i18n import gettext as _
from cases.thinking import split_thinking
from cases.transcript import Reply
from cases.values import Verdict


@dataclass(frozen=True, slots=True)
class TriedExample:
    text: str  # What the results' evidence points into.
    right: bool
    results: tuple[Result, ...]
    untried: tuple[Check, ...]  # Those that need the judge, a clock or a tool call.

    @property
    def rejected(self) -> bool:
        return any(result.verdict == Verdict.FAIL and not result.unsure for result in self.results)

    @property
    def as_intended(self) -> bool | None:
        """None where the rules cannot tell: one erred or was unsure, or an untried one may reject it."""
        if self.rejected:
            return not self.right
        if any(result.verdict != Verdict.PASS for result in self.results):
            return None
        return None if self.untried and not self.right else self.right

    def __str__(self) -> str:
        if self.as_intended is None:
            return _("The rules alone cannot tell.")
        if self.right:
            return _("Rejected, though it is right.") if self.rejected else _("Accepted, as it should be.")
        return _("Rejected, as it should be.") if self.rejected else _("Accepted, though it is wrong.")


def try_examples(step: Step) -> list[TriedExample]:
    """The turn's right examples in their order, then its wrong ones."""
    rules = [check for check in step.checks if reads_text(check)]
    untried = tuple(check for check in step.checks if not reads_text(check))
    tried = []
    for right, examples in ((True, step.turn.examples.right), (False, step.turn.examples.wrong)):
        for example in examples:
            text = split_thinking(example)[1]
            tried.append(
                TriedExample(text, right, check_reply(rules, Reply(text=text), step.context), untried)
            )
    return tried
