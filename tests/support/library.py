"""Short ways to make and change what the library's tests need."""

from cases.services.drafts import save_draft
from cases.services.terms import TermChange, change_terms
from tests.support import making


def asking(suite, id, check=None, **fields):
    """A frozen question that must be about Classic, unless told otherwise."""
    turn = {"user": f"Question {id}", "expect": [check or {"about": "Classic"}]}
    return making.case(suite, id, turn, **fields)


def edit_draft(case, **fields):
    case.refresh_from_db()
    save_draft(case, case.draft_value().model_copy(update=fields), None, revision=case.revision)
    case.refresh_from_db()


def change_term(suite, old, /, **fields):
    term = suite.terms.get(name=old).value()
    return change_terms(suite, TermChange.of_term(term, term.model_copy(update=fields)), None)


def fresh(case):
    return type(case).objects.get(pk=case.pk)
