"""Each turn of an open draft with all that is shown beside it: reply, verdicts, offers and advice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from zlib import crc32

from cases import script
from cases.analysis.advice import Advice, advise
from cases.analysis.examples import TriedExample, try_examples
from cases.analysis.steps import Step, steps
from cases.analysis.suggestions import Offer, for_reply, for_user, to_allow
from cases.checks.about import About, RefersTo
from cases.checks.base import Check
from cases.checks.mentions import Avoids, Mentions
from cases.checks.results import Result
from cases.editor.actions import check_value
from cases.editor.draft_state import DraftBranch, DraftTurn
from cases.editor.replies import TrialReply, follow
from cases.editor.session import EditorSession
from cases.transcript import Reply
from cases.values import Verdict
from cases.variables import names_in

_MOST_OFFERS = 8


@dataclass(frozen=True)
class CheckView:
    check: Check
    result: Result | None = None

    def __str__(self) -> str:
        unmet = self.result and (self.result.verdict != Verdict.PASS or self.result.warning)
        return str(self.result) if unmet else self.check.describe()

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

    @property
    def id(self) -> str:
        """So that a button keeps its meaning when the offers around it change."""
        return f"{self.offer.field}-{crc32(self.value.encode()):x}"


@dataclass(frozen=True)
class ExampleView:
    kind: str  # "right" or "wrong".
    index: int
    text: str
    tried: TriedExample | None


@dataclass(frozen=True)
class BranchView:
    branch: DraftBranch
    when: list[CheckView]
    turns: list["TurnView"]
    taken_now: bool
    never_taken: bool


@dataclass
class TurnView:
    turn: DraftTurn
    place: str
    branches: list[BranchView]
    checks: list[CheckView]
    examples: list[ExampleView]
    inherited: Sequence[str] = ()
    trial_reply: TrialReply | None = None
    awaited: bool = False
    broken: list[Result] = field(default_factory=list)  # Constraints, and checks for every reply.
    pressing: list[OfferView] = field(default_factory=list)  # Without them a right reply would fail.
    offers: list[OfferView] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)
    offering: bool = False  # Whether the offers are shown without being asked for.
    unexplained: bool = False  # A follow-up that says neither what it means nor that it stands alone.

    @property
    def verdict(self) -> str:
        if not self.trial_reply:
            return "pending"
        verdicts = {result.verdict for result in self.trial_reply.results if result.check.decides}
        if self.trial_reply.error:
            verdicts.add(Verdict.ERROR)
        return next(
            (verdict for verdict in (Verdict.FAIL, Verdict.ERROR, Verdict.PASS) if verdict in verdicts),
            "pending",
        )


class TurnViews:
    """`draft` is None while the state is no valid script; then turns are shown with nothing beside."""

    def __init__(self, session: EditorSession, draft: script.Case | None, problems: Iterable[Advice]) -> None:
        vocabulary = session.vocabulary
        self._steps = steps(draft, vocabulary) if draft else {}
        replies = session.trial_replies.turns if session.trial_replies.given == session.variables else ()
        self._trial_replies = follow(replies, self._steps, vocabulary)
        self.replies = [answered.reply for answered in self._trial_replies.values() if answered.reply]
        self.answered = [self._steps[place].turn for place in self._trial_replies]
        self._taken = session.trial_replies.taken
        self.advice: defaultdict[str, list[Advice]] = defaultdict(list)
        for note in (*problems, *(advise(draft, vocabulary) if draft else ())):
            self.advice[note.place].append(note)
        self.turns = self._of_turns(session.draft_state.turns, "")
        if session.trial_replies.waiting and (
            first := next((turn for turn in self.turns if not turn.trial_reply), None)
        ):
            first.awaited = True
        if session.case.changed:  # A frozen case is mostly opened to be read.
            self._unfold_offers(session.embedded)

    def _unfold_offers(self, embedded: bool) -> None:
        """Turns that led up to a recorded fault need no check, but one may have to set a constraint."""
        unconstrained = not any(view.turn.sets for view in self.turns)
        for view in self.turns:
            may_set = unconstrained and any(offer.offer.field == "sets" for offer in view.offers)
            view.offering = view is self.turns[-1] or (may_set if embedded else not view.checks)

    def _of_turns(self, turns: Sequence[DraftTurn], prefix: str) -> list[TurnView]:
        return [self._of_turn(turn, f"{prefix}{number}") for number, turn in enumerate(turns, 1)]

    def _of_turn(self, turn: DraftTurn, place: str) -> TurnView:
        step, trial_reply = self._steps.get(place), self._trial_replies.get(place)
        results = trial_reply.results if trial_reply else ()
        view = TurnView(
            turn,
            place,
            [self._of_branch(branch, f"{place}.{number}.") for number, branch in enumerate(turn.branches, 1)],
            [
                CheckView(check, next((result for result in results if result.check == check), None))
                for check in turn.expect
            ],
            _examples(turn, try_examples(step) if step else []),
            trial_reply=trial_reply,
            broken=[
                result
                for result in results
                if result.check not in turn.expect and (result.verdict != "pass" or result.warning)
            ],
            advice=[note for note in self.advice[place] if note.code != "no_meaning"],
            unexplained=turn.means is None and any(note.code == "no_meaning" for note in self.advice[place]),
        )
        if step:
            view.inherited = step.inherited
            pressing = to_allow(step)
            view.pressing = [OfferView(offer) for offer in pressing]
            view.offers = [OfferView(offer) for offer in self._offers(step) if offer not in pressing][
                :_MOST_OFFERS
            ]
        return view

    def _offers(self, step: Step) -> Iterable[Offer]:
        replies = {
            place: answered.reply.text for place, answered in self._trial_replies.items() if answered.reply
        }
        places = list(replies)
        earlier = places[: places.index(step.place)] if step.place in replies else places
        reply = replies.get(step.place, "")
        from_user = for_user(step, [replies[place] for place in earlier]) if step.turn.user.strip() else []
        sets = [offer for offer in from_user if offer.field == "sets"]
        references = [offer for offer in from_user if offer.field != "sets" and step.earlier][:2]
        right, wrong = step.turn.examples.right, step.turn.examples.wrong
        allows = [] if reply in wrong else to_allow(step, reply)
        if reply and any(
            result.verdict == Verdict.FAIL for result in self._trial_replies[step.place].results
        ):
            wrong += (reply,)
        checks = [offer for text in (reply, *right, *wrong) for offer in _of_reply(step, text, text in wrong)]
        checks = [check for check in checks if not _rejects_a_right_example(step, check)]
        return _without_weaker(step, [*sets, *references, *checks, *allows])

    def _of_branch(self, branch: DraftBranch, prefix: str) -> BranchView:
        turns = self._of_turns(branch.turns, prefix)
        taken_now = bool(turns and turns[0].trial_reply)
        never_taken = False
        if turns and self._taken is not None and not taken_now:
            first = turns[0]
            wordings = (first.turn.user, *first.turn.also_said)
            never_taken = all(
                (first.place, words) not in self._taken and not names_in(words) for words in wordings
            )
        return BranchView(branch, [CheckView(check) for check in branch.when], turns, taken_now, never_taken)


def _of_reply(step: Step, text: str, wrong: bool) -> list[Offer]:
    """What a reply must mention comes first. Of a wrong one, only what it must not have said."""
    offers = for_reply(step, text)
    if wrong:
        return [offer for offer in offers if isinstance(offer.value, Avoids)]
    return sorted(offers, key=lambda offer: not isinstance(offer.value, Mentions))


def _rejects_a_right_example(step: Step, offer: Offer) -> bool:
    check, replies = offer.value, (Reply(text=text) for text in step.turn.examples.right)
    return isinstance(check, Avoids) and any(
        check.test(reply, step.context).verdict == Verdict.FAIL for reply in replies
    )


def _without_weaker(step: Step, offers: Sequence[Offer]) -> list[Offer]:
    """Each offer once, and none that tests less than one beside it, or only what the user has just said."""
    said = step.context.vocabulary.named(step.turn.user)
    checks = [*step.checks, *(offer.value for offer in offers)]
    referred = {check.value for check in checks if isinstance(check, RefersTo)}
    weaker = [About(value=name) for name in referred], [Mentions(value=name) for name in said]
    return [offer for offer in dict.fromkeys(offers) if all(offer.value not in kind for kind in weaker)]


def _examples(turn: DraftTurn, tried: Sequence[TriedExample]) -> list[ExampleView]:
    left = iter(tried)  # Blank boxes were not tried.
    return [
        ExampleView(kind, index, text, next(left, None) if text.strip() else None)
        for kind in ("right", "wrong")
        for index, text in enumerate(getattr(turn, kind))
    ]
