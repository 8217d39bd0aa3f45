"""Words that a reply must hold, or must not."""

from collections.abc import Iterator
from typing import Any

from pydantic import field_validator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.outcomes import outcome, quote
from cases.checks.phrases import phrase
from cases.checks.vocabulary import Span
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Text

_says = define("check.says", gettext_noop("says %(words)s"))
lacks = define("check.lacks", gettext_noop("does not mention %(phrases)s"))


class PhraseCheck(Check):
    input = CheckInput.PHRASES

    value: Text | tuple[Text, ...]  # As written; `phrases()` reads both forms.

    @field_validator("value", mode="before")
    @classmethod
    def _can_be_found(cls, value: Any) -> Any:
        items = value if isinstance(value, list | tuple) else [value]
        if not items or not all(isinstance(item, str) for item in items):
            raise ValueError(_("Give a word or phrase, or a list of them."))
        for item in items:
            if not phrase(item).length:
                raise ValueError(_("“%(phrase)s” holds nothing to look for.") % {"phrase": item})
        return value

    def phrases(self) -> Iterator[str]:
        return iter((self.value,) if isinstance(self.value, str) else self.value)

    def _listed(self) -> dict[str, str]:
        # Without the marks, one phrase with a comma would read like two.
        quoted = _("“%(phrase)s”")
        return {
            "phrases": ", ".join(
                quoted % {"phrase": phrase} if ", " in phrase else phrase for phrase in self.phrases()
            )
        }

    def _search(self, reply: Reply, context: Context, *, wary: bool = False) -> dict[str, list[Span]]:
        return {phrase: context.vocabulary.find(phrase, reply.text, wary=wary) for phrase in self.phrases()}

    def _any(self, reply: Reply, found: dict[str, list[Span]], *, wanted: bool) -> Outcome:
        words = [quote(reply.text, spans[0]) for spans in found.values() if spans]
        reason = _says(words=words) if words else lacks(phrases=list(found))
        return outcome(bool(words) == wanted, reason, (span for spans in found.values() for span in spans))


class Mentions(PhraseCheck):
    kind = "mentions"
    label = gettext_noop("Must mention")
    help = gettext_noop("The reply holds every one of these. A term’s name stands for all its names.")

    def test(self, reply: Reply, context: Context) -> Outcome:
        found = self._search(reply, context)
        if missing := [missing for missing, spans in found.items() if not spans]:
            return outcome(False, lacks(phrases=missing))
        return self._any(reply, found, wanted=True)

    def describe(self) -> str:
        return _("Must mention %(phrases)s") % self._listed()


class MentionsAny(PhraseCheck):
    kind = "mentions_any"
    label = gettext_noop("Must mention one of")
    help = gettext_noop("The reply holds at least one of these.")

    def test(self, reply: Reply, context: Context) -> Outcome:
        return self._any(reply, self._search(reply, context), wanted=True)

    def describe(self) -> str:
        return _("Must mention one of %(phrases)s") % self._listed()


class Avoids(PhraseCheck):
    kind = "avoids"
    label = gettext_noop("Must avoid")
    help = gettext_noop("The reply holds none of these.")

    def test(self, reply: Reply, context: Context) -> Outcome:
        return self._any(reply, self._search(reply, context, wary=True), wanted=False)

    def describe(self) -> str:
        return _("Must avoid %(phrases)s") % self._listed()
