"""The gate's options, and what can be found wrong with them before anything is sent."""

import argparse
import json
from pathlib import Path

from cases.values import Verdict
from convlab.commands import UsageError
from convlab.commands.arguments import add_variables, label, positive_amount, whole_number
from convlab.commands.files import check_outputs, read_file
from convlab.commands.target_options import add_model_options, add_target_options, given
from runs.engine.selection import Selection
from runs.targets.base import Settings

_EXIT_CODES = (
    "Exit codes: 0 pass, 1 fail, 2 bad usage or input (nothing was sent), 3 incomplete or interrupted."
)
_NAME_A_TARGET = ("target", "target_file", "base_url", "model", "system_prompt", "param")
_DECIDED_BY_SERVER = (
    *("base_url", "model", "system_prompt", "param", "judge_url", "judge_model", "judge_param"),
    *("judge_probe", "target_file", "concurrency", "timeout", "retries", "price_in", "price_out"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s FILE... TARGET [OPTIONS]\n"
        "       %(prog)s --suite NAME TARGET [OPTIONS]\n"
        "       %(prog)s --suite NAME --target NAME --server URL [OPTIONS]\n"
        "       %(prog)s FILE... --replay REPORT.json [TARGET] [OPTIONS]\n"
        "TARGET is --target NAME, --target-file FILE, or --base-url URL --model M."
    )
    parser.epilog = _EXIT_CODES

    add = parser.add_argument_group("what to play").add_argument
    add("files", metavar="FILE", nargs="*", type=Path, help="case files; nothing is stored")
    add("--suite", metavar="NAME", help="a stored suite's frozen cases; the run is stored")
    add("--server", metavar="URL", help="have this server play them, with the token in CONVLAB_TOKEN")
    add("--case", metavar="ID", action="append", help="only this case; may be repeated")
    add("--tag", metavar="TAG", action="append", help="only cases with this tag; may be repeated")
    add("--rerun", metavar="FILE", type=Path, help="only cases that did not pass in this --json report")
    add_variables(add)
    add("--repeats", metavar="N", type=whole_number(1, 100), help="play each wording N times (1)")
    add(
        "--replay",
        metavar="FILE",
        type=Path,
        help="hold this --json report's replies to today's checks; a TARGET plays what it cannot answer",
    )

    add = parser.add_argument_group("what blocks").add_argument
    add("--need", metavar="K", type=whole_number(1, 100), help="a wording passes if K repeats pass (all)")
    add("--baseline", metavar="FILE", type=Path, help="checks that failed in this --json report do not block")
    add("--fail-fast", action="store_true", help="stop at a case that blocks; last time's failures go first")

    add_target_options(parser)
    add_model_options(parser, "judge").add_argument(
        "--judge-probe", metavar="FILE", type=Path, help="how it did, as `convlab probe --json` wrote it"
    )

    add = parser.add_argument_group("the run").add_argument
    add("--label", metavar="TEXT", type=label, default="", help="shown with the run, such as a commit")
    add(
        "--idempotency-key",
        metavar="KEY",
        type=_key,
        help="with --server: the same key again joins the first run",
    )
    add("--token-cap", metavar="N", type=whole_number(1, 10**15), help="send no more turns after N tokens")
    add("--cost-cap", metavar="AMOUNT", type=positive_amount, help="the same for cost; needs prices")
    add("--diagnose", action="store_true", help="find the cause of each failure by experiment")
    add("--diagnose-cap", metavar="N", type=whole_number(1, 100_000), help="at most N calls for that (5000)")

    add = parser.add_argument_group("reports").add_argument
    add("--json", metavar="FILE", type=Path, help="every turn and check")
    add("--junit", metavar="FILE", type=Path, help="one test for each case")
    add("--html", metavar="FILE", type=Path, help="one page that needs nothing else")
    add("--markdown", metavar="FILE", type=Path, help="a short one for a pull request or a job summary")


def check(args: argparse.Namespace) -> None:
    if args.files and args.suite:
        raise UsageError("Give case files or --suite NAME, not both.")
    if not (args.files or args.suite):
        raise UsageError("Say what to play: case files, or --suite NAME.")
    if args.server is not None:
        if not (args.server and args.suite and args.target):
            raise UsageError("--server URL plays what that server has: give --suite NAME and --target NAME.")
        if args.replay:
            raise UsageError("--replay does not go with --server. Use “Check again” on the run's page.")
        if extra := given(args, *_DECIDED_BY_SERVER):
            raise UsageError(f"{extra[0]} does not go with --server, where the target's settings decide.")
    elif args.idempotency_key is not None:
        raise UsageError("--idempotency-key needs --server.")
    if args.diagnose_cap and not args.diagnose:
        raise UsageError("--diagnose-cap needs --diagnose.")
    if args.diagnose and only_replays(args):
        raise UsageError("--diagnose asks the assistant, so with --replay it needs a TARGET.")
    if args.diagnose and args.fail_fast:
        raise UsageError("--diagnose needs a run that was played to its end. Leave out --fail-fast.")
    # A report that took its baseline's place would excuse today's new failures in the next run.
    # With a TARGET a replay's report has all that the earlier one had, and may take its place.
    inputs = [*args.files, args.system_prompt, args.target_file, args.baseline]
    inputs += [args.replay] * only_replays(args)
    check_outputs(outputs(args).values(), filter(None, inputs))


def need(args: argparse.Namespace, repeats: int) -> int | None:
    """None where all must pass."""
    if args.need and args.need > repeats:
        raise UsageError(f"--need {args.need} cannot be met with --repeats {repeats}. Give more repeats.")
    return args.need if args.need != repeats else None


def only_replays(args: argparse.Namespace) -> bool:
    return bool(args.replay) and not given(args, *_NAME_A_TARGET)


def may_spend_less(args: argparse.Namespace) -> bool:
    return bool(args.fail_fast or args.token_cap or args.cost_cap or args.replay)


def check_prices(args: argparse.Namespace, settings: Settings) -> None:
    if args.cost_cap and not only_replays(args) and not settings.has_prices:
        raise UsageError("--cost-cap needs the assistant's prices: give --price-in and --price-out.")


def outputs(args: argparse.Namespace) -> dict[str, Path]:
    return {name: path for name in ("json", "junit", "html", "markdown") if (path := getattr(args, name))}


def selection(args: argparse.Namespace) -> Selection:
    return Selection(cases=args.case, tags=args.tag, rerun=_not_passed(args.rerun) if args.rerun else None)


def _key(text: str) -> str:
    if not (text.isascii() and text.isprintable() and 0 < len(text) <= 200):
        raise argparse.ArgumentTypeError("expected 1 to 200 ASCII characters")
    return text


def _not_passed(path: Path) -> tuple[str, ...]:
    try:
        cases = json.loads(read_file(path))["cases"]
        return tuple(str(case["id"]) for case in cases if case["verdict"] != Verdict.PASS)
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"--rerun needs a report that --json wrote, and {path} is not one.") from None
