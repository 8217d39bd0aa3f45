"""The things that a suite talks about."""

from typing import Literal

from cases.values import Name, OptionalName, Value, Words

Language = Literal["en", "de", "none"]
Reading = Literal["literal", "natural"]


class Term(Value):
    name: Name
    group: OptionalName = ""
    also: tuple[Words, ...] = ()
    signs: tuple[Words, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.also)
