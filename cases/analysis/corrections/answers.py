"""A stored reply at its place in a script, so that it can be held to other checks than it was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from cases.checks.base import Check, Context, Outcome
from cases.checks.judged import Judged
from cases.checks.results import Result, constraints_of, context_after, result_of
from cases.filling import filled_check
from cases.resolve import vocabulary_of
from cases.script import Case, Turn, walk
from cases.transcript import Reply
from cases.values import Verdict

OVERALL = ""  # The place of the checks on the whole conversation.


@dataclass(frozen=True)
class Answer:
    script: Case  # Resolved.
    place: str
    path: Sequence[tuple[str, str]]  # The place and the user's words of each turn up to it.
    reply: Reply
    recorded: Sequence[Result] = ()  # They stand in for the judge, who is not asked again.
    variables: Mapping[str, str] = field(default_factory=dict)

    def under(self, script: Case) -> "Answer":
        return replace(self, script=script)

    @cached_property
    def turn(self) -> Turn | None:
        return dict(walk(self.script.turns)).get(self.place)

    @cached_property
    def context(self) -> Context:
        turns, context = dict(walk(self.script.turns)), Context(vocabulary_of(self.script))
        for place, said in self.path:
            context = context_after(context, turns[place].model_copy(update={"user": said}))
        judged = {
            result.check.value: Outcome(
                verdict=result.verdict, reason=result.reason, evidence=result.evidence
            )
            for result in self.recorded
            if isinstance(result.check, Judged)
        }
        return replace(context, judged=judged, allows=context.allows if self.turn else ())

    @cached_property
    def results(self) -> list[Result]:
        """Of the checks that decide."""
        checks = self.script.overall
        if self.turn:
            checks = (*self.turn.expect, *self.script.always, *constraints_of(self.context))
        return [self.result(check) for check in checks if check.decides]

    @property
    def verdict(self) -> Verdict:
        """An error also stands for what only the judge could tell."""
        verdicts = {result.verdict for result in self.results}
        return next((found for found in (Verdict.FAIL, Verdict.ERROR) if found in verdicts), Verdict.PASS)

    def result(self, check: Check) -> Result:
        """It names the check as the script has it, with its variables not filled in."""
        played = filled_check(check, self.variables)
        then = next((result for result in self.recorded if result.check == played), None)
        now = result_of(played, self.reply, self.context)
        judged = then and (any(check.properties()) or (then.by_judge and now.unsure))
        return (then if then and judged else now).model_copy(update={"check": check})
