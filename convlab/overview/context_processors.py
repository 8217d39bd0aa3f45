"""What the sidebar of every page needs."""

from typing import Any

from django.http import HttpRequest

from review.services.queue import waiting_count


def sidebar(request: HttpRequest) -> dict[str, Any]:
    return {"review_count": waiting_count}  # Templates call it, so a fragment costs no query.
