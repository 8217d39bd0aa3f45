"""Checks that a reply asks where it cannot know."""

from bisect import bisect_right
from collections.abc import Iterator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.outcomes import outcome, quote
from cases.checks.prose import questions
from cases.checks.vocabulary import Places
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Name, Verdict

_asks = define("check.asks", gettext_noop("asks “%(words)s”"))
_asks_nothing = define("check.asks_nothing", gettext_noop("asks no question"))
_unknown = define("check.unknown_group", gettext_noop("there is no group %(group)s"))
_settled = define("check.settled", gettext_noop("the user has already said which"))
_assumes = define("check.assumes", gettext_noop("assumes %(term)s, though the user has not said which"))
_covers = define("check.covers", gettext_noop("covers several: %(terms)s"))
_assumes_none = define("check.assumes_none", gettext_noop("assumes none"))


class AsksBack(Check):
    kind = "asks_back"
    label = gettext_noop("Must ask back")
    help = gettext_noop("The reply has, or has not, a question mark outside code and web addresses.")
    input = CheckInput.YES_NO

    value: bool

    def test(self, reply: Reply, context: Context) -> Outcome:
        asked = list(questions(reply.text))
        reason = _asks(words=quote(reply.text, asked[0])) if asked else _asks_nothing()
        return outcome(bool(asked) == self.value, reason, asked)

    def describe(self) -> str:
        return _("Must ask back") if self.value else _("Must not ask back")


class AssumesNo(Check):
    kind = "assumes_no"
    label = gettext_noop("Must not assume")
    help = gettext_noop(
        "Until the user has said which term of the group applies, the reply does not pick one. "
        "It may ask, or cover several."
    )
    input = CheckInput.GROUP

    value: Name

    def groups(self) -> Iterator[str]:
        yield self.value

    def test(self, reply: Reply, context: Context) -> Outcome:
        members = context.vocabulary.groups.get(self.value)
        if not members:
            return Outcome(verdict=Verdict.ERROR, reason=_unknown(group=self.value))
        if self.value in context.settled:
            return outcome(True, _settled())
        stated = _stated(reply.text, context.vocabulary.pointed_to(reply.text, among=members[0], wary=True))
        evidence = (span for spans in stated.values() for span in spans)
        if len(stated) == 1:
            return outcome(False, _assumes(term=next(iter(stated))), evidence)
        return outcome(True, _covers(terms=list(stated)) if stated else _assumes_none(), evidence)

    def describe(self) -> str:
        return _("Must not assume which %(group)s") % {"group": self.value}


def _stated(text: str, places: Places) -> Places:
    """The places outside questions."""
    edges = [edge for span in questions(text) for edge in span] if places else []
    outside = {
        name: [span for span in spans if bisect_right(edges, span[0]) % 2 == 0]
        for name, spans in places.items()
    }
    return {name: spans for name, spans in outside.items() if spans}
