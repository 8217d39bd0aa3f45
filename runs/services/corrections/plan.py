"""What a correction would write, and writing it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cases import events as case_events
from cases import script
from cases.analysis.corrections.changes import CaseInSuite
from cases.analysis.merge import Merge, merge
from cases.analysis.problems import problems, term_problems
from cases.models import Case
from cases.resolve import resolve
from cases.services import bulk
from cases.services.bulk_storage import store_versions
from cases.services.drafts import lock_case, save_draft
from cases.services.freezing import accepted_though_wrong, newly_rejected
from cases.services.outdated_versions import frozen_scripts
from cases.services.suite_checks import set_suite_checks
from cases.services.terms import TermChange, change_terms
from cases.services.versions import CannotFreeze, next_version
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.web.form_base import digest
from runs import events
from runs.models import Conversation, KeptReply
from runs.services.corrections.kept import contradicted
from runs.services.corrections.subject import CannotCorrect, Subject, subject_of


@dataclass(frozen=True)
class Correction:
    changed: CaseInSuite  # With the reply's text as an example, if that says enough.
    right: bool | None = None  # What the person says of the reply, if anything.
    kept: bool = False  # Whether the stored reply itself is to be an example.


@dataclass(frozen=True)
class Touched:
    """A case with its resolved script before and after."""

    case_id: int
    before: script.Case
    after: script.Case


@dataclass
class Plan:
    subject: Subject
    correction: Correction
    draft: Merge[script.Case]
    own: Touched
    others: list[Touched] = field(default_factory=list)  # Frozen cases that the suite's change reaches.

    @property
    def changed(self) -> CaseInSuite:
        return self.correction.changed

    @property
    def touched(self) -> list[Touched]:
        return [self.own, *self.others]

    @property
    def seen(self) -> str:
        """Changes with anything that the preview was about."""
        row = self.subject.row
        scripts = [(case.case_id, case.before.dump(), case.after.dump()) for case in self.touched]
        return digest((scripts, self.changed.suite.dump(), row.changed, bool(self.draft.clashes)))

    def objections(self) -> Iterator[tuple[int, str]]:
        """Why it cannot be saved, each with its case. What was amiss before does not count."""
        known = term_problems(self.subject.case.suite.terms)
        if found := [text for text in term_problems(self.changed.suite.terms) if text not in known]:
            yield from ((self.own.case_id, text) for text in found)
            return
        for case in self.touched:
            before = [*problems(case.before), *accepted_though_wrong(case.before)]
            after = [*problems(case.after), *accepted_though_wrong(case.after)]
            for problem in (*after, *newly_rejected(case.before, case.after)):
                if problem not in before:
                    yield case.case_id, str(problem)
            for kept, problem in contradicted(case.case_id, case.before, case.after):
                if (
                    kept.conversation_id,
                    kept.number,
                ) != self.subject.original or self.correction.right is None:
                    yield case.case_id, str(problem)


def plan_of(subject: Subject, correction: Correction) -> Plan:
    row, before, changed = subject.row, subject.case, correction.changed
    played = row.current.value() if subject.frozen and row.current else before.resolved
    draft = merge(before.written, changed.written, row.draft_value())
    plan = Plan(subject, correction, draft, Touched(row.pk, played, changed.resolved))
    if changed.suite != before.suite:
        # One that is behind would take along changes that nobody has looked at here.
        left = {row.pk, *row.suite.cases.filter(behind=True).values_list("pk", flat=True)}
        for pk, written in frozen_scripts(row.suite):
            old, new = resolve(written, before.suite), resolve(written, changed.suite)
            if old != new and pk not in left:
                plan.others.append(Touched(pk, old, new))
    return plan


@transaction.atomic
def correct(
    conversation: Conversation, number: int, change: Callable[[Subject], Correction], seen: str, by: User
) -> Plan:
    """Save and freeze what the person was shown as `seen`, and nothing else. Raises CannotCorrect."""
    # Locked first, as in a purge, so that the reply cannot become an example behind its back.
    conversation = Conversation.objects.select_for_update(no_key=True).get(pk=conversation.pk)
    assert conversation.run_case
    bulk.lock_suite(conversation.run_case.case.suite)
    conversation.run_case.case = lock_case(conversation.run_case.case)
    subject = subject_of(conversation, number)
    plan = plan_of(subject, change(subject))
    if plan.seen != seen:
        raise CannotCorrect(
            _("Nothing was saved: your choice or the case has changed since it was tried. Look at it again.")
        )
    if objections := [text for _pk, text in plan.objections()]:
        raise CannotCorrect(" ".join(objections[:3]))
    try:
        _write(plan, by)
    except (CannotFreeze, ValidationError) as refusal:
        raise CannotCorrect(" ".join(getattr(refusal, "messages", [str(refusal)]))) from None
    return plan


def _write(plan: Plan, by: User) -> None:
    subject, suite = plan.subject, plan.subject.row.suite
    for old, new in zip(subject.case.suite.terms, plan.changed.suite.terms, strict=True):
        if old != new:
            change_terms(suite, TermChange.of_term(old, new), by)
    if plan.changed.suite.always != subject.case.suite.always:
        set_suite_checks(suite, list(plan.changed.suite.always), by)
    if (right := plan.correction.right) is not None:
        original, number = subject.original
        KeptReply.objects.filter(conversation=original, number=number).delete()
        if plan.correction.kept:
            KeptReply.objects.create(conversation_id=original, number=number, right=right)
    row = save_draft(subject.row, plan.draft.value, by, revision=subject.row.revision)
    audit.record(by, events.CORRECTED(case=row.key, conversation=subject.conversation.pk), row)
    if subject.frozen:
        _freeze(row, plan, by)
    if refused := bulk.refreeze(suite, [case.case_id for case in plan.others], by).refused:
        raise CannotCorrect(f"{refused[0].title}: {refused[0].why}")


def _freeze(row: Case, plan: Plan, by: User) -> None:
    """The correction alone: other edits of the draft stay there."""
    note = _("Corrected from conversation %(number)s") % {"number": plan.subject.conversation.pk}
    version = next_version(row, plan.changed.written, plan.changed.suite.terms, by, note)
    if version.pk is None:
        audit.record(by, case_events.FROZE(case=row.key, number=version.number), row)
    version.case = row
    store_versions([version])
