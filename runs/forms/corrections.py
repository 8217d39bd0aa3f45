"""Choosing a correction: for each question one of the offered changes, or a check of one's own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce

from django.http import QueryDict
from django.utils.translation import gettext as _

from cases.analysis.corrections.accepting import GIVING_UP, Fault, faults_of, options_for
from cases.analysis.corrections.changes import CaseInSuite, Change, Option, adding, keeping, replacing
from cases.analysis.corrections.rejecting import rejecting, requiring
from cases.analysis.observed import observed
from cases.analysis.steps import reads_text
from cases.checks.about import Constraint
from cases.checks.base import Check
from cases.forms.checks import CheckForm
from cases.resolve import vocabulary_of
from cases.script import MAX_TEXT
from cases.services.freezing import accepted_though_wrong
from cases.values import Verdict, storable
from runs.services.corrections.plan import Correction
from runs.services.corrections.subject import WHOLE, CannotCorrect, Subject

FINE, WRONG = "fine", "wrong"  # Any other intent is the key of something that the reply came with.
_OWN, _LEAVE = "own", "leave"
_LONGEST_WORDS = 300


@dataclass
class Question:
    name: str
    options: list[Option]
    chosen: str
    typed: QueryDict
    own: CheckForm | None  # With `using`, which makes a change of its check.
    using: Callable[[Check], Change]
    fault: Fault | None = None
    may_leave: bool = False

    def rows(self) -> Iterator[tuple[Option, str, str, bool]]:
        """Each option with the name and the text of its box for words, and whether it is a last resort."""
        for option in self.options:
            box = f"{self.name}-{option.key}"
            yield option, box, storable(self.typed.get(box, option.words or "")), option.key in GIVING_UP

    @property
    def is_unfolded(self) -> bool:
        return self.chosen in (*GIVING_UP, _OWN) or not self.chosen

    def change(self) -> Change | None:
        if self.chosen == _LEAVE and self.may_leave:
            return None
        if self.chosen == _OWN and self.own:
            if not self.own.is_valid():
                raise CannotCorrect(
                    " ".join(str(text) for texts in self.own.errors.values() for text in texts)
                )
            return self.using(self.own.check)
        for option, _box, typed, _last_resort in self.rows():
            if option.key == self.chosen:
                return _made(option, " ".join(typed.split()))
        raise CannotCorrect(_("Choose one of the changes."))


class CorrectionForm:
    def __init__(self, subject: Subject, intent: str, data: QueryDict | None = None) -> None:
        self.subject, self.intent, self._data = subject, intent, data
        answer = subject.answer
        if intent == FINE:
            faults = faults_of(answer).values()
            self.questions = [self._about(fault, may_leave=len(faults) > 1) for fault in faults]
        elif intent == WRONG:
            failing = answer.verdict == Verdict.FAIL
            self.questions = [] if failing else [self._adding(rejecting(answer), None)]
        elif check := observed(answer.reply).get(intent):
            self.questions = [self._adding(requiring(check, answer, subject.answers.get(WHOLE)), check)]
        else:
            raise CannotCorrect(_("The reply came with nothing like that."))

    def correction(self) -> Correction:
        """The case with the chosen changes, and with the reply as an example. Raises CannotCorrect."""
        changes = [change for question in self.questions if (change := question.change())]
        if self.questions and not changes:
            raise CannotCorrect(_("Choose one of the changes."))
        case = reduce(lambda case, change: change(case), changes, self.subject.case)
        answer = self.subject.answer.under(case.resolved)
        failed = [result for result in answer.results if result.verdict == Verdict.FAIL]
        if self.intent == FINE:
            left = {
                question.fault.key
                for question in self.questions
                if question.chosen == _LEAVE and question.fault
            }
            if unmended := [fault for key, fault in faults_of(answer).items() if key not in left]:
                raise CannotCorrect(
                    _("The reply would still fail. %(result)s") % {"result": unmended[0].result}
                )
            if left:
                return Correction(case)
            whole = not (answer.turn and all(reads_text(result.check) for result in answer.results))
            return Correction(self._with_example(case), right=True, kept=whole)
        if self.intent == WRONG:
            if answer.verdict == Verdict.PASS:
                raise CannotCorrect(_("The reply would still pass. Choose a check that it fails."))
            # The same words may well be right with other calls, or when they come sooner.
            if (
                answer.turn
                and answer.reply.text.strip()
                and any(reads_text(result.check) for result in failed)
            ):
                return Correction(self._with_example(case), right=False)
            return Correction(case, right=False, kept=True)
        return Correction(case)

    def _with_example(self, case: CaseInSuite) -> CaseInSuite:
        answer = self.subject.answer
        if not (answer.turn and answer.reply.text.strip() and len(answer.reply.text) <= MAX_TEXT):
            return case
        return keeping(answer.place, answer.reply.text, right=self.intent == FINE)(case)

    def _about(self, fault: Fault, *, may_leave: bool) -> Question:
        place, options = self.subject.answer.place, options_for(fault, self.subject.case, self.subject.answer)
        question = self._question(
            f"fault-{fault.key}", options, fault.check, lambda check: replacing(place, fault.check, check)
        )
        question.fault, question.may_leave = fault, may_leave
        return question

    def _adding(self, options: list[Option], editing: Check | None) -> Question:
        return self._question("add", options, editing, lambda check: adding(self.subject.answer.place, check))

    def _question(
        self, name: str, options: list[Option], editing: Check | None, using: Callable[[Check], Change]
    ) -> Question:
        chosen = self._data.get(name, "") if self._data else self._first_safe(options)
        case, own = self.subject.case, None
        if not isinstance(editing, Constraint):
            vocabulary = vocabulary_of(case.written, case.suite)
            data = self._data if chosen == _OWN else None
            own = CheckForm(data, vocabulary=vocabulary, editing=editing, prefix=f"{name}-own")
        return Question(name, options, chosen, self._data or QueryDict(), own, using)

    def _first_safe(self, options: list[Option]) -> str:
        """The first that lets no wrong example through. Giving up a check is never chosen for the person."""
        for option in options:
            if option.words == "":
                return option.key
            changed = self._with_example(option.make(option.words or "")(self.subject.case))
            if option.key not in GIVING_UP and not any(accepted_though_wrong(changed.resolved)):
                return option.key
        return ""


def _made(option: Option, words: str) -> Change:
    if option.words is not None and not any(map(str.isalnum, words)):
        raise CannotCorrect(_("Type the words, or select them in the reply."))
    if option.words is not None and len(words) > _LONGEST_WORDS:
        raise CannotCorrect(_("Take only the few words that matter."))
    try:
        return option.make(words)
    except ValueError as error:
        raise CannotCorrect(str(error)) from None
