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
from runs.engine.replay import RecordedSession, unanswered
from runs.engine.scripted import ScriptedUser
from runs.engine.verdicts import conversation_verdict
from runs.reports.as_text import print_summary
from runs.reports.baseline import Baseline
from runs.reports.build import allowance_for, case_report, conversation_report
from runs.reports.recordings import Recordings
from runs.reports.report import Report
from runs.reports.stored import report_of
from runs.reports.writers import WRITERS
from runs.services.check_again import check_again
from runs.services.finish_run import stop_run
from runs.targets.base import TargetError
from runs.worker import leases
from runs.worker.loading import load
from runs.worker.recording import UnstoredProgress, record
from tests.support import making
from tests.support.routes import undone
from tests.support.shop import table, words

KINDS = {"conversation": "Conversations", "question": "Single questions"}


class Planned(NamedTuple):
    """A try has a letter for each turn: it passes, fails, errs, or is cut off (x) by a cancelling."""

    tries: tuple
    known: bool = False
    excused_turn: int | None = None
    expired: bool = False
    before: str = "pp"  # Its one try in the baseline, of which it has as many letters as turns.

    @property
    def kind(self):
        return "conversation" if len(self.tries[0]) > 1 else "question"

    def mark(self):
        excuses = [{"turn": self.excused_turn, "kind": "mentions"}] if self.excused_turn else []
        until = "2020-01-01" if self.expired else "2999-01-01"
        return {"known_failure": "Later", "excuses": excuses, "until": until} if self.known else {}

    def replayed(self):
        """What was not played to its end cannot be checked again."""
        whole = (turns if set(turns) <= {"p", "f"} else "e" * len(turns) for turns in self.tries)
        return self._replace(tries=tuple(whole))

    def standing(self, need, baseline):
        """From the manual, and by other means than the product's."""
        failures = [{at for at, letter in enumerate(turns, 1) if letter == "f"} for turns in self.tries]

        def fails(excused):
            return sum(bool(turns - excused) for turns in failures) > len(self.tries) - (
                need or len(self.tries)
            )

        known = ({self.excused_turn} if self.excused_turn else {1, 2}) if self.known else set()
        old = {at for at, letter in enumerate(self.before, 1) if letter == "f" and baseline}
        if fails(set() if self.known and self.expired else known | old):
            return "flaky" if any(set(turns) == {"p"} for turns in self.tries) else "fail"
        if {"e", "x"} & set("".join(self.tries)):
            return "error"
        if not fails(set()):
            return "mended" if self.known else "pass"
        return "still_failing" if fails(known) else "known"


@st.composite
def plans(draw):
    repeats = draw(st.integers(1, 3))
    kinds = (
        ["p", "p", "f", "f", "e", "x"],
        ["pp", "pp", "pp", "pf", "pf", "fp", "ff", "fe", "pe", "fx", "xx"],
    )
    tries = st.one_of(*(st.tuples(*[st.sampled_from(kind)] * repeats) for kind in kinds))
    marks = (st.booleans(), st.sampled_from([None, 1, 2]), st.sampled_from([False, False, True]))
    planned = st.builds(Planned, tries, *marks, st.sampled_from(["pp", "pf", "fp", "ff"]))
    return draw(st.lists(planned, min_size=1, max_size=6))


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


def stored_suite(plan):
    suite, scripts = making.suite(), {}
    for number, planned in enumerate(plan):
        turns = [
            {"user": f"Turn {at}", "expect": [{"mentions": "right"}]} for at in range(len(planned.tries[0]))
        ]
        case = making.case(suite, f"c{number}", *turns, **planned.mark())
        scripts[case.key] = labelled(case, case.current.value())
    return suite, scripts


def store(run, played_by):
    """As a worker stores it, and cancelled if a try is cut off."""
    batch = []
    for job in load(leases.claim(100), {}):
        played = played_by(job)
        ending = played.ending
        done = {"state": "done", "verdict": conversation_verdict(played), "ended": ending.ended}
        done["end_reason"] = ending.reason and ending.reason.dump()
        batch.append(
            UnstoredProgress(job.row, list(played.turns), None if ending.ended == "stopped" else done)
        )
    record(batch)
    stop_run(run.pk, reasons.CANCELLED())
    run.refresh_from_db()
    return run


