import json

from django.urls import reverse

from cases.editor.replies import TrialReplies
from cases.models import Suite
from convlab.accounts.models import AuditEvent

BOOK = {"name": "book", "arguments": {"seats": 2}}
ONCE = {"check-kind": "calls", "check-tool": "book", "check-times": "1"}


def answered(page, *replies):
    turns = [
        {"place": str(number), "user": view.turn.user, "reply": reply}
        for number, (view, reply) in enumerate(zip(page.panel.turns, replies, strict=False), 1)
    ]
    page.trial_replies = TrialReplies(turns=turns).model_dump_json()
    return page.do()


def test_a_check_on_the_whole_conversation_is_added_and_tried_once_every_turn_is_answered(opened):
    page = opened("Book it", "Thanks").do("check", "overall", answers=ONCE)
    assert page.saved["overall"] == [{"calls": {"name": "book", "times": 1}}]
    assert answered(page, {"tool_calls": [BOOK]}).panel.overall[0].result is None
    answered(page, {"tool_calls": [BOOK]}, {"tool_calls": [BOOK]})
    assert "Must call book, exactly 1 time: fitting calls of book: 2" in page.html


def test_a_click_on_a_tool_call_opens_its_check_filled_in(opened):
    page = answered(opened("Book it"), {"tool_calls": [BOOK, {"name": ""}]})
    assert page.html.count("Make a check") == 1
    value = json.dumps({"calls": {"name": "book", "with": {"seats": 2}}})
    assert f'data-value="{value.replace(chr(34), "&quot;")}"' in page.html
    assert "seats = 2" in page.do("check", page.turn(1), value).html
    page.do("check", page.turn(1), value, answers=ONCE | {"check-arguments": "seats = 2"})
    assert page.saved["turns"][0]["expect"] == [{"calls": {"name": "book", "with": {"seats": 2}, "times": 1}}]


def test_a_warning_is_shown_as_one_and_makes_no_turn_pass(opened):
    page = answered(opened({"user": "Hi", "expect": [{"warn": {"max_words": 1}}]}), {"text": "Hello there"})
    assert "(only a warning): has 2 words" in page.html
    assert page.view(1).verdict == "pending"


def test_a_suites_check_reaches_its_cases_unless_one_is_exempt(opened, suite, client):
    page = opened({"user": "Hi", "expect": [{"mentions": "Hello"}]}, frozen=True)
    url = reverse("suite_checks", args=[suite.pk])
    client.post(url, {"save": "", "check-kind": "avoids", "check-phrases": "guarantee"})
    assert "1 frozen case is behind" in client.get(url).text
    assert AuditEvent.objects.filter(action="suite.checks_changed").count() == 1
    assert "Must avoid guarantee: says guarantee" in answered(page, {"text": "Hello, I guarantee it"}).html
    assert "Must avoid guarantee" not in page.do("suite_always", value="no").html
    assert page.saved["suite_always"] is False


def test_a_suites_check_that_a_colleague_has_changed_is_not_overwritten(opened, suite, client):
    suite.always = [{"avoids": "theirs"}]
    suite.save()
    url, typed = reverse("suite_checks", args=[suite.pk]), {"check-kind": "avoids", "check-phrases": "mine"}
    stale = client.post(url, {"save": '{"avoids": "old"}', **typed}).text
    assert "changed this check meanwhile" in stale
    assert "mine</textarea>" in stale
    client.post(url, {"save": '{"avoids": "theirs"}', **typed})
    assert Suite.objects.get().always == [{"avoids": "mine"}]
    client.post(url, {"remove": '{"avoids": "mine"}'})
    assert Suite.objects.get().always == []
