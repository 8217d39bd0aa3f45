"""Telling a term's name from the same word in its everyday sense: "five business days", "10 € pro Monat"."""

import re
from functools import cache

from cases.checks.folding import Span
from cases.checks.natural.words import CUSTOMER, KIND, ending, pattern
from cases.terms import Term

_REACH = 40  # Characters on either side.
_TOKEN = re.compile(r"[^\W_]+|[^\w\s*]")
_END = r"(?:[.,;:!?)]|$)"

# For each spelling, phrases in which it names nothing. None may be about something that is sold in tiers,
# as "standard shipping" is: a reply for the wrong tier would pass.
_PHRASES = {
    "basic": ["_ (?:steps|troubleshooting|information|details|checks|questions)"],
    "business": ["_ (?:days?|hours|address|name)", "(?:for|grow|run|about) (?:my|your|their) _ <end>"],
    "Business": ["_ (?:days|hours)"],
    "family": ["(?:friends (?:and|or)|(?:with|for) (?:my|your)) _ <end>", "_ (?:and|or) friends"],
    "free": [
        "(?:feel|toll -|hassle -|hands -|interest -|tax -|risk -|ad -) _",
        "_ (?:of charge|up)|you a?re _ to",
    ],
    "Free": ["_ up"],
    "go": ["(?:can|will|please|just|simply|then|should|you) _", "_ (?:ahead|back)"],
    "home": ["(?:at|work(?:ing)? from) _ <end>", "_ (?:screen|page|button|address)"],
    "light": ["(?:status|indicator|power|warning|green|red|blue|orange|amber|white) _"],
    "max": [r"_ \. \d+"],
    "personal": ["_ (?:data|details|information)"],
    "plus": [
        r"(?:\d+|€|euros?|dollars?|month|year|monat|jahr) _ (?:[^\W\d]+|\d+|[$€£])",
        "_ (?:tax|vat|postage|mwst|mehrwertsteuer)",
    ],
    "Plus": ["(?:^|[.!] )_ , (?:you|it|we|there)"],
    "pro": [
        "_ (?:- )?(?:rata|rated|tip)",
        "_ (?:tag|woche|monat|quartal|jahr|stunde|minute|nacht|person|kopf|stück|nutzer|benutzer|gerät)",
        r"(?:\d+|€|euro|cent|gb|\w*mal) _ \w+",
    ],
    "standard": ["as _ <end>", "_ (?:procedure|practice)"],
    "start": ["(?:can|will|please|just|simply|then|should|you) _"],
    "team": ["(?:our|support|sales|billing|service|technical|care) _"],
    "Team": [r"unser\w* _"],
}
_LEADS_TO_A_NAME = ending("<article>|<your>|on|im|<kind>")


def is_everyday_phrase(text: str, span: Span, term: Term) -> bool:
    """Whether it is certain that the word names nothing. That is so only in a listed phrase."""
    word = text[span[0] : span[1]]
    if word not in _PHRASES or (word.islower() and word in term.names):
        return False
    before, after = _around(text, span)
    return not _has_its_kind(after, term, KIND) and bool(_phrases(word).search(f"{before}_ {after} "))


def may_be_ordinary(text: str, span: Span, term: Term) -> bool:
    """Whether a name has lost its capital letter, and no word such as "plan" follows it."""
    word = text[span[0] : span[1]]
    if not (word.isalpha() and word.islower() and word.title() in term.names) or text.islower():
        return False
    return not _has_its_kind(_around(text, span)[1], term, KIND, CUSTOMER)


def is_likely_ordinary(text: str, span: Span, term: Term) -> bool:
    """The best guess, for where nobody can be asked: "in city traffic" is, and "on city" is not."""
    return is_everyday_phrase(text, span, term) or (
        may_be_ordinary(text, span, term) and not _LEADS_TO_A_NAME.search(_around(text, span)[0])
    )


def _around(text: str, span: Span) -> tuple[str, str]:
    """As `Sentence.before` and `Sentence.after` give them, within the line."""
    before = text[max(0, span[0] - _REACH) : span[0]].rpartition("\n")[2]
    after = text[span[1] : span[1] + _REACH].partition("\n")[0]
    return "".join(f"{word} " for word in _words(before)), " ".join(_words(after))


def _words(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold().replace("'", " ").replace("’", " "))


def _has_its_kind(after: str, term: Term, *kinds: re.Pattern[str]) -> bool:
    after = after.removeprefix("- ")
    has_group = bool(term.group) and f"{after} ".startswith(f"{term.group.casefold()} ")
    return has_group or any(kind.match(after) for kind in kinds)


@cache
def _phrases(word: str) -> re.Pattern[str]:
    return pattern(*(phrase.replace("<end>", _END) for phrase in _PHRASES[word]))
