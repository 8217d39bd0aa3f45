"""`convlab gate --server`: a server's workers play, and this process waits for the report."""

import argparse
import time
import uuid
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import httpx2

from convlab.commands import UsageError
from convlab.commands.gating import earlier_reports, garbage_collection, options
from convlab.commands.gating.errors import NoVerdict, say
from convlab.commands.gating.interruption import Interruption
from convlab.commands.gating.progress import progress
from convlab.commands.gating.server import Server, ServerRefused, lines_of, read_json
from convlab.commands.target_options import secret_from
from runs.reports.as_json import read_lines
from runs.reports.report import Report

State = dict[str, Any]
"""A run as the API describes it."""

_JOINED = "This is the run that the idempotency key started at {}. It says nothing about later changes."


def gate(args: argparse.Namespace, interruption: Interruption) -> Report:
    if not (token := secret_from("CONVLAB_TOKEN")):
        raise UsageError("--server needs a token in CONVLAB_TOKEN. Make one under Settings, API tokens.")
    server = Server(args.server, token, interruption)
    body = {name: getattr(args, name) for name in ("suite", "target", "label", "token_cap", "cost_cap")}
    body["repeats"] = args.repeats or 1
    baseline = earlier_reports.baseline(args)
    newer = {
        "variables": dict(args.var or ()),
        "need": options.need(args, body["repeats"]),
        "baseline": baseline and baseline.model_dump(mode="json"),
        "fail_fast": args.fail_fast,
    }
    body |= {name: value for name, value in newer.items() if value}  # An older server refuses these keys.
    body |= options.selection(args).dump()
    garbage_collection.resume()
    _say_forecast(server, "runs/forecast", body)
    interruption.defer()  # From here on there may be a run to cancel.
    try:
        headers = {"Idempotency-Key": args.idempotency_key or uuid.uuid4().hex}
        is_new, run = server.call("POST", "runs", body, headers=headers, read=_started)
    except ServerRefused as error:
        raise UsageError(str(error)) from None
    say(f"Following {run['url']}")
    try:
        run = _wait(server, run, interruption, diagnosing=False)
        if args.diagnose and not (interruption.happened or run["stopped"]):
            _diagnose(server, run, args, interruption)
        report = server.call("GET", f"runs/{run['id']}/report?format=jsonl", read=_report)
        if report.verdict != run["verdict"]:
            raise NoVerdict("The server's report disagrees with its verdict.")
    except (ServerRefused, NoVerdict) as error:
        raise NoVerdict(f"{error}\nThe run may still be going: {run['url']}") from None
    report.amend(url=run["url"])
    if args.idempotency_key and not is_new:
        joined = _JOINED.format(run["started_at"])
        report.amend(warnings=(*report.about.warnings, joined))
    return report


def _say_forecast(server: Server, path: str, body: State) -> None:
    # An older server has none, and what is wrong with the start, the start says.
    with suppress(ServerRefused):
        if text := (server.call("POST", path, body) or {}).get("text"):
            say(text)


def _started(response: httpx2.Response) -> tuple[bool, State]:
    return response.status_code == HTTPStatus.CREATED, read_json(response)


def _report(response: httpx2.Response) -> Report:
    return read_lines(lines_of(response))


def _diagnose(server: Server, run: State, args: argparse.Namespace, interruption: Interruption) -> None:
    asked = {"cap": args.diagnose_cap, "allow_side_effects": args.allow_side_effects}
    body = {name: value for name, value in asked.items() if value}  # An older server knows only the cap.
    _say_forecast(server, f"runs/{run['id']}/diagnose/forecast", body)
    try:
        trial = server.call("POST", f"runs/{run['id']}/diagnose", body)
    except ServerRefused as error:
        say(f"No diagnosis: {error}")  # The verdict stands without one.
        return
    if trial:
        _wait(server, trial, interruption, diagnosing=True)


def _wait(server: Server, run: State, interruption: Interruption, *, diagnosing: bool) -> State:
    pause, warned = 0.1, False
    with progress("Diagnosing" if diagnosing else "Playing") as show:
        while not run["finished"]:
            if diagnosing:
                show(run["done"], 0, 0)
            else:
                show(run["done"], run["not_passed"], run["total"])
            if run["unattended"] and not warned:
                warned = True
                say("No worker is alive on the server. The run waits for one.")
            time.sleep(pause)
            pause = min(1.5 * pause, 1)
            if interruption.happened:
                run = server.call("POST", f"runs/{run['id']}/cancel")
            else:
                run = server.call("GET", f"runs/{run['id']}")
    return run
