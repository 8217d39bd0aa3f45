import json

import pytest
from django.urls import reverse

from cases import script
from cases.models import Case
from cases.services.drafts import save_draft
from cases.services.versions import CannotFreeze, freeze, in_suite
from cases.transcript import Reply, ToolCall
from convlab.cli import main
from convlab.privacy.purge import purge
from review.models import Promotion
from review.services import decisions
from review.services.promotion import promote
from review.services.queue import waiting_count
from review.services.similar_cases import similar_cases
from runs.models import Conversation, Run
from runs.services.start_run import launch, new_run
from tests.needs import shared
from tests.support import making
from tests.support.imports import read
from tests.support.making import add_transcripts, run_jobs
from tests.support.reviewing import (
    SEALS,
    escalation,
    forgetful,
    judge_target,
    make_judge,
    set_checks,
    simulate,
)


@pytest.fixture
def promotion(suite, reviewer):
    return promote(escalation(suite).pk, reviewer, 2, "constraint")


def finish(client, promotion, **fields):
    promotion.case.refresh_from_db()
    fields = {"way": "blocks", "revision": promotion.case.revision, **fields}
    page = client.post(reverse("promotion_finish", args=[promotion.conversation_id]), fields, follow=True)
    promotion.case.refresh_from_db()
    return page.text


def replay(client, promotion, target):
    client.post(reverse("promotion_prove", args=[promotion.conversation_id]), {"target": target.pk})
    making.play_waiting()
    return client.get(reverse("promotion_proof", args=[promotion.conversation_id])).text


def test_the_draft_ends_at_the_wrong_turn_and_keeps_the_reply_and_the_constraint(
    transactional_db, suite, reviewer, chat_server
):
    [conversation] = simulate(suite, chat_server, tool_results={"stock": "4 left"})

    case = promote(conversation.pk, reviewer, 2, "constraint").case

    stock = {"tool_results": {"stock": "4 left"}}
    assert case.draft["turns"] == [
        {"user": SEALS[0][0], "sets": ["Classic"], **stock},
        {"user": SEALS[1][0], "examples": {"wrong": [SEALS[1][1]]}, **stock},
    ]
    assert (case.origin, case.draft["goal"], case.current) == ("simulated", "Find the housing seal", None)


def test_recorded_tool_results_carry_over_and_a_greeting_does_not(suite, reviewer):
    calls = [ToolCall(name="stock", result=text) for text in ("S-110: 4", "S-120: 0", "S-110: 4")]
    turns = [("", "Hello!"), ("In stock?", Reply(text="Both.", tool_calls=[*calls, ToolCall(name="log")]))]
    conversation = escalation(suite, turns)

    with pytest.raises(decisions.DecisionRefused, match="says nothing"):
        promote(conversation.pk, reviewer, 1, "other")
    [turn] = promote(conversation.pk, reviewer, 2, "knowledge").case.draft_value().turns

    assert turn.tool_results == {"stock": "S-110: 4\nS-120: 0"}


def test_a_probe_keeps_its_checks(transactional_db, suite, reviewer, chat_server):
    turns = [
        {"user": SEALS[0][0], "sets": ["Classic"]},
        {"user": SEALS[1][0], "expect": [{"mentions": "S-120"}]},
    ]
    value = in_suite(suite, script.Case.model_validate({"id": "stretched", "turns": turns}))
    run = new_run(suite, Run.Kind.TRIAL, making.target(chat_server(forgetful).url), None)
    launch(run, [Conversation(script=value.dump())])
    making.play_waiting()
    run.conversations.update(review_reason="probe", suspected_turn=2)

    case = promote(run.conversations.get().pk, reviewer, 2, "constraint").case

    assert freeze(case, reviewer).value().turns[1].expect == value.turns[1].expect
    assert (case.origin, case.draft_value().terms) == ("diagnosis", None)
    assert case.draft_value().title.endswith("(stretched)")  # Or it would look like the case it came from.


def test_the_second_reviewer_to_promote_is_told(client, suite, reviewer, colleague):
    conversation = escalation(suite)
    promote(conversation.pk, colleague, 2, "constraint")

    fields = {"outcome": "promoted", "turn": 1, "fault": "other"}
    page = client.post(reverse("candidate_decide", args=[conversation.pk]), fields, follow=True)

    assert "colleague has already decided on this conversation" in page.text
    assert Case.objects.count() == 1


def test_checks_that_accept_the_recorded_reply_freeze_by_no_route(client, promotion):
    case = promotion.case
    lenient = [{"user": user, "expect": [{"mentions": "seal"}]} for user, _ in SEALS[:2]]
    save_draft(case, script.Case.model_validate({"id": "x", "turns": lenient}), None, revision=1)

    with pytest.raises(CannotFreeze, match="No check rejects the recorded reply"):
        freeze(case, None)
    assert "Not frozen yet" in finish(client, promotion, way="known", why="Waits for the new index")
    assert (case.current, case.known_failure) == (None, "")


