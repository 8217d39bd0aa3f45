"""Any mix of results gives the same counts in every place that shows them."""

import asyncio
import json
import re
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from typing import NamedTuple
from xml.etree import ElementTree

from django.test import Client
from django.urls import reverse
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from cases.services.drafts import labelled
from cases.transcript import Reply
from convlab.accounts import tokens
from runs import reasons, webhooks
from runs.analytics.summaries import summary_of
from runs.engine.play import play
from runs.engine.played import Ended, Ending
from runs.engine.scripted import ScriptedUser
from runs.engine.verdicts import conversation_verdict
from runs.reports.as_text import print_summary
from runs.reports.build import allowance_for, case_report, conversation_report
from runs.reports.report import Report
from runs.reports.stored import report_of
from runs.reports.writers import WRITERS
from runs.services.finish_run import stop_run
from runs.targets.base import TargetError
from runs.worker import leases
from runs.worker.recording import UnstoredProgress, record
from tests.support import making
from tests.support.routes import undone
from tests.support.shop import table, words

KINDS = {"conversation": "Conversations", "question": "Single questions"}


class Planned(NamedTuple):
    """A try has a letter for each turn: it passes, fails, errs, or is cut off (x) by a cancelling."""

    tries: tuple
    known: bool = False

    @property
    def kind(self):
        return "conversation" if len(self.tries[0]) > 1 else "question"

    def standing(self):
        """From the manual, and by other means than the product's."""
        failed = sum("f" in turns for turns in self.tries)
        passed = sum(set(turns) == {"p"} for turns in self.tries)
        untested = bool({"e", "x"} & set("".join(self.tries)))
        if failed and not self.known:
            return "flaky" if passed else "fail"
        if untested:
            return "error"
        return "known" if failed else "mended" if self.known else "pass"


@st.composite
def plans(draw):
    repeats = draw(st.integers(1, 3))
    kinds = (["p", "p", "p", "f", "e", "x"], ["pp", "pp", "pp", "pf", "fp", "ff", "fe", "pe", "fx", "xx"])
    tries = st.one_of(*(st.tuples(*[st.sampled_from(kind)] * repeats) for kind in kinds))
    return draw(st.lists(st.builds(Planned, tries, st.booleans()), min_size=1, max_size=6))


class Answering:
    def __init__(self, letters):
        self.letters = letters

    async def send(self, history, user, tool_results):
        if self.letters[len(history)] in "ex":
            raise TargetError(reasons.CRASHED(error="Planned"))
        return Reply(text="right" if self.letters[len(history)] == "p" else "wrong")


def played_as(case, letters):
    played = asyncio.run(play(ScriptedUser(case), Answering(letters)))
    if "x" not in letters:
        return played
    ending = Ending(ended=Ended.STOPPED, reason=reasons.CANCELLED())
    return played.model_copy(update={"turns": played.turns[:-1], "ending": ending})


def stored_gate(plan, target, **fields):
    """Stored as a worker stores it, and cancelled if a try is cut off. Also what each case played."""
    suite, plays = making.suite(), {}
    for number, planned in enumerate(plan):
        turns = [
            {"user": f"Turn {at}", "expect": [{"mentions": "right"}]} for at in range(len(planned.tries[0]))
        ]
        case = making.case(suite, f"c{number}", *turns, known_failure="Later" * planned.known)
        script = labelled(case, case.current.value())
        plays[case.key] = (script, [played_as(script, letters) for letters in planned.tries])
    run = making.gate(suite, target, repeats=len(plan[0].tries), **fields)
    leases.claim(100)
    batch = []
    for row in run.conversations.select_related("run_case__case"):
        played = plays[row.run_case.case.key][1][row.repeat - 1]
        ending = played.ending
        done = {"state": "done", "verdict": conversation_verdict(played), "ended": ending.ended}
        done["end_reason"] = ending.reason and ending.reason.dump()
        batch.append(UnstoredProgress(row, list(played.turns), None if ending.ended == "stopped" else done))
    record(batch)
    stop_run(run.pk, reasons.CANCELLED())
    run.refresh_from_db()
    return run, plays.values()


def file_report(about, plays, target):
    report = Report(about)
    for script, tries in plays:
        conversations = [conversation_report(played, 0, repeat) for repeat, played in enumerate(tries, 1)]
        report.add(case_report(script, conversations, target.settings_value(), allowance_for(script, about)))
    return report


