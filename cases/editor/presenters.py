"""All that the template cases/editor/panel.html shows."""

import json
from dataclasses import dataclass

from cases import script
from cases.analysis.advice import Advice
from cases.analysis.diff import Difference, differences
from cases.analysis.problems import problems
from cases.editor.draft_state import EditRefused
from cases.editor.merge import combine
from cases.editor.permissions import may_edit
from cases.editor.session import EditorSession
from cases.editor.turn_presenters import CheckView, TurnView, TurnViews
from cases.models import Case
from cases.services.versions import in_suite
from convlab.accounts.access import Request


@dataclass(frozen=True)
class Conflict:
    can_combine: bool
    theirs: list[Difference]
    mine: list[Difference]


@dataclass(frozen=True)
class Panel:
    session: EditorSession
    editable: bool
    turns: list[TurnView]
    always: list[CheckView]
    advice: list[Advice]
    has_constraint: bool
    conflict: Conflict | None

    @property
    def held(self) -> str:
        """What the page sends back with its next request."""
        session = self.session
        return json.dumps(
            {
                "desk": session.draft_state.model_dump_json(exclude_defaults=True),
                "base": json.dumps(session.base.dump()),
                "revision": session.revision,
                "embedded": "yes" if session.embedded else "",
            }
        )


def panel(request: Request, case: Case, *, embedded: bool = False) -> Panel:
    """The editor for a saved draft. An `embedded` one leaves freezing to the page around it."""
    session = EditorSession.open(request.user, case, embedded=embedded)
    turns = session.draft_state.turns
    if embedded and turns:
        session.focus = f"{turns[-1].name}-mention"
    elif not turns:
        session.focus = "composer"
    elif not turns[0].user:
        session.focus = f"{turns[0].name}-user"
    return panel_of(session)


def panel_of(session: EditorSession) -> Panel:
    try:
        draft = session.draft_state.draft(session.case.key)
    except EditRefused:
        draft = None
    views = TurnViews(session, draft, _problems(session, draft) if draft else ())
    return Panel(
        session,
        may_edit(session.user, session.case) or session.unsaved,
        views.turns,
        [CheckView(check) for check in session.draft_state.always],
        [note for note in views.advice[""] if note.code != "no_check"],
        any(turn.sets for _place, turn in script.walk(draft.turns if draft else ())),
        _conflict(session, draft) if draft and session.conflict else None,
    )


def _problems(session: EditorSession, draft: script.Case) -> list[Advice]:
    """What is wrong, without what is only not written yet: that is said when someone tries to freeze."""
    terms = session.suite_terms
    blank = {place for place, turn in script.walk(draft.turns) if not turn.user.strip()}
    if not any(draft.checks()):
        blank.add("")
    found = problems(in_suite(session.case.suite, draft, terms), terms) if draft.turns else []
    return [Advice(problem.place, "problem", problem.text) for problem in found if problem.place not in blank]


def _conflict(session: EditorSession, mine: script.Case) -> Conflict:
    base, theirs = session.base, session.case.draft_value()
    return Conflict(
        combine(base, mine, theirs) is not None, differences(base, theirs), differences(base, mine)
    )