def test_nor_does_an_import_freeze_them(promotion, tmp_path):
    turns = [{"user": "Which seal?", "expect": [{"mentions": "seal"}]}]
    file = tmp_path / "cases.json"
    file.write_text(json.dumps({"convlab": 1, "cases": [{"id": promotion.case.key, "turns": turns}]}))

    main(["import", str(file), "--suite", promotion.case.suite.name, "--freeze"])

    case = Case.objects.get()
    assert (case.draft["turns"], case.current) == (turns, None)


def test_the_frozen_case_fails_on_the_faulty_assistant_and_passes_on_the_mended_one(
    transactional_db, client, promotion, reviewer, chat_server
):
    set_checks(promotion.case, {"mentions": "S-120"})
    assert "gates from the next run on" in finish(client, promotion)

    suite = promotion.case.suite
    before = making.gate(suite, making.target(chat_server(forgetful).url, "Before"))
    after = making.gate(suite, making.target(chat_server(lambda body: "It is S-120.").url, "After"))
    making.play_waiting(before, after)

    assert (before.verdict, after.verdict) == ("fail", "pass")
    origin = client.get(reverse("case_origin", args=[promotion.case_id])).text
    assert f"Conversation {promotion.conversation_id}, turn 2" in origin
    assert str(reviewer) in origin


def test_a_later_version_is_held_to_the_reply_while_it_keeps_the_wrong_example(promotion):
    case = promotion.case
    set_checks(case, {"mentions": "S-120"})
    freeze(case, None)
    set_checks(case, {"mentions": "S-520"})
    with pytest.raises(CannotFreeze):
        freeze(case, None)

    del case.draft["turns"][-1]["examples"]
    save_draft(case, case.draft_value(), None, revision=case.revision)
    assert freeze(case, None).number == 2


@pytest.mark.parametrize("holds", [False, True, "unsure"])
def test_with_a_judged_check_the_judge_must_reject_the_recorded_reply(
    transactional_db, client, promotion, chat_server, holds
):
    set_checks(promotion.case, {"judge": "It gives the number for the older pump"})
    assert "the suite has no judge" in finish(client, promotion)
    judge = judge_target(chat_server, lambda reply: holds)
    make_judge(promotion.case.suite, judge)

    assert "The judge is still reading" in finish(client, promotion)
    assert not judge.server.requests
    run_jobs()
    proof = client.get(reverse("promotion_proof", args=[promotion.conversation_id])).text
    finish(client, promotion)

    assert SEALS[1][1] in str(judge.server.requests[0])
    assert SEALS[2][0] not in str(judge.server.requests[0])
    assert {False: "checks reject", True: "No check rejects", "unsure": "gave no verdict"}[holds] in proof
    assert "is unmeasured" in proof
    assert bool(promotion.case.current) == (holds is False)


def test_a_replay_says_how_often_it_fails_again_and_warns_if_it_does_not(
    transactional_db, client, promotion, chat_server
):
    faulty = making.target(chat_server(forgetful).url, "Before")
    mended = making.target(chat_server(lambda body: "It is S-120.").url, "After")
    broken = making.target(chat_server(lambda body: "").url, "Broken")
    assert (
        "has no check"
        in client.post(f"/review/{promotion.conversation_id}/promotion/prove/", {"target": faulty.pk}).text
    )
    set_checks(promotion.case, {"mentions": "S-120"})

    assert "Failed again 3 of 3 times on Before" in replay(client, promotion, faulty)
    untested = replay(client, promotion, broken)
    assert "3 replays could not be tested" in untested
    assert "did not come back" not in untested
    assert "did not come back" in replay(client, promotion, mended)
    assert "did not come back" in finish(client, promotion)


def test_a_known_failure_needs_its_reason(client, promotion):
    set_checks(promotion.case, {"mentions": "S-120"})
    assert "Say why this is a known failure" in finish(client, promotion, way="known")

    finish(client, promotion, way="known", why="Waits for the new index")

    assert promotion.case.current
    assert promotion.case.known_failure == "Waits for the new index"


def test_an_expert_finishes_a_draft_that_was_handed_over(client, promotion, reviewer):
    expert = making.person("author", username="expert")
    finish(client, promotion, way="hand", expert=expert.pk, note="Which number is right?")
    assert promotion.case.current is None
    assert promotion.case.comments.get().text == "Which number is right?"

    client.force_login(expert, backend="django.contrib.auth.backends.ModelBackend")
    assert [row.handed_to for row in client.get(reverse("review_drafts")).context["page"]] == [expert]
    set_checks(promotion.case, {"about": "Classic"})
    finish(client, promotion)

    assert (promotion.case.current.author, Promotion.objects.get().by) == (expert, reviewer)


