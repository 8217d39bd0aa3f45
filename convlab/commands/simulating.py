"""What `convlab simulate` does once Django is up."""

import argparse
import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from cases.messages import with_suggestion
from cases.models import Scenario, Suite
from convlab.commands import INCOMPLETE, UsageError
from convlab.commands.gating.progress import progress
from convlab.commands.snapshots import assistant_of, secrets_of, snapshot_of
from convlab.commands.target_options import assistant_from, confirm_side_effects, model_from
from convlab.terminal import harmless
from runs.analytics.simulations import SimulationOutcome, tally_of
from runs.models import Campaign, Run
from runs.reports.costs import expected
from runs.reports.simulation import conversation_reports
from runs.services.campaigns import CampaignPlan, start_campaign
from runs.services.forecasts import cost_of, of_campaign
from runs.services.lookup import suite_named
from runs.services.start_run import CannotStart
from runs.worker.in_process import play_in_process
from runs.worker.run_context import Keys

_MOST_CAUSES = 5


def simulate(args: argparse.Namespace) -> int:
    try:
        campaign, keys, concurrency = _start(args)
    except CannotStart as error:
        raise UsageError(str(error)) from None
    run = campaign.runs.get()
    with progress("Simulating") as show:
        finished = play_in_process(
            run, keys, concurrency=concurrency, on_progress=lambda run: show(run.done, 0, run.total)
        )
    reports = conversation_reports(run)
    written = not args.json or _write({"conversations": reports}, args.json)
    print(
        harmless(_summary(campaign, run, Counter(report["reason"] for report in reports if report["reason"])))
    )
    if plain := sum(len(report["plain_turns"]) for report in reports):
        turns = sum(len(report["turns"]) for report in reports)
        print(f"The model missed its step in {plain} of {turns} turns, which got plain wording.")
    if warnings := [report["warning"] for report in reports if report["warning"]]:
        print(harmless(f"Warning on {len(warnings)} of {len(reports)}: {warnings[0]}"))
    replied = any(turn["reply"] is not None for report in reports for turn in report["turns"])
    if not replied:
        cause = "never replied" if any(report["turns"] for report in reports) else "was never asked"
        print(f"convlab simulate: The assistant {cause}, so nothing was explored.", file=sys.stderr)
    return 0 if finished and replied and written else INCOMPLETE


def _start(args: argparse.Namespace) -> tuple[Campaign, Keys, int]:
    own, user, judge = assistant_from(args), model_from(args, "user"), model_from(args, "judge")
    suite = suite_named(args.suite)
    assistant, concurrency = assistant_of(args, own)
    confirm_side_effects(args, assistant.name, assistant.settings_value())
    plan = CampaignPlan(
        suite,
        _scenarios(suite, args.scenario),
        assistants=[assistant],
        simulators=[snapshot_of(user)] if user else [],
        judge=snapshot_of(judge) if judge else None,
        count=args.count,
        sample_rate=args.sample,
        cost_cap=args.cost_cap,
        variables=dict(args.var),
        label=args.label,
        allow_side_effects=True,
    )
    if args.seed is not None:
        plan = replace(plan, seed=args.seed)
    keys = Keys(
        assistant=secrets_of(own),
        per_minute=own.per_minute if own else None,
        judge=secrets_of(judge),
        simulator=secrets_of(user),
    )
    campaign = start_campaign(plan, None, here=True)
    print(harmless(f"convlab simulate: {expected(of_campaign(plan))}"), file=sys.stderr, flush=True)
    return campaign, keys, concurrency


def _scenarios(suite: Suite, keys: list[str] | None) -> list[Scenario]:
    stored = {scenario.key: scenario for scenario in suite.scenarios.filter(archived_at=None).order_by("id")}
    for key in keys or ():
        if key not in stored:
            raise UsageError(with_suggestion(f"There is no scenario “{key}”.", key, stored))
    return [scenario for key, scenario in stored.items() if not keys or key in keys]


def _write(report: dict[str, object], path: Path) -> bool:
    try:
        path.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        print(harmless(f"convlab simulate: Cannot write {path}: {error.strerror}."), file=sys.stderr)
        return False
    return True


def _summary(campaign: Campaign, run: Run, causes: Counter[str]) -> str:
    tally = tally_of(campaign)
    sections = {
        "How the conversations ended": tally.by_ending(),
        "Why some ended early": causes.most_common(_MOST_CAUSES),
        "Queued for review": tally.by_reason(),
    }
    lines = [f"{campaign}: {run.assistant} with {run.simulator} as the user, on {run.suite}"]
    for title, rows in sections.items():
        if rows:
            lines += ["", title, *(f"{count:>6}  {' '.join(str(text).split())}" for text, count in rows)]
    confirmed = tally.outcomes[SimulationOutcome.CONFIRMED]
    last = f"Goal confirmed in {confirmed} of {tally.complete} played to their end; {tally.queued} queued."
    spent = f"Tokens: {run.tokens_in + run.tokens_out or 'not counted'}. Cost: {cost_of(run)}."
    return "\n".join([*lines, "", spent, last])
