"""An editor session: the draft state that one request posted, and what to show in the answer."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from cases import script
from cases.checks.vocabulary import Vocabulary, vocabulary_for
from cases.editor.draft_state import DraftState, EditRefused
from cases.editor.replies import TrialReplies
from cases.models import Case
from cases.services.drafts import DraftConflict, save_draft
from cases.terms import Term
from convlab.accounts.models import User


@dataclass(frozen=True)
class Dialog:
    """A form over the page. Sending it repeats the action that opened it, with its answers."""

    title: str
    button: str
    form: forms.Form | None
    intro: str = ""
    template: str = ""  # Shown above the form.
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Action:
    """What the person asked for: `at` names a turn or a branch, and `answers` come from a dialog."""

    do: str
    at: str = ""
    value: str = ""
    answers: QueryDict | None = None


@dataclass
class EditorSession:
    user: User
    case: Case
    draft_state: DraftState
    base: script.Case  # The saved draft that the draft state grew from.
    revision: int  # That draft's.
    embedded: bool = False
    trial_replies: TrialReplies = field(default_factory=TrialReplies)

    action: Action = Action("")
    refused: bool = False  # The action was not done.
    focus: str = ""  # The id of the element to go on in.
    notice: str = ""
    undo: str = ""  # The draft state as it was before something was removed.
    refusal: str = ""
    dialog: Dialog | None = None
    conflict: bool = False  # Then `case` is what the other person saved.
    unsaved: bool = False

    @classmethod
    def open(cls, user: User, case: Case, *, embedded: bool = False) -> "EditorSession":
        draft = case.draft_value()
        return cls(user, case, DraftState.of(draft), draft, case.revision, embedded)

    @cached_property
    def suite_terms(self) -> tuple[Term, ...]:
        return self.case.suite.term_values()

    @property
    def vocabulary(self) -> Vocabulary:
        terms = self.suite_terms if self.draft_state.terms is None else self.draft_state.terms
        state, suite = self.draft_state, self.case.suite.defaults(terms)
        return vocabulary_for(terms, state.language or suite.language, state.reading or suite.reading)

    def save(self) -> None:
        self.unsaved = True
        if self.case.archived_at:
            raise EditRefused(_("This case was archived meanwhile. Bring it back to save what you typed."))
        draft = self.draft_state.draft(self.case.key)
        try:
            self.case = save_draft(self.case, draft, self.user, revision=self.revision)
        except DraftConflict as conflict:
            self.case, self.conflict = conflict.theirs, True
        else:
            self.base, self.revision = draft, self.case.revision
            self.conflict = self.unsaved = False
