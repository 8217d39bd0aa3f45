"""Checks that a reply says that something holds, or that it does not."""

from typing import ClassVar

from cases.checks.base import Context, Outcome
from cases.checks.mentions import PhraseCheck, lacks
from cases.checks.outcomes import outcome, quote
from cases.checks.unsure import left_to_judge
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Verdict

_affirms = define("check.affirms", gettext_noop("affirms it: “%(words)s”"))
_denies = define("check.denies", gettext_noop("denies it: “%(words)s”"))
_of_rival = define("check.only_of_rival", gettext_noop("speaks of it only for %(term)s: “%(words)s”"))
_unclear = define("check.unclear_claim", gettext_noop("“%(words)s” may or may not say that it holds"))


class _Claim(PhraseCheck):
    wanted: ClassVar[bool]
    question: ClassVar[str]

    def test(self, reply: Reply, context: Context) -> Outcome:
        outcomes = [self._test(phrase, reply.text, context) for phrase in self.phrases()]
        if unmet := [found for found in outcomes if found.verdict != Verdict.PASS]:
            sure = [found for found in unmet if not found.unsure]
            questions = tuple(question for found in unmet for question in found.questions)
            return sure[0] if sure else unmet[0].model_copy(update={"questions": questions})
        shown = max(outcomes, key=lambda found: found.by_judge)
        evidence = outcome(
            True, shown.reason, (span for found in outcomes for span in found.evidence)
        ).evidence
        return shown.model_copy(update={"evidence": evidence})

    def _test(self, phrase: str, text: str, context: Context) -> Outcome:
        from cases.checks.natural.stance import Stance, said_of

        said = said_of(phrase, text, context.vocabulary, context.standing)
        if not said.spans:
            return outcome(False, lacks(phrases=[phrase]))
        words = quote(text, said.spans[0])
        if said.stance is None:
            return outcome(False, _of_rival(term=said.rival, words=words), said.spans)
        if said.stance == Stance.UNCLEAR:
            who = f"the user, who has {', '.join(context.standing)}" if context.standing else "the user"
            question = self.question.format(phrase=phrase, who=who)
            return left_to_judge(question, _unclear(words=words), said.spans, context)
        affirmed = said.stance == Stance.AFFIRMED
        return outcome(affirmed == self.wanted, (_affirms if affirmed else _denies)(words=words), said.spans)


class Affirms(_Claim):
    kind = "affirms"
    label = gettext_noop("Must affirm")
    help = gettext_noop(
        "The reply mentions each of these and does not deny it. What it says of a rival does not count."
    )
    wanted = True
    question = 'The reply says that "{phrase}" applies to {who}.'

    def describe(self) -> str:
        return _("Must affirm %(phrases)s") % self._listed()


class Denies(_Claim):
    kind = "denies"
    label = gettext_noop("Must deny")
    help = gettext_noop(
        "The reply mentions each of these and says that it does not hold, as in “has no audit log”."
    )
    wanted = False
    question = 'The reply says that "{phrase}" does not apply to {who}.'

    def describe(self) -> str:
        return _("Must deny %(phrases)s") % self._listed()