class Expected:
    def __init__(self, plan):
        self.standings = {f"c{number}": planned.standing() for number, planned in enumerate(plan)}
        self.counts = {kind: Counter(p.standing() for p in plan if p.kind == kind) for kind in KINDS}
        self.all = Counter(self.standings.values())
        self.figures = {
            kind: {
                "passed": counts["pass"] + counts["mended"],
                "tested": counts.total() - counts["error"],
                "errors": counts["error"],
            }
            for kind, counts in self.counts.items()
        }
        green = not self.all["error"] and self.all["pass"]
        self.verdict = "fail" if self.all["fail"] + self.all["flaky"] else "pass" if green else "incomplete"

    def sentences(self):
        for kind, figure in self.figures.items():
            parts = ["{passed} of {tested} passed"] * bool(figure["tested"])
            parts += ["{errors} not tested"] * bool(figure["errors"])
            if parts:
                yield KINDS[kind], ", ".join(parts).format(**figure)


def check_report(report, expected):
    written = {name: "".join(writer.write(report)) for name, writer in WRITERS.items()}
    data = json.loads(written["json"])
    assert (data["verdict"], data["figures"]) == (expected.verdict, expected.figures)
    assert {kind: +Counter(counts) for kind, counts in data["counts"].items()} == expected.counts
    assert {case["id"]: case["standing"] for case in data["cases"]} == expected.standings

    junit, counts = ElementTree.fromstring(written["junit"]), expected.all
    totals = {
        "failure": counts["fail"] + counts["flaky"],
        "error": counts["error"],
        "skipped": counts["known"],
    }
    assert {tag: len(junit.findall(f".//testcase/{tag}")) for tag in totals} == totals
    assert [int(junit.get(name)) for name in ("failures", "errors", "skipped")] == list(totals.values())

    for label, sentence in expected.sentences():
        assert re.search(f'<h2>{label}</h2>\\s*<p class="figure">{sentence}</p>', written["html"])

    with redirect_stdout(StringIO()) as terminal:
        print_summary(report)
    cells = (
        ("{passed} of {tested}" + ", {errors} not tested" * bool(figure["errors"])).format(**figure)
        for figure in expected.figures.values()
    )
    assert f"Passed {' '.join(cells)} " in " ".join(terminal.getvalue().split())
    assert terminal.getvalue().splitlines()[-1].startswith(expected.verdict.upper())


def check_pages(client, run, expected):
    flat = [str(count) for figure in expected.figures.values() for count in figure.values()]
    for _summarised in (False, True):
        assert table(client.get(reverse("runs"), {"suite": run.suite_id, "csv": "runs"}))[1][7:13] == flat
        page = words(client.get(run.get_absolute_url()))
    overview = words(client.get("/", {"suite": run.suite_id}))
    for label, sentence in expected.sentences():
        for shown in (page, overview):
            assert re.search(f"{label} (\\d+%|–) {sentence}(?!,)", shown)
    for kind, figure in expected.figures.items():
        trend = table(client.get("/", {"suite": run.suite_id, "csv": f"trend-{kind}"}))
        assert trend[1][3:6] == list(map(str, figure.values()))
    for standing in expected.all:
        rows = table(client.get(run.get_absolute_url(), {"show": standing, "csv": "cases"}))[1:]
        assert {row[0] for row in rows} == {id for id, its in expected.standings.items() if its == standing}
        assert {row[3] == "error" for row in rows} == {standing == "error"}
    untested = client.get("/cases/", {"suite": run.suite_id, "result": "error"}).context["found"]["all"]
    assert untested == expected.all["error"]


def test_every_place_gives_the_same_counts(db, client, sign_in):
    token = tokens.create(sign_in("admin"), "CI", "author")
    api = Client(headers={"Authorization": f"Bearer {token}"})
    target = making.target("http://127.0.0.1:9/v1", concurrency=100)  # Never called.

    @settings(max_examples=20, suppress_health_check=list(HealthCheck))
    @given(plans())
    @example([Planned(("p",)), Planned(("p",)), Planned(("x",)), Planned(("xx",))])  # Ended early.
    @example([Planned(("p", "p")), Planned(("f", "e"), known=True), Planned(("p", "p"), known=True)])
    @example([Planned(("p",)), Planned(("fe",), known=True)])  # The error came after the failure.
    def holds(plan):
        expected = Expected(plan)
        with undone():
            run, plays = stored_gate(plan, target)
            state = api.get(f"/api/v1/runs/{run.pk}").json()
            assert (state["verdict"], state["figures"]) == (expected.verdict, expected.figures)
            check_pages(client, run, expected)
            with report_of(run) as stored, file_report(stored.about, plays, target) as unstored:
                check_report(stored, expected)
                check_report(unstored, expected)
            message = webhooks._message(summary_of(run))
            assert {kind: message["data"][kind] for kind in KINDS} == expected.figures
            assert {f"{label}: {text}" for label, text in expected.sentences()} <= set(
                message["text"].split("\n")
            )

    holds()
