"""“This reply was wrong”: checks that would fail it. And those that a click on a tool call may mean."""

from collections import Counter
from collections.abc import Iterable, Iterator

from cases.analysis.corrections import wording
from cases.analysis.corrections.accepting import key_of
from cases.analysis.corrections.answers import OVERALL, Answer
from cases.analysis.corrections.changes import Option, adding
from cases.analysis.observed import observed
from cases.checks.about import About
from cases.checks.base import Check
from cases.checks.calls import Call, Calls, CallsInOrder
from cases.checks.claims import Affirms
from cases.checks.clarification import AsksBack
from cases.checks.mentions import Avoids, Mentions
from cases.checks.registry import Not, parse_check
from cases.checks.results import result_of
from cases.i18n import gettext as _
from cases.transcript import Reply
from cases.values import Verdict

_MOST_OFFERED = 6


def rejecting(answer: Answer) -> list[Option]:
    """Checks that surely fail this reply and pass the turn's right examples, then two for typed words."""
    right = [Reply(text=text) for text in answer.turn.examples.right] if answer.turn else []
    right = [example for example in right if example.text.split() != answer.reply.text.split()]

    def tells_apart(check: Check) -> bool:
        result = answer.result(check)
        examples = right if all(leaf.reads_text for leaf in check.leaves()) else []
        passed = (result_of(check, example, answer.context).verdict == Verdict.PASS for example in examples)
        return result.verdict == Verdict.FAIL and not result.unsure and all(passed)

    options = _options(answer.place, filter(tells_apart, _suspects(answer, right)))[:_MOST_OFFERED]
    for kind, label in (
        (Avoids, _("It must avoid these words")),
        (Mentions, _("It must mention words that are missing")),
    ):
        options.append(
            Option(
                kind.kind,
                label,
                lambda words, name=kind.kind: adding(answer.place, parse_check({name: words})),  # type: ignore[misc]
                words="",
            )
        )
    return options


def requiring(check: Check, answer: Answer, whole: Answer | None) -> list[Option]:
    """The ways to make a check of something that the reply came with."""
    here, anywhere = [check], [check]
    if isinstance(check, Calls):
        tool = check.call.name
        here.append(Calls(value=tool))
        called = Counter(call.name for call in (whole or answer).reply.tool_calls)
        anywhere.append(Calls(value=Call(name=tool, times=called[tool])))
        if earlier := [name for name in list(called)[: list(called).index(tool)] if name.strip()]:
            anywhere.append(CallsInOrder(value=[earlier[-1], tool]))
    return [
        *_options(answer.place, here, _("In this turn")),
        *_options(OVERALL, anywhere, _("In the whole conversation, in whichever turn")),
    ]


def _options(place: str, checks: Iterable[Check], hint: str = "") -> list[Option]:
    by_key = {f"{place}-{key_of(check)}": check for check in checks}
    return [Option.of(key, check.describe(), adding(place, check), hint) for key, check in by_key.items()]


def _suspects(answer: Answer, right: list[Reply]) -> Iterator[Check]:
    """The likeliest first: what a check only seemed to find, what is missing, what should not be there."""
    text, vocabulary = answer.reply.text, answer.context.vocabulary
    for result in answer.results:
        if isinstance(result.check, Mentions):
            yield from (Affirms(value=phrase) for phrase in result.check.phrases())
    wanted = [phrase for result in answer.results for phrase in result.check.phrases()]
    said = " ".join([*(words for _place, words in answer.path), *wanted])
    for example in right:
        yield from (Mentions(value=words) for words in wording.figures(example.text)[:3])
    for tool, count in Counter(call.name for call in answer.reply.tool_calls if call.name.strip()).items():
        if count > 1:
            yield Calls(value=Call(name=tool, times=1))
        yield Calls(value=Call(name=tool, times=0))
    yield from (Not(value=check) for check in observed(answer.reply).values() if not isinstance(check, Calls))
    yield from (Avoids(value=words) for words in wording.figures(text)[:10] if words not in said)
    known = {*vocabulary.pointed_to(said), *answer.context.standing}
    yield from (Avoids(value=name) for name in vocabulary.named(text) if name not in known)
    yield from (About(value=name) for name in answer.context.standing)
    yield AsksBack(value=False)
