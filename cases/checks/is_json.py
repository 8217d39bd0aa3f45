"""The check that a reply is JSON."""

import json
import re

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.outcomes import outcome
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Verdict

_is_json = define("check.is_json", gettext_noop("is JSON"))
_not_json = define("check.not_json", gettext_noop("is not JSON"))
_too_deep = define("check.json_too_deep", gettext_noop("is nested too deeply to be read"))

_OPENING = re.compile(
    r"(`{3,}+|~{3,}+)(?:[ \t]*+[a-z][\w+-]*+(?=\s*+\n\s*+[^`~\s]|\s*+[\[{\"]))?", re.IGNORECASE
)


class IsJson(Check):
    kind = "is_json"
    label = gettext_noop("Must be JSON")
    help = gettext_noop("The whole reply is JSON, bare or in one code fence.")
    input = CheckInput.YES_NO

    value: bool

    def test(self, reply: Reply, context: Context) -> Outcome:
        try:
            json.loads(_unfenced(reply.text.strip()), parse_int=str, parse_constant=_refuse)
        except ValueError:
            return outcome(not self.value, _not_json())
        except RecursionError:
            return Outcome(verdict=Verdict.ERROR, reason=_too_deep())
        return outcome(self.value, _is_json())

    def describe(self) -> str:
        return _("Must be JSON") if self.value else _("Must not be JSON")


def _unfenced(text: str) -> str:
    opening = _OPENING.match(text)
    if opening and text.endswith(opening[1]):
        return text[opening.end() : -len(opening[1])]
    return text


def _refuse(constant: str) -> None:
    """Python reads NaN and Infinity, which JSON does not have."""
    raise ValueError(constant)
