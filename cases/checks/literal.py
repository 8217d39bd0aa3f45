"""Checks on a reply's exact characters."""

from pydantic import field_validator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.outcomes import outcome, shortened
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Text, Words

_contains = define("check.contains", gettext_noop("contains this text"))
_lacks = define("check.lacks_text", gettext_noop("does not contain this text"))
_other_case = define("check.other_case", gettext_noop("has this text only in other letter case"))
_equals = define("check.equals", gettext_noop("is exactly this text"))
_differs = define("check.differs", gettext_noop("is “%(words)s”"))


class Contains(Check):
    kind = "contains"
    label = gettext_noop("Must contain the exact text")
    help = gettext_noop("The reply holds this text, inside words too. Letter case counts.")
    input = CheckInput.TEXT

    value: Text

    @field_validator("value")
    @classmethod
    def _not_empty(cls, text: str) -> str:
        if not text:  # A line break or a space is worth looking for.
            raise ValueError(_("This must not be empty."))
        return text

    def test(self, reply: Reply, context: Context) -> Outcome:
        start = reply.text.find(self.value)
        if start >= 0:
            return outcome(True, _contains(), [(start, start + len(self.value))])
        return outcome(False, _other_case() if self.value.casefold() in reply.text.casefold() else _lacks())

    def describe(self) -> str:
        return _("Must contain “%(text)s”") % {"text": self.value}


class Equals(Check):
    kind = "equals"
    label = gettext_noop("Must be exactly")
    help = gettext_noop("The reply is this text, apart from space around it. Letter case counts.")
    input = CheckInput.TEXT

    value: Words

    def test(self, reply: Reply, context: Context) -> Outcome:
        said = reply.text.strip()
        if said != self.value.strip():
            return outcome(False, _differs(words=shortened(said)))
        start = reply.text.index(said)
        return outcome(True, _equals(), [(start, start + len(said))])

    def describe(self) -> str:
        return _("Must be exactly “%(text)s”") % {"text": self.value}
