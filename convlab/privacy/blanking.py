"""Values without their text. They keep their shape and verdicts, so pages and reports still read them."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from cases import script
from cases.checks.base import Check, CheckInput
from cases.checks.registry import parse_check
from cases.checks.results import Result
from cases.reasons import Reason
from cases.transcript import Reply
from runs.engine.played import PlayedTurn

BLANK = "[purged]"

_FREE_TEXT = (CheckInput.PHRASES, CheckInput.TEXT, CheckInput.TOOL_CALL, CheckInput.SOURCE)


def turn(played: PlayedTurn) -> PlayedTurn:
    """Built from what may stay, so that a field added later is dropped and not kept by mistake."""
    kept = ("number", "place", "sets", "clears", "standing", "last", "plain", "overhead")
    reply = played.reply
    return PlayedTurn(
        **{name: getattr(played, name) for name in kept},
        user=played.user and BLANK,
        reply=reply and Reply(text=BLANK, seconds=reply.seconds, usage=reply.usage),
        error=played.error and reason(played.error),
        results=tuple(map(result, played.results)),
        goal=tuple(map(result, played.goal)),
    )


def result(old: Result) -> Result:
    return Result(
        check=_check(old.check), verdict=old.verdict, reason=reason(old.reason), warning=old.warning
    )


def reason(old: Reason) -> Reason:
    params = {name: value if isinstance(value, int | float) else BLANK for name, value in old.params.items()}
    return Reason(code=old.code, params=params)


def case(old: script.Case, id: str) -> script.Case:
    return script.Case(
        id=id,
        title=BLANK,
        language=old.language,
        terms=old.terms,
        reading=old.reading,
        always=_checks(old.always),
        overall=_checks(old.overall),
        turns=_turns(old.turns),
    )


def without_examples(data: dict[str, Any], replies: Container[str], *, wrong_too: bool) -> dict[str, Any]:
    """A stored script without the examples that repeat these replies, or also without any wrong one."""

    def kept(examples: Iterable[str]) -> tuple[str, ...]:
        return tuple(example for example in examples if squeezed(example) not in replies)

    def cleaned(turns: Sequence[script.Turn]) -> tuple[script.Turn, ...]:
        return tuple(
            turn.model_copy(
                update={
                    "examples": script.Examples(
                        right=kept(turn.examples.right), wrong=() if wrong_too else kept(turn.examples.wrong)
                    ),
                    "branches": tuple(
                        branch.model_copy(update={"turns": cleaned(branch.turns)}) for branch in turn.branches
                    ),
                }
            )
            for turn in turns
        )

    value = script.Case.model_validate(data)
    return value.model_copy(update={"turns": cleaned(value.turns)}).dump()


def squeezed(text: str) -> str:
    """A browser's text box changes line ends, so white space does not count in a comparison."""
    return " ".join(text.split())


def _turns(turns: Sequence[script.Turn]) -> tuple[script.Turn, ...]:
    return tuple(
        script.Turn(
            user=BLANK,
            also_said=(BLANK,) * len(turn.also_said),
            sets=turn.sets,
            clears=turn.clears,
            allows=turn.allows,
            expect=_checks(turn.expect),
            branches=tuple(
                script.Branch(when=_checks(branch.when), turns=_turns(branch.turns))
                for branch in turn.branches
            ),
        )
        for turn in turns
    )


def _checks(checks: Iterable[Check]) -> tuple[Check, ...]:
    return tuple(map(_check, checks))


def _check(check: Check) -> Check:
    """Checks are often made by selecting words in a reply."""
    return check.mapped(_leaf)


def _leaf(check: Check) -> Check:
    if check.input == CheckInput.FIELD:
        return parse_check({check.kind: {"name": check.value.name, "is": BLANK}})
    return parse_check({check.kind: BLANK}) if check.input in _FREE_TEXT else check
