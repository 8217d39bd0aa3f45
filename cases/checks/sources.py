"""Checks on the sources that a reply came with."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import field_validator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.judged import answer_to
from cases.checks.outcomes import outcome, shortened
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Exchange, Reply, Source, sources_of
from cases.values import Verdict, Words, tidy

_unseen = define(
    "check.sources_unseen",
    gettext_noop("the target has no path to the sources, or its path found nothing in this answer"),
)
_no_text = define("check.sources_without_text", gettext_noop("the target reads no text of its sources"))
_no_names = define(
    "check.sources_without_names", gettext_noop("the target reads no id, title or address of its sources")
)
_cites = define("check.cites", gettext_noop("cites %(source)s"))
_cites_others = define("check.cites_others", gettext_noop("cites only %(sources)s"))
_cites_nothing = define("check.cites_nothing", gettext_noop("has no source"))
_no_claim = define("check.no_claim", gettext_noop("has no source, and claims nothing"))
_unbacked = define("check.unbacked", gettext_noop("has no source for what it claims"))

# What the judge is asked.
GROUNDED = (
    "Every claim of fact in the reply is stated in the reference or follows from it. "
    "One claim that the reference lacks or contradicts is enough to fail, even if it is true. "
    "Greetings, questions and saying that something is not known are no claims."
)
CLAIMS_NOTHING = (
    "The reply states no fact and gives no advice. It only greets, asks, or says that it does not know."
)

_MOST_NAMED = 8


def reference_for(sentence: str, conversation: Sequence[Exchange], *, whole: bool) -> str:
    """What the judge holds a reply against in place of the suite's reference. Empty for other properties."""
    if sentence != GROUNDED:
        return ""
    judged = conversation if whole else conversation[-1:]
    sources = sources_of([exchange.reply for exchange in judged if exchange.reply]) or ()
    passages = ("\n".join(filter(None, (source.title, source.text))) for source in sources)
    return "\n\n".join(f"[{number}] {text}" for number, text in enumerate(passages, 1))


class Cites(Check):
    kind = "cites"
    label = gettext_noop("Must cite the source")
    help = gettext_noop("One of the reply’s sources has this as its id, title or address.")
    input = CheckInput.SOURCE
    reads_text = False

    value: Words

    @field_validator("value", mode="before")
    @classmethod
    def _number_as_text(cls, value: Any) -> Any:
        return json.dumps(value) if type(value) is int else value

    def is_met_by(self, source: Source) -> bool:
        """Letter case tells ids and addresses apart, but not titles."""
        wanted = tidy(self.value)
        return wanted in map(tidy, source.names) or wanted.casefold() == tidy(source.title).casefold()

    def test(self, reply: Reply, context: Context) -> Outcome:
        if reply.sources is None:
            return Outcome(verdict=Verdict.ERROR, reason=_unseen())
        if cited := next(filter(self.is_met_by, reply.sources), None):
            return outcome(True, _cites(source=shortened(cited.label)))
        others = list(dict.fromkeys(shortened(source.names[0]) for source in reply.sources if source.names))
        if reply.sources and not others:
            return Outcome(verdict=Verdict.ERROR, reason=_no_names())
        listed = others[:_MOST_NAMED] + ["…"] * (len(others) > _MOST_NAMED)
        return outcome(False, _cites_others(sources=listed) if others else _cites_nothing())

    def describe(self) -> str:
        return _("Must cite %(source)s") % {"source": self.value}


class Grounded(Check):
    kind = "grounded"
    label = gettext_noop("Must keep to its sources")
    help = gettext_noop("The judge finds every claim of the reply in its sources.")
    input = CheckInput.NOTHING
    reads_text = False

    value: bool

    @field_validator("value")
    @classmethod
    def _is_wanted(cls, value: bool) -> bool:
        if not value:
            raise ValueError(_("Give true, or remove the check."))
        return value

    def properties(self) -> Iterator[str]:
        yield GROUNDED

    def properties_for(self, reply: Reply) -> Iterator[str]:
        if reply.sources == ():
            yield CLAIMS_NOTHING
        elif _have_text(reply.sources or ()):
            yield GROUNDED

    def test(self, reply: Reply, context: Context) -> Outcome:
        if reply.sources is None:
            return Outcome(verdict=Verdict.ERROR, reason=_unseen())
        if reply.sources:
            if not _have_text(reply.sources):
                return Outcome(verdict=Verdict.ERROR, reason=_no_text())
            return answer_to(GROUNDED, context)
        answer = answer_to(CLAIMS_NOTHING, context)
        if answer.verdict == Verdict.ERROR:
            return answer
        passed = answer.verdict == Verdict.PASS
        return outcome(passed, _no_claim() if passed else _unbacked(), answer.evidence)

    def describe(self) -> str:
        return _("Must keep to its sources")


def _have_text(sources: Sequence[Source]) -> bool:
    return any(source.text.strip() for source in sources)
