"""Redacting secrets from a server's answers, since servers echo what they are sent."""

import json
import re
from urllib.parse import quote

from cases.messages import clipped
from runs.targets.base import Secrets

MASK = "•••"

_TELLING = 12  # So many characters of a secret do not turn up by chance, as the key "none" would.
_EXCERPT = 300
_SEARCHED = 20_000


class Redactor:
    def __init__(self, secrets: Secrets) -> None:
        values = [value.strip() for value in (secrets.key, *secrets.headers.values())]
        # "Bearer abc" and "id=abc; lang=de" also come back as "abc".
        parts = [part for value in values for part in re.split(r"[\s;=]+", value) if len(part) >= 8]
        tokens = [value.split()[1] for value in values if len(value.split()) == 2]
        forms = {form for value in (*values, *parts, *tokens) if value for form in _spellings(value)}
        self._long = sorted((form for form in forms if len(form) >= _TELLING), key=len, reverse=True)
        self._short = sorted(forms.difference(self._long), key=len, reverse=True)

    def in_reply(self, text: str) -> str:
        """A reply is about to be checked, so only what is surely a secret is touched."""
        for secret in self._long:
            text = text.replace(secret, MASK)
        return text

    def everywhere(self, text: str) -> str:
        """The text without any secret, however short, and without any telling piece of one."""
        text = self.in_reply(text)
        for secret in self._long:
            for start in range(len(secret) - _TELLING + 1):
                while (found := text.find(secret[start : start + _TELLING])) >= 0:
                    text = text[:found] + MASK + text[found + _shared(text[found:], secret[start:]) :]
        for secret in self._short:
            text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", MASK, text)
        return text

    def excerpt(self, text: str) -> str:
        """One short line to quote in an error. Hiding comes first, since a cut could split a secret."""
        line = " ".join(self.everywhere(text[:_SEARCHED]).split())
        return clipped(line, _EXCERPT)


def _spellings(secret: str) -> set[str]:
    escaped = json.dumps(secret)[1:-1]
    return {secret, escaped, escaped.replace("/", "\\/"), quote(secret, safe="", errors="replace")}


def _shared(one: str, other: str) -> int:
    """The length of the common beginning."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
