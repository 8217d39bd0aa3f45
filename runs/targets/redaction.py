"""Redacting secrets from a server's answers, since servers echo what they are sent."""

import json
import re
from base64 import b64encode
from collections import deque
from urllib.parse import quote

from cases.messages import clipped
from runs.targets.base import Secrets

MASK = "•••"

_TELLING = 12  # So many characters of a secret do not turn up by chance, as the key "none" would.
_LEARNT = 32  # A run may go through thousands of tokens, of which the old ones have lapsed.
_EXCERPT = 300
_SEARCHED = 20_000


class Redactor:
    def __init__(self, secrets: Secrets) -> None:
        login = secrets.proxy_login
        self._given = [
            secrets.key,
            *secrets.headers.values(),
            *secrets.values.values(),
            secrets.client_secret,
        ]
        self._given += [login.partition(":")[2], b64encode(login.encode(errors="replace")).decode()]
        self._learnt: deque[str] = deque(maxlen=_LEARNT)
        self._spell_out()

    def learn(self, secret: str) -> None:
        """Also hide a secret that came later, such as a token."""
        if secret not in self._learnt:
            self._learnt.append(secret)
            self._spell_out()

    def _spell_out(self) -> None:
        values = [value.strip() for value in (*self._given, *self._learnt)]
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
