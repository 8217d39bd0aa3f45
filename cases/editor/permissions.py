"""Who may change a draft."""

from cases.models import Case
from convlab.accounts.models import User


def may_edit(user: User, case: Case) -> bool:
    return not (case.archived_at or case.suite.archived_at) and has_say(user, case)


def has_say(user: User, case: Case) -> bool:
    """Authors have; so have reviewers, while a case that came from review has never been frozen."""
    return user.may_author or (user.may_review and case.current_id is None and hasattr(case, "promotion"))
