"""The check on a field of the assistant's answer, such as whether it hands over to a person."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, JsonValue, field_validator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.calls import same_value
from cases.checks.outcomes import outcome, shortened
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.transcript import Reply, as_text
from cases.values import Name, Value, Verdict, storable_data

_unseen = define("check.field_unseen", gettext_noop("the target has no path to a field %(name)s"))
_unknown = define(
    "check.field_unknown", gettext_noop("the target has no path to a field %(name)s, only to %(others)s")
)
_absent = define(
    "check.field_absent", gettext_noop("the answer has nothing where the path of %(name)s leads")
)
_is = define("check.field_is", gettext_noop("%(name)s is %(value)s"))

_SPELLINGS = {"TRUE": "true", "FALSE": "false", "WAHR": "true", "FALSCH": "false"}  # A spreadsheet's.


class FieldValue(Value):
    name: Name
    wanted: Annotated[JsonValue, BeforeValidator(storable_data)] = Field(alias="is")


class FieldIs(Check):
    kind = "field"
    label = gettext_noop("Must set the field")
    help = gettext_noop("This field of the assistant’s answer has this value.")
    input = CheckInput.FIELD
    reads_text = False

    value: FieldValue

    @field_validator("value", mode="before")
    @classmethod
    def _well_formed(cls, value: Any) -> Any:
        if isinstance(value, FieldValue):
            return value
        if not (isinstance(value, dict) and value.keys() == {"name", "is"}):
            raise ValueError(_("Give the field’s name and its value, such as {name: handover, is: true}."))
        if not (isinstance(value["name"], str) and value["name"].strip()):
            raise ValueError(_("Give the field’s name."))
        return value

    def test(self, reply: Reply, context: Context) -> Outcome:
        name, wanted = self.value.name, self.value.wanted
        if name not in reply.fields:
            reason = _unknown(name=name, others=sorted(reply.fields)) if reply.fields else _unseen(name=name)
            return Outcome(verdict=Verdict.ERROR, reason=reason)
        given = reply.fields[name]
        if given is None and not same_value(wanted, None):  # As a failure, its opposite would pass unseen.
            return Outcome(verdict=Verdict.ERROR, reason=_absent(name=name))
        if isinstance(given, bool) and isinstance(wanted, str):
            wanted = _SPELLINGS.get(wanted, wanted)
        reason = _absent(name=name) if given is None else _is(name=name, value=shortened(_shown(given)))
        return outcome(same_value(wanted, given), reason)

    def describe(self) -> str:
        values = {"name": self.value.name, "value": _shown(self.value.wanted)}
        return _("The field %(name)s must be %(value)s") % values


def _shown(value: JsonValue) -> str:
    return as_text(value) or '""'
