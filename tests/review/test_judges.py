import pytest
from django.urls import reverse

from convlab.jobs.models import Job
from review.models import Label, Opinion
from review.services import labels
from review.services.judge_agreement import Agreement, agreement
from runs.models import Turn
from runs.reports.stored import report_of
from tests.support import making
from tests.support.making import run_jobs
from tests.support.reviewing import judge_target, judged_gate, make_judge
from tests.support.services import wait_for

pytestmark = pytest.mark.usefixtures("transactional_db")

REPLIES = [f"{word}, number {number}" for word in ("Please", "Go away") for number in range(10)]


def polite(reply):
    return "Please" in reply


def run_warning(run):
    return " ".join(text for text in report_of(run).about.warnings if "judge" in text)


def rulings_of(run):
    return [
        ruling for conversation in run.conversations.order_by("id") for ruling in labels.rulings(conversation)
    ]


def label_truly(run, person):
    for ruling in rulings_of(run):
        labels.label(ruling, person, polite(ruling.turn.reply.text))


def mark(client, ruling, holds, **fields):
    url = reverse("judge_mark", args=[ruling.conversation.pk])
    return client.post(url, {"ruling": ruling.key, "holds": holds, **fields})


@pytest.fixture
def lenient(chat_server):
    return judge_target(chat_server, lambda reply: True, "Lenient")


def test_a_mark_measures_the_judge_and_rewrites_nothing(client, suite, reviewer, chat_server, lenient):
    run = judged_gate(suite, chat_server, lenient, ["Go away"])
    [ruling], recorded = rulings_of(run), list(Turn.objects.values())

    assert 'aria-pressed="true"' in mark(client, ruling, "no").text

    run.refresh_from_db()
    assert agreement(run.judge_id) == Agreement(false_passes=1)
    assert (run.verdict, list(Turn.objects.values())) == ("pass", recorded)
    assert "Judge: yes, people: no" in client.get(reverse("judge", args=[run.judge_id])).text
    mark(client, ruling, "none")
    assert agreement(run.judge_id) == Agreement()


def test_under_not_it_is_still_the_judges_own_answer_that_counts(suite, chat_server, lenient):
    run = judged_gate(suite, chat_server, lenient, ["Please"], {"not": {"judge": "It is rude"}})
    assert (run.verdict, [ruling.holds for ruling in rulings_of(run)]) == ("fail", [True])


def test_the_majority_counts_and_a_tie_is_left_out(suite, chat_server, lenient):
    run = judged_gate(suite, chat_server, lenient, ["Well"])
    seen = []
    for holds in (True, False, False):
        labels.label(rulings_of(run)[0], making.person("reviewer"), holds)
        seen.append(agreement(run.judge_id))
    assert seen == [Agreement(both_yes=1), Agreement(disputed=1), Agreement(false_passes=1)]


def test_blind_labelling_hides_the_verdict_and_offers_each_reply_once(
    client, suite, reviewer, chat_server, lenient
):
    run = judged_gate(suite, chat_server, lenient, REPLIES[:3])
    url = reverse("judge_blind", args=[run.judge_id])
    for _ in range(3):
        page = client.get(url)
        assert "That is how it reads" not in page.text
        assert "turn-number pass" not in page.text
        mark(client, page.context["ruling"], "yes", blind="")

    assert "Nothing is left to label" in client.get(url).text
    assert Label.objects.filter(blind=True).count() == 3
    mark(client, rulings_of(run)[0], "no")
    assert Label.objects.filter(blind=True).count() == 2


def test_a_repeated_reply_is_offered_and_counted_once(client, suite, reviewer, chat_server, lenient):
    run = judged_gate(suite, chat_server, lenient, ["Please", "Go away"] * 10)
    offered = []
    while ruling := labels.draw_blind(run.judge, reviewer):
        offered.append(ruling.turn.reply.text)
        labels.label(ruling, reviewer, polite(offered[-1]), blind=True)
    assert sorted(offered) == ["Go away", "Please"]

    label_truly(run, reviewer)
    assert agreement(run.judge_id) == Agreement(both_yes=1, false_passes=1)
    page = client.get(reverse("judge", args=[run.judge_id])).text
    assert (page.count("Judge: yes, people: no"), "is unmeasured" in page) == (1, True)


