"""An editor session: the draft state that one request posted, and what to show in the answer."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django import forms
from django.db import transaction
from django.http import QueryDict
from django.utils.translation import gettext as _
from pydantic import BaseModel

from cases import script
from cases.analysis.diff import Difference, differences
from cases.analysis.merge import Clash, Side, merge
from cases.checks.vocabulary import Vocabulary, vocabulary_for
from cases.editor.draft_state import DraftState, EditRefused
from cases.editor.merge import merged_state
from cases.editor.replies import TrialReplies
from cases.models import Case
from cases.services.archived_suites import SuiteArchived, require_active
from cases.services.drafts import lock_case, save_draft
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


class Edit(BaseModel):
    """A draft state with the draft that it counts as an edit of. Saving it changes only where they differ."""

    state: DraftState
    base: script.Case | None = None  # None until the request's own save has told.


@dataclass
class EditorSession:
    user: User
    case: Case
    draft_state: DraftState
    base: script.Case  # The saved draft that the draft state grew from.
    revision: int  # That draft's.
    embedded: bool = False
    trial_replies: TrialReplies = field(default_factory=TrialReplies)
    choices: dict[str, Side] = field(default_factory=dict)  # By the key of a clash.

    action: Action = Action("")
    refused: bool = False  # The action was not done.
    focus: str = ""  # The id of the element to go on in.
    notice: str = ""
    undo: Edit | None = None  # What takes the action back.
    refusal: str = ""
    dialog: Dialog | None = None
    clashes: list[Clash] = field(default_factory=list)  # Then `case` is what the other person saved.
    changed_by: User | None = None  # Who saved last before this request.
    their_changes: list[Difference] = field(default_factory=list)  # What saving has merged in.
    unmerged: Edit | None = None  # For a page that cannot show those yet, since someone is typing in it.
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

    @property
    def variables(self) -> dict[str, str]:
        return self.case.suite.variables | self.draft_state.variables

    def save(self) -> None:
        """Save the draft state, merged with what others have saved since its base. A clash saves nothing."""
        self.unsaved = True
        with transaction.atomic():
            self.case = lock_case(self.case)
            self._require_active()
            own, self.changed_by = self.draft_state.draft(self.case.key), self.case.updated_by
            merged = merge(self.base, own, self.case.draft_value(), self.choices)
            if merged.clashes:
                self.clashes = merged.clashes
                return
            self.case = save_draft(self.case, merged.value, self.user, revision=self.case.revision)
        if self.undo and not self.undo.base:
            self.undo.base = own
        if merged.value != own:
            self.unmerged = Edit(state=self.draft_state, base=own)
            self.their_changes = differences(own, merged.value)
            self.draft_state = merged_state(self.draft_state, own, merged.value)
        self.base, self.revision, self.choices, self.unsaved = merged.value, self.case.revision, {}, False

    def _require_active(self) -> None:
        if self.case.archived_at:
            raise EditRefused(_("This case was archived meanwhile. Bring it back to save what you typed."))
        try:
            require_active(self.case.suite_id)
        except SuiteArchived as refusal:
            raise EditRefused(str(refusal)) from None
