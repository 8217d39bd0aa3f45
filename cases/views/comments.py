"""Comments on a case: a panel that the editor loads."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from cases import events
from cases.models import Case, Comment
from cases.services.archived_suites import require_active
from convlab.accounts import audit
from convlab.accounts.access import Request


class _CommentForm(forms.Form):
    text = forms.CharField(
        max_length=10_000,
        widget=forms.Textarea({"rows": 2, "aria-label": _("Comment"), "placeholder": _("Leave a comment")}),
    )


def comments(request: Request, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    if request.method != "POST":
        return _panel(request, case, _CommentForm(prefix="comment"))
    if not request.user.may_run:
        raise PermissionDenied
    require_active(case.suite_id)
    form = _CommentForm(request.POST, prefix="comment")
    if form.is_valid():
        case.comments.create(author=request.user, text=form.cleaned_data["text"])
        audit.record(request.user, events.COMMENTED(case=case.key), case)
        form = _CommentForm(prefix="comment")
    return _panel(request, case, form)


@require_POST
def remove_comment(request: Request, pk: int) -> HttpResponse:
    comment = get_object_or_404(Comment, pk=pk)
    if comment.author != request.user and not request.user.is_admin:
        raise PermissionDenied
    require_active(comment.case.suite_id)
    comment.delete()
    audit.record(request.user, events.REMOVED_COMMENT(case=comment.case.key), comment.case)
    return HttpResponse()


def _panel(request: Request, case: Case, form: _CommentForm) -> HttpResponse:
    context = {"case": case, "comments": case.comments.select_related("author"), "form": form}
    return render(request, "cases/comments.html", context)
