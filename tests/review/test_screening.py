import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from cases.formats.logs import Entry
from convlab.accounts import tokens
from convlab.cli import main
from convlab.privacy.purge import purge
from review.models import Screened, TrafficCount
from review.services import decisions
from review.services.promotion import promote
from review.services.screening import Screening
from review.services.traffic import Traffic
from runs.models import Conversation, Turn
from tests.support import making
from tests.support.traffic import log_of, talk
from tests.support.used import contents

pytestmark = pytest.mark.django_db


def fine(count, date="2025-03-11"):
    return [talk(f"Is {n} in stock?", "Plenty.", id=f"{date}-{n}", date=date) for n in range(count)]


def broken(id="b", date="2025-03-11"):
    reply = f"Write to kim@example.org and order S-510, {id}."
    return talk("I have the Classic.", "Noted.", "Which seal?", reply, id=id, date=date)


def screen(suite, transcripts, **options):
    return Screening(suite, None, **options).run(Entry(one, "day.jsonl") for one in transcripts)


def counts():
    return dict(TrafficCount.objects.filter(count__gt=0).values_list("reason", "count"))


@pytest.fixture
def suite():
    return making.suite()


@pytest.fixture
def command(suite, tmp_path, capsys):
    def run(text, *flags):
        (log := tmp_path / "day.jsonl").write_text(text)
        code = main(["import", str(log), "--suite", suite.name, "--as", "transcripts", *flags])
        return code, "".join(capsys.readouterr())

    return run


def test_only_trouble_is_stored_and_a_second_time_changes_nothing(command):
    log = log_of([*fine(20), broken()])
    assert command(log, "--screen", "--dry-run")[0] == 0
    assert not Screened.objects.exists()
    code, said = command(log, "--screen")
    assert (code, "21 conversations screened: 1 queued" in said) == (0, True)
    row, stored = Conversation.objects.get(), contents()
    assert (row.review_reason, row.suspected_turn, counts()) == (
        "constraint_broken",
        2,
        {"": 20, "constraint_broken": 1},
    )
    assert "Plenty" not in json.dumps(stored)
    assert "Nothing changed" in command(log, "--screen")[1]
    assert contents() == stored


def test_without_the_flag_everything_is_queued_and_nothing_counted(command):
    assert command(log_of([*fine(2), broken()]))[0] == 0
    assert (Conversation.objects.filter(review_reason="escalation").count(), counts()) == (3, {})
    assert "needs --screen" in command("", "--sample", "0.1")[1]


def test_an_unreadable_line_is_named_and_does_not_end_green(command):
    code, said = command(log_of(fine(2)) + '{"messages": [\n' + log_of([broken()]), "--screen")
    assert (code, "line 3" in said, sum(counts().values())) == (2, True, 3)


def test_the_sample_is_the_same_each_time_and_grows_with_the_rate(suite):
    drawn = screen(suite, fine(400), sample=0.1).queued["sample"]
    assert 25 < drawn < 55
    assert not screen(suite, fine(400), sample=0.1).changed
    assert screen(suite, fine(400), sample=1).queued["sample"] == 400 - drawn
    assert counts() == {"sample": 400}


def test_a_conversation_that_goes_on_counts_once(suite):
    screen(suite, [talk("I have the Classic.", "Noted.", id="b", date="2025-03-11")])
    screen(suite, [broken(), broken()])
    assert (counts(), Conversation.objects.count()) == ({"constraint_broken": 1}, 1)


def test_an_id_that_is_used_again_loses_nothing(suite):
    screen(suite, [broken("1")])
    screen(suite, [talk("Price?", "Ten.", "That's wrong.", id="1")])
    assert Conversation.objects.count() == 2


def test_users_who_say_the_same_each_count(suite):
    log = [talk("Hi", "Hello.")] * 3 + [talk("Price?", "Ten.", "That's wrong.")] * 2
    screen(suite, log)
    screen(suite, log)
    assert (counts(), Conversation.objects.count()) == ({"": 3, "user_corrected": 2}, 1)


def test_evidence_points_into_the_masked_reply_and_goes_with_a_purge(suite):
    suite.always = [{"avoids": "kim@example.org"}]
    screen(suite, [broken()], mask=True)
    row = Conversation.objects.get()
    turn = row.played_turns()[1]
    assert [turn.reply.text[start:end] for one in turn.results for start, end in one.evidence] == ["S-510"]
    assert "masked" in str(turn.results[0].reason)
    purge(row, [], making.person("admin"))
    assert not screen(suite, [broken()], mask=True).changed
    assert "S-510" not in json.dumps(list(Turn.objects.values_list("data")))


def test_a_case_made_of_it_sets_the_constraint(suite):
    screen(suite, [broken()])
    promotion = promote(Conversation.objects.get().pk, making.person("reviewer"), 2, "constraint")
    assert promotion.case.draft_value().turns[0].sets == ("Classic",)


