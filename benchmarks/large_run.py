"""Pages of `convlab serve` while it plays 12,000 cases, and that run's page against one of 120."""

import json
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks import mock, workload
from tests.support.services import Installation, free_port

_PROGRAMS = "tests.support.programs"
_AIM = 2
_TIMES = {"small": 1, "large": 100}
_LISTS = {"overview": "", "runs": "runs/", "cases": "cases/", "review": "review/"}

Open = Callable[[str], tuple[float, str]]


def measure(database: str, rounds: int, **env: str) -> None:
    with ExitStack() as running:
        url = running.enter_context(mock.running())
        site = Installation(Path(running.enter_context(TemporaryDirectory())), REDIS_URL="", **env)
        running.callback(site.close)
        for name, times in _TIMES.items():
            (site.home / "cases.json").write_text(json.dumps(workload.case_file(times)))
            site.run("import", "cases.json", "--suite", name, "--freeze").check_returncode()
        port, cookie = free_port(), site.call(f"{_PROGRAMS}.add_target_and_sign_in", url, mock.MODEL)
        site.start("serve", "--port", port)
        get = _opener(port, cookie)

        small, _suite = site.call(f"{_PROGRAMS}.start_gate", "small")
        _while_playing(get, small, {})
        large, suite = site.call(f"{_PROGRAMS}.start_gate", "large")
        pages = {name: f"/{path}?suite={suite}" for name, path in _LISTS.items()}
        pages |= {"the large run": f"/runs/{large}/", "a finished run": f"/runs/{small}/"}
        busy = _while_playing(get, large, pages)
        site.call(f"{_PROGRAMS}.wait_until_idle", 600)
        print(f"\nOn {database}, while {workload.CASES * _TIMES['large']:,} cases are played:\n")
        _against_rest(get, busy, pages, rounds)
        _compare(get, small, large, rounds)


def _opener(port: int, cookie: str) -> Open:
    direct = build_opener(ProxyHandler({}))

    def get(path: str) -> tuple[float, str]:
        started = time.perf_counter()
        with direct.open(Request(f"http://127.0.0.1:{port}{path}", headers={"Cookie": cookie})) as response:
            page = response.read().decode()
        if not response.url.endswith(path):
            raise RuntimeError(f"{path} led to {response.url}.")
        return time.perf_counter() - started, page

    return get


def _while_playing(get: Open, run: int, pages: dict[str, str]) -> dict[str, list[float]]:
    """The seconds that each page took, up to and including the first view of the finished run."""
    taken = defaultdict(list)
    while True:
        seconds, page = get(f"/runs/{run}/")
        if "Cancel the run" not in page:
            if "Ready to ship" not in page:
                raise RuntimeError("The run did not pass.")
            return taken | {"the large run, first seen finished": [seconds]}
        for name, path in pages.items():
            taken[name].append(get(path)[0])
        time.sleep(1)


def _against_rest(get: Open, busy: dict[str, list[float]], pages: dict[str, str], rounds: int) -> None:
    print(f"| page | median | slowest | requests | at rest | ratio (aim {_AIM}) |\n" + "|---" * 6 + "|")
    for name, taken in busy.items():
        rest = _ms([get(pages.get(name, pages["the large run"]))[0] for _ in range(rounds)])
        playing = f"{_ms(taken):.0f} ms | {1000 * max(taken):.0f} ms | {len(taken)}"
        print(f"| {name} | {playing} | {rest:.0f} ms | {_ms(taken) / rest:.2f}× |")
    # Both were opened in turns, so whatever else keeps the server busy cancels out.
    own_work = _ms(busy["the large run"]) / _ms(busy["a finished run"])
    print(f"\nMeanwhile, the large run against a finished run: {own_work:.2f}×")


def _compare(get: Open, small: int, large: int, rounds: int) -> None:
    print("\n| page | 120 cases | 12,000 cases | ratio |\n" + "|---" * 4 + "|")
    for name, path in {"run": "", "analysis": "analysis/", "second page": "?page=2"}.items():
        pairs = [[get(f"/runs/{run}/{path}")[0] for run in (small, large)] for _ in range(rounds)]
        few, many = (_ms(list(taken)) for taken in zip(*pairs, strict=True))
        print(f"| {name} | {few:.1f} ms | {many:.1f} ms | {many / few:.2f}× |", flush=True)


def _ms(taken: list[float]) -> float:
    return 1000 * statistics.median(taken)
