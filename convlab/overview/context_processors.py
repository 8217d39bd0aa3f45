"""What the frame of every page needs."""

from typing import Any

from django.utils.functional import SimpleLazyObject

from convlab.accounts.access import Request
from convlab.overview.views.first_gate import under_way
from review.services.queue import waiting_count


def sidebar(request: Request) -> dict[str, Any]:
    """Worked out only where a template asks, so a fragment costs no query."""
    return {"review_count": waiting_count, "leading": SimpleLazyObject(lambda: under_way(request))}
