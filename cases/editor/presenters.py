"""All that the template cases/editor/panel.html shows."""

import json
from dataclasses import dataclass, replace

from cases import script
from cases.analysis.advice import Advice
from cases.analysis.diff import Difference, differences
from cases.analysis.merge import Side, merge
from cases.analysis.problems import problems
from cases.checks.base import Context, rules_among
from cases.checks.results import as_one_reply, context_after, result_of
from cases.editor.draft_state import DraftState, EditRefused
from cases.editor.permissions import may_edit
from cases.editor.session import EditorSession
from cases.editor.turn_presenters import CheckView, TurnView, TurnViews
from cases.filling import variables_used_by
from cases.models import Case
from cases.resolve import resolve
from cases.services.versions import in_suite
from cases.transcript import variables_of
from cases.variables import placeholder
from convlab.accounts.access import Request

_CLASHES_AT_ONCE = 10


@dataclass(frozen=True)
class ClashView:
    key: str
    mine: list[Difference]
    theirs: list[Difference]
    allows_both: bool


@dataclass(frozen=True)
class Panel:
    session: EditorSession
    editable: bool
    turns: list[TurnView]
    always: list[CheckView]
    of_suite: list[CheckView]
    overall: list[CheckView]
    advice: list[Advice]
    has_constraint: bool
    clashes: list[ClashView]

    @property
    def held(self) -> str:
        """What the page sends back with its next request."""
        return self._held(self.session.draft_state, self.session.base, self.session.revision)

    @property
    def held_unmerged(self) -> str:
        """The same for a page that goes on without the changes of others. It has seen no saved revision."""
        edit = self.session.unmerged
        return self._held(edit.state, edit.base, 0) if edit and edit.base else ""

    @property
    def undo(self) -> str:
        return self.session.undo.model_dump_json(exclude_defaults=True) if self.session.undo else ""

    @property
    def suite_variables(self) -> dict[str, str]:
        """Those that the case does not replace."""
        own = self.session.draft_state.variables
        return {name: value for name, value in sorted(self.session.variables.items()) if name not in own}

    @property
    def undefined_variables(self) -> list[str]:
        known = self.session.variables | variables_of(self.session.trial_replies.turns)
        used = variables_used_by(self.session.draft_state)
        return [placeholder(name) for name in used if name not in known]

    @property
    def clash_keys(self) -> str:
        return " ".join(clash.key for clash in self.clashes)

    def _held(self, state: DraftState, base: script.Case, revision: int) -> str:
        return json.dumps(
            {
                "desk": state.model_dump_json(exclude_defaults=True),
                "base": json.dumps(base.dump()),
                "revision": revision,
                "choices": json.dumps(self.session.choices),
                "embedded": "yes" if self.session.embedded else "",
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
    suite = session.case.suite.defaults(())
    with_suites_checks = draft and draft.model_copy(update={"always": resolve(draft, suite).always})
    views = TurnViews(session, with_suites_checks, _problems(session, draft) if draft else ())
    return Panel(
        session,
        may_edit(session.user, session.case) or session.unsaved,
        views.turns,
        [CheckView(check) for check in session.draft_state.always],
        [CheckView(check) for check in suite.always],
        _overall(session, views),
        [note for note in views.advice[""] if note.code != "no_check"],
        any(turn.sets for _place, turn in script.walk(draft.turns if draft else ())),
        _clashes(session, draft) if draft and session.clashes else [],
    )


def _overall(session: EditorSession, views: TurnViews) -> list[CheckView]:
    """Rules have a result once the assistant has answered every turn."""
    checks, last = session.draft_state.overall, views.turns[-1].trial_reply if views.turns else None
    if not (last and last.reply) or session.trial_replies.waiting:
        return [CheckView(check) for check in checks]
    context = Context(session.vocabulary)
    for turn in views.answered:
        context = context_after(context, turn)
    reply, context, rules = as_one_reply(views.replies), replace(context, allows=()), rules_among(checks)
    return [
        CheckView(check, result_of(check, reply, context) if check in rules else None) for check in checks
    ]


def _problems(session: EditorSession, draft: script.Case) -> list[Advice]:
    """What is wrong, without what is only not written yet: that is said when someone tries to freeze."""
    terms = session.suite_terms
    blank = {place for place, turn in script.walk(draft.turns) if not turn.user.strip()}
    if not any(draft.checks()):
        blank.add("")
    found = problems(in_suite(session.case.suite, draft, terms), terms) if draft.turns else []
    return [Advice(problem.place, "problem", problem.text) for problem in found if problem.place not in blank]


def _clashes(session: EditorSession, mine: script.Case) -> list[ClashView]:
    """Each side is told as what it does to the draft with all that does not clash."""

    def draft_with(choice: dict[str, Side]) -> script.Case:
        return merge(session.base, mine, theirs, session.choices | choice, otherwise="base").value

    theirs = session.case.draft_value()
    undisputed = draft_with({})
    return [
        ClashView(
            clash.key,
            differences(undisputed, draft_with({clash.key: "mine"})),
            differences(undisputed, draft_with({clash.key: "theirs"})),
            "both" in clash.options,
        )
        for clash in session.clashes[:_CLASHES_AT_ONCE]
    ]
