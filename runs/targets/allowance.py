"""Reading what a provider's rate-limit headers say is left of its allowance of requests."""

import re
import time
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

# What is left, when all is back, and how much that is. Only the first two give it back call by call.
_HEADERS = (
    ("x-ratelimit-remaining-requests", "x-ratelimit-reset-requests", "x-ratelimit-limit-requests"),
    (
        "anthropic-ratelimit-requests-remaining",
        "anthropic-ratelimit-requests-reset",
        "anthropic-ratelimit-requests-limit",
    ),
    ("x-ratelimit-remaining", "x-ratelimit-reset", ""),
    ("ratelimit-remaining", "ratelimit-reset", ""),
)
_NUMBER = r"[0-9]{1,14}(?:\.[0-9]{1,9})?"
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_PART = rf"({_NUMBER})(ms|s|m|h)"


class Allowance(NamedTuple):
    """As it stood when a request was sent, which is when a provider counts it."""

    left: int
    seconds: float  # Until it is whole again.
    refills: int = 1  # In so many even steps.

    def seconds_until(self, calls: int) -> float:
        """When so many further calls are allowed."""
        return self.seconds * min(max(calls - self.left, 0) / self.refills, 1)


def allowance_in(headers: Mapping[str, str], elapsed: float) -> Allowance | None:
    """`elapsed` is how long ago the request was sent."""
    for remaining, reset, limit in _HEADERS:
        if remaining in headers and (left := _count(headers[remaining])) is not None:
            if (seconds := _seconds(headers.get(reset, "").strip(), time.time() - elapsed)) is None:
                return None
            return Allowance(left, seconds, max((_count(headers.get(limit, "")) or 0) - left, 1))
    return None


def _count(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,12}", text.strip()) else None


def _seconds(reset: str, sent: float) -> float | None:
    """From "6m0s", "20", a date, or the seconds or milliseconds since 1970."""
    if re.fullmatch(_NUMBER, reset):
        number = float(reset)
        return number / 1000 - sent if number > 1e12 else number - sent if number > 1e9 else number
    if re.fullmatch(rf"(?:{_PART}){{1,4}}", reset):
        return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, reset))
    try:
        return datetime.fromisoformat(reset).timestamp() - sent
    except (ValueError, OverflowError, OSError):
        return None
