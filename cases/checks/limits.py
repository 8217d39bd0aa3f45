"""Checks on how long a reply is, and how long it took."""

import math
import re
from typing import Any

import regex
from pydantic import field_validator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.outcomes import outcome
from cases.i18n import gettext as _
from cases.i18n import gettext_noop, ngettext, numeral
from cases.reasons import define
from cases.transcript import Reply

_one_word = define("check.one_word", gettext_noop("has one word"))
_words = define("check.words", gettext_noop("has %(count)s words"))
_took = define("check.took", gettext_noop("took %(seconds)s s"))

_WORD = regex.compile(r"[\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)  # The same there, and twice as quick.


def count_words(text: str) -> int:
    return len((_ASCII_WORD if text.isascii() else _WORD).findall(text))


class _WordLimit(Check):
    input = CheckInput.NUMBER

    value: int

    @field_validator("value", mode="before")
    @classmethod
    def _whole(cls, value: Any) -> int:
        number = _number(value)
        if not (number >= 0 and number.is_integer()):
            raise ValueError(_("Give a whole number of words, such as 50."))
        return int(number)

    def test(self, reply: Reply, context: Context) -> Outcome:
        count = count_words(reply.text)
        return outcome(self._within(count), _one_word() if count == 1 else _words(count=count))

    def _within(self, count: int) -> bool:
        raise NotImplementedError


class MinWords(_WordLimit):
    kind = "min_words"
    label = gettext_noop("Fewest words")
    help = gettext_noop("The reply has at least this many words.")

    def _within(self, count: int) -> bool:
        return count >= self.value

    def describe(self) -> str:
        return ngettext(
            "Must have at least %(count)s word", "Must have at least %(count)s words", self.value
        ) % {"count": self.value}


class MaxWords(_WordLimit):
    kind = "max_words"
    label = gettext_noop("Most words")
    help = gettext_noop("The reply has at most this many words.")

    def _within(self, count: int) -> bool:
        return count <= self.value

    def describe(self) -> str:
        return ngettext(
            "Must have at most %(count)s word", "Must have at most %(count)s words", self.value
        ) % {"count": self.value}


class MaxSeconds(Check):
    kind = "max_seconds"
    label = gettext_noop("Most seconds")
    help = gettext_noop("The reply came within this many seconds, retries aside.")
    input = CheckInput.NUMBER
    reads_text = False

    value: int | float

    @field_validator("value", mode="before")
    @classmethod
    def _positive(cls, value: Any) -> int | float:
        number = _number(value)
        if not 0 < number < math.inf:
            raise ValueError(_("Give a number of seconds above zero, such as 2.5."))
        return int(number) if number.is_integer() else number

    def test(self, reply: Reply, context: Context) -> Outcome:
        # Rounded up, so that a late reply never reads as being in time.
        shown = math.ceil(round(reply.seconds * 100, 6)) / 100
        return outcome(reply.seconds <= self.value, _took(seconds=shown))

    def describe(self) -> str:
        return _("Must come within %(seconds)s s") % {"seconds": numeral(self.value)}


def _number(value: Any) -> float:
    """NaN, which is in no range, for what is not a number."""
    try:
        return float(str(value))
    except ValueError:
        return math.nan
