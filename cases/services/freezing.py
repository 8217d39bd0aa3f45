"""Freezing one case for a person, which also holds the draft to its own examples."""

import re
from collections.abc import Iterator

from django.db import transaction
from django.utils.translation import gettext as _

from cases import script
from cases.analysis.examples import try_examples
from cases.analysis.problems import Problem, problems
from cases.analysis.steps import steps
from cases.checks.limits import MaxSeconds
from cases.models import Case, Suite, Version
from cases.resolve import vocabulary_of
from cases.services.drafts import DraftConflict, free_key
from cases.services.versions import CannotFreeze, freeze, guards, in_suite
from convlab.accounts.models import User

UNNAMED = "untitled"  # The id of a new case, until it is frozen and its title is known.


def is_unnamed(case: Case) -> bool:
    return case.current_id is None and bool(re.fullmatch(rf"{UNNAMED}(-\d+)?", case.key))


def blockers(case: Case) -> list[Problem]:
    """Why the draft cannot be frozen."""
    terms = case.suite.term_values()
    resolved = in_suite(case.suite, case.draft_value(), terms)
    return (
        problems(resolved, terms)
        or list(accepted_though_wrong(resolved))
        or list(newly_rejected(case.current.value(), resolved) if case.current else ())
        or [problem for guard in guards for problem in guard(case, resolved)]
    )


@transaction.atomic
def freeze_checked(case: Case, by: User | None, note: str = "", *, revision: int) -> Version:
    """Freeze the draft that was seen as `revision`, unless it has `blockers`."""
    suite = Suite.objects.select_for_update(no_key=True).get(pk=case.suite_id)  # It may get a new id.
    locked = Case.objects.select_for_update(no_key=True).get(pk=case.pk)
    if locked.revision != revision:
        raise DraftConflict(locked)
    if found := blockers(locked):
        raise CannotFreeze(found)
    if is_unnamed(locked):
        locked.key = locked.draft["id"] = free_key(suite.cases.values_list("key", flat=True), locked.title)
        locked.save(update_fields=["key", "draft"])
    return freeze(case, by, note, revision=revision)


def accepted_though_wrong(resolved: script.Case) -> Iterator[Problem]:
    for place, step in steps(resolved, vocabulary_of(resolved)).items():
        accepted = [example for example in try_examples(step) if not (example.right or example.rejected)]
        # A judge, or a tool call that is missing, may yet reject it. A clock will not.
        if accepted and all(isinstance(check, MaxSeconds) for check in accepted[0].untried):
            yield Problem(place, _("The checks accept a wrong example. Add a check that rejects it."))


def newly_rejected(before: script.Case, after: script.Case) -> Iterator[Problem]:
    """Right examples that were accepted and no longer are. Both scripts are resolved."""
    if not (rejected := list(_right_examples(after, rejected=True))):
        return
    accepted = {text for _place, text in _right_examples(before, rejected=False)}
    for place in dict.fromkeys(place for place, text in rejected if text in accepted):
        yield Problem(place, _("The checks reject a right example. Correct the check or the example."))


def _right_examples(resolved: script.Case, *, rejected: bool) -> Iterator[tuple[str, str]]:
    for place, step in steps(resolved, vocabulary_of(resolved)).items():
        tried = try_examples(step)
        yield from (
            (place, example.text) for example in tried if example.right and example.rejected == rejected
        )
