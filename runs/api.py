"""The API's runs: start a gate, follow it, cancel it, and fetch its report."""

from datetime import datetime
from typing import Any, Literal, cast

from django.http import FileResponse
from django.utils.translation import gettext as _
from ninja import Header, Router, Schema, Status
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from cases.values import Text, Verdict, storable
from cases.variables import Variables
from convlab.accounts.access import Request
from convlab.accounts.models import Role
from convlab.accounts.tokens import TokenAuth
from convlab.web.refusals import REFUSALS
from runs.analytics.figures import figures_of
from runs.engine.diagnosis.rounds import DEFAULT_CAP
from runs.engine.forecast import Forecast
from runs.engine.selection import Selection
from runs.models import Run
from runs.reports.baseline import Baseline
from runs.reports.costs import expected
from runs.services import forecasts
from runs.services.check_again import check_again
from runs.services.diagnoses.plans import for_run
from runs.services.diagnoses.start_diagnosis import MOST_CALLS, diagnose_run
from runs.services.finish_run import cancel_run
from runs.services.lookup import selected_keys, suite_named, target_named
from runs.services.start_run import CannotStart, new_run, start_gate
from runs.views.reports import report_file
from runs.worker.presence import is_unattended

router = Router(tags=["runs"])

_MAY_RUN = TokenAuth(Role.AUTHOR, Role.REVIEWER)
_KEY = Header("", alias="Idempotency-Key", max_length=200, description="Makes the start safe to send again.")


class Start(BaseModel):
    # A mistyped cap must not start a run without one.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    suite: Text = Field(description="The suite's name. Its frozen cases are played.")
    target: Text = Field(description="The name of the assistant's target.")
    label: Text = Field("", max_length=200, description="Shown with the run, such as a commit.")
    repeats: int = Field(1, ge=1, le=100)
    variables: Variables = Field({}, description="In place of the suite's. A case's own stay.")
    need: int | None = Field(None, ge=1, le=100, description="The repeats of a wording that must pass.")
    baseline: StrictInt | Baseline | None = Field(
        None, description="A gate's id, or what `--baseline` takes from a report. Its failures do not block."
    )
    fail_fast: bool = Field(False, description="End the run at the first case that blocks.")
    cases: tuple[Text, ...] | None = Field(None, description="Only these ids, each of which must exist.")
    tags: tuple[Text, ...] | None = Field(None, description="Only cases with one of these tags.")
    rerun: tuple[Text, ...] | None = Field(None, description="Only these ids, where they still exist.")
    token_cap: int | None = Field(None, ge=1, le=10**15)
    cost_cap: float | None = Field(None, gt=0, description="Needs a target with prices.")


