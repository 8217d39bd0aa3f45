"""Replacing e-mail addresses, phone and account numbers in a transcript.

Digits alone do not tell a phone number from a part number. So a number is replaced if the words before it say
what it is, or if it has a shape that part numbers lack; and it stays if the words before it speak of a part.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cases.checks.vocabulary import vocabulary_for
from cases.i18n import gettext_noop
from cases.terms import Term
from cases.transcript import Transcript

KINDS = {
    "e-mail": gettext_noop("E-mail address"),
    "phone": gettext_noop("Phone number"),
    "account": gettext_noop("Account number"),
}

_GAP = r"[ \xa0\u202f./\u2010-\u2013-]"
_EMAIL = re.compile(r"(?<![\w.+%-])\w[\w.+%'-]{0,63}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?:[ \xa0-]?[A-Z\d]){11,30}", re.IGNORECASE | re.ASCII)
_NUMBER = re.compile(
    rf"(?<![\w+])(?<!\d[.,])(?<!\w-)(?:[A-Z]{{1,4}}-?|\(?\+ ?|\()?"
    rf"\d(?:(?:\)?{_GAP}?\(?| [/-] )\d){{4,30}}(?!\w|-\w)"
)
_DAY = r"(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?)"
_SURE_DAY = r"(?:(?:19|20)\d\d-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)\b"
# Without a whole year, a date is also how some phone numbers and sort codes begin.
_DATE_OR_AMOUNT = re.compile(rf"{_SURE_DAY}.*|{_DAY}(?: \d\d?(?:\.\d\d)?| ?[/-] ?{_DAY})?|\d+\.\d\d")
_INTERNATIONAL = re.compile(r"\(?\+ ?[1-9].*")
_NATIONAL = re.compile(
    rf"00[1-9]\d{{0,2}}{_GAP}.*|\(0[1-9]\d{{1,4}}\).*|0[1-9]\d{{1,4}}{_GAP}+\d\d.*|01[567]\d{{8,9}}"
    rf"|0[1-9](?:{_GAP}\d\d){{4}}|(?:1{_GAP})?(?:\([2-9]\d\d\) ?|[2-9]\d\d{_GAP})\d{{3}}{_GAP}\d{{4}}"
)
_CARD = re.compile(r"[2-6]\d{3}([ -]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{5})\b")
_CUES = re.compile(
    r"(?<![^\W\d_])(?:"
    r"(?P<part>parts?|item|article|sku|ean|gtin|model|serial|order|product|p/n|art\.|typ|type"
    r"|\w{0,12}teile?(?:n(?:umme)?r)?|(?:artikel|serien|bestell|material|sach|modell|produkt)\w{0,8})"
    r"|(?P<phone>(?:tele|cell)?phone|tel|mobile?|cell|fax|call|whatsapp|reach me|text me|my number"
    r"|meine nummer|rufe?n?|anrufen"
    r"|(?:telefon|handy|mobil|fax|ruf|rückruf|festnetz)\w{0,8}|erreich\w{2,3}|durchwahl)"
    r"|(?P<account>account|acct|iban|card|routing|(?:customer|client|member|contract)[ _]?(?:number|no|id)"
    r"|\w{0,6}konto\w{0,8}|kto|(?:kunden|kd|vertrags|mitglieds|karten)[-. ]{0,2}n(?:umme)?r"
    r"|kreditkarte\w{0,8})"
    r")(?![^\W\d_])",
    re.IGNORECASE,
)
# What may stand between such a word and its number. After "call about 40211873" the number is no phone's.
_BETWEEN = re.compile(
    r"(?:[\W_]|numbers?|nummer|nr|no|id|is|ist|was|war|lautet|it|'s|me|us|back|on|at|under|please"
    r"|sie|mich|mir|uns|bitte|gerne?|an|unter|der|die|zurück)*",
    re.IGNORECASE,
)
_AND = re.compile(r"[\s,;]*(?:(?:and|or|und|oder)\s+)?", re.IGNORECASE)
_REACH = 60
_CONTEXT = 40


@dataclass(frozen=True)
class Replacement:
    kind: str
    original: str
    placeholder: str
    before: str
    after: str


class Masker:
    def __init__(self, terms: Sequence[Term], keep: Collection[str] = ()) -> None:
        """`keep` holds originals that a person has said are not personal."""
        self._vocabulary = vocabulary_for(tuple(terms), "none")
        self._keep = keep

    def mask(self, transcript: Transcript) -> tuple[Transcript, list[Replacement]]:
        """The same value gets the same placeholder throughout, so the conversation still makes sense."""
        data = transcript.dump()
        date = data.pop("happened_at", None)
        found: dict[str, Replacement] = {}
        counts = Counter[str]()
        for key, text in _texts(data, ""):
            for start, end, kind in self._find(text, key):
                if (original := text[start:end]) not in found:
                    counts[kind] += 1
                    context = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
                    found[original] = Replacement(kind, original, f"[{kind} {counts[kind]}]", *context)
        # A number that was introduced as an account's is one wherever it comes up again.
        chosen = {
            original: replacement.placeholder
            for original, replacement in found.items()
            if original not in self._keep
        }
        if chosen:
            either = "|".join(map(re.escape, sorted(chosen, key=len, reverse=True)))
            pattern = re.compile(rf"(?:(?<![^\W_])|(?<=\\[nrt]))(?:{either})(?![^\W_])", re.ASCII)
            transcript = Transcript.model_validate(_replaced(data, pattern, chosen) | {"happened_at": date})
        return transcript, list(found.values())

    def _find(self, text: str, key: str) -> Iterator[tuple[int, int, str]]:
        text = re.sub(r"\\[nrt]", "  ", text)  # A tool's result is JSON, where a line feed ends in a letter.
        spans = list(_candidates(text, key))
        if not spans:
            return
        taken = bytearray(len(text))
        terms = [span for spans in self._vocabulary.pointed_to(text).values() for span in spans]
        for start, end in terms:
            taken[start:end] = b"\1" * (end - start)
        for start, end, kind in spans:
            # An address at nova.example is personal though Nova is a term; so is a number with 110 in it.
            inside = taken[start:end]
            is_a_term = 0 not in inside if kind == "e-mail" else inside.count(1) * 2 > len(inside)
            if b"\2" not in inside and not is_a_term:
                taken[start:end] = b"\2" * (end - start)
                yield start, end, kind


def _candidates(text: str, key: str) -> Iterator[tuple[int, int, str]]:
    for match in _EMAIL.finditer(text) if "@" in text else ():
        yield match.start(), match.end(), "e-mail"
    for match in _IBAN.finditer(text):
        if length := _iban_length(match[0], _cue(text, match.start(), key) == "account"):
            yield match.start(), match.start() + length, "account"
    part = None
    for match in _NUMBER.finditer(text):
        cue = "part" if part and _goes_on(part, match) else _cue(text, match.start(), key)
        part = match if cue == "part" else None
        if kind := _kind_of(match[0], cue):
            yield match.start(), match.end(), kind


def _goes_on(first: re.Match[str], second: re.Match[str]) -> bool:
    """Whether two numbers are of one list: side by side, and of the same shape."""
    alike = re.sub(r"\d", "0", first[0]) == re.sub(r"\d", "0", second[0])
    return alike and bool(_AND.fullmatch(first.string, first.end(), second.start()))


def _cue(text: str, start: int, key: str) -> str:
    before = f"{key[-_REACH:]} {text[:start]}" if start < _REACH else text[start - _REACH : start]
    cues = list(_CUES.finditer(before))
    if not cues:
        return ""
    between = _BETWEEN.match(before, cues[-1].end())
    return str(cues[-1].lastgroup) if between and between.end() == len(before) else ""


def _kind_of(number: str, cue: str) -> str:
    digits = re.sub(r"\D", "", number)
    if _INTERNATIONAL.fullmatch(number) and 8 <= len(digits) <= 16:
        return "phone"
    if cue == "part" or _DATE_OR_AMOUNT.fullmatch(number):
        return ""
    card = _CARD.match(number)  # Its date of expiry may follow.
    if cue == "account" or (card and _passes_luhn(re.sub(r"\D", "", card[0]))):
        return "account"
    if cue == "phone" and len(digits) >= 6 and not number[0].isalpha():
        return "phone"
    return "phone" if _NATIONAL.fullmatch(number) and 9 <= len(digits) <= 15 else ""


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(digits[::-1])) % 10 == 0


def _iban_length(text: str, announced: bool) -> int:
    """How much of the text is an IBAN; the pattern also takes in the words after one."""
    ends = [word.end() for word in re.finditer(r"[^\W_]+", text)]
    for end in ends:
        plain = re.sub(r"\W", "", text[:end])
        if (
            len(plain) >= 15
            and int("".join(str(int(character, 36)) for character in plain[4:] + plain[:4])) % 97 == 1
        ):
            return end
    # A mistyped one is as personal.
    return max((end for end in ends if text[end - 1].isdigit()), default=0) if announced else 0


def _texts(data: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        for name, value in data.items():
            yield from [("", name), *_texts(value, name)]
    elif isinstance(data, list):
        for item in data:
            yield from _texts(item, key)
    elif type(data) in (str, int):
        yield key, str(data)


def _replaced(data: Any, pattern: re.Pattern[str], placeholders: dict[str, str]) -> Any:
    if isinstance(data, dict):
        return {
            _replaced(key, pattern, placeholders): _replaced(item, pattern, placeholders)
            for key, item in data.items()
        }
    if isinstance(data, list):
        return [_replaced(item, pattern, placeholders) for item in data]
    if isinstance(data, str):
        return pattern.sub(lambda match: placeholders[match[0]], data)
    return placeholders.get(str(data), data) if type(data) is int else data
