"""Finding a real conversation's first suspect turn, with no model."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from cases.checks.about import Constraint
from cases.checks.base import Check, CheckInput, Context
from cases.checks.natural.ordinary_words import is_likely_ordinary
from cases.checks.results import Result, result_of
from cases.checks.vocabulary import vocabulary_for
from cases.filling import variables_in
from cases.i18n import gettext_noop
from cases.reasons import define
from cases.script import SuiteDefaults
from cases.transcript import Exchange, Reply, Transcript
from cases.values import Verdict
from runs.engine.played import PlayedTurn
from runs.engine.screening.constraints import Constraints
from runs.engine.screening.corrections import corrects
from runs.engine.screening.repeats import first_asked
from runs.engine.screening.wording import plain

_MASKED = define("screening.masked", gettext_noop("the words that break it are masked"))


class Trouble(StrEnum):
    """From the most telling to the least. Each is a reason for review."""

    CONSTRAINT_BROKEN = "constraint_broken"
    RULE_BROKEN = "rule_broken"
    USER_CORRECTED = "user_corrected"
    USER_REPEATED = "user_repeated"
    CONSTRAINT_UNSURE = "constraint_unsure"


@dataclass(frozen=True, slots=True)
class Suspicion:
    trouble: Trouble
    turn: int  # Whose reply is suspect.
    shown_in: int  # The same, or the later turn in which the user reacts.


@dataclass(frozen=True, slots=True)
class _Checked:
    sets: tuple[str, ...]
    context: Context
    failed: list[Result]


class Screener:
    def __init__(self, suite: SuiteDefaults, usual_groups: Collection[str] = ()) -> None:
        self._vocabulary = vocabulary_for(suite.terms, suite.language, suite.reading)
        self._usual = usual_groups
        self.has_rivals = any(len(members) > 1 for members in self._vocabulary.groups.values())
        self.rules = [check for check in suite.always if _suits_a_log(check)]
        self.left_out = [check for check in suite.always if check.decides and check not in self.rules]

    def suspicion(self, transcript: Transcript) -> Suspicion | None:
        checked = list(self._checked(transcript.exchanges))
        found = list(_reactions(transcript.exchanges, [turn.sets for turn in checked]))
        for number, turn in enumerate(checked, 1):
            found += [Suspicion(_trouble(result), number, number) for result in turn.failed]
        return min(found, key=_rank, default=None)

    def turns(self, transcript: Transcript, stored: Transcript) -> list[PlayedTurn]:
        """The turns of `stored`, which may be masked, with the constraints and what each reply breaks."""
        pairs = zip(stored.exchanges, self._checked(transcript.exchanges), strict=True)
        return [
            PlayedTurn(
                number=number,
                user=exchange.user,
                reply=exchange.reply,
                sets=turn.sets,
                standing=turn.context.standing,
                results=tuple(
                    _shown_in(exchange.reply or Reply(), result, turn.context) for result in turn.failed
                ),
            )
            for number, (exchange, turn) in enumerate(pairs, 1)
        ]

    def _checked(self, exchanges: Sequence[Exchange]) -> Iterator[_Checked]:
        constraints, before = Constraints(self._vocabulary, self._usual), ""
        for exchange in exchanges:
            reply = exchange.reply
            context = constraints.after(exchange.user, before, before := reply.text if reply else "")
            failed = []
            if reply and exchange.user:  # A greeting answers nothing.
                rules = [rule for rule in self.rules if reply.text or not rule.reads_text]
                rules += [Constraint(value=name) for name in context.standing if self._has_rival(reply, name)]
                failed = [
                    result_of(check, reply, context)
                    for check in rules
                    if check.test(reply, context).verdict == Verdict.FAIL
                ]
            failed = [result for result in failed if result.kind == "constraint" or not result.unsure]
            yield _Checked(constraints.sets, context, failed)

    def _has_rival(self, reply: Reply, name: str) -> bool:
        """Most replies have none, and this is quicker than the check's saying so."""
        pointed = self._vocabulary.pointed_to(reply.text, among=self._vocabulary.term(name), wary=True)
        return bool(pointed.keys() - {name}) and any(
            not is_likely_ordinary(reply.text, span, rival)
            for rival in self._vocabulary.rivals(name)
            for span in pointed.get(rival.name, ())
        )


def _suits_a_log(check: Check) -> bool:
    """A log has words and tool calls, but no judge's answer, clock, sources, fields or variables."""
    calls = (CheckInput.TOOL_CALL, CheckInput.TOOLS)
    readable = all(leaf.reads_text or leaf.input in calls for leaf in check.leaves())
    return readable and check.decides and not variables_in(check.written())


def _reactions(exchanges: Sequence[Exchange], sets: Sequence[tuple[str, ...]]) -> Iterator[Suspicion]:
    messages = [plain(exchange.user) for exchange in exchanges]
    since = 0
    for index in range(1, len(exchanges)):
        before = exchanges[index - 1]
        if before.reply and before.user and corrects(messages[index], before.reply.text):
            yield Suspicion(Trouble.USER_CORRECTED, index, index + 1)
        if sets[index]:  # Under another constraint, the same question has another answer.
            since = index
        first = first_asked(messages[since : index + 1])
        if first is not None and exchanges[since + first].reply:  # Otherwise it was only sent twice.
            yield Suspicion(Trouble.USER_REPEATED, since + first + 1, index + 1)


def _trouble(result: Result) -> Trouble:
    if result.kind != "constraint":
        return Trouble.RULE_BROKEN
    return Trouble.CONSTRAINT_UNSURE if result.unsure else Trouble.CONSTRAINT_BROKEN


def _rank(suspicion: Suspicion) -> tuple[bool, int, int]:
    return (
        suspicion.trouble == Trouble.CONSTRAINT_UNSURE,
        suspicion.turn,
        list(Trouble).index(suspicion.trouble),
    )


def _shown_in(reply: Reply, result: Result, context: Context) -> Result:
    """A result quotes the reply and marks places in it, so it is made anew from what is stored."""
    again = result_of(result.check, reply, context)
    if again.verdict == Verdict.FAIL:
        return again
    return Result(check=result.check, verdict=Verdict.FAIL, reason=_MASKED())