class Diagnose(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cap: int = Field(DEFAULT_CAP, ge=1, le=MOST_CALLS, description="The most calls to spend.")
    allow_side_effects: bool = Field(False, description="Needed for a target that really does things.")


class CaseFigure(Schema):
    passed: int
    tested: int
    errors: int = Field(description="Cases that could not be tested. They are not among the tested.")


class RunState(Schema):
    id: int
    url: str = Field(description="The run's page.")
    suite: str
    target: str
    label: str
    finished: bool
    verdict: Literal["pass", "fail", "incomplete"] | None = Field(description="Null until it has finished.")
    partial: bool
    need: int | None = Field(description="The repeats of a wording that must pass, if not all.")
    baseline_from: datetime | None = Field(description="When the run began whose failures do not block.")
    replayed: bool = Field(description="It reuses earlier replies, and says nothing about today's assistant.")
    total: int = Field(description="Conversations in the run.")
    done: int
    not_passed: int = Field(description="Finished conversations that failed or erred.")
    figures: dict[str, CaseFigure] | None = Field(description="By kind of case, once a gate has finished.")
    unattended: bool = Field(description="No worker is alive to play it.")
    stopped: str | None = Field(description="Why it ended early.")
    started_at: datetime
    finished_at: datetime | None


class Expected(Forecast):
    text: str = Field(description="The same in words.")


@router.post("/runs/forecast", auth=_MAY_RUN, response={200: Expected, **REFUSALS}, operation_id="forecast")
def forecast(request: Request, body: Start) -> Expected:
    """The calls and the cost to expect of this start. Nothing is started. A null cost is unknown."""
    try:
        suite, target = suite_named(body.suite), target_named(body.target)
        only = selected_keys(suite, Selection(cases=body.cases, tags=body.tags, rerun=body.rerun))
    except CannotStart as error:
        raise HttpError(422, str(error)) from None
    may_stop = bool(body.fail_fast or body.token_cap or body.cost_cap)
    return _expected(forecasts.of_gate(suite, target, only, body.repeats, at_most=may_stop))


@router.post(
    "/runs", auth=_MAY_RUN, response={200: RunState, 201: RunState, **REFUSALS}, operation_id="start"
)
def start(
    request: Request,
    body: Start,
    key: str = _KEY,
) -> Status[RunState]:
    """Start a gate. With the Idempotency-Key of an earlier start, the answer is 200 and that run."""
    try:
        suite, target = suite_named(body.suite), target_named(body.target)
        prices = target.settings_value()
        if body.cost_cap and not prices.has_prices:
            raise CannotStart(
                _("A cost cap needs prices, and the target %(name)s has none.") % {"name": target}
            )
        fields = body.model_dump(
            include={"label", "repeats", "need", "fail_fast", "variables", "token_cap", "cost_cap"}
        )
        fields["baseline"] = _run(body.baseline) if isinstance(body.baseline, int) else None
        wanted = new_run(suite, Run.Kind.GATE, target, request.user, request_key=storable(key), **fields)
        only = selected_keys(suite, Selection(cases=body.cases, tags=body.tags, rerun=body.rerun))
        run = start_gate(wanted, only, body.baseline if isinstance(body.baseline, Baseline) else None)
        # A key that a pipeline forgot to vary must not answer for another commit, or a part for the whole.
        played = set(run.cases.values_list("case__key", flat=True)) if run.partial else None
        if played != only or any(
            getattr(run, name) != getattr(wanted, name) for name in (*fields, "baseline_from")
        ):
            raise HttpError(409, _("That idempotency key has already started a run with other settings."))
    except CannotStart as error:
        raise HttpError(422, str(error)) from None
    return Status(201 if run is wanted else 200, _state(request, run))


@router.get("/runs/{int:id}", response={200: RunState, **REFUSALS}, operation_id="status")
def status(request: Request, id: int) -> RunState:
    """How far a run is, and its verdict once it has finished."""
    return _state(request, _run(id))


@router.post(
    "/runs/{int:id}/cancel", auth=_MAY_RUN, response={200: RunState, **REFUSALS}, operation_id="cancel"
)
def cancel(request: Request, id: int) -> RunState:
    """End a run now. What was played is kept, and a finished run stays as it is."""
    cancel_run(_run(id), request.user)
    return _state(request, _run(id))


@router.post(
    "/runs/{int:id}/check-again",
    auth=_MAY_RUN,
    response={201: RunState, **REFUSALS},
    operation_id="check_again",
)
def check_run_again(request: Request, id: int) -> Status[RunState]:
    """Hold a finished gate's replies to today's frozen checks, in a new run. The assistant is not asked."""
    try:
        return Status(201, _state(request, check_again(_finished_gate(id), request.user)))
    except CannotStart as error:
        raise HttpError(422, str(error)) from None


@router.get("/runs/{int:id}/report", response={200: dict, **REFUSALS}, operation_id="report")
def report(
    request: Request, id: int, format: Literal["json", "jsonl", "junit", "html", "markdown"] = "json"
) -> FileResponse:
    """A finished gate's report, as `convlab gate` writes it."""
    return report_file(_finished_gate(id), format)


@router.post(
    "/runs/{int:id}/diagnose",
    auth=_MAY_RUN,
    response={200: RunState, 204: None, **REFUSALS},
    operation_id="diagnose",
)
def diagnose(request: Request, id: int, body: Diagnose) -> Status[RunState | None]:
    """Find the causes of a finished gate's failures.

    The answer is the run that plays the experiments, or 204 if there is nothing to diagnose. Once that run
    has finished, the gate's report carries the causes.
    """
    try:
        trial = diagnose_run(
            _finished_gate(id), request.user, body.cap, allow_side_effects=body.allow_side_effects
        )
    except CannotStart as error:
        raise HttpError(422, str(error)) from None
    return Status(200, _state(request, trial)) if trial else Status(204, None)


@router.post(
    "/runs/{int:id}/diagnose/forecast",
    auth=_MAY_RUN,
    response={200: Expected, **REFUSALS},
    operation_id="forecast_diagnosis",
)
def forecast_diagnosis(request: Request, id: int, body: Diagnose) -> Expected:
    """The calls and the cost to expect of diagnosing a finished gate. Nothing is started."""
    run = _finished_gate(id)
    return _expected(forecasts.of_diagnosis(for_run(run), run.assistant, body.cap))


def _expected(found: Forecast) -> Expected:
    return Expected(shares=found.shares, measured=found.measured, text=expected(found))


def _run(id: int) -> Run:
    if run := Run.objects.select_related("suite", "assistant").filter(pk=id).first():
        return run
    raise HttpError(404, _("There is no run %(id)s.") % {"id": id})


def _finished_gate(id: int) -> Run:
    run = _run(id)
    if run.kind != Run.Kind.GATE:
        raise HttpError(409, _("Run %(id)s is not a gate.") % {"id": id})
    if not run.finished_at:
        raise HttpError(409, _("Run %(id)s has not finished yet.") % {"id": id})
    return run


def _state(request: Request, run: Run) -> RunState:
    return RunState(
        id=run.pk,
        url=request.build_absolute_uri(run.get_absolute_url()),
        suite=run.suite.name,
        target=run.assistant.name,
        label=run.label,
        finished=run.finished_at is not None,
        # A trial's verdict is about experiments, and must not be taken for a gate's.
        verdict=cast(Any, run.verdict or None) if run.kind == Run.Kind.GATE else None,
        partial=run.partial,
        need=run.need,
        baseline_from=run.baseline_from,
        replayed=run.replayed,
        total=run.total,
        done=run.done,
        not_passed=run.conversations.filter(verdict__in=[Verdict.FAIL, Verdict.ERROR]).count(),
        figures=_figures(run) if run.finished_at and run.kind == Run.Kind.GATE else None,
        unattended=is_unattended(run),
        stopped=str(run.stop_reason) if run.stopped else None,
        started_at=run.created_at,
        finished_at=run.finished_at,
    )


def _figures(run: Run) -> dict[str, CaseFigure]:
    return {figure.kind: CaseFigure(**figure.data()) for figure in figures_of([run])[run.pk]}
