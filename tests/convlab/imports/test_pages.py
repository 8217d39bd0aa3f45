import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.models import Case, Suite
from runs.models import Conversation, Installation
from tests.support import making
from tests.support.imports import read

pytestmark = pytest.mark.django_db

CHAT = "User: I am a@example.org\nAssistant: Hello"


def confirm(client, url, **fields):
    return client.post(url, {"confirm": "1", **fields}).text


@pytest.mark.parametrize(
    ("roles", "url"), [((), "/import/"), ((), "/review/add/"), (("reviewer",), "/import/")]
)
def test_bringing_things_in_needs_a_role(client, sign_in, roles, url):
    sign_in(*roles)
    assert client.post(url, {"confirm": "1", "pasted": CHAT}).status_code == 403


def test_a_preview_shows_each_replacement_and_writes_nothing(client, sign_in):
    Installation.salt()  # Made at its first use.
    suite = making.suite()
    sign_in("reviewer")
    with CaptureQueriesContext(connection) as queries:
        response = client.post("/review/add/", {"suite": suite.pk, "pasted": CHAT})
    assert '<del>a@example.org</del> <ins class="nowrap">[e-mail 1]</ins>' in response.text
    assert all(query["sql"].startswith("SELECT") and "example.org" not in query["sql"] for query in queries)


def test_a_files_text_stays_text_in_the_preview(client, sign_in):
    sign_in("author")
    sheet = SimpleUploadedFile("a.csv", b"case,user,mentions,<blink>\n<blink>,<blink>,<blink>,<blink>")
    html = client.post("/import/", {"files": [sheet]}).text
    assert "&lt;blink&gt;" in html
    assert "<blink>" not in html


@pytest.mark.django_db(transaction=True)
def test_pasting_an_escalation_twice_makes_one(client, sign_in):
    fields = {"suite": making.suite().pk, "outside_id": "T-1", "date": "2025-03-14"}
    sign_in("reviewer")
    confirm(client, "/review/add/", pasted=CHAT, **fields)
    assert "already here, with another text" in confirm(client, "/review/add/", pasted=f"{CHAT}!", **fields)
    row = Conversation.objects.get()
    assert (row.outside_id, str(row.happened_at.date()), row.review_reason) == (
        "T-1",
        "2025-03-14",
        "escalation",
    )


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("pasted", ["convlab: 1\ncases: [{id: a, turns: []}]", "term,group\nNova,other"])
def test_a_reviewer_cannot_change_cases_or_terms_through_the_escalation_page(client, sign_in, pasted):
    suite = making.suite()
    before = suite.term_values()
    sign_in("reviewer")
    assert "cannot be imported" in confirm(client, "/review/add/", suite=suite.pk, pasted=pasted)
    assert (Case.objects.count(), Suite.objects.get().term_values()) == (0, before)


@pytest.mark.parametrize("format", ["yaml", "json", "csv", "xlsx"])
def test_every_download_can_be_imported(client, sign_in, format):
    suite = making.suite('Größe "1"\n')
    making.case(suite, "a", {"user": "Hi", "expect": [{"mentions": "x"}]})
    making.case(suite, "b", {"user": "Ho"}, frozen=False)
    sign_in()
    for drafts, ids in [("0", ["a"]), ("1", ["a", "b"])]:
        response = client.get("/export/file/", {"suite": suite.pk, "format": format, "drafts": drafts})
        assert [case.id for case in read(f"a.{format}", response.content).cases] == ids


def test_the_export_page_says_what_a_sheet_cannot_hold(client, sign_in):
    making.case(making.suite(), "a", {"user": "Hi", "expect": [{"max_words": 5}]})
    sign_in()
    assert "a, turn 1" in client.get("/export/?format=xlsx").text
    assert "a, turn 1" not in client.get("/export/?format=yaml").text


@pytest.mark.django_db(transaction=True)
def test_a_new_suite_gets_the_chosen_language_and_no_other_does(client, sign_in):
    sign_in("author")
    sheet = "Frage\tmentions\nWelche?\tDichtung"
    confirm(client, "/import/", pasted=sheet, name="Neu", language="de", freeze="on")
    confirm(client, "/import/", pasted=sheet, name="Neu", language="en")
    confirm(
        client,
        "/import/",
        pasted="convlab: 1\ncases: [{id: a, turns: [{user: x}]}]",
        name="File",
        language="de",
    )
    assert dict(Suite.objects.values_list("name", "language")) == {"Neu": "de", "File": "none"}
    assert Case.objects.get(suite__name="Neu").current.script["language"] == "de"
    assert dict(Suite.objects.values_list("name", "reading")) == {"Neu": "natural", "File": "literal"}


def test_a_yes_or_no_that_is_looked_for_word_for_word_is_pointed_out(client, sign_in):
    sign_in("author")
    fields = {"pasted": "Question\tExpected answer\nIs lunch included?\tNo"}
    assert "proves little" not in client.post("/import/", fields).text
    assert "proves little" in client.post("/import/", fields | {"expected_as_mentions": "on"}).text


@pytest.mark.django_db(transaction=True)
def test_judged_checks_without_a_judge_are_pointed_out_before_and_after(client, sign_in):
    sign_in("author")
    fields = {"pasted": "Question\tExpected answer\nWhich?\tS-110", "freeze": "on"}
    assert "has none yet" in client.post("/import/", fields).text
    assert "has none yet" not in client.post("/import/", fields | {"expected_as_mentions": "on"}).text
    done = confirm(client, "/import/", **fields)
    assert "Choose a judge" in done
    assert "Start a gate run" not in done


def test_unknown_headings_lead_to_the_choice_of_columns(client, sign_in):
    sign_in("author")
    fields = {"pasted": "Typed\tWanted\nWhich?\tS-110"}
    assert "Choose below" in client.post("/import/", fields).text
    assert "1 case (1 turn)" in client.post("/import/", fields | {"column:Typed": "user"}).text


def test_a_new_suite_without_a_name_is_not_the_one_of_an_earlier_import(client, sign_in):
    Suite.objects.create(name="Imported cases")
    sign_in("author")
    assert (
        "Into the new suite “Imported cases 2”"
        in client.post("/import/", {"pasted": "Question\tTags\nWhy?\ta"}).text
    )


@pytest.mark.django_db(transaction=True)
def test_a_new_suite_is_never_the_one_that_the_file_or_the_person_names(client, sign_in):
    sign_in("author")
    suite = making.suite()
    export = f"convlab: 1\nsuite: {suite.name}\ncases: [{{id: a, turns: [{{user: Hi}}]}}]"
    assert "already a suite" in client.post("/import/", {"pasted": export, "name": suite.name}).text
    confirm(client, "/import/", pasted=export)
    assert Case.objects.get().suite.name == f"{suite.name} 2"


def test_the_preview_names_a_guessed_encoding_and_takes_another(client, sign_in):
    sign_in("author")

    def preview(**fields):
        sheet = SimpleUploadedFile("a.csv", "user\nProszę podać część".encode("cp1250"))
        return client.post("/import/", {"files": [sheet], **fields}).text

    assert all(words in preview() for words in ("was read as Windows-1250", "Proszę podać część"))
    assert "Proszê podaæ" in preview(encoding="Windows-1252")
