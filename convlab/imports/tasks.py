"""Writing an import that someone has confirmed on the upload page."""

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from cases.formats.errors import FormatError
from cases.script import Kind
from convlab.imports import preview
from convlab.imports.forms import UploadForm
from convlab.imports.outcome import ImportOutcome
from convlab.jobs.queue import posted_form
from convlab.jobs.task import current_attempt, task
from review.services.queue import waiting_count


@task("imports.import_files", at_once=2)
def import_files() -> str | None:
    return _import(escalations=False)


@task("imports.add_escalations", at_once=2)
def add_escalations() -> str | None:
    return _import(escalations=True)


def _import(*, escalations: bool) -> str | None:
    attempt = current_attempt.get()
    form = UploadForm(*posted_form(attempt.job), escalations=escalations)
    if not form.is_valid():
        return render_to_string("imports/preview.html", {"form": form})
    stages = {"comparing": _("Comparing with the suite…"), "writing": _("Writing…")}
    attempt.report(_("Reading…"), 0, 0)
    try:
        assert attempt.job.by
        job = form.job(form.reader().read(form.uploads()), attempt.job.by)
        job.on_progress = lambda stage, done, total: attempt.report(stages[stage], done, total)
        # In one transaction with the writing, since a second try would make a second new suite.
        job.run(then=lambda outcome: attempt.finish(_done(form, outcome)))
    except FormatError as error:
        return render_to_string("imports/preview.html", {"form": form, "refusal": str(error)})
    return None


def _done(form: UploadForm, outcome: ImportOutcome) -> str:
    context: dict[str, object] = {"form": form, "outcome": outcome, "suite": outcome.plan.suite}
    context |= {"lacks_judge": preview.lacks_judge(outcome.plan), "waiting": waiting_count()}
    kinds = {case.value.kind for case in outcome.plan.cases}
    context["only_questions"] = kinds == {Kind.QUESTION} and len(outcome.plan.cases) > 1
    return render_to_string("imports/done.html", context)
