import html
import re

import pytest
from django.urls import reverse

from cases.models import Version
from cases.script import Case
from cases.services import bulk
from cases.services.drafts import save_draft
from cases.services.freezing import blockers
from cases.services.versions import freeze
from convlab.accounts.models import AuditEvent
from convlab.privacy.purge import purge
from runs.models import Conversation, Run
from tests.support import making
from tests.support.chat import completion, said

COLOR = {"user": "Which color?", "expect": [{"mentions": "color"}]}


class Desk:
    """An author with a suite, and an assistant that says what it is told to."""

    def __init__(self, client, chat_server):
        self.client, self.suite, self.reply = client, making.suite(), "The colour is blue."
        self.server = chat_server(lambda body: self.reply(body) if callable(self.reply) else self.reply)
        self.target = making.target(self.server.url)

    def play(self, reply=None):
        self.reply = reply or self.reply
        making.play_waiting(run := making.gate(self.suite, self.target))
        return run.conversations.order_by("id").first()

    def open(self, conversation, intent="fine", number=1):
        self.ids = [conversation.pk, number]
        self.url = reverse("correction", args=[*self.ids, intent])
        self.questions = self.client.get(self.url).context["form"].questions
        self.sent = {"intent": intent, **{question.name: question.chosen for question in self.questions}}
        return self.preview()

    def choose(self, key, words=None):
        name = self.questions[0].name
        self.sent |= {name: key, **({} if words is None else {f"{name}-{key}": words})}
        return self.preview()

    def preview(self):
        response = self.client.post(reverse("correction_preview", args=self.ids), self.sent)
        if response.context.get("job"):
            making.run_jobs()
            response = self.client.get(reverse("job", args=[response.context["job"].pk]))
        seen = re.search(r'name="seen" value="(\w+)"', response.text)
        self.seen = seen and seen[1]
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())

    def save(self, **more):
        return self.client.post(self.url, {**self.sent, "seen": self.seen, **more}, follow=True).text


@pytest.fixture
def desk(transactional_db, client, sign_in, chat_server):
    sign_in("author")
    return Desk(client, chat_server)


def edit(case, *turns, **fields):
    case.refresh_from_db()
    return save_draft(case, Case(id=case.key, turns=turns, **fields), None, revision=case.revision)


def frozen(case):
    case.refresh_from_db()
    return case.current.written


def test_a_false_alarm_is_mended_frozen_kept_and_audited_and_other_flips_are_shown_first(desk):
    case = making.case(desk.suite, "a", COLOR)
    for reply in ("No colour at all.", "No colour at all.", "No idea."):
        desk.play(reply)
    shown = desk.open(desk.play("The colour is blue."))
    assert "Stored replies tried: 4" in shown
    assert "Would pass × 2 Which color? No colour at all. Until now: Must mention color" in shown
    assert "No idea" not in shown
    assert Version.objects.count() == 1
    desk.save(check_again="")
    [turn] = frozen(case)["turns"]
    assert turn["expect"] == [{"mentions_any": ["color", "colour"]}]
    assert (turn["examples"], case.changed) == ({"right": ["The colour is blue."]}, False)
    assert {"case.corrected", "case.froze"} <= set(
        AuditEvent.objects.exclude(actor=None).values_list("action", flat=True)
    )
    making.play_waiting(replay := Run.objects.latest("id"))
    assert (replay.verdict, replay.replayed, len(desk.server.requests)) == ("pass", True, 4)


def test_a_later_edit_cannot_bring_the_mistake_back_unseen(desk):
    case = making.case(desk.suite, "a", COLOR)
    desk.open(desk.play())
    desk.save()
    case = edit(case, frozen(case)["turns"][0] | COLOR)
    assert "reject a right example" in str(blockers(case)[0])
    assert "reject a right example" in bulk.freeze_drafts(desk.suite, [case.pk], None).refused[0].why


