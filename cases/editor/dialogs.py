"""Edits that need a form. Each opens its dialog, and is repeated with the answers until they are valid."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from cases.checks.about import About
from cases.editor.actions import Handler, add_check, check_of
from cases.editor.draft_state import ALWAYS, OVERALL, EditRefused
from cases.editor.session import Action, Dialog, EditorSession
from cases.forms.checks import CheckForm
from cases.forms.editor import ConstraintsForm, ToolResultForm
from cases.forms.terms import TermForm
from cases.forms.variables import VariablesForm
from cases.services.terms import add_term
from convlab.web.form_base import merged_form


def _check(session: EditorSession, action: Action) -> None:
    checks = session.draft_state.checks(action.at)
    old = check_of(action.value) if action.value else None
    condition = bool(session.draft_state.branch(action.at))
    form = CheckForm(action.answers, vocabulary=session.vocabulary, editing=old, rules_only=condition)
    if not form.is_valid():
        if condition:
            title = _("Take this branch if the reply passes")
        elif action.at == OVERALL:
            title = _("A check for the whole conversation")
        else:
            title = _("A check for every reply") if action.at == ALWAYS else _("A check for this reply")
        session.dialog = Dialog(title, _("Save") if old in checks else _("Add"), form)
    elif old and old in checks:
        checks[checks.index(old)] = form.check
    else:
        add_check(checks, form.check)


def _term(session: EditorSession, action: Action) -> None:
    if not session.user.may_author:
        raise PermissionDenied
    name = " ".join(action.value.split())
    form = TermForm(action.answers, session.vocabulary.terms, initial={"name": name}, prefix="term")
    if not (form.is_valid() and _keep_term(session, form)):
        intro = _("A term is a thing that your users talk about.")
        session.dialog = Dialog(_("New term"), _("Add the term"), form, intro)
        return
    session.notice = _("%(term)s is now a term.") % {"term": form.term.name}
    if action.do == "about":
        add_check(session.draft_state.checks(action.at), About(value=form.term.name))


def _keep_term(session: EditorSession, form: TermForm) -> bool:
    if session.draft_state.terms is not None:
        session.draft_state.terms += (form.term,)
        return True
    try:
        add_term(session.case.suite, form.term, session.user)
    except ValidationError as error:  # Someone has just added one that clashes.
        form.add_error(None, error)
        return False
    del session.suite_terms
    return True


def _about(session: EditorSession, action: Action) -> None:
    """The reply must be about the term that these words point to. Words that point to none become one."""
    names = [] if action.answers is not None else list(session.vocabulary.pointed_to(action.value))
    if len(names) == 1:
        add_check(session.draft_state.checks(action.at), About(value=names[0]))
    elif names:
        message = _("These words point to several terms: %(terms)s. Select one of them.")
        raise EditRefused(message % {"terms": ", ".join(names)})
    elif session.user.may_author:
        _term(session, action)
    else:
        raise EditRefused(_("These words point to no term, and only an author can add one."))


def _constraints(session: EditorSession, action: Action) -> None:
    turn, vocabulary = session.draft_state.turn(action.at), session.vocabulary
    if not any(vocabulary.rivals(term.name) for term in vocabulary.terms):
        raise EditRefused(
            _("A constraint needs two rival terms, such as two variants. Add them to one group first.")
        )
    form = ConstraintsForm(action.answers, vocabulary, turn)
    if form.is_valid():
        form.apply_to(turn)
    else:
        intro = _("What the user says once must hold in every later reply: one that points to a rival fails.")
        session.dialog = Dialog(_("Standing constraints"), _("Save"), form, intro)


def _tool_result(session: EditorSession, action: Action) -> None:
    results = session.draft_state.turn(action.at).tool_results
    form = ToolResultForm(action.answers, initial={"tool": action.value, "result": results.get(action.value)})
    if form.is_valid() and form.cleaned_data["tool"] in results.keys() - {action.value}:
        form.add_error("tool", _("This turn already has a result for that tool."))
    if form.is_valid():
        results.pop(action.value, None)
        results[form.cleaned_data["tool"]] = form.cleaned_data["result"]
    else:
        intro = _("If the assistant calls this tool in this turn, it gets this answer.")
        session.dialog = Dialog(_("Tool result"), _("Save"), form, intro)


def _variables(session: EditorSession, action: Action) -> None:
    stored = {"variables": session.draft_state.variables}
    form = merged_form(lambda data: VariablesForm(data, initial=stored), action.answers)
    if form.is_valid():
        session.draft_state.variables = form.cleaned_data["variables"]
    else:
        intro = _("Who is asking: a customer, a tariff, an order. A value here replaces the suite’s.")
        session.dialog = Dialog(_("Variables"), _("Save"), form, intro)


DIALOGS: dict[str, Handler] = {
    "check": _check,
    "term": _term,
    "about": _about,
    "constraints": _constraints,
    "tool_result": _tool_result,
    "variables": _variables,
}
