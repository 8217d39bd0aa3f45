"""Background work around runs. Their conversations have leases of their own: see `runs.worker`."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from cases.editor.actions import check_value
from cases.forms.proposals import posted_proposal
from cases.models import Case, Suite
from convlab.jobs.queue import posted_form
from convlab.jobs.task import current_attempt, task
from convlab.web import params
from runs import webhooks
from runs.engine.verdicts import conversation_verdict
from runs.models import Conversation, Delivery, Run, Webhook
from runs.news import delivery, reminders
from runs.services import proposal_help
from runs.services.after_run import after_run
from runs.services.asking_the_model import NoSuggestions
from runs.services.check_suggestions import suggest
from runs.services.judge_probes import end_probe, run_probe
from runs.services.schedules import start_due
from runs.services.trial_results import assistants
from runs.views.connection_test import findings_html
from runs.views.correction_preview import preview_html
from runs.views.suite_reading import effect_html, switch_html


@task("runs.after_run")
def wrap_up(run_id: int) -> None:
    after_run(Run.objects.get(pk=run_id))


@task("runs.send_webhook", tries=5, pause=15, at_once=4, on_give_up=webhooks.note_delivery)
def send_webhook(run_id: int, webhook_id: int) -> None:
    if webhook := Webhook.objects.filter(pk=webhook_id).first():
        webhooks.send_webhook(Run.objects.get(pk=run_id), webhook)


@task("runs.test_webhook", on_give_up=lambda error, pk: webhooks.note_delivery(error, None, pk))
def send_test(webhook_id: int) -> None:
    if webhook := Webhook.objects.filter(pk=webhook_id).first():
        (webhooks if webhook.kind == Webhook.Kind.SIGNED else delivery).send_test(webhook)


@task("runs.send_news", tries=5, pause=15, at_once=4, on_give_up=delivery.give_up)
def send_news(delivery_id: int) -> None:
    if row := Delivery.objects.filter(pk=delivery_id).first():
        delivery.deliver(row)


@task("runs.remind_of_excuses", every=reminders.LOOK_EVERY)
def remind_of_excuses() -> None:
    reminders.remind_of_excuses()


@task("runs.start_scheduled", every=timedelta(seconds=10))
def start_scheduled() -> None:
    start_due(timezone.now())


@task("runs.probe_judge", on_give_up=end_probe)
def probe_judge(judge_id: int) -> None:
    run_probe(judge_id)


@task("runs.suggest_checks", at_once=4)
def suggest_checks(case_id: int) -> str:
    """The editor's "Ask the model"."""
    job, case = current_attempt.get().job, Case.objects.get(pk=case_id)
    asked, _files = posted_form(job)
    assert job.by
    context: dict[str, object]
    try:
        checks = suggest(case, job.by, params.text(asked, "place"), params.text(asked, "reply"))
        context = {"suggestions": [(check, check_value(check)) for check in checks]}
    except NoSuggestions as error:
        context = {"refusal": str(error)}
    return render_to_string("runs/trials/suggestions.html", context)


@task("runs.try_proposal", at_once=4, tries=1)  # A second try would send its turns again.
def try_proposal(suite_id: int) -> str:
    suite, (asked, _files) = Suite.objects.get(pk=suite_id), posted_form(current_attempt.get().job)
    context: dict[str, object]
    try:
        if not (target := assistants().filter(pk=params.number(asked, "target") or 0).first()):
            raise ValidationError(_("That assistant is no longer there. Reload the page to choose another."))
        played = proposal_help.try_proposal(suite, posted_proposal(suite, asked), target)
        context = {"target": target, "played": played, "verdict": conversation_verdict(played)}
    except ValidationError as error:
        context = {"refusal": error.message}
    return render_to_string("runs/proposals/trial.html", context)


@task("runs.reword_proposal", at_once=4)
def reword_proposal(suite_id: int) -> str:
    suite, (asked, _files) = Suite.objects.get(pk=suite_id), posted_form(current_attempt.get().job)
    context: dict[str, object]
    try:
        context = {"wordings": proposal_help.better_wordings(suite, posted_proposal(suite, asked))}
    except ValidationError as error:
        context = {"refusal": error.message}
    except NoSuggestions as error:
        context = {"refusal": str(error)}
    return render_to_string("runs/proposals/wordings.html", context)


@task("runs.try_target", tries=1, at_once=4)
def try_target(target_id: int | None = None) -> str:
    """The connection test. It has one try, because a message may do things."""
    attempt = current_attempt.get()
    sent, _files = posted_form(attempt.job)
    return findings_html(target_id, sent, attempt)


@task("runs.try_reading")
def try_reading(suite_id: int) -> str:
    attempt, doing = current_attempt.get(), _("Trying it on the stored replies…")
    return effect_html(Suite.objects.get(pk=suite_id), lambda done, total: attempt.report(doing, done, total))


@task("runs.switch_reading", in_steps=True)
def switch_reading(suite_id: int) -> str:
    return switch_html(Suite.objects.get(pk=suite_id), current_attempt.get())


@task("runs.try_correction", at_once=4)
def try_correction(conversation_id: int, number: int) -> str:
    attempt, doing = current_attempt.get(), _("Trying it on the stored replies…")
    chosen, _files = posted_form(attempt.job)
    conversation = Conversation.objects.get(pk=conversation_id)
    return preview_html(conversation, number, chosen, lambda done, total: attempt.report(doing, done, total))
