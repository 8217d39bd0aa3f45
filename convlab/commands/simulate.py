"""`convlab simulate`: let a simulated user play a suite's scenarios, and queue what needs a person."""

import argparse
from pathlib import Path

from convlab.commands import UsageError
from convlab.commands.arguments import add_variables, amount, label, positive_amount, whole_number
from convlab.commands.files import check_outputs
from convlab.commands.target_options import add_model_options, add_target_options, given
from convlab.startup import start_django

_LARGEST_SEED = 2**30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit codes: 0 played, whatever was found; 2 bad usage or input (nothing was sent); "
        "3 the assistant never replied, or interrupted."
    )
    add = parser.add_argument_group("what to play").add_argument
    add("--suite", metavar="NAME", required=True, help="a stored suite; its conversations are stored too")
    add("--scenario", metavar="ID", action="append", help="only this scenario; may be repeated")
    add_variables(add)
    add("--count", metavar="N", type=whole_number(1, 1000), default=1, help="play each scenario N times (1)")
    add("--sample", metavar="RATE", type=_rate, default=0, help="queue this share of the confirmed too (0)")
    add("--seed", metavar="N", type=whole_number(0, _LARGEST_SEED), help="of the first conversation (random)")

    add_target_options(parser)
    add_model_options(parser, "user")
    add_model_options(parser, "judge")

    add = parser.add_argument_group("the run").add_argument
    add("--label", metavar="TEXT", type=label, default="", help="its name under Explore")
    add("--cost-cap", metavar="AMOUNT", type=positive_amount, help="stop at this cost; needs prices")
    add("--json", metavar="FILE", type=Path, help="write every conversation here")


def run(args: argparse.Namespace) -> int:
    if not given(args, "user_url", "user_model"):
        raise UsageError("Name the model that plays the user: --user-url URL with --user-model M.")
    check_outputs(filter(None, [args.json]), filter(None, [args.system_prompt, args.target_file]))
    start_django()
    from convlab.commands.simulating import simulate

    return simulate(args)


def _rate(text: str) -> float:
    if (rate := amount(text)) > 1:
        raise argparse.ArgumentTypeError(f"expected a share from 0 to 1, such as 0.05, not {text!r}")
    return rate
