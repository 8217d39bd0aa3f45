"""Settings: where to say that a gate has turned."""

from urllib.parse import urlsplit

from django import forms
from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from cases.models import Suite
from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role, User
from convlab.jobs.models import Job
from convlab.jobs.queue import enqueue
from runs import events
from runs.encryption import encrypt
from runs.models import Delivery, Webhook
from runs.targets.fields import checked_address
from runs.webhooks import new_secret


class WebhookForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"), max_length=200, help_text=gettext_lazy("Such as the channel’s name.")
    )
    address = forms.CharField(
        label=gettext_lazy("Webhook address"),
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "url"}),
        help_text=gettext_lazy("From Slack’s “Incoming Webhooks”, or your own. It is stored encrypted."),
    )
    suite = forms.ModelChoiceField(
        Suite.objects.active().order_by("name"),
        label=gettext_lazy("Suite"),
        required=False,
        empty_label=gettext_lazy("All suites"),
    )

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        try:
            checked_address(address.partition("?")[0])  # This one is never shown, so it may hold a token.
        except ValueError:
            message = _("Give a whole address that starts with http:// or https:// and holds no user name.")
            raise forms.ValidationError(message) from None
        return address

    def save(self, secret: str, by: User) -> None:
        address = self.cleaned_data["address"]
        webhook = Webhook.objects.create(
            name=self.cleaned_data["name"],
            suite=self.cleaned_data["suite"],
            language=get_language(),
            host=urlsplit(address).netloc,
            sealed_address=encrypt(address),
            sealed_secret=encrypt(secret),
        )
        audit.record(by, events.WEBHOOK_ADDED(name=webhook.name, host=webhook.host), webhook)


@never_cache
@requires(Role.ADMIN)
def webhooks(request: Request) -> HttpResponse:
    form, secret = WebhookForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        form.save(secret := new_secret(), request.user)
        form = WebhookForm()
    latest = Delivery.objects.filter(webhook=OuterRef("pk")).order_by("-id").values("id")[:1]
    stored = Webhook.objects.select_related("suite").annotate(latest=Subquery(latest)).order_by("id")
    deliveries = Delivery.objects.in_bulk([webhook.latest for webhook in stored if webhook.latest])
    jobs = Job.objects.filter(task__in=["runs.send_webhook", "runs.test_webhook"], finished_at=None)
    sending = {job.args[-1]: job for job in jobs}
    rows = [(webhook, deliveries.get(webhook.latest), sending.get(webhook.pk)) for webhook in stored]
    return render(request, "runs/webhooks.html", {"form": form, "secret": secret, "rows": rows})


@require_POST
@requires(Role.ADMIN)
def try_out(request: Request, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    enqueue("runs.test_webhook", webhook.pk)
    audit.record(request.user, events.WEBHOOK_TESTED(name=webhook.name), webhook)
    return redirect("webhooks")


@require_POST
@requires(Role.ADMIN)
def remove(request: Request, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    audit.record(request.user, events.WEBHOOK_REMOVED(name=webhook.name), webhook)
    webhook.delete()
    return redirect("webhooks")
