"""Types for argparse that say what they expected."""

import argparse
import math
from collections.abc import Callable


def whole_number(least: int, most: int | None = None) -> Callable[[str], int]:
    expected = f"a whole number from {least} to {most}" if most else f"a whole number, {least} or more"

    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= (most or math.inf):
            raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")
        return int(text)

    return parse


def amount(text: str) -> float:
    """A number that is not negative."""
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise argparse.ArgumentTypeError(f"expected a number such as 2 or 0.5, not {text!r}")
    return number


def positive_amount(text: str) -> float:
    if number := amount(text):
        return number
    raise argparse.ArgumentTypeError("expected a number above 0")


def label(text: str) -> str:
    from cases.values import storable  # Late, since it loads pydantic and some commands do without.

    if len(text) > 200:
        raise argparse.ArgumentTypeError("expected at most 200 characters")
    return storable(text)


def add_variables(add: Callable[..., object]) -> None:
    help = "in place of the suite's variable of that name; a case's own stays; may be repeated"
    add("--var", metavar="NAME=VALUE", type=_variable, action="append", default=[], help=help)


def _variable(text: str) -> tuple[str, str]:
    from cases.values import storable
    from cases.variables import checked

    name, equals, value = storable(text).partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected NAME=VALUE, such as customer=C-17")
    try:
        return checked({name.strip(): value}).popitem()
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
