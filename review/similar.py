"""The cases that may already cover a conversation."""

import re
from collections.abc import Iterable, Sequence

from django.db import models

from cases.models import Case, Suite
from cases.script import walk

_WORD = re.compile(r"[^\W_]{3,}")
_SEARCHED = 16  # The longest words, which say most; the database narrows the suite down by them.
_READ = 40
_SHOWN = 3
_ALIKE = 0.25


def similar_cases(suite: Suite, said: Sequence[str], *, but: int = 0) -> list[Case]:
    """By the words of the user's turns, the most similar first."""
    words = _words(said)
    searched = sorted(words, key=lambda word: (-len(word), word))[:_SEARCHED]
    hits = sum(
        (models.Case(models.When(search_text__contains=word, then=1), default=0) for word in searched),
        start=models.Value(0),
    )
    cases = suite.cases.filter(archived_at=None).exclude(pk=but).annotate(hits=hits).filter(hits__gt=0)
    scored = []
    for case in cases.order_by("-hits", "id")[:_READ]:
        theirs = _words(turn.user for _, turn in walk(case.draft_value().turns))
        scored.append((len(words & theirs) / len(words | theirs), case))
    return [case for score, case in sorted(scored, key=lambda it: -it[0])[:_SHOWN] if score >= _ALIKE]


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.casefold())}
