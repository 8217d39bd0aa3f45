"""What the English or German words around a number say that it is: a part's, a phone's or an account's."""

import re

_CUES = re.compile(
    r"(?<![^\W\d_])(?:"
    r"(?P<part>parts?|items?|articles?|sku|ean|gtin|isbn|model|serial|order|product|invoice|ticket|tracking"
    r"|rma|batch|lot|drawing|zeichnung|charge(?:nnummer)?"
    r"|p/n|art\.|typ|type|\w{0,12}teile?(?:n(?:umme)?r)?"
    r"|(?:artikel|serien|bestell|material|sach|modell|produkt|auftrag|rechnung|sendung)\w{0,8})"
    r"|(?P<phone>(?:tele|cell)?phone|tel|mobile?|cell|landline|fax|call(?:back)?|dial|whatsapp|sms"
    r"|text(?= $)|(?:reach|text|ring|contact) (?:me|us|you|him|her)|reach(?:ed|able)|contact no"
    r"|(?:my|your|our|his|her|new|contact|good|best) number"
    r"|(?:meine|ihre|deine|unsere) (?:neue )?nummer|rufe?n?|(?:an|zurück)rufen"
    r"|(?:telefon|handy|mobil|fax|ruf|rückruf|festnetz)\w{0,10}|erreich\w{1,3}|durchwahl|privat|dienstlich)"
    r"|(?P<account>account|acct|iban|card|visa|mastercard|amex|routing|sort code|ssn|social security|passport"
    r"|(?:customer|client|member(?:ship)?|contract|policy|tax|patient|insurance)"
    r"[ _]?(?:number|no|id|ref\w*|#)"
    r"|\w{0,12}konto\w{0,8}|kto|blz|bankleitzahl|kreditkarte\w{0,8}"
    r"|\w{0,10}(?:kunden|kd|vertrags|mitglieds|karten|steuer|versicher\w{3,10}|ausweis|policen|personal)"
    r"[-. ]{0,2}(?:n(?:umme)?rn?|id))"
    r")(?![^\W\d_])",
    re.IGNORECASE,
)
# What may stand between such a word and its number. After "call about 40211873" the number is no phone's.
_BETWEEN = re.compile(
    r"(?:[\W_]|numbers?|nummer|nr|no|id|is|ist|was|war|lautet|it|s\b|me|us|back|on|at|under|please"
    r"|with you|now|are|sie|mich|mir|uns|bitte|gerne?|an|unter|der|die|zurück|bei ihnen|jetzt|sind|hat)*",
    re.IGNORECASE,
)
_NAMED_AFTER = re.compile(r"[ ,–-]*(?:(?:that|das) )?(?:is|ist|lautet|'s) (?=(?:my|our|meine?|unsere?) )")
# In "a problem with my order. 555-867-5309" the order is what the sentence was about, and names no number.
_TOPIC = re.compile(
    r"(?:my|our|the|meine[rnm]?|unsere[rnm]?|der|die) \w+(?: an| zurück)? ?[.!?:,;–-]\s+$", re.IGNORECASE
)
_NUMBER_OF_A_PART = re.compile(
    r"(?:order|part|item|serial|bestell|artikel|teile|serien) ?n|model", re.IGNORECASE
)
_REACH = 60


def cue_before(text: str, start: int, key: str) -> str:
    """`key` is the name of the JSON field that holds the text."""
    before = f"{key[-_REACH:]} {text[:start]}" if start < _REACH else text[start - _REACH : start]
    cues = list(_CUES.finditer(before))
    return str(cues[-1].lastgroup) if cues and _BETWEEN.fullmatch(before, cues[-1].end()) else ""


def cue_after(text: str, end: int) -> str:
    """As in "555-867-5309 is my number"."""
    if not (link := _NAMED_AFTER.match(text, end)):
        return ""
    cue = _CUES.search(" ".join(text[link.end() : link.end() + _REACH].split()[:3]))
    return str(cue.lastgroup) if cue else ""


def follows_a_topic(text: str, start: int) -> bool:
    return bool(_TOPIC.search(text[max(0, start - _REACH) : start]))


def speaks_of_phones(text: str, start: int, end: int) -> bool:
    nearby = text[max(0, start - 2 * _REACH) : end + _REACH]
    return any(cue.lastgroup == "phone" for cue in _CUES.finditer(nearby))


def asked_for(reply: str) -> str:
    """The kind of number that the end of an assistant's reply asks for."""
    sentences = re.split(r"(?<=[.!?])\s+", reply[-5 * _REACH :].strip())
    request = next((sentence for sentence in reversed(sentences) if "?" in sentence), sentences[-1])
    kinds = {cue.lastgroup for cue in _CUES.finditer(request)}
    if "part" in kinds and _NUMBER_OF_A_PART.search(request):
        return "part" if kinds == {"part"} else ""
    return next((kind for kind in ("phone", "account") if kind in kinds), "")
