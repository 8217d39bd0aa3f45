"""Every kind of check, and reading one from data. `not` lives here because it holds any of them."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationError, WithJsonSchema

from cases.checks.about import About, RefersTo
from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.calls import Calls
from cases.checks.clarification import AsksBack, AssumesNo
from cases.checks.is_json import IsJson
from cases.checks.judged import Judged
from cases.checks.limits import MaxSeconds, MaxWords, MinWords
from cases.checks.literal import Contains, Equals
from cases.checks.matches import Matches
from cases.checks.mentions import Avoids, Mentions, MentionsAny
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.messages import with_suggestion
from cases.transcript import Reply
from cases.values import Verdict

_DEEPEST = 10


def parse_check(data: Any) -> Check:
    """The check that `{kind: value}` stands for. Raises ValueError with a message for its author."""
    if isinstance(data, Check) and data.kind in KINDS:
        return data
    if not isinstance(data, Mapping) or not data:
        raise ValueError(_("A check is a kind with a value, such as “mentions: S-110”."))
    for kind in data:
        if kind not in KINDS:
            message = _("There is no check “%(kind)s”.") % {"kind": kind}
            raise ValueError(with_suggestion(message, str(kind), KINDS))
    if len(data) > 1:
        raise ValueError(_("Give each check its own list item: %(kinds)s.") % {"kinds": ", ".join(data)})
    if _depth(data) > _DEEPEST:
        raise ValueError(_("“not” is nested too deeply."))
    [(kind, value)] = data.items()
    try:
        return KINDS[kind](value=value)
    except ValidationError as error:
        raise ValueError(f"{kind}: {_cause(KINDS[kind], error)}") from None


def _depth(data: Any) -> int:
    depth = 0
    while isinstance(data, Mapping) and "not" in data and depth <= _DEEPEST:
        data, depth = data["not"], depth + 1
    return depth


def _cause(kind: type[Check], error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    if kind.input == CheckInput.YES_NO:
        return _("Give true or false.")
    return _("Give one text.") if first["type"] == "string_type" else first["msg"]


def _written(check: Check) -> dict[str, Any]:
    return check.written()


AS_WRITTEN = PlainSerializer(_written)

AnyCheck = Annotated[
    Check,
    PlainValidator(parse_check),
    AS_WRITTEN,
    WithJsonSchema({"type": "object", "minProperties": 1, "maxProperties": 1}),
]


class Not(Check):
    kind = "not"
    label = gettext_noop("The opposite of")
    help = gettext_noop("The reply fails this other check. An error stays an error.")
    input = CheckInput.CHECK

    value: AnyCheck

    def test(self, reply: Reply, context: Context) -> Outcome:
        inner = self.value.test(reply, context)
        if inner.verdict == Verdict.ERROR:
            return inner
        opposite = Verdict.FAIL if inner.verdict == Verdict.PASS else Verdict.PASS
        return inner.model_copy(update={"verdict": opposite})

    def describe(self) -> str:
        return _("The opposite of “%(check)s”") % {"check": self.value.describe()}

    def properties(self) -> Iterator[str]:
        return self.value.properties()

    def terms(self) -> Iterator[str]:
        return self.value.terms()

    def groups(self) -> Iterator[str]:
        return self.value.groups()

    def phrases(self) -> Iterator[str]:
        return self.value.phrases()


_IN_ORDER: tuple[type[Check], ...] = (
    Mentions,
    MentionsAny,
    Avoids,
    About,
    RefersTo,
    AssumesNo,
    Contains,
    Equals,
    Matches,
    MinWords,
    MaxWords,
    IsJson,
    AsksBack,
    Calls,
    MaxSeconds,
    Judged,
    Not,
)
KINDS: dict[str, type[Check]] = {check.kind: check for check in _IN_ORDER}
