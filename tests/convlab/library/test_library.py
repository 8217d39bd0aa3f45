import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.models import Case
from convlab.library.views import coverage
from runs.models import Run, RunCase
from tests.support import making
from tests.support.library import asking, change_term, edit_draft, fresh


@pytest.fixture
def suite(db, sign_in):
    sign_in("author")
    return making.suite()


def record(case, *verdicts, kind="gate", target=None):
    target = target or making.target("http://127.0.0.1:9/v1", f"Assistant {Run.objects.count()}")
    for verdict in verdicts:
        run = Run.objects.create(suite=case.suite, kind=kind, target=target, assistant=target.snapshot())
        RunCase.objects.create(run=run, case=case, version=case.current, verdict=verdict)
    return target


def listed(client, **query):
    return sorted(case.key for case in client.get("/cases/", query).context["page"])


def act(client, suite, do, *cases, query="", **data):
    data = {"do": do, "case": [case.pk for case in cases], **data}
    return client.post(f"/suites/{suite.pk}/cases/?{query}", data, follow=True)


def test_search_finds_words_of_turns_and_checks_in_any_case(client, suite):
    making.case(suite, "a", {"user": "Die GRÖSSE der Dichtung", "expect": [{"mentions": "S-110"}]})
    asking(suite, "b", {"avoids": "100%"})
    assert listed(client, q="größe s-110") == listed(client, q='"der dichtung"') == ["a"]
    assert listed(client, q='"dichtung der"') == []
    assert listed(client, q="%") == ["b"]


def test_each_filter_narrows_the_list(client, suite):
    asking(suite, "tagged", tags=["smoke", "seal"])
    making.case(suite, "long", {"user": "One"}, {"user": "Two"}, frozen=False)
    edit_draft(asking(suite, "edited", known_failure="Ticket 7"), title="New")
    Case.objects.filter(key="long").update(origin="imported")
    act(client, suite, "archive", asking(suite, "gone"))
    assert listed(client) == ["edited", "long", "tagged"]
    assert listed(client, tag="smoke") == ["tagged"]
    assert listed(client, kind="conversation") == listed(client, origin="imported") == ["long"]
    assert listed(client, state="draft") == ["long"]
    assert listed(client, state="changed") == listed(client, state="known") == ["edited"]
    assert listed(client, state="archived") == ["gone"]


def test_filters_that_mean_nothing_are_dropped(client, suite):
    asking(suite, "a")
    names = ("kind", "state", "origin", "result", "target", "covers", "order", "page")
    assert listed(client, **dict.fromkeys(names, "what\0")) == ["a"]


def test_the_last_result_is_that_of_the_newest_gate_run_that_has_a_verdict(client, suite):
    mended, _new = asking(suite, "mended"), asking(suite, "new")
    old = record(mended, "fail")
    record(mended, "pass", "")
    record(mended, "fail", kind="trial")
    assert listed(client, result="pass") == listed(client, result="fail", target=old.pk) == ["mended"]
    assert listed(client, result="fail") == []
    assert listed(client, result="none") == ["new"]


def test_the_strip_and_the_panel_hold_the_last_eight_gate_results(client, suite):
    case = asking(suite, "a")
    record(case, "error", *["fail"] * 7, "pass")
    record(case, "flaky", kind="trial")
    [(_case, strip)] = client.get("/cases/").context["rows"]
    panel = client.get(f"/cases/{case.pk}/results/").context["results"]
    assert (
        [result.verdict for result in strip]
        == [result.verdict for result, _url in panel][::-1]
        == [*["fail"] * 7, "pass"]
    )


@pytest.mark.parametrize("path", ["/cases/?result=pass&tag=smoke", "/cases/coverage/"])
def test_more_cases_take_no_more_queries(client, suite, path):
    counts = []
    for size in (2, 8):
        for number in range(size):
            record(asking(suite, f"{size}-{number}", tags=["smoke"]), "pass")
        with CaptureQueriesContext(connection) as queries:
            client.get(path)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_bulk_action_on_all_keeps_to_the_filters_and_returns_to_them(client, suite):
    asking(suite, "a", tags=["old"])
    asking(suite, "b")
    page = act(client, suite, "tag", query="tag=old", all="1", name="smoke")
    assert "tag=old" in page.redirect_chain[0][0]
    assert listed(client, tag="smoke") == ["a"]
    act(client, suite, "untag", all="1", name="smoke")
    assert listed(client, tag="smoke") == []


def test_refused_cases_are_named_once_with_their_reason(client, suite):
    idle = making.case(suite, "idle", {"user": "<b>Hello</b>"}, frozen=False)
    page = act(client, suite, "freeze", idle, asking(suite, "a", frozen=False)).text
    assert "Froze 1 case." in page
    assert "&lt;b&gt;Hello&lt;/b&gt;</a>: The case has no check" in page
    assert "has no check" not in client.get("/cases/").text


