"""Whether a user asks again what they have asked before. One other word that matters makes a new question."""

import re
from collections.abc import Sequence
from functools import lru_cache

from runs.engine.screening.wording import OPENING, any_of

_LOOKS_BACK = 3  # Turns.
_WORD = re.compile(r"\w+")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:e[nrs]?|s|t|ed|ing)$")
_QUESTION = re.compile(r"[^.!?]*\?")
_FILLERS = """
    a an the is are am be do does did can could would will should i me my we our you your to of for in on at
    s d ll m what whats which how much please pls just so again once now then really exactly ask asking tell
    know want like hello hi hey ok okay well but and still der die das den dem des ein eine einen einem
    einer ist sind bin kann koennen kannst koennten ich mir mich mein meine meinen meinem meiner wir uns sie
    du zu fuer im bei von was welche welcher welches welchen wie viel bitte nochmal nochmals noch mal einmal
    erneut also denn nun jetzt eigentlich genau frage sag sagen wissen moechte will hallo aber und doch
"""
_EMPTY = frozenset(_FILLERS.split())
_ASKS = re.compile(
    rf"\?|{OPENING}"
    + any_of(
        "what|what's|which|how|when|where|why|who|can|could|do|does|is|are|tell me|i (?:need|want)",
        "was|welche[mnrs]?|wie|wieviel|wann|wo|warum|wer|kann|koennen|gibt|ist|ich (?:brauche|moechte|will)",
    ).pattern
)
# Asked twice, these rightly get two answers.
_GOES_ON = any_of(
    "another|more|else|next|other|further|after that|(?:and|what) then|and now|random|joke",
    "are you (?:still )?there",
    "weitere[mnrs]?|mehr|naechste[mnrs]?|andere[mnrs]?|danach|und (?:dann|jetzt)",
    "noch (?:ein\\w*|etwas|was)|witz",
)
_POINTS_BACK = any_of(
    "it|its|that|this|they|them|those|these|one|there|and|es|er|dies\\w*|da\\w+|ist das|kostet das|und"
)


def first_asked(messages: Sequence[str]) -> int | None:
    """The index of the earlier message that the last one repeats. All are plain text."""
    message, last = messages[-1], len(messages) - 1
    words = _content(message)
    for index in range(last - 1, max(last - 1 - _LOOKS_BACK, -1), -1):
        earlier = messages[index]
        if (
            not (words and words <= _content(earlier))
            or not _ASKS.search(message)
            or _GOES_ON.search(message)
        ):
            continue
        # After another subject, a short question or one about "it" is about something else.
        if index < last - 1 and (len(words) < 3 or _POINTS_BACK.search(message)):
            continue
        if len(words) < 2 and len(_WORD.findall(message)) < 4:
            continue
        if words in map(_content, [earlier, *_QUESTION.findall(earlier)]):
            return index
    return None


@lru_cache(maxsize=16)
def _content(text: str) -> frozenset[str]:
    return frozenset(map(_stem, set(_WORD.findall(text)) - _EMPTY))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return _ENDING.sub("", _ENDING.sub("", word))
