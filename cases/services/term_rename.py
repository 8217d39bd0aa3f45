"""Carrying a new name for a term, or for a group of terms, into a script."""

from cases.checks.base import Check
from cases.checks.phrases import phrase
from cases.resolve import Script
from cases.script import Branch, Scenario, Turn
from cases.values import Value


class Rename(Value):
    """What the user says and what examples hold stays as it is: only references to the name change."""

    old: str
    new: str
    of_group: bool = False

    def applied_to(self, script: Script) -> Script:
        if script.terms is not None:
            return script  # It has terms of its own.
        if isinstance(script, Scenario):
            parts = {"sets": self._terms(script.sets), "reached_when": self.in_checks(script.reached_when)}
            return script.model_copy(update=parts | {"overall": self.in_checks(script.overall)})
        return script.model_copy(
            update={
                "always": self.in_checks(script.always),
                "overall": self.in_checks(script.overall),
                "turns": tuple(map(self._turn, script.turns)),
            }
        )

    def _turn(self, turn: Turn) -> Turn:
        branches = (
            Branch(when=self.in_checks(branch.when), turns=tuple(map(self._turn, branch.turns)))
            for branch in turn.branches
        )
        return turn.model_copy(
            update={
                "sets": self._terms(turn.sets),
                "allows": self._terms(turn.allows),
                "clears": self._names(turn.clears) if self.of_group else turn.clears,
                "expect": self.in_checks(turn.expect),
                "branches": tuple(branches),
            }
        )

    def _names(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self.new if name == self.old else name for name in names)

    def _terms(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return names if self.of_group else self._names(names)

    def in_checks(self, checks: tuple[Check, ...]) -> tuple[Check, ...]:
        return tuple(check.mapped(self._check) for check in checks)

    def _check(self, check: Check) -> Check:
        return check.model_copy(update={"value": self._value(check)})

    def _value(self, check: Check) -> object:
        if self.old in (check.groups() if self.of_group else check.terms()):
            return self.new
        if self.of_group or not any(check.phrases()):
            return check.value
        key = phrase(self.old).key
        phrases = tuple(self.new if phrase(words).key == key else words for words in check.phrases())
        return phrases[0] if isinstance(check.value, str) else phrases
