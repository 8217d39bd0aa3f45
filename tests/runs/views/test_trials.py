import json

import pytest
from aiohttp import web
from django.urls import reverse

from runs.models import Run, SuiteSettings
from tests.support import making
from tests.support.chat import said
from tests.support.editing import EditorPage

REPLIES = {"Which seal?": "Which variant do you have?", "Classic": "The housing seal is S-120."}
BRANCHING = {
    "user": "Which seal?",
    "branches": [
        {"when": [{"asks_back": True}], "turns": [{"user": "Classic", "expect": [{"mentions": "S-120"}]}]},
        {"when": [], "turns": [{"user": "Are you sure?"}]},
    ],
}


@pytest.fixture
def server(chat_server):
    return chat_server(lambda body: REPLIES.get(said(body)[-1], "Take S-520."))


@pytest.fixture
def target(transactional_db, server):
    return making.target(server.url)


@pytest.fixture
def opened(target, client, sign_in):
    sign_in("author")
    suite = making.suite()
    return lambda *turns, frozen=False: EditorPage(client, making.case(suite, "seal", *turns, frozen=frozen))


def start(page, target, **fields):
    return page.client.post(reverse("trial_start", args=[page.case.pk]), {"target": target.pk, **fields})


def play(page, target, **fields):
    start(page, target, **fields)
    making.play_waiting()
    return page.listen()


def state(page):
    return page.client.get(reverse("trial_state", args=[page.case.pk]))


def judged_by(page, server):
    judge = making.target(server.url, "Judge")
    SuiteSettings.objects.create(suite=page.case.suite, judge=judge)


def test_a_chat_asks_once_for_each_message_with_the_real_history(opened, target, server):
    page = opened({"user": "Which seal?", "also_said": ["What seal?"], "expect": [{"judge": "It is kind"}]})
    play(page, target, chat="yes")
    play(page.do("say", value="Classic"), target, chat="yes")
    assert [[message["content"] for message in body["messages"]] for body in server.requests] == [
        ["Which seal?"],
        ["Which seal?", "Which variant do you have?", "Classic"],
    ]
    assert "Must mention S-120" in [str(offer.offer) for offer in page.view(2).offers]


def test_replies_last_only_as_far_as_the_draft_still_says_what_they_answered(opened, target, server):
    page = play(opened({"user": "one"}, {"user": "two"}, {"user": "three"}), target, chat="yes")
    page.do(typed={f"{page.turn(2)}-user": "TWO"})
    assert [bool(view.trial_reply) for view in page.panel.turns] == [True, False, False]
    play(page, target, chat="yes")
    assert [said(body)[-1] for body in server.requests[3:]] == ["TWO", "three"]


def test_another_assistant_does_not_inherit_the_replies(opened, target, server):
    page = play(opened({"user": "one"}), target, chat="yes").do("say", value="two")
    play(page, making.target(server.url, "Other"), chat="yes")
    assert [said(body)[-1] for body in server.requests] == ["one", "one", "two"]


def test_new_checks_and_constraints_are_held_to_the_replies_without_asking_again(opened, target, server):
    page = play(opened({"user": "I have a Classic"}), target)
    page.do("mention", page.turn(1), "S-520").do("sets", page.turn(1), "Classic")
    assert page.view(1).checks[0].result.verdict == "pass"
    assert "Must keep to Classic: gives S-520, which belongs to Nova" in page.html
    assert len(server.requests) == 1


def test_trying_plays_every_wording_and_its_verdict_lasts_until_the_draft_changes(opened, target):
    page = play(opened({"user": "Classic", "also_said": ["Old"], "expect": [{"mentions": "S-120"}]}), target)
    shown = state(page).context
    assert shown["verdict"] == "fail"
    assert [(wording.said, wording.conversation.verdict) for wording in shown["wordings"]] == [
        ("", "pass"),
        ("Old", "fail"),
    ]
    assert "verdict" not in state(page.do("mention", page.turn(1), "seal")).context


def test_the_case_shows_the_path_taken_and_the_branches_that_no_run_has_taken(
    opened, target, client, sign_in
):
    page = opened(BRANCHING, frozen=True).listen()
    assert [branch.never_taken for branch in page.view(1).branches] == [True, True]
    making.play_waiting(making.gate(page.case.suite, target))
    page.listen()
    assert [(branch.taken_now, branch.never_taken) for branch in page.view(1).branches] == [
        (True, False),
        (False, True),
    ]
    page.do(typed={f"{page.turn(1)}-user": "Reworded"})
    assert [(branch.taken_now, branch.never_taken) for branch in page.view(1).branches] == [
        (False, False),
        (False, True),
    ]

    sign_in()
    assert client.get(reverse("trial_replies", args=[page.case.pk])).text.count("No run has taken it") == 1
    assert start(page, target).status_code == 403


def test_a_target_that_fails_says_so_at_its_turn_and_is_asked_again(opened, target, server):
    answer, server.answer = server.answer, lambda body: web.Response(status=500)
    page = play(opened({"user": "Classic"}), target, chat="yes")
    assert "500" in page.view(1).trial_reply.error
    server.answer = answer
    assert play(page, target, chat="yes").view(1).trial_reply.reply.text == REPLIES["Classic"]


@pytest.mark.parametrize(
    ("turn", "says"),
    [({"user": ""}, "The user says nothing"), ({"user": "Hi", "expect": [{"judge": "Kind"}]}, "no judge")],
)
def test_a_draft_that_cannot_be_played_starts_nothing(opened, target, turn, says):
    assert says in start(opened(turn), target).text
    assert not Run.objects.exists()


def test_a_waiting_trial_names_the_missing_worker_and_can_be_stopped(opened, target):
    page = opened({"user": "Hi"})
    assert "No worker is running" in start(page, target).text
    assert page.listen().view(1).awaited
    start(page, target)
    assert Run.objects.filter(finished_at=None).count() == 1
    assert "every " not in page.client.post(reverse("trial_stop", args=[page.case.pk])).text
    assert not Run.objects.filter(finished_at=None).exists()


def test_the_judges_verdict_is_shown_beside_its_check(opened, target, chat_server):
    page = opened({"user": "Hi", "expect": [{"judge": "It greets"}]})
    judged_by(page, chat_server(lambda body: '{"evidence": "", "reason": "No greeting.", "pass": false}'))
    assert "No greeting." in str(play(page, target).view(1).checks[0])


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ('```json\n{"must_mention": ["S-120", "", 7], "must_avoid": null}\n```', "Must mention S-120"),
        (json.dumps({"must_be_true": "It is <b>kind</b>"}), "“It is &lt;b&gt;kind&lt;/b&gt;”"),
        ("Gladly!", "could not be read"),
        ("{}", "nothing to add"),
        (web.Response(status=401), "could not be asked"),
    ],
)
def test_a_model_suggests_checks_and_adds_none(opened, chat_server, answer, shown):
    page = opened({"user": "Which seal?"})
    judged_by(page, chat_server(lambda body: answer))
    assert shown in page.client.post(reverse("trial_suggest", args=[page.case.pk]), {"place": "1"}).text
    assert page.saved["turns"] == [{"user": "Which seal?"}]


def test_a_judged_check_says_at_once_that_the_suite_has_no_judge(opened, server):
    page = opened({"user": "Which seal?", "expect": [{"judge": "It is kind"}]})
    assert "Choose a judge" in state(page).text
    judged_by(page, server)
    assert "Choose a judge" not in state(page).text
