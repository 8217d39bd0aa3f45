"""The editor's unsaved draft, posted with every request.

The page holds it and sends it with every request, so the server keeps nothing between them. Unlike a script
it may have blanks, and each turn has a name that outlasts reordering, so typed text finds its own turn.
"""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, ValidationError

from cases import script
from cases.checks.base import Check
from cases.checks.registry import AnyCheck
from cases.terms import Language, Reading, Term
from cases.values import storable

ALWAYS = "always"  # Stands for the whole case where a turn or a branch could be named.
OVERALL = "overall"  # Likewise, for the checks on the whole conversation.
TEXT_LISTS = ("also_said", "right", "wrong")


class EditRefused(Exception):
    """What was asked for cannot be done. The message is for the person who asked."""


class _Named(BaseModel):
    name: str = Field(pattern=r"^t[0-9a-f]{10}$", default_factory=lambda: f"t{secrets.token_hex(5)}")


class DraftBranch(_Named):
    when: list[AnyCheck] = []
    turns: list["DraftTurn"] = []


class DraftTurn(_Named):
    user: str = ""
    also_said: list[str] = []
    means: str | None = None  # None while its box is not shown.
    stands_alone: bool = False
    sets: list[str] = []
    clears: list[str] = []
    allows: list[str] = []
    tool_results: dict[str, str] = {}
    expect: list[AnyCheck] = []
    right: list[str] = []
    wrong: list[str] = []
    branches: list[DraftBranch] = []

    @classmethod
    def of(cls, turn: script.Turn) -> "DraftTurn":
        branches = [{"when": branch.when, "turns": [*map(cls.of, branch.turns)]} for branch in turn.branches]
        fields = {**dict(turn), **dict(turn.examples), "means": turn.means or None, "branches": branches}
        return cls.model_validate(fields)

    def written(self) -> dict[str, Any]:
        """The turn as a script holds it."""
        also_said, right, wrong = ([*filter(str.strip, getattr(self, name))] for name in TEXT_LISTS)
        return {
            **self.model_dump(exclude={"name", "right", "wrong", "branches"}),
            "also_said": also_said,
            "means": self.means or "",
            "examples": {"right": right, "wrong": wrong},
            "branches": [{"when": branch.when, "turns": _written(branch.turns)} for branch in self.branches],
        }

    def twin(self) -> "DraftTurn":
        return self.of(script.Turn.model_validate(self.written()))


class DraftState(BaseModel):
    title: str = ""
    goal: str = ""
    derived_from: tuple[str, ...] = ()
    derived_digests: tuple[str, ...] = ()
    language: Language | None = None
    terms: tuple[Term, ...] | None = None
    reading: Reading | None = None
    variables: dict[str, str] = {}
    always: list[AnyCheck] = []
    suite_always: bool = True
    overall: list[AnyCheck] = []
    turns: list[DraftTurn] = []

    @classmethod
    def of(cls, draft: script.Case) -> "DraftState":
        return cls.model_validate({**dict(draft), "turns": [*map(DraftTurn.of, draft.turns)]})

    def draft(self, key: str) -> script.Case:
        try:
            return script.Case.model_validate({**dict(self), "id": key, "turns": _written(self.turns)})
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "value_error":
                raise EditRefused(str(first["ctx"]["error"])) from None
            message = _("A text can have at most %(limit)s characters. Shorten it to save the draft.")
            raise EditRefused(message % {"limit": script.MAX_TEXT}) from None

    def take_typing(self, typed: Mapping[str, Any]) -> None:
        """Take over the boxes that were typed in. Each is named for its turn and its place there."""

        def text(box: str, before: str) -> str:
            return storable(typed.get(box, before))

        self.title, self.goal = text("title", self.title), text("goal", self.goal)
        for _siblings, turn in _every(self.turns):
            turn.user = text(f"{turn.name}-user", turn.user)
            if turn.means is not None:
                turn.means = text(f"{turn.name}-means", turn.means)
            for name in TEXT_LISTS:
                texts = getattr(turn, name)
                texts[:] = [
                    text(f"{turn.name}-{name}-{index}", typed_text) for index, typed_text in enumerate(texts)
                ]

    def around(self, name: str) -> tuple[list[DraftTurn], int]:
        """The list that a turn stands in, and its index there."""
        for siblings, turn in _every(self.turns):
            if turn.name == name:
                return siblings, siblings.index(turn)
        raise EditRefused(_("That part of the case is no longer there."))

    def turn(self, name: str) -> DraftTurn:
        siblings, index = self.around(name)
        return siblings[index]

    def branch(self, name: str) -> DraftBranch | None:
        branches = (branch for _siblings, turn in _every(self.turns) for branch in turn.branches)
        return next((branch for branch in branches if branch.name == name), None)

    def checks(self, name: str) -> list[Check]:
        """A turn's checks, a branch's conditions, or those for every reply or the whole conversation."""
        if name in (ALWAYS, OVERALL):
            return self.always if name == ALWAYS else self.overall
        return branch.when if (branch := self.branch(name)) else self.turn(name).expect


def _written(turns: Sequence[DraftTurn]) -> list[dict[str, Any]]:
    return [turn.written() for turn in turns]


def _every(turns: list[DraftTurn]) -> Iterator[tuple[list[DraftTurn], DraftTurn]]:
    for turn in turns:
        yield turns, turn
        for branch in turn.branches:
            yield from _every(branch.turns)
