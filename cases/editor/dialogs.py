"""Edits that need a form. Each opens its dialog, and is repeated with the answers until they are valid."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from cases.checks.about import About
from cases.editor.actions import Action, add_check, check_of
from cases.editor.draft_state import ALWAYS, EditRefused
from cases.editor.session import Action, Dialog, EditorSession
from cases.forms.checks import CheckForm
from cases.forms.editor import ConstraintsForm, ToolResultForm
from cases.forms.terms import TermForm
from cases.services.terms import add_term


def _check(sitting: EditorSession, act: Action) -> None:
    checks = sitting.desk.checks(act.at)
    old = check_of(act.value) if act.value else None
    condition = bool(sitting.desk.branch(act.at))
    form = CheckForm(act.answers, vocabulary=sitting.vocabulary, editing=old, rules_only=condition)
    if not form.is_valid():
        if condition:
            title = _("Take this branch if the reply passes")
        else:
            title = _("A check for every reply") if act.at == ALWAYS else _("A check for this reply")
        sitting.dialog = Dialog(title, _("Save") if old else _("Add"), form)
    elif old and old in checks:
        checks[checks.index(old)] = form.check
    else:
        add_check(checks, form.check)


def _term(sitting: EditorSession, act: Action) -> None:
    if not sitting.user.may_author:
        raise PermissionDenied
    name = " ".join(act.value.split())
    form = TermForm(act.answers, sitting.vocabulary.terms, initial={"name": name}, prefix="term")
    if not (form.is_valid() and _keep_term(sitting, form)):
        intro = _("A term is a thing that your users talk about.")
        sitting.dialog = Dialog(_("New term"), _("Add the term"), form, intro)
        return
    sitting.notice = _("%(term)s is now a term.") % {"term": form.term.name}
    if act.do == "about":
        add_check(sitting.desk.checks(act.at), About(value=form.term.name))


def _keep_term(sitting: EditorSession, form: TermForm) -> bool:
    if sitting.desk.terms is not None:
        sitting.desk.terms += (form.term,)
        return True
    try:
        add_term(sitting.case.suite, form.term, sitting.user)
    except ValidationError as error:  # Someone has just added one that clashes.
        form.add_error(None, error)
        return False
    del sitting.suite_terms
    return True


def _about(sitting: EditorSession, act: Action) -> None:
    """The reply must be about the term that these words point to. Words that point to none become one."""
    names = [] if act.answers is not None else list(sitting.vocabulary.pointed_to(act.value))
    if len(names) == 1:
        add_check(sitting.desk.checks(act.at), About(value=names[0]))
    elif names:
        message = _("These words point to several terms: %(terms)s. Select one of them.")
        raise EditRefused(message % {"terms": ", ".join(names)})
    elif sitting.user.may_author:
        _term(sitting, act)
    else:
        raise EditRefused(_("These words point to no term, and only an author can add one."))


def _constraints(sitting: EditorSession, act: Action) -> None:
    turn, vocabulary = sitting.desk.turn(act.at), sitting.vocabulary
    if not any(vocabulary.rivals(term.name) for term in vocabulary.terms):
        raise EditRefused(
            _("A constraint needs two rival terms, such as two variants. Add them to one group first.")
        )
    form = ConstraintsForm(act.answers, vocabulary, turn)
    if form.is_valid():
        form.apply_to(turn)
    else:
        intro = _("What the user says once must hold in every later reply: one that points to a rival fails.")
        sitting.dialog = Dialog(_("Standing constraints"), _("Save"), form, intro)


def _tool_result(sitting: EditorSession, act: Action) -> None:
    results = sitting.desk.turn(act.at).tool_results
    form = ToolResultForm(act.answers, initial={"tool": act.value, "result": results.get(act.value)})
    if form.is_valid() and form.cleaned_data["tool"] in results.keys() - {act.value}:
        form.add_error("tool", _("This turn already has a result for that tool."))
    if form.is_valid():
        results.pop(act.value, None)
        results[form.cleaned_data["tool"]] = form.cleaned_data["result"]
    else:
        intro = _("If the assistant calls this tool in this turn, it gets this answer.")
        sitting.dialog = Dialog(_("Tool result"), _("Save"), form, intro)


DIALOGS: dict[str, Action] = {
    "check": _check,
    "term": _term,
    "about": _about,
    "constraints": _constraints,
    "tool_result": _tool_result,
}