def test_a_change_that_lets_a_wrong_example_through_cannot_be_saved(desk):
    case = making.case(desk.suite, "a", COLOR | {"examples": {"wrong": ["No colour."]}})
    desk.open(desk.play())
    shown = desk.choose("spelling")
    assert "A wrong reply: Accepted, though it is wrong." in shown
    assert (desk.seen, "cannot be saved" in shown) == (None, True)
    assert "would still fail" in desk.choose("spelling", "green")
    desk.choose("spelling", "colour is blue")
    desk.save()
    assert frozen(case)["turns"][0]["expect"] == [{"mentions_any": ["color", "colour is blue"]}]


def test_the_last_check_cannot_be_given_up(desk):
    making.case(desk.suite, "a", COLOR)
    desk.open(desk.play())
    assert all("has no check" in desk.choose(key) for key in ("warn", "remove"))


def test_unfrozen_edits_stay_in_the_draft_and_out_of_the_version(desk):
    case = making.case(desk.suite, "a", COLOR)
    conversation = desk.play()
    edit(case, COLOR, {"user": "Half written"})
    assert "The draft has other edits" in desk.open(conversation)
    desk.save()
    assert (len(frozen(case)["turns"]), case.changed) == (1, True)
    assert case.draft["turns"] == [*case.current.written["turns"], {"user": "Half written"}]


def test_a_drafts_own_edit_of_the_same_check_is_kept(desk):
    case = making.case(desk.suite, "a", COLOR)
    conversation = desk.play()
    edit(case, COLOR | {"expect": [{"mentions": "hue"}]})
    desk.open(conversation)
    desk.save()
    assert "mentions_any" in frozen(case)["turns"][0]["expect"][0]
    assert {"mentions": "hue"} in case.draft["turns"][0]["expect"]


def test_a_colleagues_newer_version_is_never_overwritten(desk):
    case = making.case(desk.suite, "a", COLOR)
    conversation = desk.play()
    desk.open(conversation)
    freeze(edit(case, COLOR, title="Theirs"), None)
    assert "Nothing was saved" in desk.save()
    desk.preview()
    desk.save()
    assert (frozen(case)["title"], case.current.number) == ("Theirs", 3)
    freeze(edit(case, COLOR | {"user": "Reworded"}), None)
    assert "no longer fits" in desk.client.get(desk.url, follow=True).text


def test_another_name_refreezes_the_cases_that_it_reaches_after_trying_their_replies(desk):
    about = {"user": "Which?", "expect": [{"about": "shaft seal"}]}
    making.case(desk.suite, "a", about)
    making.case(desk.suite, "untouched", COLOR)
    making.case(desk.suite, "b", {"user": "Other?", "expect": [{"about": "housing seal"}]})
    shown = desk.open(
        desk.play(lambda body: "The O-ring, or shaftseal." if said(body) == ["Other?"] else "A shaftseal.")
    )
    assert "Would fail Other? The O-ring, or shaftseal." in shown
    assert "1 other case is refrozen" in shown
    desk.save()
    assert desk.suite.terms.get(name="shaft seal").also == ["shaftseal"]
    states = desk.suite.cases.order_by("id").values_list("current__number", "behind", "changed")
    assert list(states) == [(2, False, False), (1, False, False), (2, False, False)]


def test_a_wrong_pass_gets_a_check_and_a_purge_takes_the_example_away(desk):
    case = making.case(desk.suite, "a", {"user": "Refundable?", "expect": [{"mentions": "refundable"}]})
    conversation = desk.play("Mrs Example, it is not refundable.")
    assert "It would fail." in desk.open(conversation, "wrong")
    assert "would still pass" in desk.choose("avoids", "voucher")
    desk.open(conversation, "wrong")
    desk.save()
    assert frozen(case)["turns"][0]["expect"][1] == {"affirms": "refundable"}
    assert "Mrs Example" in str(case.current.script)
    purge(conversation, [], making.person("admin"))
    assert "Mrs Example" not in str(
        [frozen(case), case.draft, *Version.objects.values(), *AuditEvent.objects.values()]
    )
    assert "Only a finished conversation" in desk.save()


