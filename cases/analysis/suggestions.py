"""What the editor can add to a turn in one click, going by the terms in a text. No model is asked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cases.analysis.steps import Step
from cases.checks.about import About, RefersTo
from cases.checks.base import Check
from cases.checks.folding import fold
from cases.checks.mentions import Avoids, Mentions
from cases.checks.phrases import phrase
from cases.checks.vocabulary import Span
from cases.i18n import gettext as _
from cases.transcript import Reply
from cases.values import Verdict


@dataclass(frozen=True, slots=True)
class Offer:
    field: Literal["sets", "allows", "expect"]  # The turn's list that it would join.
    value: str | Check  # A check for `expect`, else a term's name.

    def __str__(self) -> str:
        if isinstance(self.value, Check):
            return self.value.describe()
        text = (
            _("Keep to %(term)s from here on") if self.field == "sets" else _("Allow %(term)s in this reply")
        )
        return text % {"term": self.value}


def for_user(step: Step, earlier_replies: Sequence[str] = ()) -> list[Offer]:
    """Terms to set, then terms to refer to: those in the turn, or where it has none, those met before."""
    turn, vocabulary = step.turn, step.context.vocabulary
    said = vocabulary.pointed_to(turn.user)
    taken = {rival.name for name in turn.sets for rival in vocabulary.rivals(name)}
    offers = [
        Offer("sets", name)
        for name in said
        if vocabulary.rivals(name) and name not in step.context.standing and name not in taken
    ]
    meant = [*vocabulary.pointed_to(turn.means), *said] or _met_before(step, earlier_replies)
    barred = {*step.context.standing, *_barred(step)}
    offers += [Offer("expect", RefersTo(value=name)) for name in meant if name not in barred]
    return _new(offers, step)


def for_reply(step: Step, text: str) -> list[Offer]:
    """Checks that this reply would pass, by its terms and signs; and `avoids` for a rival that it gives."""
    vocabulary, barred = step.context.vocabulary, _barred(step)
    named = vocabulary.named(text)
    checks: list[Check] = []
    for name, spans in vocabulary.pointed_to(text).items():
        signs = list(_signs(step, name, text, spans))
        if name in barred:
            checks += [Avoids(value=words) for words in ([name] if name in named else []) + signs]
            continue
        on_term: list[Check] = [About(value=name)] if vocabulary.rivals(name) else []
        if step.earlier and name not in step.context.standing:
            on_term.append(RefersTo(value=name))
        on_term += [Mentions(value=words) for words in (name, *signs)]
        checks += [
            check for check in on_term if check.test(Reply(text=text), step.context).verdict == Verdict.PASS
        ]
    return _new((Offer("expect", check) for check in checks), step)


def to_allow(step: Step, reply: str = "") -> list[Offer]:
    """Rivals that would fail the turn, though the user, a right example or this reply points to them."""
    turn, barred = step.turn, _barred(step)
    texts = (turn.user, *turn.also_said, *turn.examples.right, reply)
    pointed = (name for text in texts for name in step.context.vocabulary.pointed_to(text, wary=True))
    return _new((Offer("allows", name) for name in pointed if name in barred), step)


def _barred(step: Step) -> set[str]:
    """The terms that a reply to this turn must not point to."""
    held = [
        *step.context.standing,
        *(check.value for check in step.checks if isinstance(check, About | RefersTo)),
    ]
    rivals = {rival.name for name in held for rival in step.context.vocabulary.rivals(name)}
    return rivals.difference(step.turn.allows)


def _met_before(step: Step, replies: Sequence[str]) -> list[str]:
    """What came up, then its rivals. "The other one" is most likely a rival of what was just asked."""
    vocabulary = step.context.vocabulary
    texts = [*replies]
    for turn in step.earlier:
        texts += [turn.user, turn.means, *turn.examples.right]
        texts += [words for check in turn.expect if isinstance(check, Mentions) for words in check.phrases()]
    met = [name for text in texts for name in vocabulary.pointed_to(text)]
    rivals = [rival.name for name in met for rival in vocabulary.rivals(name)]
    just_asked = vocabulary.pointed_to(step.earlier[-1].user) if step.earlier else {}
    others = [rival.name for name in just_asked for rival in vocabulary.rivals(name)]
    return [*(name for name in met if name in others), *sorted(met, key=just_asked.__contains__), *rivals]


def _signs(step: Step, name: str, text: str, places: Sequence[Span]) -> Iterator[str]:
    term = step.context.vocabulary.term(name)
    for sign in term.signs if term else ():
        if set(places).intersection(phrase(sign).find(fold(text))):
            yield sign


def _new(offers: Iterable[Offer], step: Step) -> list[Offer]:
    """Each offer once, and none that the turn has already taken up."""
    listed = [
        type(check)(value=words)
        for check in step.checks
        if isinstance(check, Mentions | Avoids)
        for words in check.phrases()
    ]
    return [offer for offer in dict.fromkeys(offers) if offer.value not in (*step.checks, *listed)]
