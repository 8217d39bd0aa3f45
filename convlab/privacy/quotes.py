"""Taking a conversation's words out of the reasons for known failures. The team's own words stay."""

import re
from collections.abc import Collection, Iterable

from django.db.models import Q

from cases.models import Case, Snapshot, Term
from cases.values import texts_in
from convlab.privacy.blanking import BLANK
from runs.models import RunCase, Turn

_WORD = re.compile(r"\w+(?:[-'’.@]\w+)*")
_IN_MARKS = re.compile(r"""(?<!\w)["“„«»'‘‚](.+?)["”“«»'’‘](?!\w)""", re.DOTALL)
_NAME = re.compile(r"(?<=[\w,] )[^\W\d_a-z][\w'’-]+|(?<!\S)\S*[\d@]\S*")
_IN_A_ROW = 3  # Words that make a quote in the reason of a case that came from the conversation.
_IN_A_ROW_ELSEWHERE = 6


def drop_quotes(conversations: Collection[int], linked: Collection[int]) -> None:
    """`linked` are the cases that came from these conversations or played them."""
    turns = Turn.objects.filter(conversation__in=conversations, conversation__purged_at=None)
    said = [
        text
        for data in turns.values_list("data", flat=True)
        for text in texts_in([data.get("user"), data.get("reply")])
    ]
    if not said:
        return
    whole = " | ".join(f" {_joined(_WORD.findall(text))} " for text in said)
    names = _words(name for text in said for name in _NAME.findall(text))
    names -= _words(texts_in(list(Term.objects.values("name", "also", "signs"))))
    marked = ~Q(known_failure="")
    reasons = {
        *Case.objects.filter(marked).values_list("pk", "known_failure"),
        *RunCase.objects.filter(marked).values_list("case", "known_failure").distinct(),
        *Snapshot.objects.filter(data__has_key="known_failure").values_list("case", "data__known_failure"),
    }
    for case, reason in reasons:
        if (left := _without(str(reason), whole, names if case in linked else None)) != str(reason):
            Case.objects.filter(pk=case, known_failure=reason).update(known_failure=left)
            RunCase.objects.filter(case=case, known_failure=reason).update(known_failure=left)
            Snapshot.objects.filter(case=case, data__known_failure=reason).delete()


def _without(reason: str, said: str, names: Collection[str] | None) -> str:
    """With `names`, these go too, and so does a short quote."""
    words = list(_WORD.finditer(reason))
    length = _IN_A_ROW_ELSEWHERE if names is None else _IN_A_ROW
    stretches = [words[at : at + length] for at in range(len(words) - length + 1)]
    if names is not None:
        stretches += [[word] for word in words if word[0].casefold() in names]
        stretches += [list(_WORD.finditer(reason, *quote.span(1))) for quote in _IN_MARKS.finditer(reason)]
    quoted = {
        word.span()
        for stretch in stretches
        if f" {_joined(word[0] for word in stretch)} " in said
        for word in stretch
    }
    if not quoted:
        return reason
    left = _WORD.sub(lambda word: "\0" if word.span() in quoted else word[0], reason)
    return re.sub(r"\0(?:[^\w\0]*\0)*", BLANK, left)


def _joined(words: Iterable[str]) -> str:
    return " ".join(words).casefold()


def _words(texts: Iterable[str]) -> set[str]:
    return {word.casefold() for text in texts for word in _WORD.findall(text)}
