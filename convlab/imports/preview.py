"""What the preview shows of an import that has not happened."""

from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from cases.checks.judged import Judged
from cases.formats.errors import FormatError
from cases.formats.foreign_checks import SAYS
from cases.formats.masking import KINDS
from cases.formats.sheets.columns import ROLES, base_in
from convlab.accounts.models import User
from convlab.imports.forms import UploadForm
from convlab.imports.outcome import ImportOutcome
from convlab.imports.plan import Change, ImportPlan
from runs.services.transcripts import played_turns
from runs.services.trial_results import judge_of

_ITEMS = 25
_TRANSCRIPTS = 5
_LINES = 2000  # Of notes and of replacements, which scroll.
_COLUMNS = 60
_SHORT_ANSWER = 4  # Words.
_LEADING_ROLES = ("user", "role", "goal", "term")  # A table of any kind has one of these.


def context_of(form: UploadForm, by: User) -> dict[str, Any]:
    context: dict[str, Any] = {"form": form}
    if not form.has_source or not form.is_valid():
        return context
    reader = form.reader()
    try:
        founds = reader.read(form.uploads())
        job = form.job(founds, by)
        context |= _of_outcome(job.preview())
        context |= {
            "kept": job.keep,
            "formats": dict.fromkeys(found.format for found in founds if found.format),
        }
    except FormatError as error:
        context["refusal"] = str(error)
    chosen_from = (column for column in reader.columns.values() if not base_in([column.heading]))
    columns = list(islice(chosen_from, _COLUMNS))
    return context | {
        "encodings": list(islice(reader.encodings.items(), _ITEMS)),
        "columns": columns,
        "chosen": form.chosen_roles(),
        "roles": {name: _(role.label) for name, role in ROLES.items()} | {"": _("Do not use")},
        "needs_roles": bool(columns) and not any(column.role in _LEADING_ROLES for column in columns),
        "has_expected": any(column.role == "expected" for column in columns),
        "has_answers": any(column.role in ("expected", "reply") for column in columns),
    }


def lacks_judge(plan: ImportPlan) -> bool:
    """One judged check without a judge stops the whole gate from starting."""
    return any(case.value.needs_judge for case in plan.cases) and not (plan.suite.pk and judge_of(plan.suite))


def _are_short(plan: ImportPlan) -> bool:
    """Whether the expected answers are values, such as "14 days", which a right reply would repeat."""
    checks = (check for case in plan.cases for turn in case.value.turns for check in turn.expect)
    answers = [check.value.removeprefix(SAYS) for check in checks if isinstance(check, Judged)]
    return bool(answers) and all(len(answer.split()) <= _SHORT_ANSWER for answer in answers)


def _of_outcome(outcome: ImportOutcome) -> dict[str, Any]:
    plan = outcome.plan
    # What needs a look comes first, and what stays the same last.
    cases = sorted(
        plan.cases, key=lambda case: (not (case.problems or case.remarks), case.change == Change.SAME)
    )
    new = [arrival for arrival in outcome.arrivals if arrival.is_new]
    replacements = [
        (replacement, _(KINDS[replacement.kind])) for arrival in new for replacement in arrival.replacements
    ]
    return {
        "outcome": outcome,
        "lacks_judge": lacks_judge(plan),
        "short_answers": _are_short(plan),
        "notes": outcome.notes[:_LINES],
        "more_notes": max(0, len(outcome.notes) - _LINES),
        "cases": cases[:_ITEMS],
        "scenarios": plan.scenarios[:_ITEMS],
        "transcripts": [
            (arrival, played_turns(arrival.transcript))
            for arrival in (new or outcome.arrivals)[:_TRANSCRIPTS]
        ],
        "replacements": replacements[:_LINES],
        "more_replacements": max(0, len(replacements) - _LINES),
        "new_conversations": bool(new),
    }
