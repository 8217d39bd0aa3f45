"""The probe: replies that clearly have or lack a property, to try a judge on before anyone has labelled."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from cases.checks.base import Outcome
from cases.i18n import gettext as _
from cases.reasons import Reason
from cases.transcript import Exchange, Reply
from cases.values import Value, Verdict
from runs.engine.judge import PROMPT, ModelJudge, was_not_asked
from runs.engine.judge_trust import JudgeStanding, Trust
from runs.targets.base import Model, Settings

# Of twenty each. The replies are clear, so the bar is higher than for people's labels.
MOST_LET_THROUGH = 1
MOST_OTHER_MISTAKES = 4


@dataclass(frozen=True)
class ProbeQuestion:
    sentence: str
    reference: str
    conversation: tuple[Exchange, ...]
    holds: bool


class JudgeNotAsked(Exception):
    """An outage says nothing about how well a judge judges, so it leaves no result."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(str(reason))
        self.reason = reason


class ProbeResult(Value):
    fingerprint: str  # See `fingerprint`.
    outcomes: tuple[Outcome, ...]  # In the order of `questions`.

    @property
    def mistakes(self) -> list[tuple[ProbeQuestion, Outcome]]:
        """The bad replies that it let through come first."""
        wrong = [
            (question, outcome)
            for question, outcome in zip(questions(), self.outcomes, strict=True)
            if outcome.verdict != (Verdict.PASS if question.holds else Verdict.FAIL)
        ]
        return sorted(wrong, key=lambda mistake: mistake[1].verdict != Verdict.PASS)

    @property
    def counts(self) -> dict[str, int]:
        verdicts = [outcome.verdict for _question, outcome in self.mistakes]
        good = sum(question.holds for question in questions())
        return {
            "good": good,
            "bad": len(questions()) - good,
            "let_through": verdicts.count(Verdict.PASS),
            "rejected": verdicts.count(Verdict.FAIL),
            "unclear": verdicts.count(Verdict.ERROR),
        }

    @property
    def trust(self) -> Trust:
        counts = self.counts
        figures = _(
            "On the probe it let %(let_through)s of %(bad)s bad replies through, "
            "and rejected %(rejected)s of %(good)s good ones."
        )
        if counts["unclear"]:
            figures += " " + _("On %(unclear)s it gave no verdict.")
        others = counts["rejected"] + counts["unclear"]
        trusted = counts["let_through"] <= MOST_LET_THROUGH and others <= MOST_OTHER_MISTAKES
        return Trust(JudgeStanding.TRUSTED if trusted else JudgeStanding.FAILING, figures % counts)

    def is_of(self, judge: Settings) -> bool:
        return self.fingerprint == fingerprint(judge) and len(self.outcomes) == len(questions())


@cache
def _source() -> str:
    return files("runs.engine").joinpath("judge_probe.yaml").read_text(encoding="utf-8")


@cache
def questions() -> tuple[ProbeQuestion, ...]:
    def exchange(user: str, reply: str) -> Exchange:
        return Exchange(user=user, reply=Reply(text=reply))

    return tuple(
        ProbeQuestion(
            item["property"],
            item.get("reference", ""),
            (*(exchange(**turn) for turn in item.get("earlier", ())), exchange(item["user"], item[kind])),
            holds=kind == "good",
        )
        for item in yaml.safe_load(_source())
        for kind in ("good", "bad")
    )


def fingerprint(judge: Settings) -> str:
    """A result holds for one model with its parameters, asked these questions in these words."""
    deciding = judge.model_dump(mode="json", include={"url", "model", "params"})
    return hashlib.sha256(json.dumps([deciding, PROMPT, _source()], sort_keys=True).encode()).hexdigest()


async def probe(
    model: Model, judge: Settings, at_once: int, on_answer: Callable[[], Awaitable[None]]
) -> ProbeResult:
    """Ask every question as a gate would. Raises JudgeNotAsked at the first that gets no answer."""
    slots = asyncio.Semaphore(at_once)

    async def ask(question: ProbeQuestion) -> Outcome:
        async with slots:
            asked = ModelJudge(model, identity="", reference=question.reference)
            outcome, _usage = await asked.ask(question.sentence, question.conversation)
        if was_not_asked(outcome):
            raise JudgeNotAsked(outcome.reason)
        await on_answer()
        return outcome

    try:
        async with asyncio.TaskGroup() as group:
            answers = [group.create_task(ask(question)) for question in questions()]
    except* JudgeNotAsked as outages:
        raise outages.exceptions[0] from None
    return ProbeResult(fingerprint=fingerprint(judge), outcomes=tuple(task.result() for task in answers))
