"""How far a judge agrees with people."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext as _

from cases.i18n import numeral
from cases.values import Verdict
from review.models import Opinion
from runs.engine.judge_trust import JudgeStanding, Trust

ENOUGH = 20  # Labelled replies.
ENOUGH_OF_EACH = 5  # A judge that passes everything looks perfect on good replies alone.
GOOD_KAPPA = 0.6
TOLERATED = 0.2  # The share of false passes, and of answers without a verdict.


@dataclass(frozen=True)
class Agreement:
    """Counts of labelled replies."""

    both_yes: int = 0
    both_no: int = 0
    false_passes: int = 0  # The judge says yes, people say no.
    false_fails: int = 0
    unclear: int = 0  # The judge gave no verdict.
    disputed: int = 0  # People are split evenly.
    unasked: int = 0

    @property
    def people_yes(self) -> int:
        return self.both_yes + self.false_fails

    @property
    def people_no(self) -> int:
        return self.both_no + self.false_passes

    @property
    def compared(self) -> int:
        return self.people_yes + self.people_no

    @property
    def agreed(self) -> int:
        return self.both_yes + self.both_no

    @property
    def answered(self) -> int:
        return self.compared + self.unclear

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa; None where both sides always gave one and the same answer."""
        judge_yes, judge_no = self.both_yes + self.false_passes, self.both_no + self.false_fails
        by_chance = judge_yes * self.people_yes + judge_no * self.people_no
        room = self.compared**2 - by_chance
        return (self.agreed * self.compared - by_chance) / room if room else None

    @property
    def often_unclear(self) -> bool:
        return self.answered >= ENOUGH and self.unclear > TOLERATED * self.answered

    @property
    def standing(self) -> JudgeStanding:
        if self.often_unclear:
            return JudgeStanding.FAILING
        if self.compared < ENOUGH or min(self.people_yes, self.people_no) < ENOUGH_OF_EACH:
            return JudgeStanding.UNMEASURED
        good = (self.kappa or 0) >= GOOD_KAPPA and self.false_passes <= TOLERATED * self.people_no
        return JudgeStanding.TRUSTED if good else JudgeStanding.FAILING

    @property
    def trust(self) -> Trust:
        if self.often_unclear:
            figures = _("It gave no verdict on %(unclear)s of %(answered)s labelled replies.")
        else:
            figures = _(
                "It agrees with people on %(agreed)s of %(compared)s replies (kappa %(kappa)s), "
                "and passed %(false_passes)s of the %(people_no)s that they failed."
            )
        names = ("unclear", "answered", "agreed", "compared", "false_passes", "people_no")
        counts = {name: getattr(self, name) for name in names}
        return Trust(self.standing, figures % {"kappa": numeral(self.kappa or 0, 2), **counts})


def cells(judge_id: int) -> dict[int, str]:
    """The field of `Agreement` that each labelled opinion counts for, by the opinion's id.

    The same reply to the same conversation counts once, and so does each person's newest label of it.
    Otherwise two replies, repeated ten times, would pass for a measurement.
    """
    labelled = Opinion.objects.filter(judge=judge_id, reply__labels__isnull=False)
    rows = labelled.order_by("reply__labels__created_at", "reply__labels__id").values_list(
        "pk", "verdict", "reply__digest", "reply__labels__by", "reply__labels__holds"
    )
    votes: dict[str, dict[int, int]] = defaultdict(dict)
    answers: dict[str, tuple[int, str]] = {}
    for pk, verdict, digest, person, holds in rows:
        votes[digest][person] = 1 if holds else -1
        if digest not in answers or verdict in (Verdict.PASS, Verdict.FAIL):
            answers[digest] = pk, verdict
    return {pk: _cell(verdict, sum(votes[digest].values())) for digest, (pk, verdict) in answers.items()}


def agreement(judge_id: int) -> Agreement:
    return Agreement(**Counter(cells(judge_id).values()))


def _cell(verdict: str, lead: int) -> str:
    """`lead` is the number of people who said yes less the number who said no."""
    if not verdict:
        return "unasked"
    if verdict == Verdict.ERROR:
        return "unclear"
    if not lead:
        return "disputed"
    if verdict == Verdict.PASS:
        return "both_yes" if lead > 0 else "false_passes"
    return "false_fails" if lead > 0 else "both_no"
