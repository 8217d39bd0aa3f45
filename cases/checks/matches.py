"""A pattern of the author's own. RE2 runs it, because no pattern can make RE2 hang."""

import re
from functools import lru_cache
from typing import Any

from pydantic import field_validator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.outcomes import outcome, shortened
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Words

_matches = define("check.matches", gettext_noop("matches at “%(words)s”"))
_no_match = define("check.no_match", gettext_noop("does not match"))

_PLAIN_IN_ANY_CASE = re.compile(r"\(\?i\)((?:[^\\.^$*+?()\[\]{}|]|\\[^\w\s])++)")


class Matches(Check):
    kind = "matches"
    label = gettext_noop("Must match the pattern")
    help = gettext_noop("This regular expression (RE2) matches somewhere in the reply.")
    input = CheckInput.TEXT

    value: Words

    @field_validator("value")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        import re2

        try:
            _compiled(pattern)
        except re2.error as error:
            cause = error.args[0]
            cause = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
            message = _("This is not a pattern that RE2 can read (%(cause)s).")
            raise ValueError(message % {"cause": shortened(cause)}) from None
        return pattern

    def test(self, reply: Reply, context: Context) -> Outcome:
        found = _compiled(self.value).search(reply.text)
        if found is None:
            return outcome(False, _no_match())
        words = reply.text[found.start() : found.end()]
        return outcome(True, _matches(words=shortened(words)), [found.span()] if words else [])

    def describe(self) -> str:
        if plain := _PLAIN_IN_ANY_CASE.fullmatch(self.value):  # As imports write it.
            return _("Must contain “%(text)s”, in any letter case") % {
                "text": re.sub(r"\\(.)", r"\1", plain[1])
            }
        return _("Must match the pattern %(pattern)s") % {"pattern": self.value}


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    import re2  # Most suites have no pattern.

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    return re2.compile(pattern, options)
