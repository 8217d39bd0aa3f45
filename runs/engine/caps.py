"""Limits on what a run may spend."""

from typing import Annotated

from pydantic import Field

from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.transcript import Usage
from cases.values import Value

_tokens = define("cap.tokens", gettext_noop("The cap of %(cap)s tokens was reached."))
_cost = define("cap.cost", gettext_noop("The cost cap of %(cap)s was reached."))
FAILED_FAST = define("cap.failure", gettext_noop("The run was set to stop at the first case that blocks."))


class Caps(Value):
    tokens: Annotated[int, Field(gt=0)] | None = None
    cost: Annotated[float, Field(gt=0)] | None = None

    def reached(self, spent: Usage) -> Reason | None:
        if self.tokens and spent.tokens_in + spent.tokens_out >= self.tokens:
            return _tokens(cap=self.tokens)
        if self.cost and spent.cost >= self.cost:
            return _cost(cap=self.cost)
        return None
