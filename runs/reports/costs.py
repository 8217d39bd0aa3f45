"""A forecast in words. A target without prices never reads as free."""

from collections.abc import Iterable
from math import ceil, floor, log10

from cases.i18n import gettext as _
from cases.i18n import gettext_noop, numeral
from runs.engine.forecast import Forecast, Span

_CALLS_TO = {
    "assistant": gettext_noop("%(calls)s for the assistant"),
    "simulator": gettext_noop("%(calls)s for the simulated user"),
    "judge": gettext_noop("%(calls)s for the judge"),
}


def expected(forecast: Forecast) -> str:
    return f"{expected_calls(forecast)} {expected_cost(forecast)}".strip()


def expected_calls(forecast: Forecast) -> str:
    parts = []
    for role, words in _CALLS_TO.items():
        calls = sum((share.calls for share in forecast.shares if share.role == role), Span())
        if calls.most:
            parts.append(_(words) % {"calls": _between(round(calls.least), round(calls.most))})
    return _("Calls to expect: %(calls)s.") % {"calls": ", ".join(parts)} if parts else ""


def expected_cost(forecast: Forecast) -> str:
    unpriced = _listed(share.name for share in forecast.shares if not share.cost)
    if not (amount := expected_amount(forecast)):
        return unpriced and _("The cost is unknown: there are no prices for %(names)s.") % {"names": unpriced}
    if forecast.measured:
        text = _("Cost to expect: %(cost)s, going by the tokens of the last gate run.")
    else:
        text = _("Cost to expect: %(cost)s, as a rough guess, since the assistant’s tokens are not known.")
    left_out = unpriced and _("That leaves out what has no prices: %(names)s.") % {"names": unpriced}
    return f"{text % {'cost': amount}} {left_out}".strip()


def expected_amount(forecast: Forecast) -> str:
    """Of the targets that have prices, to two digits and rounded outwards."""
    cost = sum((share.cost for share in forecast.shares if share.cost), Span())
    if not cost.most:
        return ""
    places = max(2, 1 - floor(log10(cost.most)))
    unit = 10**places
    return _between(floor(cost.least * unit) / unit, ceil(cost.most * unit) / unit, places)


def _between(least: float, most: float, places: int | None = None) -> str:
    ends = {"least": numeral(least, places), "most": numeral(most, places)}
    if least == most:
        return ends["most"]
    return (_("%(least)s to %(most)s") if least else _("up to %(most)s")) % ends


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))
