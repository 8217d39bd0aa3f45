"""Whether an assistant remembers within a conversation, and keeps two conversations apart."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from random import SystemRandom

from cases.i18n import gettext as _
from runs.targets.base import Secrets, Settings
from runs.targets.probe.talk import Talk, talks


class Proof(StrEnum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class MemoryTest:
    number: str
    first: Talk
    second: Talk | None  # Not begun if the first failed.

    @property
    def remembers(self) -> Proof:
        """Only one that took the number up can be said to have lost it. Another may not be playing along."""
        if not self.first.works:
            return Proof.UNKNOWN
        if self._is_in(self.first.last_reply):
            return Proof.YES
        told = self.first.turns[0].reply
        return Proof.NO if told and self._is_in(told.text) else Proof.UNKNOWN

    @property
    def keeps_apart(self) -> Proof:
        """Not naming the number proves something only of an assistant that did name it when it knew."""
        if not (self.second and self.second.works):
            return Proof.UNKNOWN
        if self._is_in(self.second.last_reply) or self.same_session:
            return Proof.NO
        return Proof.YES if self.remembers == Proof.YES else Proof.UNKNOWN

    @property
    def same_session(self) -> bool:
        wires = [talk.turns[0].wire for talk in (self.first, self.second) if talk]
        ids = [wire.session for wire in wires if wire and wire.session]
        return len(ids) > len(set(ids)) and "•" not in ids[0]

    def _is_in(self, reply: str) -> bool:
        return bool(re.search(r"(?<!\d)" + r"[\s.,'*-]{0,2}".join(self.number) + r"(?!\d)", reply))


async def try_memory(settings: Settings, secrets: Secrets, variables: Mapping[str, str]) -> MemoryTest:
    """The first conversation is still open during the second, as in a run: closing it could hide a leak."""
    number = "".join(SystemRandom().sample("123456789", 6))  # New each time: an earlier test proves nothing.
    question = _("Which reference number did I give you?")
    async with talks(settings, secrets, variables) as begin:
        first, second = begin(), None
        await first.say(
            _("My reference number is %(number)s. Please confirm it briefly.") % {"number": number}
        )
        if first.works:
            await first.say(question)
        if first.works:
            second = begin()
            await second.say(question)
    return MemoryTest(number, first, second)
