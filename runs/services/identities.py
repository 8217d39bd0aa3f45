"""How a real conversation is known again, masked, exported or purged, without giving a number away."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from django.utils.crypto import salted_hmac

from cases.formats.masking import Masker, Replacement
from cases.script import MAX_ID
from cases.transcript import Exchange, Reply, Transcript
from runs.models import Installation

_SET_APART = re.compile(r" ~[0-9a-f]{6}$")
_LOOK_ALIKE = re.compile(r"~[0-9a-f]{16}$")
_PLACEHOLDER = re.compile(r"\[(e-mail|phone|account) \d+\]")
_MOST_MISSED = 8
_MOST_PRINTS = 100


@dataclass(frozen=True)
class Identity:
    # Of the words without the personal details. The first is stored; the rest are what an earlier version,
    # which found fewer details, may have stored.
    fingerprints: tuple[str, ...]
    details: str  # A keyed hash of each.

    def has_details(self, stored: str) -> bool:
        """A masked export has none of them, or only those that were kept."""
        own, theirs = set(self.details.split()), set(stored.split())
        return own <= theirs or theirs <= own

    def set_apart(self, id: str, *, alike: bool) -> str:
        """An id for a conversation whose own is taken or missing."""
        if alike:
            return f"{id[: MAX_ID - 18]} ~{pseudonym(self.details)[-16:]}".strip()
        return f"{id[: MAX_ID - 8]} ~{self.fingerprints[0][:6]}"


def identity_of(transcript: Transcript, found: Sequence[Replacement]) -> Identity:
    said = [
        Exchange(user=exchange.user, reply=exchange.reply and Reply(text=exchange.reply.text))
        for exchange in transcript.exchanges
    ]
    id = _SET_APART.sub("", transcript.outside_id)
    masked, in_words = Masker(()).mask(Transcript(exchanges=tuple(said), outside_id=id))
    calls = [
        call.name for exchange in transcript.exchanges if exchange.reply for call in exchange.reply.tool_calls
    ]
    id = id if masked.outside_id == id else pseudonym(id)
    text = json.dumps([id, str(transcript.happened_at), calls, masked.dump()["exchanges"]])
    prints = tuple(_fingerprint(text, left_in) for left_in in _missed_earlier(in_words[:_MOST_MISSED]))
    originals = {replacement.original for replacement in (*in_words, *found)}
    salt = Installation.salt() if originals else ""
    # With the fingerprint mixed in, the hashes do not show which conversations are one customer's.
    details = sorted(_keyed("detail", prints[0] + original, salt)[:12] for original in originals)
    return Identity(prints, " ".join(details[:_MOST_PRINTS]))


def names_a_look_alike(id: str) -> bool:
    """Such an id is ours, so it counts beyond its file."""
    return bool(_LOOK_ALIKE.search(id))


def pseudonym(id: str) -> str:
    return "id_" + _keyed("outside id", id, Installation.salt())[:16]


def _keyed(purpose: str, text: str, salt: str) -> str:
    return salted_hmac(purpose, text, salt, algorithm="sha256").hexdigest()


def _missed_earlier(details: Sequence[Replacement]) -> Iterator[Sequence[Replacement]]:
    for count in sorted({0, 1, 2, len(details) - 1, len(details)} - {-1}):
        yield from combinations(details, count)


def _fingerprint(text: str, left_in: Sequence[Replacement]) -> str:
    for detail in left_in:
        text = text.replace(detail.placeholder, json.dumps(detail.original)[1:-1])
    return hashlib.sha256(_PLACEHOLDER.sub("", text).encode()).hexdigest()
