"""A baseline: the checks that failed in an earlier run, and do not block where they fail again."""

import hashlib
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Self

from pydantic import BaseModel, ConfigDict

from cases.excuses import OVERALL
from cases.values import Text, Verdict
from runs.reports.values import About, CaseReport, CheckReport, ConversationReport


class Baseline(BaseModel):
    """What a gate keeps of a report. It holds no text of a conversation."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    started_at: datetime
    failures: dict[Text, tuple[Text, ...]]  # By the case's id; see `failures_in`.

    @classmethod
    def of(cls, about: About, cases: Iterable[CaseReport]) -> Self:
        """A case that passed by `need` has failed tries, but that it fails as a whole would be new."""
        failed = (case for case in cases if case.verdict in (Verdict.FAIL, Verdict.FLAKY))
        failures = {case.id: failures_in(case.conversations) for case in failed}
        return cls(started_at=about.started_at, failures=failures)


def failures_in(conversations: Iterable[ConversationReport]) -> tuple[str, ...]:
    """Each failed check as “place:digest”."""
    keys = (
        f"{turn.place_in_script if turn else OVERALL}:{check.digest}"
        if check.digest
        else _by_its_words(turn.number if turn else 0, check)
        for conversation in conversations
        for turn, check in conversation.failures()
    )
    return tuple(dict.fromkeys(keys))


def has_failed(failures: Collection[str], place: str, number: int, check: CheckReport) -> bool:
    return f"{place}:{check.digest}" in failures or _by_its_words(number, check) in failures


def _by_its_words(number: int, check: CheckReport) -> str:
    """The reports of 0.1.0 have no digests, so there a check must fail in the same words."""
    return f"{number}:{hashlib.sha256(ascii(check.reason).encode()).hexdigest()[:16]}"
