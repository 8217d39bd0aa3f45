"""Background work on a large suite."""

from django.core.exceptions import ValidationError
from django.template.loader import render_to_string

from cases.models import Suite
from cases.services.refreezing import change_terms_before
from cases.services.term_impact import impact_of
from cases.views.suite_jobs import finish_in_job, refusal_html
from cases.views.terms import posted_change, wanted_refreezing
from convlab.jobs.queue import posted_form
from convlab.jobs.task import current_attempt, task


@task("cases.term_impact", at_once=2)
def term_impact(suite_id: int) -> str:
    attempt = current_attempt.get()
    change = posted_change(posted_form(attempt.job)[0])
    impact = impact_of(Suite.objects.get(pk=suite_id), change, attempt.track)
    return render_to_string("cases/impact.html#touched", {"impact": impact, "change": change})


@task("cases.change_terms", in_steps=True)
def change_terms(suite_id: int) -> str:
    suite, attempt = Suite.objects.get(pk=suite_id), current_attempt.get()
    sent, _files = posted_form(attempt.job)
    done = str(sent["done"])
    if sent["refreezing"]:
        return finish_in_job(suite, done)
    change = posted_change(sent)
    wanted = wanted_refreezing(suite, change, sent, attempt.track)
    try:
        return finish_in_job(
            suite, done, lambda: change_terms_before(wanted, suite, change, attempt.job.by, attempt.track)
        )
    except ValidationError as error:
        return refusal_html(" ".join(error.messages))


@task("cases.refreeze", in_steps=True)
def refreeze(suite_id: int) -> str:
    return finish_in_job(Suite.objects.get(pk=suite_id))