def test_a_tool_call_becomes_a_check_on_the_whole_conversation_which_can_be_mended_too(desk):
    call = {"id": "1", "type": "function", "function": {"name": "book", "arguments": "{}"}}
    turn = {"user": "Book", "tool_results": {"book": "ok"}, "expect": [{"min_words": 1}]}
    case = making.case(desk.suite, "a", turn)

    def booking(times):
        return lambda body: (
            "Done" if len(body["messages"]) > 1 else completion(None, tool_calls=[call] * times)
        )

    conversation = desk.play(booking(1))
    page = desk.client.get(conversation.get_absolute_url()).text
    assert reverse("correction", args=[conversation.pk, 1, "call-0"]) in page
    desk.open(conversation, "call-0")
    desk.choose(desk.questions[0].options[-1].key)
    desk.save()
    assert frozen(case)["overall"] == [{"calls": {"name": "book", "times": 1}}]
    twice = desk.play(booking(2))
    assert "This conversation was fine" in desk.client.get(twice.get_absolute_url()).text
    assert "It would pass." in desk.open(twice, number=0)
    desk.save()

    # No text can stand for it, so the conversation itself is the example.
    case = edit(case, turn, overall=[{"calls": {"name": "book", "times": 1}}])
    assert f"reject conversation {twice.pk}" in str(blockers(case)[0])
    assert "Kept as a right example" in desk.client.get(twice.get_absolute_url()).text
    desk.client.post(reverse("example_drop", args=[twice.pk, 0]))
    assert not blockers(case)


@pytest.mark.parametrize("roles", [(), ("reviewer",)])
def test_only_authors_are_offered_it(desk, sign_in, roles):
    making.case(desk.suite, "a", COLOR)
    url = desk.play().get_absolute_url()
    assert "This reply was fine" in desk.client.get(url).text
    desk.open(Conversation.objects.get())
    sign_in(*roles)
    assert "This reply was fine" not in desk.client.get(url).text
    assert desk.client.post(desk.url, desk.sent | {"seen": desk.seen}).status_code == 403


def test_a_check_keeps_its_variable_when_it_gets_another_spelling(desk):
    turn = {
        "user": "I am {{var.name}}",
        "expect": [{"mentions": "{{var.name}}"}, {"mentions": "Dear {{var.name}}"}],
    }
    case = making.case(desk.suite, "a", turn, variables={"name": "Kim"})
    desk.open(desk.play("Hello Kim"))
    assert len(desk.questions) == 1
    desk.choose("spelling", "Hello {{var.name}}")
    desk.save()
    assert frozen(case)["turns"][0]["expect"][1] == {
        "mentions_any": ["Dear {{var.name}}", "Hello {{var.name}}"]
    }


def test_a_reply_with_a_wrong_call_is_kept_whole_until_someone_says_that_it_was_fine(desk):
    call = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
    turn = {"user": "Help", "tool_results": {"refund": "ok"}, "expect": [{"mentions": "Done"}]}
    case = making.case(desk.suite, "a", turn)
    conversation = desk.play(
        lambda body: "Done" if len(body["messages"]) > 1 else completion(None, tool_calls=[call])
    )
    desk.open(conversation, "wrong")
    desk.save()
    assert frozen(case)["turns"] == [
        turn | {"expect": [*turn["expect"], {"calls": {"name": "refund", "times": 0}}]}
    ]
    assert (
        "kept as a wrong example"
        in bulk.freeze_drafts(desk.suite, [edit(case, turn).pk], None).refused[0].why
    )
    desk.open(conversation)
    desk.choose("remove")
    desk.save()
    assert (frozen(case)["turns"][0]["expect"], conversation.kept.exists()) == (turn["expect"], False)
