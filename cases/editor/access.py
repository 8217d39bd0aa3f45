"""Who may change a draft."""

from cases.models import Case
from convlab.accounts.models import User


def may_edit(user: User, case: Case) -> bool:
    """Authors may; so may reviewers, while a case that came from review has never been frozen."""
    if case.archived_at:
        return False
    return user.may_author or (user.may_review and case.current_id is None and hasattr(case, "promotion"))
