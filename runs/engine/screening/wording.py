"""What the rules on a user's words share. Customers write either language, whatever the suite's is."""

import re
import unicodedata

_ALIKE = str.maketrans({"’": "'", "‘": "'", "´": "'", "`": "'", "ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
# Where a message or clause begins, with what people put before it.
OPENING = r"^\W*(?:(?:hi|hello|hey|ok|okay|well|so|but|again|please|hallo|moin|also|aber|nochmal|bitte)\W+)*"
_LONGEST = 2000  # Beyond this, a message is pasted text.


def plain(text: str) -> str:
    """Lower case, with one kind of apostrophe and umlauts spelled out."""
    text = text[:_LONGEST].lower()
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_ALIKE)


def any_of(*alternatives: str) -> re.Pattern[str]:
    """A pattern for plain text that matches whole words. Apostrophes may be left out, as people do."""
    return re.compile(rf"\b(?:{'|'.join(alternatives)})(?:(?!\w)|(?<= ))".replace("'", "'?"))
