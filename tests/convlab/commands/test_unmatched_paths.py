"""A gate whose path to sources or a field finds nothing: in some answers, or in all."""

from xml.etree import ElementTree

import pytest
import yaml
from django.urls import reverse

from runs.models import Run
from tests.support.gate import case, run_gate, store_cases, write_cases

pytestmark = pytest.mark.django_db(transaction=True)

ANSWERS = {
    "full": {"say": "right", "docs": [{"doc": "faq-7"}], "meta": {"ticket": "T-1"}},
    "untitled": {"say": "right", "docs": [{"doc": "faq-7", "heading": None}], "meta": {"ticket": "T-1"}},
    "bare": {"say": "right"},
    "nulls": {"say": "right", "docs": None, "meta": {"ticket": None}},
    "wrong": {"say": "wrong"},
}
SOURCES, FIELD = "docs[].{id: doc}", "meta.ticket"


@pytest.fixture(params=["files", "suite"])
def gate(request, capsys, tmp_path, chat_server):
    server = chat_server(lambda body: ANSWERS[body["text"]])

    def run(asked, *options, sources=SOURCES, field=FIELD, target=True):
        settings = {"protocol": "http", "url": server.url, "memory": "our_id", "reply_path": "say"}
        settings |= {"body": {"text": "{{message}}", "session": "{{session}}"}}
        settings |= {"sources_path": sources, "fields": {"ticket": field}}
        (file := tmp_path / "bot.yaml").write_text(yaml.safe_dump({"convlab": 1, "target": settings}))
        options += ("--target-file", file) if target else ()
        if request.param == "files":
            return run_gate(capsys, tmp_path, write_cases(tmp_path / "c.yaml", *map(case, asked)), *options)
        if not Run.objects.exists():
            store_cases(*map(case, asked))
        return run_gate(capsys, tmp_path, "--suite", "Pumps", *options)

    return run


@pytest.mark.parametrize("typo", [{"sources": "dogs[].{id: doc}"}, {"field": "meta.tikket"}], ids=str)
def test_a_path_that_never_matches_is_named_and_no_report_is_green(gate, typo, tmp_path, client, sign_in):
    html, junit, markdown = (tmp_path / name for name in ("r.html", "r.xml", "r.md"))
    gated = gate(["bare", "full", "nulls"], "--html", html, "--junit", junit, "--markdown", markdown, **typo)
    [path] = typo.values()
    assert (gated.code, gated.report["verdict"], gated.report["unmatched_paths"]) == (3, "incomplete", [path])
    tests = ElementTree.parse(junit).getroot()
    assert (tests.get("tests"), tests.get("errors")) == ("4", "1")
    texts = [gated.out, html.read_text(), tests.find(".//error").text, markdown.read_text()]
    for run in Run.objects.all():
        sign_in()
        assert run.verdict == "incomplete"
        texts.append(client.get(reverse("run", args=[run.pk])).text)
    for text in texts:
        assert f"“{path}” found nothing in any answer" in " ".join(text.split())


def test_a_key_that_no_source_has_is_not_taken_for_an_empty_list(gate):
    assert gate(["full"], sources="docs[].dok").report["unmatched_paths"] == ["docs[].dok"]
    assert gate(["full"], sources="docs[].doc").code == 0


def test_a_typo_in_one_part_of_the_sources_is_named(gate):
    gated = gate(["full"], sources="docs[].{id: dok, title: doc}")
    assert (gated.code, gated.report["unmatched_paths"]) == (3, ["docs[].{id: dok, title: doc}"])
    assert "finds sources, but none with: id" in " ".join(gated.out.split())
    assert gate(["full"], sources="docs[].{id: doc, title: heading || ''}").code == 0


def test_a_part_that_is_null_shows_that_its_path_is_right(gate):
    assert gate(["untitled"], sources="docs[].{id: doc, title: heading}").code == 0


@pytest.mark.parametrize("asked", [["bare", "full"], ["full", "bare"], ["nulls"]], ids=str)
def test_one_match_or_a_null_shows_that_the_paths_are_right(gate, asked):
    gated = gate(asked, "--concurrency", 1)
    assert (gated.code, "unmatched_paths" in gated.report) == (0, False)


def test_paths_with_a_fallback_need_no_match(gate):
    assert gate(["bare"], sources=f"{SOURCES} || `[]`", field=f"{FIELD} || `false`").code == 0


def test_a_failure_stays_one(gate):
    gated = gate(["wrong"])
    assert (gated.code, gated.report["unmatched_paths"]) == (1, [SOURCES, FIELD])


def test_a_replay_does_not_turn_it_green(gate, tmp_path):
    gate(["bare"])
    earlier = (tmp_path / "report.json").rename(tmp_path / "earlier.json")
    gated = gate(["bare"], "--replay", earlier, target=False)
    assert (gated.code, gated.report["unmatched_paths"]) == (3, [SOURCES, FIELD])
