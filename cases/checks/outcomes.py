"""Making a check's outcome, and quoting a reply in it."""

from collections.abc import Iterable

from cases.checks.base import Outcome
from cases.checks.vocabulary import Span
from cases.messages import short
from cases.reasons import Reason
from cases.values import Verdict

_MOST_EVIDENCE = 50  # A model that repeats itself must not fill the database.
_LONGEST_QUOTE = 80


def outcome(passed: bool, reason: Reason, evidence: Iterable[Span] = ()) -> Outcome:
    verdict = Verdict.PASS if passed else Verdict.FAIL
    return Outcome(verdict=verdict, reason=reason, evidence=tuple(sorted(set(evidence))[:_MOST_EVIDENCE]))


def shortened(text: str) -> str:
    """A text on one line, short enough to stand in a reason."""
    return short(text, _LONGEST_QUOTE)


def quote(text: str, span: Span) -> str:
    """Matched words as the reply has them, without the emphasis that starts or ends among them."""
    return shortened(text[span[0] : span[1]].replace("*", ""))