def test_the_overview_shows_faults_per_thousand_by_week_less_the_dismissed(suite, client):
    screen(suite, [*fine(37), *map(broken, "abc"), *fine(99, "2025-03-17"), broken("d", "2025-03-23")])
    decisions.decide(
        Conversation.objects.get(outside_id="a").pk, making.person("reviewer"), "assistant_right"
    )
    client.force_login(making.person())
    assert "Faults per 1,000" in client.get("/", {"suite": suite.pk}).text
    rows = client.get("/", {"suite": suite.pk, "csv": "traffic"}).content.decode("utf-8-sig").splitlines()
    assert [row.split(",")[:4] for row in rows[1:]] == [
        ["2025-03-10", "40", "50.0", "50.0"],
        ["2025-03-17", "100", "10.0", "10.0"],
    ]


def test_the_estimate_weighs_each_day_by_its_traffic(suite, client):
    reviewer = making.person("reviewer")
    screen(suite, fine(10), sample=1)
    screen(suite, fine(90, "2025-03-12"), sample=0.1)
    assert Traffic(suite).misses is None
    for row in Conversation.objects.all():
        verdict = ("confirmed", 1, "knowledge") if row.happened_at.day == 11 else ("assistant_right",)
        decisions.decide(row.pk, reviewer, *verdict)
    low, high = Traffic(suite).misses.bounds
    assert 10 == low < high < 60
    client.force_login(reviewer)
    assert "About 10 of the 100 conversations" in client.get(reverse("traffic"), {"suite": suite.pk}).text
    assert not client.get(reverse("review_sample")).text.strip()


def test_one_review_gives_a_range_and_no_figure(suite, client):
    reviewer = making.person("reviewer")
    screen(suite, fine(10), sample=1)
    decisions.decide(Conversation.objects.first().pk, reviewer, "confirmed", 1, "knowledge")
    client.force_login(reviewer)
    page = client.get(reverse("traffic"), {"suite": suite.pk}).text
    assert "anywhere from 2 to 10" in page
    assert "About 10" not in page
    assert "screening finds about" not in page


def test_a_log_is_screened_from_the_page(suite, client):
    client.force_login(making.person("reviewer"))
    log = SimpleUploadedFile(
        "day.jsonl", log_of([*fine(3), talk("Price?", "Ten.", "No, I meant <b>rent</b>.")]).encode()
    )
    assert "Choose a file" in client.post(reverse("traffic_screen"), {"suite": suite.pk}).text
    job = client.post(reverse("traffic_screen"), {"suite": suite.pk, "files": log}).context["job"]
    making.run_jobs()
    assert "4 conversations screened: 1 queued" in client.get(reverse("job", args=[job.pk])).text
    page = client.get(reverse("candidate", args=[Conversation.objects.get().pk])).text
    assert page.count("No, I meant &lt;b&gt;rent") == 2


@pytest.fixture
def api(client):
    client.defaults["HTTP_AUTHORIZATION"] = (
        f"Bearer {tokens.create(making.person('admin'), 'Logs', 'reviewer')}"
    )
    return client


def test_the_api_screens_one_conversation(suite, api):
    def post(transcript, **fields):
        body = {"suite": suite.name, "messages": json.loads(log_of([transcript]))["messages"], **fields}
        answer = api.post("/api/v1/transcripts", body, "application/json")
        return answer.status_code, *map(answer.json().get, ("id", "queued", "reason", "suspected_turn"))

    assert post(fine(1)[0], screen=True) == (200, None, False, None, None)
    first, pk = post(broken(), screen=True), Conversation.objects.get().pk
    assert [first, post(broken(), screen=True)] == [
        (code, pk, True, "constraint_broken", 2) for code in (201, 200)
    ]
    assert counts() == {"": 1, "constraint_broken": 1}
    assert post(broken()) == (200, pk, None, None, None)
    assert [post(broken(), sample=0.1)[0], post(broken(), screen=True, sample=2)[0]] == [422, 422]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            log_of([*fine(2), broken()]),
            {"state": "done", "read": 3, "queued": {"constraint_broken": 1, "sample": 2}},
        ),
        ('{"level": "info"}', {"state": "failed", "read": 0}),
    ],
    ids=["a log", "no log"],
)
def test_the_api_takes_a_whole_log(suite, api, text, expected):
    fields = {"suite": suite.name, "sample": 1, "files": SimpleUploadedFile("day.jsonl", text.encode())}
    address = f"/api/v1/logs/{api.post('/api/v1/logs', fields).json()['id']}"
    assert (api.get(address).json()["state"], api.get(f"{address}0").status_code) == ("working", 410)
    making.run_jobs()
    assert expected.items() <= api.get(address).json().items()
    assert "kim@" not in json.dumps(list(Turn.objects.values_list("data")))


def test_the_cases_tell_which_group_is_a_constraint(suite):
    log = [talk("Which ring fits the Classic?", "S-120.", "Price?", "S-520 costs ten.", id="a")]
    assert not screen(suite, log).queued
    making.case(suite, "sets", {"user": "A Classic.", "sets": ["Classic"]}, frozen=False)
    assert screen(suite, log).queued == {"constraint_broken": 1}