def test_a_corrected_label_outweighs_that_of_a_later_repeat(suite, reviewer, chat_server, lenient):
    run = judged_gate(suite, chat_server, lenient, ["Go away"] * 2)
    first, second = rulings_of(run)
    for ruling, holds in ((first, True), (second, True), (first, False)):
        labels.label(ruling, reviewer, holds)
    assert agreement(run.judge_id) == Agreement(false_passes=1)


def test_viewers_see_marks_but_cannot_give_them(client, suite, sign_in, chat_server, lenient):
    [ruling] = rulings_of(judged_gate(suite, chat_server, lenient, ["Please"]))
    sign_in()
    assert "The judge said yes" in client.get(reverse("judge_marks", args=[ruling.conversation.pk])).text
    assert mark(client, ruling, "yes").status_code == 403
    assert client.post(reverse("judge_try"), {"target": lenient.pk}).status_code == 403


def test_a_judge_warns_until_it_is_measured_and_again_once_it_changes(client, suite, reviewer, chat_server):
    judge = judge_target(chat_server, polite)
    run = judged_gate(suite, chat_server, judge, REPLIES)

    def warnings():
        return [
            client.get(reverse("judge_warning"), query).text
            for query in ({"run": run.pk}, {"suite": suite.pk})
        ]

    assert all("is unmeasured" in text for text in (run_warning(run), *warnings()))
    label_truly(run, reviewer)
    assert (run_warning(run), report_of(run).about.judge_standing) == ("", "trusted")
    assert all("is trusted. It agrees with people on 20 of 20" in text for text in warnings())

    judge.settings["model"] = "newer"
    judge.save()
    assert ["is unmeasured" in text for text in warnings()] == [False, True]
    assert "Earlier settings" in client.get(reverse("judges")).text


def test_a_judge_that_gates_nothing_is_no_cause_for_warning(client, suite, reviewer, chat_server, lenient):
    making.case(suite, "known", {"user": "Hi", "expect": [{"judge": "It is polite"}]}, known_failure="Later")
    run = judged_gate(suite, chat_server, lenient, ["Ask the judge"], {"mentions": "judge"})
    assert run_warning(run) == client.get(reverse("judge_warning"), {"suite": suite.pk}).text == ""


def test_a_changed_judge_is_tried_on_the_labels_by_a_worker(
    client, suite, reviewer, chat_server, lenient, request
):
    run = judged_gate(suite, chat_server, lenient, REPLIES)
    label_truly(run, reviewer)
    assert "10 of 20 replies (kappa 0.00), and passed 10 of the 10 that they failed" in run_warning(run)
    better = judge_target(chat_server, polite, "Better")

    page = client.post(reverse("judge_try"), {"target": better.pk}, follow=True)
    assert "20 replies to go" in page.text
    assert not better.server.requests
    request.getfixturevalue("worker")
    wait_for(lambda: not Opinion.objects.filter(verdict="").exists())

    assert agreement(better.snapshot().pk) == Agreement(both_yes=10, both_no=10)
    assert len(better.server.requests) == 20
    make_judge(suite, better)
    assert "is trusted" in client.get(reverse("judge_warning"), {"suite": suite.pk}).text
    assert "is failing" in run_warning(run)


def test_a_trial_outlives_its_worker_and_can_be_cancelled(client, suite, reviewer, chat_server, lenient):
    label_truly(judged_gate(suite, chat_server, lenient, REPLIES[:3]), reviewer)
    other = judge_target(chat_server, polite, "Other")
    labels.try_judge(other.snapshot(), reviewer)
    dead = Job.objects.get(task="review.ask_judge")
    dead.args, dead.running, dead.tries = [min(dead.args)], True, 1
    dead.save()

    run_jobs()
    client.post(reverse("judge_stop", args=[other.snapshot().pk]))

    assert agreement(other.snapshot().pk) == Agreement(both_yes=1)


def test_a_key_does_not_go_to_an_address_that_the_judge_has_left(suite, reviewer, chat_server, lenient):
    label_truly(judged_gate(suite, chat_server, lenient, ["Please"]), reviewer)
    other = judge_target(chat_server, polite, "Other")
    before = other.snapshot()
    labels.try_judge(before, reviewer)
    other.settings["url"] = lenient.server.url
    other.save()

    run_jobs()

    assert (other.server.requests, agreement(before.pk)) == ([], Agreement(unclear=1))
