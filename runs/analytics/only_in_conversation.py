"""How many questions that a run answered rightly alone went wrong in the cases derived from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cases.derive.questions import digest_of
from cases.script import Case, Kind
from cases.values import Verdict
from convlab.bulk_sql import batches
from runs.models import Run
from runs.models.conversations import MARKS


@dataclass(frozen=True)
class OnlyInConversation:
    right_alone: int  # Of those that were asked in a conversation too.
    wrong: list[tuple[str, int]]  # Each question's words, and a conversation in which it went wrong.


def only_in_conversation(run: Run) -> OnlyInConversation | None:
    """None if the run asked no question both ways."""
    derived = run.cases.filter(kind=Kind.CONVERSATION, version__script__has_key="derived_from")
    asked = [
        (key, mark, script.get("derived_digests"), shown)
        for script, marks, shown in derived.order_by("id").values_list("version__script", "marks", "shown_id")
        for key, mark in _later_questions(script, marks)
    ]
    passed = run.cases.filter(kind=Kind.QUESTION, verdict=Verdict.PASS)
    alone = {
        key: (digest_of(Case.model_validate(written)), written["turns"][0]["user"])
        for keys in batches(sorted({key for key, *_rest in asked}))
        for key, written in passed.filter(case__key__in=keys).values_list("case__key", "version__written")
    }
    tested: set[str] = set()
    wrong: dict[str, tuple[str, int]] = {}
    for key, mark, digests, shown in asked:
        # A question that has changed since is another question.
        if key in alone and (not digests or alone[key][0] in digests):
            tested.add(key)
            if shown and mark == MARKS[Verdict.FAIL]:
                wrong.setdefault(key, (alone[key][1], shown))
    return OnlyInConversation(len(tested), list(wrong.values())) if tested else None


def _later_questions(script: dict[str, Any], marks: str) -> Iterator[tuple[str, str]]:
    """The questions that were asked after some history and passed or failed, each with its mark.

    The checked turns ask the last of a case's questions; any before those only come between.
    """
    turns = script["turns"]
    if any("branches" in turn for turn in turns):
        return
    checked = [index for index, turn in enumerate(turns) if "expect" in turn]
    for index, key in zip(reversed(checked), reversed(script["derived_from"]), strict=False):
        if 0 < index < len(marks) and marks[index] in (MARKS[Verdict.PASS], MARKS[Verdict.FAIL]):
            yield key, marks[index]