def test_cases_of_another_suite_are_not_touched(client, suite):
    case = asking(making.suite("Other"), "a")
    assert "Tick at least one case." in act(client, suite, "archive", case).text
    assert not fresh(case).archived_at


def test_cases_are_brought_back_moved_and_duplicated(client, suite):
    case, to = asking(suite, "a"), making.suite("Other", terms=[])
    act(client, suite, "archive", case)
    act(client, suite, "bring_back", case)
    assert "added to Other: Classic, Nova" in act(client, suite, "move", case, to=to.pk).text
    assert act(client, to, "duplicate", case).context["case"].title == "Question a (copy)"
    assert len(listed(client, suite=to.pk)) == 2


def test_quick_entry_freezes_questions_with_checks_and_adds_none_twice(client, suite):
    text = "Which seals? | S-110; S-120 | Nova\r\n\r\nA | B?\tyes\r\nNo check\r\nwhich  seals?"
    for _ in range(2):
        client.post(f"/suites/{suite.pk}/questions/", {"text": text, "tag": "faq", "freeze": "on"})
    seals, pasted, unchecked = suite.cases.filter(tags__name="faq").order_by("id")
    assert seals.current.script["turns"][0]["expect"] == [
        {"mentions": ["S-110", "S-120"]},
        {"avoids": ["Nova"]},
    ]
    assert (pasted.title, unchecked.current) == ("A | B?", None)


def test_quick_entry_with_a_bad_line_adds_nothing_and_keeps_the_text(client, suite):
    page = client.post(f"/suites/{suite.pk}/questions/", {"text": "Fine | yes\n| S-110"}).text
    assert "Line 2: The question is missing." in page
    assert "Fine | yes" in page
    assert not suite.cases.exists()


def test_quick_entry_reads_cells_as_a_spreadsheet_copies_them(client, suite):
    text = 'Nr.\tFrage\tAntwort\r\n1\t"Which\r\n""seal""?"\tS-110\r\n2.\t"Nova" or not?\t5"\r\n'
    client.post(f"/suites/{suite.pk}/questions/", {"text": text})
    assert [case.draft["turns"] for case in suite.cases.order_by("id")] == [
        [{"user": 'Which "seal"?', "expect": [{"mentions": ["S-110"]}]}],
        [{"user": '"Nova" or not?', "expect": [{"mentions": ['5"']}]}],
    ]


def cell(client, term, fault):
    rows = client.get("/cases/coverage/").context["coverage"].rows
    found = next(cell for row, cells in rows if row.name == term for cell in cells if cell.fault == fault)
    return found.frozen, found.drafts


@pytest.mark.parametrize("fault", ["knowledge", "reference", "constraint"])
def test_an_empty_cell_starts_a_case_that_fills_it(client, suite, fault):
    assert cell(client, "Nova", fault) == (0, 0)
    client.post(f"/suites/{suite.pk}/coverage/start/", {"cell": f"{fault}:Nova"})
    assert cell(client, "Nova", fault) == (0, 1)
    act(client, suite, "freeze", all="1")
    assert cell(client, "Nova", fault) == (1, 0)
    assert len(listed(client, covers=fault, term="Nova")) == 1
    assert listed(client, covers=fault, term="shaft seal") == []


def test_each_count_of_the_coverage_opens_a_list_of_that_length(client, suite):
    asking(suite, "a"), asking(suite, "b"), asking(suite, "c", frozen=False)
    links = re.findall(r'href="([^"]*covers=[^"]*)">.*?<span>(\d+) ', client.get("/cases/coverage/").text)
    assert {count for _url, count in links} == {"1", "2"}
    for url, count in links:
        assert client.get(html.unescape(url)).context["found"]["all"] == int(count)


def test_coverage_follows_a_rename(client, suite):
    asking(suite, "a")
    assert cell(client, "Classic", "knowledge") == (1, 0)
    change_term(suite, "Classic", name="Heritage")
    assert cell(client, "Heritage", "knowledge") == (1, 0)


def test_coverage_of_a_large_suite_shows_progress_and_no_partial_counts(client, suite, monkeypatch):
    monkeypatch.setattr(coverage, "_READ_AT_FIRST", 2)
    monkeypatch.setattr(coverage, "_READ_AT_ONCE", 2)
    for key in "abc":
        asking(suite, key)
    assert "Write one" not in client.get("/cases/coverage/").text
    assert "3 cases" in client.get("/cases/coverage/", headers={"HX-Request": "true"}).text
