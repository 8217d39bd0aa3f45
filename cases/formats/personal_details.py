"""Finding e-mail addresses, phone and account numbers in a text.

Digits alone do not tell a phone number from a part number. So the words around a number decide where they say
what it is. Elsewhere it takes a right checksum, or a number that some country's plan has, written as phone
numbers are.
"""

import re
from collections.abc import Iterator

import phonenumbers
from stdnum import iban, luhn
from stdnum.de import idnr
from stdnum.us import ssn

from cases.formats.number_cues import cue_after, cue_before, follows_a_topic, speaks_of_phones

_GAP = r"[ \xa0\u202f./\u2010-\u2013-]"
_AT = r"(?:@| ?[(\[]at[)\]] ?)"
_EMAIL = re.compile(rf"(?<![\w.+%-])\w[\w.+%'-]{{0,63}}{_AT}(?:[\w-]{{1,63}}\.){{1,8}}[^\W\d_]{{2,24}}")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?:[ \xa0-]?[A-Z\d]){11,30}", re.IGNORECASE | re.ASCII)
_NUMBER = re.compile(
    rf"(?<![\w+])(?<!\d[.,])(?<!\w-)(?P<number>(?:[A-Z]{{1,4}}-?|\(?\+ ?|\()?"
    rf"\d(?:(?:\)?{_GAP}?\(?| [/-] )\d){{4,40}})(?: ?x\d{{1,5}})?(?!\w|-\w)"
)
_DAY = r"(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?)"
_SURE_DAY = r"(?:(?:19|20)\d\d-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)\b"
# Without a whole year, a date is also how some phone numbers and sort codes begin.
_DATE_OR_AMOUNT = re.compile(
    rf"{_SURE_DAY}.*|{_DAY}(?: \d\d?(?:\.\d\d)?| ?[/-] ?{_DAY})?|20\d\d[/-]20\d\d|\d+\.\d\d"
)
_INTERNATIONAL = re.compile(r"\(?\+ ?[1-9].*")
_GROUPED_AS_A_PHONE = re.compile(
    rf"00[1-9]\d{{0,2}}{_GAP}.*|\(0[1-9]\d{{0,4}}\).*|0[1-9]\d{{1,4}}{_GAP}+\d\d.*"
    rf"|0[1-9](?:{_GAP}\d\d){{4}}|(?:1{_GAP})?(?:\([2-9]\d\d\) ?|[2-9]\d\d{_GAP})\d{{3}}{_GAP}\d{{4}}"
)
_MOBILE = re.compile(r"01[567]\d{8,9}|07\d{9}|00[1-9]\d{9,12}")
_SORT_CODE = re.compile(r"\d\d-\d\d-\d\d")
_CARD = re.compile(r"[2-6]\d{3}([ -]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{5})\b")
_AND = re.compile(r"[\s,;/]*(?:(?:and|or|und|oder|bzw\.)\s+)?", re.IGNORECASE)
_REST_OF_A_QUESTION = re.compile(r"[^.!?,\n]{0,80}\?")
_REGIONS = ("US", "GB", "DE", "AT", "CH", "IE", "AU", "FR")  # Where a number without a country code may be.

Span = tuple[int, int, str]  # Start, end and kind.


def details_in(text: str, key: str = "", asked: str = "") -> Iterator[Span]:
    """The surest first; they may overlap. `asked` is the kind of number that the text is an answer to."""
    for match in _EMAIL.finditer(text) if re.search(_AT, text) else ():
        yield match.start(), match.end(), "e-mail"
    for match in _IBAN.finditer(text):
        if length := _iban_length(match[0], (cue_before(text, match.start(), key) or asked) == "account"):
            yield match.start(), match.start() + length, "account"
    last, last_cue = None, ""
    for match in _numbers(text):
        listed = last and _is_listed_after(last, match, last_cue)
        last, last_cue = match, last_cue if listed else _cue(match, key) or _answering(match, asked)
        if kind := _kind_of(match, last_cue):
            yield match.start(), match.end(), kind


def _numbers(text: str) -> Iterator[re.Match[str]]:
    """A run of digits too long for one number may be several phone numbers side by side."""
    for match in _NUMBER.finditer(text):
        start = match.start()
        if len(_digits(match[0])) > 17:
            for gap in re.finditer(r" ?/ ?| - | ", match[0]):
                end = match.start() + gap.start()
                rest = text[match.start() + gap.end() : match.end()]
                if _is_phone(text[start:end]) and _is_phone(rest):
                    yield from _NUMBER.finditer(text, start, end)
                    start = match.start() + gap.end()
        yield from _NUMBER.finditer(text, start, match.end()) if start > match.start() else [match]


def _is_listed_after(first: re.Match[str], second: re.Match[str], cue: str) -> bool:
    alike = re.sub(r"\d", "0", first[0]) == re.sub(r"\d", "0", second[0])
    beside = _AND.fullmatch(first.string, first.end(), second.start())
    return bool(cue and beside) and (alike or (cue == "phone" and _may_be_phone(second[0])))


def _cue(match: re.Match[str], key: str) -> str:
    text, (start, end) = match.string, match.span()
    cue = cue_before(text, start, key)
    if cue == "part" and follows_a_topic(text, start) and speaks_of_phones(text, start, end):
        cue = ""
    return cue or cue_after(text, end)


def _answering(match: re.Match[str], asked: str) -> str:
    """A number in a question of the user's own is no answer."""
    return "" if _REST_OF_A_QUESTION.match(match.string, match.end()) and match.start() else asked


def _kind_of(match: re.Match[str], cue: str) -> str:
    number = match["number"]
    digits = _digits(number)
    if _INTERNATIONAL.fullmatch(number) and 8 <= len(digits) <= 16:
        return "phone"
    if cue == "account" and _SORT_CODE.fullmatch(number):
        return "account"
    if cue == "part" or _DATE_OR_AMOUNT.fullmatch(number):
        return ""
    if cue == "account" or _has_checksum(number):
        return "account"
    if number[0].isalpha():
        return ""
    if cue == "phone" and len(digits) >= 6:
        return "phone"
    likely = speaks_of_phones(match.string, *match.span()) and _may_be_phone(number)
    return "phone" if likely or _is_phone(number) else ""


def _has_checksum(number: str) -> bool:
    """A card, which its date of expiry may follow, or a German tax id or a US social security number."""
    if card := _CARD.match(number):
        return bool(luhn.is_valid(_digits(card[0])))
    return bool(idnr.is_valid(number) or (number.count("-") == 2 and ssn.is_valid(number)))


def _is_phone(number: str) -> bool:
    written_so = (_GROUPED_AS_A_PHONE, _MOBILE, _INTERNATIONAL)
    return any(shape.fullmatch(number) for shape in written_so) and _may_be_phone(number)


def _may_be_phone(number: str) -> bool:
    """Outside North America a whole number begins with a 0 or a +, which the library does not insist on."""
    if len(_digits(number)) < 9:
        return False
    regions = _REGIONS if number.lstrip("(")[0] in "0+" else ("US",)
    return any(phonenumbers.is_possible_number_string(number, region) for region in regions)


def _iban_length(text: str, announced: bool) -> int:
    """How much of the text is an IBAN; the pattern also takes in the words after one."""
    ends = [word.end() for word in re.finditer(r"[^\W_]+", text)]
    if valid := next((end for end in ends if iban.is_valid(text[:end], check_country=False)), 0):
        return valid
    # A mistyped one is as personal.
    return max((end for end in ends if text[end - 1].isdigit()), default=0) if announced else 0


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