def stored_gate(suite, target, plays, **fields):
    run = making.gate(suite, target, repeats=len(plays["c0"]), **fields)
    return store(run, lambda job: plays[job.row.run_case.case.key][job.row.repeat - 1])


def replay(script, recording):
    if misfit := recording.misfit(script, 0):
        return unanswered(misfit)
    return asyncio.run(play(ScriptedUser(script), RecordedSession(recording)))


def file_report(about, scripts, plays, target, baseline):
    report = Report(about)
    for id, script in scripts.items():
        conversations = [conversation_report(played, 0, repeat) for repeat, played in enumerate(plays[id], 1)]
        allowance = allowance_for(script, about, baseline)
        report.add(case_report(script, conversations, target.settings_value(), allowance))
    return report


class Expected:
    def __init__(self, plan, need, baseline):
        self.standings = {f"c{number}": case.standing(need, baseline) for number, case in enumerate(plan)}
        self.counts = {
            kind: Counter(case.standing(need, baseline) for case in plan if case.kind == kind)
            for kind in KINDS
        }
        self.notes = [f"needed to pass only {need} of"] * bool(need) + ["in the baseline from"] * baseline
        self.tolerated = {
            id
            for (id, standing), case in zip(self.standings.items(), plan, strict=True)
            if standing == "pass" and "f" in "".join(case.tries)
        }
        self.all = Counter(self.standings.values())
        self.figures = {
            kind: {
                "passed": counts["pass"] + counts["mended"],
                "tested": counts.total() - counts["error"],
                "errors": counts["error"],
            }
            for kind, counts in self.counts.items()
        }
        green = not self.all["error"] and self.all["pass"] + self.all["still_failing"]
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
        "skipped": counts["known"] + counts["still_failing"],
    }
    assert {tag: len(junit.findall(f".//testcase/{tag}")) for tag in totals} == totals
    assert [int(junit.get(name)) for name in ("failures", "errors", "skipped")] == list(totals.values())

    for label, sentence in expected.sentences():
        assert re.search(f'<h2>{label}</h2>\\s*<p class="figure">{sentence}</p>', written["html"])
    both = dict(expected.sentences())
    assert (
        f"| Passed | {' | '.join(both.get(label, '–') for label in KINDS.values())} |" in written["markdown"]
    )

    with redirect_stdout(StringIO()) as terminal:
        print_summary(report)
    cells = (
        ("{passed} of {tested}" + ", {errors} not tested" * bool(figure["errors"])).format(**figure)
        for figure in expected.figures.values()
    )
    assert f"Passed {' '.join(cells)} " in " ".join(terminal.getvalue().split())
    assert terminal.getvalue().splitlines()[-1].startswith(expected.verdict.upper())

    notes = expected.notes + ["This run was replayed"] * report.about.replayed
    notes += ["passed with failed tries"] * bool(expected.tolerated)
    for text in (terminal.getvalue(), written["junit"], written["html"], written["markdown"]):
        assert [note for note in notes if note not in text] == []


def check_page(page, expected):
    for label, sentence in expected.sentences():
        assert re.search(f"{label} (\\d+%|–) {sentence}(?!,)", page)
    assert all(note in page for note in expected.notes)


