"""Moving cases to another suite, which gets the terms that they use."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cases import events, models
from cases.models import Case, Suite
from cases.services.bulk import BulkResult, claim_key, lock, lock_suite
from cases.services.freezing import is_unnamed
from cases.services.outdated_versions import mark_outdated, written_today
from cases.services.terms import TermChange
from cases.services.versions import in_suite
from cases.terms import Term
from convlab.accounts import audit
from convlab.accounts.models import AuditEvent, User
from convlab.bulk_sql import batches, update_rows


@dataclass
class Moved(BulkResult):
    terms_added: list[str] = field(default_factory=list)
    fell_behind: int = 0


@transaction.atomic
def move(source: Suite, ids: Sequence[int], to: Suite, by: User | None) -> Moved:
    """A case is refused if its id is taken there, or if a term that it uses would lose anything."""
    for suite in sorted((source, to), key=lambda suite: suite.pk):
        lock_suite(suite)
    tally, ours, theirs = Moved(), source.term_values(), list(to.term_values())
    had, taken = len(theirs), set(to.cases.values_list("key", flat=True))
    for batch in batches(ids):
        going = []
        for case in lock(source, batch)[1]:
            try:
                if case.key in taken and not is_unnamed(case):
                    message = _("%(suite)s already has a case with the id “%(id)s”.")
                    raise ValidationError(message % {"suite": to.name, "id": case.key})
                theirs += _missing(_used(case, ours), theirs, to)
            except ValidationError as refusal:
                tally.refuse(case, " ".join(refusal.messages))
                continue
            if case.key in taken:
                case.key = case.draft["id"] = claim_key(taken, case.key)
            taken.add(case.key)
            case.suite = to
            going.append(case)
        update_rows(going, ["suite", "key", "draft"])
        AuditEvent.objects.bulk_create(
            audit.event(by, events.MOVED_CASE(case=case.key, old=source.name, new=to.name), case)
            for case in going
        )
        tally.done += len(going)
    models.Term.objects.bulk_create(models.Term(suite=to, **term.dump()) for term in theirs[had:])
    tally.terms_added = [term.name for term in theirs[had:]]
    tally.fell_behind = mark_outdated(to) if tally.done else 0
    return tally


def _used(case: Case, terms: tuple[Term, ...]) -> list[Term]:
    scripts = [case.draft_value()]
    if case.current and case.changed:
        scripts.append(written_today(case, case.current))
    used = (in_suite(case.suite, script, terms).terms or () for script in scripts if script.terms is None)
    return list(dict.fromkeys(term for group in used for term in group))


def _missing(needed: Sequence[Term], theirs: Sequence[Term], to: Suite) -> tuple[Term, ...]:
    by_name = {term.name: term for term in theirs}
    for term in needed:
        other = by_name.get(term.name, term)
        if (
            other.group != term.group
            or not {*term.also} <= {*other.also}
            or not {*term.signs} <= {*other.signs}
        ):
            message = _(
                "In %(suite)s, the term “%(name)s” has another group or lacks some of its names or signs."
            )
            raise ValidationError(message % {"suite": to.name, "name": term.name})
    if missing := tuple(term for term in needed if term.name not in by_name):
        TermChange(new=missing).check(theirs)
    return missing
