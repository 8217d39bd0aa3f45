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
    sitting: EditorSession
    editable: bool
    turns: list[TurnView]
    always: list[CheckView]
    advice: list[Advice]
    has_constraint: bool
    conflict: Conflict | None

    @property
    def held(self) -> str:
        """What the page sends back with its next request."""
        sitting = self.sitting
        return json.dumps(
            {
                "desk": sitting.desk.model_dump_json(exclude_defaults=True),
                "base": json.dumps(sitting.base.dump()),
                "revision": sitting.revision,
                "embedded": "yes" if sitting.embedded else "",
            }
        )


def panel(request: Request, case: Case, *, embedded: bool = False) -> Panel:
    """The editor for a saved draft. An `embedded` one leaves freezing to the page around it."""
    sitting = EditorSession.open(request.user, case, embedded=embedded)
    turns = sitting.desk.turns
    if embedded and turns:
        sitting.focus = f"{turns[-1].name}-mention"
    elif not turns:
        sitting.focus = "composer"
    elif not turns[0].user:
        sitting.focus = f"{turns[0].name}-user"
    return panel_of(sitting)


def panel_of(sitting: EditorSession) -> Panel:
    try:
        draft = sitting.desk.draft(sitting.case.key)
    except EditRefused:
        draft = None
    views = TurnViews(sitting, draft, _problems(sitting, draft) if draft else ())
    return Panel(
        sitting,
        may_edit(sitting.user, sitting.case) or sitting.unsaved,
        views.turns,
        [CheckView(check) for check in sitting.desk.always],
        [it for it in views.advice[""] if it.code != "no_check"],
        any(turn.sets for _place, turn in script.walk(draft.turns if draft else ())),
        _conflict(sitting, draft) if draft and sitting.conflict else None,
    )


def _problems(sitting: EditorSession, draft: script.Case) -> list[Advice]:
    """What is wrong, without what is only not written yet: that is said when someone tries to freeze."""
    terms = sitting.suite_terms
    blank = {place for place, turn in script.walk(draft.turns) if not turn.user.strip()}
    if not any(draft.checks()):
        blank.add("")
    found = problems(in_suite(sitting.case.suite, draft, terms), terms) if draft.turns else []
    return [Advice(it.place, "problem", it.text) for it in found if it.place not in blank]


def _conflict(sitting: EditorSession, mine: script.Case) -> Conflict:
    base, theirs = sitting.base, sitting.case.draft_value()
    return Conflict(
        combine(base, mine, theirs) is not None, differences(base, theirs), differences(base, mine)
    )
