"""What a rule does where it cannot tell: the judge decides, and with no judge the check fails."""

from collections.abc import Iterable

from cases.checks.base import Context, Outcome
from cases.checks.outcomes import outcome
from cases.checks.vocabulary import Span
from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.values import Verdict

_unsure = define("check.unsure", gettext_noop("unsure: %(doubt)s"))
_settled = define(
    "check.settled_by_judge", gettext_noop("the rules were unsure, so the judge decided: %(answer)s")
)


def left_to_judge(question: str, doubt: Reason, evidence: Iterable[Span], context: Context) -> Outcome:
    """`question` is a property that a reply has if the check passes."""
    answer = context.judged.get(question)
    if answer is None:
        return outcome(False, _unsure(doubt=doubt), evidence).model_copy(update={"questions": (question,)})
    if answer.verdict == Verdict.ERROR:
        return answer
    settled = outcome(
        answer.verdict == Verdict.PASS, _settled(answer=answer.reason), answer.evidence or evidence
    )
    return settled.model_copy(
        update={"by_judge": True, "passages": answer.passages, "uncovered": answer.uncovered}
    )
