"""The cases that may already cover a conversation."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from django.db import models

from cases.models import Case, Suite
from cases.script import walk

_WORD = re.compile(r"[^\W_]{3,}")
_SEARCHED = 16  # The longest words, which say most; the database narrows the suite down by them.
_READ = 40
_SHOWN = 3
_ALIKE = 0.2  # The share of their words that both must have.


def similar_cases(suite: Suite, said: Sequence[str], *, but: int = 0) -> list[Case]:
    """By the words of the user's turns, the most similar first. The last turn counts twice."""
    words = _words(said)
    searched = sorted(words, key=lambda word: (-len(word), word))[:_SEARCHED]
    hits = sum(
        (models.Case(models.When(search_text__contains=word, then=1), default=0) for word in searched),
        start=models.Value(0),
    )
    cases = suite.cases.filter(archived_at=None).exclude(pk=but).annotate(hits=hits).filter(hits__gt=0)
    read = {
        case: _words(turn.user for _, turn in walk(case.draft_value().turns))
        for case in cases.order_by("-hits", "id")[:_READ]
    }
    spread = Counter(word for theirs in read.values() for word in theirs)

    def weight(some: set[str]) -> float:
        """A word that most cases have says little."""
        return sum(math.log(1 + len(read) / spread[word]) for word in some if spread[word])

    def likeness(ours: set[str], theirs: set[str]) -> float:
        return weight(ours & theirs) / (weight(ours | theirs) or 1)

    last = _words(said[-1:])
    alike = [case for case, theirs in read.items() if len(words & theirs) >= _ALIKE * len(words | theirs)]
    return sorted(alike, key=lambda case: -likeness(words, read[case]) - likeness(last, read[case]))[:_SHOWN]


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.casefold())}