def check_pages(client, run, expected):
    flat = [str(count) for figure in expected.figures.values() for count in figure.values()]
    for _summarised in (False, True):
        assert table(client.get(reverse("runs"), {"suite": run.suite_id, "csv": "runs"}))[1][7:13] == flat
        page = words(client.get(run.get_absolute_url()))
    check_page(page, expected)
    tolerated = table(client.get(run.get_absolute_url(), {"show": "tolerated", "csv": "cases"}))[1:]
    assert {row[0] for row in tolerated} == expected.tolerated
    for standing in expected.all:
        rows = table(client.get(run.get_absolute_url(), {"show": standing, "csv": "cases"}))[1:]
        assert {row[0] for row in rows} == {id for id, its in expected.standings.items() if its == standing}
        assert {row[3] == "error" for row in rows} == {standing == "error"}
    if run.replayed:
        return  # The suite's own pages leave it out.
    if run.verdict != "incomplete" or not (run.stopped and run.baseline):  # Else the gate before speaks.
        check_page(words(client.get("/", {"suite": run.suite_id})), expected)
    for kind, figure in expected.figures.items():
        trend = table(client.get("/", {"suite": run.suite_id, "csv": f"trend-{kind}"}))
        assert trend[1][3:6] == list(map(str, figure.values()))
    untested = client.get("/cases/", {"suite": run.suite_id, "result": "error"}).context["found"]["all"]
    assert untested == expected.all["error"]


def test_every_place_gives_the_same_counts(db, client, sign_in):
    token = tokens.create(sign_in("admin"), "CI", "author")
    api = Client(headers={"Authorization": f"Bearer {token}"})
    target = making.target("http://127.0.0.1:9/v1", concurrency=100)  # Never called.

    def check_run(run, expected, scripts, plays, baseline):
        """Returns the replies in its report."""
        state = api.get(f"/api/v1/runs/{run.pk}").json()
        assert (state["verdict"], state["figures"]) == (expected.verdict, expected.figures)
        check_pages(client, run, expected)
        message = webhooks._message(summary_of(run))
        assert {kind: message["data"][kind] for kind in KINDS} == expected.figures
        assert {f"{label}: {text}" for label, text in expected.sentences()} <= set(
            message["text"].split("\n")
        )
        assert all(note in message["text"] for note in expected.notes)
        with (
            report_of(run) as stored,
            file_report(stored.about, scripts, plays, target, baseline) as unstored,
        ):
            check_report(stored, expected)
            check_report(unstored, expected)
            return Recordings(stored.about, stored.cases())

    @settings(max_examples=10, suppress_health_check=list(HealthCheck))
    @given(plans(), st.sampled_from([None, 1, 2]), st.booleans())
    # Ended early.
    @example([Planned(("p",)), Planned(("p",)), Planned(("x",)), Planned(("xx",))], None, False)
    @example([Planned(("p", "p")), Planned(("f", "e"), True), Planned(("p", "p"), True)], None, False)
    @example([Planned(("p",)), Planned(("fe",), True)], None, False)  # The error came after the failure.
    @example([Planned(("ff",), True, 1, before="pf"), Planned(("fp",), before="ff")], None, True)
    @example([Planned(("pf", "pp")), Planned(("pp", "fe")), Planned(("ff", "pf"), True, 2)], 1, False)
    @example([Planned(("f",), True, expired=True, before="ff"), Planned(("ff",), True, 2)], None, True)
    def holds(plan, need, with_baseline):
        need = need if need and need < len(plan[0].tries) else None
        with undone():
            suite, scripts = stored_suite(plan)
            planned = dict(zip(scripts, plan, strict=True))
            earlier = baseline = None
            if with_baseline:
                before = {id: [played_as(scripts[id], planned[id].before)] for id in scripts}
                earlier = stored_gate(suite, target, before)
                with report_of(earlier) as report:
                    baseline = Baseline.of(report.about, report.cases())

            plays = {id: [played_as(scripts[id], letters) for letters in planned[id].tries] for id in scripts}
            run = stored_gate(suite, target, plays, need=need, baseline=earlier)
            recordings = check_run(run, Expected(plan, need, with_baseline), scripts, plays, baseline)

            again = store(check_again(run, None), lambda job: replay(job.row.case_value(), job.recording))
            repeats = range(1, run.repeats + 1)
            plays = {
                id: [replay(script, recordings.find(script, 0, repeat)) for repeat in repeats]
                for id, script in scripts.items()
            }
            expected = Expected([case.replayed() for case in plan], need, with_baseline)
            check_run(again, expected, scripts, plays, baseline)

    holds()
