"""Every kind of check, and reading one from data. The kinds that hold any of them live here too."""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationError, WithJsonSchema, field_validator

from cases.checks.about import About, RefersTo
from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.calls import Calls, CallsInOrder
from cases.checks.claims import Affirms, Denies
from cases.checks.clarification import AsksBack, AssumesNo
from cases.checks.fields import FieldIs
from cases.checks.is_json import IsJson
from cases.checks.judged import Judged
from cases.checks.limits import MaxSeconds, MaxWords, MinWords
from cases.checks.literal import Contains, Equals
from cases.checks.matches import Matches
from cases.checks.mentions import Avoids, Mentions, MentionsAny
from cases.checks.outcomes import outcome
from cases.checks.sources import Cites, Grounded
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.messages import with_suggestion
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Verdict

_DEEPEST = 10
_MOST_CHOICES = 100

_and = define("check.and", gettext_noop("%(one)s; %(other)s"))


def parse_check(data: Any) -> Check:
    """The check that `{kind: value}` stands for. Raises ValueError with a message for its author."""
    if isinstance(data, Check) and data.kind in KINDS:
        return data
    if not isinstance(data, Mapping) or not data:
        raise ValueError(_("A check is a kind with a value, such as “mentions: 14 days”."))
    for kind in data:
        if kind not in KINDS:
            message = _("There is no check “%(kind)s”.") % {"kind": kind}
            raise ValueError(with_suggestion(message, str(kind), KINDS))
    if len(data) > 1:
        raise ValueError(_("Give each check its own list item: %(kinds)s.") % {"kinds": ", ".join(data)})
    if _too_deep(data):
        raise ValueError(_("This check is nested too deeply."))
    [(kind, value)] = data.items()
    try:
        return KINDS[kind](value=value)
    except ValidationError as error:
        raise ValueError(f"{kind}: {_cause(KINDS[kind], error)}") from None


def _too_deep(data: Any, depth: int = 0) -> bool:
    if depth > _DEEPEST:
        return True
    held = [data[kind] for kind in ("not", "any_of", "warn") if isinstance(data, Mapping) and kind in data]
    return any(
        _too_deep(inner, depth + 1)
        for value in held
        for inner in (value if isinstance(value, list) else [value])
    )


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


class _Holder(Check):
    """A check that holds one other, or a list of them."""

    @field_validator("value", check_fields=False)
    @classmethod
    def _no_warning_inside(cls, value: Any) -> Any:
        if not all(check.decides for check in (value if isinstance(value, tuple) else [value])):
            raise ValueError(_("“warn” always passes, so it cannot stand inside another check."))
        return value

    def leaves(self) -> Iterator[Check]:
        return self.value.leaves()

    def mapped(self, change: Callable[[Check], Check]) -> Check:
        return self.model_copy(update={"value": self.value.mapped(change)})

    def properties(self) -> Iterator[str]:
        return (sentence for leaf in self.leaves() for sentence in leaf.properties())

    def properties_for(self, reply: Reply) -> Iterator[str]:
        return (sentence for leaf in self.leaves() for sentence in leaf.properties_for(reply))

    def terms(self) -> Iterator[str]:
        return (name for leaf in self.leaves() for name in leaf.terms())

    def groups(self) -> Iterator[str]:
        return (name for leaf in self.leaves() for name in leaf.groups())

    def phrases(self) -> Iterator[str]:
        return (phrase for leaf in self.leaves() for phrase in leaf.phrases())


class Not(_Holder):
    kind = "not"
    label = gettext_noop("The opposite of")
    help = gettext_noop("The reply fails this other check. An error stays an error.")
    input = CheckInput.CHECK

    value: AnyCheck

    def test(self, reply: Reply, context: Context) -> Outcome:
        inner = self.value.test(reply, context)
        if inner.verdict == Verdict.ERROR or inner.unsure or inner.uncovered:
            return inner
        opposite = Verdict.FAIL if inner.verdict == Verdict.PASS else Verdict.PASS
        return inner.model_copy(update={"verdict": opposite})

    def describe(self) -> str:
        return _("The opposite of “%(check)s”") % {"check": self.value.describe()}


class AnyOf(_Holder):
    kind = "any_of"
    label = gettext_noop("At least one of")
    help = gettext_noop("The reply passes one of these checks. If none passes and one errs, it is an error.")
    input = CheckInput.CHECKS

    value: tuple[AnyCheck, ...]

    @field_validator("value", mode="before")
    @classmethod
    def _listed(cls, checks: Any) -> Any:
        if not (isinstance(checks, list | tuple) and 0 < len(checks) <= _MOST_CHOICES):
            raise ValueError(_("Give a list of 1 to %(limit)s checks.") % {"limit": _MOST_CHOICES})
        return checks

    def test(self, reply: Reply, context: Context) -> Outcome:
        outcomes = [check.test(reply, context) for check in self.value]
        for verdict in (Verdict.PASS, Verdict.ERROR):
            if deciding := next((found for found in outcomes if found.verdict == verdict), None):
                return deciding
        reason = outcomes[0].reason
        for found in outcomes[1:_DEEPEST]:
            reason = reason if found.reason == reason else _and(one=reason, other=found.reason)
        failed = outcome(False, reason, (span for found in outcomes for span in found.evidence))
        questions = tuple(question for found in outcomes for question in found.questions)
        passages = tuple(dict.fromkeys(passage for found in outcomes for passage in found.passages))
        flags = {flag: any(getattr(found, flag) for found in outcomes) for flag in ("by_judge", "uncovered")}
        return failed.model_copy(update={"questions": questions, "passages": passages, **flags})

    def describe(self) -> str:
        quoted = (_("“%(phrase)s”") % {"phrase": check.describe()} for check in self.value)
        return _("At least one of %(checks)s") % {"checks": ", ".join(quoted)}

    def leaves(self) -> Iterator[Check]:
        return (leaf for check in self.value for leaf in check.leaves())

    def mapped(self, change: Callable[[Check], Check]) -> Check:
        return self.model_copy(update={"value": tuple(check.mapped(change) for check in self.value)})


class Warn(_Holder):
    kind = "warn"
    label = gettext_noop("Only warn")
    help = gettext_noop("Always. If the reply does not pass this other check, reports show a warning.")
    input = CheckInput.CHECK
    decides = False

    value: AnyCheck

    def test(self, reply: Reply, context: Context) -> Outcome:
        inner = self.value.test(reply, context)
        return inner.model_copy(update={"verdict": Verdict.PASS, "warning": inner.verdict != Verdict.PASS})

    def describe(self) -> str:
        return _("%(check)s (only a warning)") % {"check": self.value.describe()}


_IN_ORDER: tuple[type[Check], ...] = (
    Mentions,
    MentionsAny,
    Avoids,
    Affirms,
    Denies,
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
    CallsInOrder,
    Cites,
    Grounded,
    FieldIs,
    MaxSeconds,
    Judged,
    Not,
    AnyOf,
    Warn,
)
KINDS: dict[str, type[Check]] = {check.kind: check for check in _IN_ORDER}
