"""A stored suite's proposals: which are still open, and accepting, skipping and freezing them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from django.db import transaction
from django.db.models import QuerySet

from cases import events, script
from cases.derive.proposals import Derived, derive, sample_of
from cases.models import Case, SkippedProposal, Suite
from cases.services.bulk import lock_suite
from cases.services.derived_cases import derived_in
from cases.services.drafts import create_case, labelled
from cases.services.freezing import is_unnamed
from convlab.accounts import audit
from convlab.accounts.models import User


def questions_of(suite: Suite) -> script.CaseFile:
    """The suite with its single questions: as they are frozen, or else as they are drafted."""
    active = suite.cases.filter(archived_at=None, kind=script.Kind.QUESTION).order_by("id")
    ids = sample_of(list(active.values_list("pk", flat=True)))
    rows = active.filter(pk__in=ids).select_related("current").prefetch_related("tags")
    cases = [
        labelled(row, script.Case.model_validate(row.current.written if row.current else row.draft))
        for row in rows.defer("search_text", "current__script")
        if not is_unnamed(row)  # Its id is still to change.
    ]
    defaults = dict(suite.defaults())
    return script.CaseFile(
        convlab=1,
        suite=suite.name,
        reference=suite.reference,
        small_talk=suite.small_talk,
        cases=tuple(cases),
        **defaults,
    )


def open_proposals(suite: Suite, limit: int | None = None) -> Derived:
    """Without those that were accepted or skipped. An archived case counts as skipped."""
    derived = _derived(questions_of(suite).model_dump_json(exclude={"reference"}), limit)
    ids = [case.id for case in derived.proposals]
    taken = set(suite.cases.filter(key__in=ids).values_list("key", flat=True))
    skipped = set(suite.skipped_proposals.values_list("digest", flat=True))
    left = [case for case in derived.proposals if case.id not in taken and _digest(case.id) not in skipped]
    return replace(derived, proposals=left)


@lru_cache(maxsize=4)  # The page asks again after every decision.
def _derived(file: str, limit: int | None) -> Derived:
    return derive(script.CaseFile.model_validate_json(file), limit)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def state_of(proposal: script.Case) -> str:
    """What a page names as the proposal that it showed."""
    return _digest(proposal.model_dump_json())


def reworded(proposal: script.Case, wordings: Sequence[str]) -> script.Case:
    """With a person's own words for its turns. Raises ValueError if they do not fit."""
    title, turns = proposal.title, []
    for turn, words in zip(proposal.turns, wordings, strict=True):
        title = title.replace(turn.user, words)
        turns.append(script.Turn.model_validate({**dict(turn), "user": words}))
    return proposal.model_copy(update={"title": title, "turns": tuple(turns)})


@transaction.atomic
def accept(suite: Suite, proposal: script.Case, by: User | None) -> Case:
    """A draft. Accepting it twice makes one."""
    there = lock_suite(suite).cases.filter(key=proposal.id).first()
    return there or create_case(suite, proposal, by, Case.Origin.DERIVED)


@transaction.atomic
def skip(suite: Suite, proposal: script.Case, by: User | None) -> None:
    if SkippedProposal.objects.get_or_create(suite=lock_suite(suite), digest=_digest(proposal.id))[1]:
        audit.record(by, events.SKIPPED_PROPOSAL(suite=suite.name), suite)


@transaction.atomic
def bring_back_skipped(suite: Suite, by: User | None) -> None:
    if count := lock_suite(suite).skipped_proposals.all().delete()[0]:
        audit.record(by, events.BROUGHT_BACK_PROPOSALS(suite=suite.name, count=count), suite)


def waiting_for_a_freeze(suite: Suite) -> tuple[list[Case], QuerySet[Case]]:
    """The accepted drafts, and those of their questions that no gate would play either."""
    drafts = list(derived_in(suite).filter(current=None))
    keys = {key for case in drafts for key in case.draft["derived_from"]}
    return drafts, suite.cases.filter(archived_at=None, current=None, key__in=keys)
