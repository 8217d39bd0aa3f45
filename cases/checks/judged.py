"""A property that a model judges. The conversation loop asks; this check reads the answer."""

from collections.abc import Iterator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Verdict, Words

_unasked = define("check.no_judge", gettext_noop("no judge was asked"))

# Imports put this before an expected answer. It is stored in English, whoever imports the file.
SAYS = "The reply says, in any wording: "
RELEVANT = gettext_noop("The reply is relevant to what the user said.")


def shown_property(sentence: str) -> str:
    """With convlab's own part of it in the reader's language."""
    if sentence == RELEVANT:
        return _(RELEVANT)
    if not sentence.startswith(SAYS):
        return sentence
    return _("The reply says, in any wording: %(answer)s") % {"answer": sentence.removeprefix(SAYS)}


def answer_to(sentence: str, context: Context) -> Outcome:
    return context.judged.get(sentence) or Outcome(verdict=Verdict.ERROR, reason=_unasked())


class Judged(Check):
    kind = "judge"
    label = gettext_noop("The judge must agree")
    help = gettext_noop("The judge finds that this is true of the reply, given the conversation so far.")
    input = CheckInput.TEXT
    reads_text = False

    value: Words

    def properties(self) -> Iterator[str]:
        yield self.value

    def test(self, reply: Reply, context: Context) -> Outcome:
        return answer_to(self.value, context)

    def describe(self) -> str:
        return _("The judge must agree that “%(sentence)s”") % {"sentence": shown_property(self.value)}
