import json

import pytest
from django.urls import reverse

from cases.transcript import Exchange, Reply, ToolCall, Transcript
from review.models import Note
from review.services.promotion import promote
from runs.models import Conversation
from tests.support import making, reviewing
from tests.support.columns import columns_holding


@pytest.fixture
def reviewer(sign_in, db):
    return sign_in("reviewer")


def mask(client, conversation, words):
    return client.post(reverse("mask_words", args=[conversation.pk]), {"words": words}, follow=True).text


def test_selected_words_go_from_every_part_of_the_conversation(client, reviewer):
    call = ToolCall(name="find", arguments={"who": "jörg quill"}, result=json.dumps({"a": "Hi\nJörg Quill"}))
    said = Exchange(user="I am Jörg\nQuill", reply=Reply(text="Hello **Jörg** Quill!", tool_calls=[call]))
    transcript = Transcript(exchanges=[said], system="For JÖRG QUILL", outside_id="Jörg Quill, May")
    suite = making.suite()
    real = Conversation.objects.get(pk=making.add_transcripts(suite, [transcript], None)[0].pk)
    Note.objects.create(conversation=real, author=reviewer, text="Jörg Quill rang again")

    assert "Replaced with [masked 1] in 6 places." in mask(client, real, "Jörg Quill")

    assert columns_holding("quill") == set()
    assert real.played_turns()[0].user == "I am [masked 1]"
    assert not making.add_transcripts(suite, [transcript], None)[0].is_new


@pytest.mark.parametrize(
    ("said", "selections", "left"),
    [
        ("Ann, in Annecy", ["ann"], "[masked 1], in Annecy"),
        ("Elm Road 1, Jo, [phone 1]", ["Jo", "1", "phone Jo"], "Elm Road [masked 2], [masked 1], [phone 1]"),
        ("My text is (a+)", ["text", "(a+)"], "My [masked 1] is [masked 2]"),
        ("我叫王伟，谢谢", ["王伟"], "我叫[masked 1]，谢谢"),
    ],
)
def test_only_whole_words_are_masked_and_no_placeholder(client, reviewer, said, selections, left):
    real = reviewing.escalation(making.suite(), [(said, "Hello")])
    for words in selections:
        mask(client, real, words)
    assert real.played_turns()[0].user == left


def test_what_cannot_be_masked_says_why(client, reviewer):
    real = reviewing.escalation(making.suite())
    assert "Select the words" in mask(client, real, " . ")
    assert "not in the conversation" in mask(client, real, "ousing sea")
    promote(real.pk, reviewer, 2, "constraint")
    assert "Undo the promotion first" in mask(client, real, "housing")
    assert columns_holding("[masked") == set()


def test_cases_that_hold_the_words_are_pointed_out(client, reviewer):
    suite = making.suite()
    making.case(suite, "copy", {"user": "I am Quill", "expect": [{"mentions": "S-110"}]})
    real = reviewing.escalation(suite, [("Quill, from Elm Road", "Hello")])
    assert "Some cases hold" not in mask(client, real, "Elm Road")
    assert "Some cases hold" in mask(client, real, "Quill")
