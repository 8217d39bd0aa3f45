"""How much of a provider's allowance is used, and how many calls it refuses.

python -m benchmarks.rate_limits [--simulated]
"""

import argparse
import json
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from benchmarks import gate_stored, mock
from benchmarks.limited_provider import Provider, measure
from benchmarks.process import run

_A_SECOND, _TIMES, _AT_ONCE = 20, 5, 32
_LIMITS = [(5, 1, 1200), (20, 1, 1200), (100, 1, 3000), (120, 60, 1200)]  # Calls, in seconds; calls to make.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", action="store_true", help="leave out the real gates")
    if not parser.parse_args().simulated:
        _real_gates()
    _simulated_limits()
    _simulated_overload()


def _real_gates() -> None:
    """Each must pass, so no turn is lost."""
    print("| gate | used | refused |\n|---|---|---|")
    with mock.running(a_second=_A_SECOND) as url, TemporaryDirectory() as folder:
        run("benchmarks.workload", _TIMES, file := Path(folder, "cases.yaml"))
        run("convlab", "gate", file, "--base-url", url, "--model", mock.MODEL, "--concurrency", _AT_ONCE)
        print(f"| file | {_as_the_mock_saw_it(url)} |", flush=True)
    with mock.running(a_second=_A_SECOND) as url, ExitStack() as running:
        gate_stored.start_services(running)
        gate_stored.prepare_gate(url, _TIMES, _AT_ONCE)()
        print(f"| stored, two workers | {_as_the_mock_saw_it(url)} |\n", flush=True)


def _as_the_mock_saw_it(url: str) -> str:
    with build_opener(ProxyHandler({})).open(f"{url}/calls") as answer:
        calls = json.load(answer)
    accepted = sum(was_accepted for _, was_accepted in calls)
    allowed = _A_SECOND * (calls[-1][0] - calls[0][0] + 1)
    return f"{accepted / allowed:.0%} | {1 - accepted / len(calls):.1%}"


def _simulated_limits() -> None:
    """Each row is the range over three ways of counting, with and without headers."""
    print("| allowance | workers | used | refused | most lost | with retries alone: refused | most lost |")
    print("|---" * 7 + "|")
    for limit, period, calls in _LIMITS:
        kinds = [partial(Provider, kind, limit, period) for kind in ("fixed", "sliding", "bucket")]
        alone = [measure(make(), calls=calls, follow=False) for make in kinds]
        for workers in (1, 4):
            runs = [
                measure(make(headers=headers), workers=workers, calls=calls)
                for make in kinds
                for headers in (False, True)
            ]
            print(
                f"| {limit} in {period} s | {workers} | {_range([one.used for one in runs], '.0%')} "
                f"| {_range([one.refused for one in runs], '.1%')} | {max(one.lost for one in runs)} "
                f"| {_range([one.refused for one in alone], '.0%')} | {max(one.lost for one in alone)} |"
            )


def _simulated_overload() -> None:
    print("\n| refused at random | time | with retries alone |\n|---|---|---|")
    for stray in (0.02, 0.1, 0.25):
        now, alone = (
            measure(Provider("bucket", 10_000, stray=stray), calls=3000, follow=follow)
            for follow in (True, False)
        )
        print(f"| {stray:.0%} | {now.seconds:.0f} s | {alone.seconds:.0f} s |")


def _range(shares: list[float], form: str) -> str:
    return f"{min(shares):{form}} to {max(shares):{form}}"


if __name__ == "__main__":
    main()