def test_undo_removes_an_untouched_draft_and_leaves_an_edited_or_a_frozen_one(promotion, reviewer):
    pk = promotion.conversation_id
    decisions.undo(pk, reviewer)
    assert (Case.objects.count(), waiting_count()) == (0, 1)

    set_checks(promote(pk, reviewer, 2, "constraint").case, {"mentions": "S-120"})
    assert decisions.undo(pk, reviewer) == Case.objects.active().get()

    case = promote(pk, reviewer, 2, "constraint").case
    set_checks(case, {"mentions": "S-120"})
    freeze(case, reviewer)
    with pytest.raises(decisions.DecisionRefused, match="frozen"):
        decisions.undo(pk, reviewer)
    assert Conversation.objects.get(pk=pk).decision.outcome == "promoted"


def test_a_purged_origin_keeps_its_link_and_holds_nothing_up(client, promotion, reviewer):
    purge(promotion.conversation, [], reviewer)
    pk = promotion.conversation_id

    for url in (f"/review/{pk}/", f"/review/{pk}/promotion/", f"/review/{pk}/similar/", "/review/decided/"):
        page = client.get(url)
        assert (page.status_code, "S-520" in page.text) == (200, False)
    set_checks(promotion.case, {"avoids": "Nova"})
    finish(client, promotion)

    assert promotion.case.current
    assert f"Conversation {pk}" in client.get(reverse("case_origin", args=[promotion.case_id])).text


def test_similar_cases_come_in_the_order_of_their_likeness(suite):
    def case(id, *said):
        return making.case(suite, id, *({"user": text} for text in said), frozen=False)

    case("unrelated", "What are your opening hours on the weekend?")
    near = case("near", "What is the number of the shaft seal?")
    same = case("same", SEALS[0][0], SEALS[1][0])

    assert similar_cases(suite, [SEALS[0][0], SEALS[1][0]]) == [same, near]
    assert similar_cases(suite, ["?"]) == []


def test_every_tau_bench_transcript_reads_in_the_queue_and_can_be_promoted(client, suite, reviewer):
    found = read("airline.json", shared("data/tau-bench/gpt-4o-airline.json").read_bytes())
    arrivals = add_transcripts(suite, found.transcripts, None)
    assert waiting_count() == 36

    for arrival in arrivals:
        page = client.get(reverse("candidate", args=[arrival.pk])).text
        answered = [exchange for exchange in arrival.transcript.exchanges if exchange.reply]
        calls = [call for turn in answered for call in turn.reply.tool_calls]
        assert page.count("The tool answered:") == len(calls)
        assert ">None<" not in page

        case = promote(arrival.pk, reviewer, len(answered), "knowledge").case
        set_checks(case, {"calls": "check_the_policy"})
        turns = freeze(case, reviewer).value().turns
        for turn, exchange in zip(turns, answered, strict=True):
            assert turn.user == exchange.user
            assert all(call.result in turn.tool_results[call.name] for call in exchange.reply.tool_calls)


def test_a_case_that_was_frozen_at_once_is_still_replayed(
    transactional_db, client, suite, reviewer, chat_server
):
    promotion = promote(simulate(suite, chat_server)[0].pk, reviewer, 2, "constraint")
    set_checks(promotion.case, {"mentions": "S-120"})

    finish(client, promotion)
    making.play_waiting()

    assert "Failed again 3 of 3 times" in client.get(reverse("case_origin", args=[promotion.case_id])).text


def test_a_turn_that_got_no_reply_cannot_be_promoted(client, suite, reviewer):
    real = escalation(suite, [SEALS[0], ("Hello?", None)])
    sent = {"outcome": "promoted", "turn": 2, "fault": "other"}
    assert "This turn got no reply" in client.post(reverse("candidate_decide", args=[real.pk]), sent).text
    assert (Case.objects.count(), waiting_count()) == (0, 1)


def test_nor_can_one_be_frozen_that_was_promoted_earlier(client, promotion):
    turn = promotion.conversation.turns.get(number=2)
    del turn.data["reply"]
    turn.save()
    set_checks(promotion.case, {"mentions": "S-120"})
    assert "This turn got no reply" in finish(client, promotion)
    assert promotion.case.current is None


def test_the_expert_sees_the_note_on_either_page_of_the_draft(client, promotion):
    expert = making.person("author")
    finish(client, promotion, way="hand", expert=expert.pk, note="Is S-120 <b>still</b> sold?")
    client.force_login(expert)
    for url in (reverse("promotion", args=[promotion.conversation_id]), promotion.case.get_absolute_url()):
        page = client.get(url).text
        assert "This draft was handed to you" in page
        assert 'data-focus=""' in page
        assert "Is S-120 &lt;b&gt;still&lt;/b&gt; sold?" in page
