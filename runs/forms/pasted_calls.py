"""The cURL commands pasted into a form that is not saved yet.

They hold secrets, so the form carries them encrypted. A later paste is read together with the earlier ones.
"""

import json
from dataclasses import asdict, dataclass
from functools import cached_property

from runs.encryption import Unreadable, decrypt, encrypt
from runs.targets.curl.calls import Call, read_calls
from runs.targets.curl.roles import by_role
from runs.targets.curl.setup import Setup, set_up


@dataclass(frozen=True, repr=False)
class PastedCalls:
    calls: tuple[Call, ...] = ()

    @classmethod
    def unsealed(cls, sealed: str) -> "PastedCalls":
        """Nothing, unless `sealed` made it. In particular, a stored target's secrets open nothing here."""
        try:
            return cls(tuple(Call(**call) for call in json.loads(decrypt(sealed))["calls"]))
        except (Unreadable, ValueError, KeyError, TypeError):
            return cls()

    @property
    def sealed(self) -> str:
        return encrypt(json.dumps({"calls": [*map(asdict, self.calls)]})) if self.calls else ""

    @cached_property
    def setup(self) -> Setup:
        return set_up(self.calls) if self.calls else Setup()

    def with_text(self, text: str) -> "PastedCalls":
        """With the commands in this text too. This or its `setup` raises a ValueError for unfit ones."""
        used = {call.url for call in by_role(self.calls).values()}
        return PastedCalls((*(call for call in self.calls if call.url in used), *read_calls(text)))
