"""Each turn of an open draft with all that is shown beside it: reply, verdicts, offers and advice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cases import script
from cases.advice import Advice, advise
from cases.checks.base import Check
from cases.checks.results import Result
from cases.editor.desk import OpenBranch, OpenTurn
from cases.editor.edits import check_value
from cases.editor.heard import HeardTurn, follow
from cases.editor.sitting import Sitting
from cases.examples import TriedExample, try_examples
from cases.offers import Offer, for_reply, for_user, to_allow
from cases.steps import Step, steps
from cases.values import Verdict

_MOST_OFFERS = 8


@dataclass(frozen=True)
class CheckView:
    check: Check
    result: Result | None = None

    @property
    def value(self) -> str:
        return check_value(self.check)


@dataclass(frozen=True)
class OfferView:
    offer: Offer

    @property
    def value(self) -> str:
        value = self.offer.value
        return value if isinstance(value, str) else check_value(value)


@dataclass(frozen=True)
class ExampleView:
    kind: str  # "right" or "wrong".
    index: int
    text: str
    tried: TriedExample | None


@dataclass(frozen=True)
class BranchView:
    branch: OpenBranch
    when: list[CheckView]
    turns: list["TurnView"]
    taken_now: bool
    never_taken: bool


@dataclass
class TurnView:
    turn: OpenTurn
    place: str
    branches: list[BranchView]
    checks: list[CheckView]
    examples: list[ExampleView]
    inherited: Sequence[str] = ()
    heard: HeardTurn | None = None
    awaited: bool = False
    broken: list[Result] = field(default_factory=list)  # Constraints, and checks for every reply.
    pressing: list[OfferView] = field(default_factory=list)  # Without them a right reply would fail.
    offers: list[OfferView] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)
    unexplained: bool = False  # A follow-up that says neither what it means nor that it stands alone.

    @property
    def verdict(self) -> str:
        if not self.heard:
            return "pending"
        verdicts = {result.verdict for result in self.heard.results}
        if self.heard.error:
            verdicts.add(Verdict.ERROR)
        return next((it for it in (Verdict.FAIL, Verdict.ERROR, Verdict.PASS) if it in verdicts), "pending")


class TurnViews:
    """`draft` is None while the desk cannot be read as a script; then turns are shown with nothing beside."""

    def __init__(self, sitting: Sitting, draft: script.Case | None, problems: Iterable[Advice]) -> None:
        vocabulary = sitting.vocabulary
        self._steps = steps(draft, vocabulary) if draft else {}
        self._heard = follow(sitting.heard.turns, self._steps, vocabulary)
        self._taken = sitting.heard.taken
        self.advice: defaultdict[str, list[Advice]] = defaultdict(list)
        for it in (*problems, *(advise(draft, vocabulary) if draft else ())):
            self.advice[it.place].append(it)
        self.turns = self._of_turns(sitting.desk.turns, "")
        if sitting.heard.waiting and (first := next((it for it in self.turns if not it.heard), None)):
            first.awaited = True

    def _of_turns(self, turns: Sequence[OpenTurn], prefix: str) -> list[TurnView]:
        return [self._of_turn(turn, f"{prefix}{number}") for number, turn in enumerate(turns, 1)]

    def _of_turn(self, turn: OpenTurn, place: str) -> TurnView:
        step, heard = self._steps.get(place), self._heard.get(place)
        results = {result.check: result for result in heard.results} if heard else {}
        view = TurnView(
            turn,
            place,
            [self._of_branch(it, f"{place}.{number}.") for number, it in enumerate(turn.branches, 1)],
            [CheckView(check, results.get(check)) for check in turn.expect],
            _examples(turn, try_examples(step) if step else []),
            heard=heard,
            broken=[it for it in results.values() if it.check not in turn.expect and it.verdict != "pass"],
            advice=[it for it in self.advice[place] if it.code != "no_meaning"],
            unexplained=turn.means is None and any(it.code == "no_meaning" for it in self.advice[place]),
        )
        if step:
            view.inherited = step.inherited
            pressing = to_allow(step)
            view.pressing = [OfferView(offer) for offer in pressing]
            view.offers = [OfferView(it) for it in self._offers(step) if it not in pressing][:_MOST_OFFERS]
        return view

    def _offers(self, step: Step) -> Iterable[Offer]:
        replies = {place: it.reply.text for place, it in self._heard.items() if it.reply}
        places = list(replies)
        earlier = places[: places.index(step.place)] if step.place in replies else places
        reply = replies.get(step.place, "")
        from_user = for_user(step, [replies[place] for place in earlier]) if step.turn.user.strip() else []
        sets = [offer for offer in from_user if offer.field == "sets"]
        references = [offer for offer in from_user if offer.field != "sets" and step.earlier][:2]
        texts = (reply, *step.turn.examples.right, *step.turn.examples.wrong)
        # Of a wrong example, only what it must not have said is worth offering.
        wanted = [
            offer
            for text in texts
            for offer in for_reply(step, text)
            if text not in step.turn.examples.wrong or getattr(offer.value, "kind", "") == "avoids"
        ]
        return dict.fromkeys([*sets, *references, *to_allow(step, reply), *wanted])

    def _of_branch(self, branch: OpenBranch, prefix: str) -> BranchView:
        turns = self._of_turns(branch.turns, prefix)
        taken_now = bool(turns and turns[0].heard)
        never_taken = False
        if turns and self._taken is not None and not taken_now:
            first = turns[0]
            wordings = (first.turn.user, *first.turn.also_said)
            never_taken = all((first.place, words) not in self._taken for words in wordings)
        return BranchView(branch, [CheckView(check) for check in branch.when], turns, taken_now, never_taken)


def _examples(turn: OpenTurn, tried: Sequence[TriedExample]) -> list[ExampleView]:
    left = iter(tried)  # Blank boxes were not tried.
    return [
        ExampleView(kind, index, text, next(left, None) if text.strip() else None)
        for kind in ("right", "wrong")
        for index, text in enumerate(getattr(turn, kind))
    ]
