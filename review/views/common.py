"""What the pages of the queue share."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from convlab.accounts.access import Request
from convlab.accounts.models import User
from review.models import Decision
from review.services import claims
from review.services.queue import QueueFilters

_UNDO_OFFERED = timedelta(minutes=30)


def go_to(request: Request, route: str, *args: int) -> HttpResponse:
    """Redirect, keeping the part of the queue that the reviewer is working through."""
    return redirect(reverse(route, args=args) + QueueFilters.read(request.GET).query)


def go_on(request: Request, after: int | None) -> HttpResponse:
    """To the next free candidate, or to the list if there is none."""
    pk = claims.claim_next(request.user, QueueFilters.read(request.GET), after=after)
    return go_to(request, "candidate", pk) if pk else go_to(request, "review")


def undoable(user: User) -> Decision | None:
    """The person's last decision, while it is fresh and has not become a frozen case."""
    own = Decision.objects.filter(by=user, inherited=False).order_by("-id")
    last = own.select_related("conversation__promotion__case").first()
    if last is None or last.created_at < timezone.now() - _UNDO_OFFERED:
        return None
    promotion = getattr(last.conversation, "promotion", None)
    return None if promotion and promotion.case.current_id else last


def reviewers() -> QuerySet[User]:
    return User.objects.filter(Q(is_reviewer=True) | Q(is_admin=True), is_active=True).order_by("username")


def authors() -> QuerySet[User]:
    return User.objects.filter(Q(is_author=True) | Q(is_admin=True), is_active=True).order_by("username")
