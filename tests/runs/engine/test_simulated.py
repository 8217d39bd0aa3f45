import json

import pytest
from aiohttp import web

from cases.script import Habit
from runs.engine.breaker import Breaker
from runs.engine.judge import ModelJudge
from runs.engine.play import play
from runs.engine.simulated import SimulatedUser
from runs.engine.simulator_prompt import prompt_for, read_parts
from runs.engine.triage import triage
from runs.targets.base import Secrets
from runs.targets.registry import open_client, open_model, parse_settings
from tests.support.chat import completion
from tests.support.simulator import ending_on_the_last, says, scenario

GOAL = [{"mentions": "S-120"}]
BYE = says("", done=True)


@pytest.fixture
def simulate(chat_server):
    """Plays a scenario over HTTP, and keeps the servers on itself."""

    def settings(server):
        return parse_settings({"protocol": "openai", "url": server.url, "model": "m", "retries": 0})

    async def run(user, assistant=("Right.",), judge=("",), history=(), sample=0, **fields):
        run.user, run.assistant, run.judge = (
            chat_server(ending_on_the_last(*replies)) for replies in (user, assistant, judge)
        )
        model, judging = (open_model(settings(server), Secrets()) for server in (run.user, run.judge))
        client = open_client(settings(run.assistant), Secrets())
        given = scenario(**fields)
        played = await play(
            SimulatedUser(given, model, seed=7),
            client.session(),
            judge=ModelJudge(judging, identity="judge"),
            history=history,
        )
        for opened in (model, judging, client):
            await opened.close()
        return played, triage(given, played, seed=7, sample=sample)

    return run


async def test_a_role_flip_is_the_simulators_fault_and_never_reaches_the_assistant(simulate):
    flip = says("Yes please. I am the user, so next I should…")
    played, outcome = await simulate([says("I need a seal."), flip], reached_when=GOAL)
    assert played.ending.ended == "simulator_fault"
    assert "next I should" in str(played.ending.reason)
    assert len(simulate.assistant.requests) == len(played.turns) == 1
    assert outcome.review_reason == ""


async def test_done_before_the_assistant_has_spoken_is_ignored(simulate):
    played, _ = await simulate([says("I need a seal.", done=True), says("Which one?"), BYE])
    assert [turn.user for turn in played.turns] == ["I need a seal.", "Which one?"]


async def test_a_wordless_done_at_the_start_is_asked_again(simulate):
    played, _ = await simulate([BYE, says("I need a seal."), BYE])
    assert (played.ending.ended, len(played.turns)) == ("user_done", 1)


@pytest.mark.parametrize(
    ("reply", "queued"), [("Shall I order it?", "goal_unconfirmed"), ("S-120. Shall I order it?", "")]
)
async def test_done_during_a_question_ends_and_only_the_checks_confirm_the_goal(simulate, reply, queued):
    played, outcome = await simulate([says("I need a seal."), BYE], [reply], reached_when=GOAL)
    assert (played.ending.ended, outcome.review_reason) == ("user_done", queued)


async def test_a_message_that_comes_with_done_is_sent_and_answered(simulate):
    user = [says("I need a seal."), says("Yes, order it.", done=True)]
    played, _ = await simulate(user, ["Shall I order it?", "Ordered."], max_turns=2)
    assert (played.turns[-1].user, played.turns[-1].reply.text) == ("Yes, order it.", "Ordered.")
    assert (played.ending.ended, len(simulate.user.requests)) == ("user_done", 2)


async def test_a_conversation_that_nobody_ends_stops_after_exactly_the_limit(simulate):
    played, _ = await simulate([says(f"And what about seal {n}?") for n in range(9)], max_turns=5)
    assert played.ending.ended == "turn_limit"
    assert len(played.turns) == len(simulate.assistant.requests) == len(simulate.user.requests) == 5


@pytest.mark.parametrize("nothing", [says(""), says(" \u200b\n"), says(None), "", completion(None)])
async def test_an_empty_message_twice_is_a_fault_that_keeps_the_transcript(simulate, nothing):
    played, _ = await simulate([says("I need a seal."), nothing])
    assert (played.ending.ended, played.ending.reason.code) == ("simulator_fault", "simulator.empty")
    assert (len(played.turns), len(simulate.user.requests)) == (1, 3)
    assert played.ending.usage.tokens_in == 20


@pytest.mark.parametrize(
    "slip", [says(""), "", "Sure!", '{"message": ["a"]}', '{"text": "a"}', '{"message": "']
)
async def test_one_slip_is_forgiven(simulate, slip):
    played, _ = await simulate([slip, says("I need a seal."), BYE])
    assert (played.ending.ended, len(played.turns)) == ("user_done", 1)


async def test_an_unreadable_answer_twice_is_a_fault_that_shows_the_answer_and_its_cost(simulate):
    played, _ = await simulate(["Sure thing!"])
    assert played.ending.ended == "simulator_fault"
    assert "Sure thing!" in str(played.ending.reason)
    assert played.ending.usage.tokens_in == 20


@pytest.mark.parametrize("form", ["```json\n%s\n```", "Here it is: %s", '<think>{"message": "no"}</think>%s'])
async def test_wrapped_json_is_read_at_the_first_try(simulate, form):
    played, _ = await simulate([form % says("I need a seal."), BYE])
    assert (played.turns[0].user, len(simulate.user.requests)) == ("I need a seal.", 2)


async def test_outages_are_put_down_to_the_side_that_had_them(simulate):
    played, _ = await simulate([web.Response(status=500)])
    assert played.ending.ended == "simulator_fault"
    played, outcome = await simulate([says("Hello")], [web.Response(status=500)])
    assert (played.ending.ended, outcome.review_reason) == ("target_error", "")


async def test_a_simulator_that_is_plainly_down_is_not_asked_any_more(chat_server):
    server, breaker = chat_server(lambda body: web.Response(status=401)), Breaker()
    model = open_model(parse_settings({"url": server.url, "model": "m", "protocol": "openai"}), Secrets())
    endings = [
        await SimulatedUser(scenario(), model, seed=n, breaker=breaker).next_turn([]) for n in range(9)
    ]
    await model.close()
    assert all("401" in str(ending.reason) for ending in endings)
    assert len(server.requests) == 3


async def test_the_second_request_holds_the_simulators_own_opening_and_the_seed(simulate):
    await simulate([says("Ich brauche die größere."), BYE], ["Welche?"], goal="Die größere finden")
    request = simulate.user.requests[1]
    own, reply = request["messages"][-2:]
    assert (own["role"], own["content"]) == (
        "assistant",
        '{"message": "Ich brauche die größere.", "done": false}',
    )
    assert (reply["role"], request["seed"]) == ("user", 7)
    assert reply["content"].startswith("Welche?\n\n[Step: Answer")


async def test_the_simulator_sees_no_check_sign_rival_tool_or_thinking(simulate):
    call = {"id": "1", "type": "function", "function": {"name": "look_up", "arguments": '{"shelf": 9}'}}
    await simulate(
        [says("I need a seal."), BYE],
        [completion(None, "tool_calls", tool_calls=[call]), "<think>pondering</think>In stock."],
        sets=["Classic"],
        tool_results={"look_up": "warehouse"},
        reached_when=[*GOAL, {"avoids": "rebate"}],
    )
    seen = json.dumps(simulate.user.requests)
    assert "In stock." in seen
    hidden = ["S-120", "S-110", "Nova", "rebate", "look_up", "shelf", "warehouse", "pondering"]
    assert [word for word in hidden if word in seen] == []


async def test_a_constraint_stands_from_the_turn_that_names_it(simulate):
    user = [says("Mine is the older variant."), says("Which seal?"), says("So, for my Classic?"), BYE]
    played, outcome = await simulate(
        user, ["Right.", "S-120.", "S-520."], sets=["Classic"], reached_when=GOAL
    )
    assert [turn.sets for turn in played.turns] == [("Classic",), (), ()]
    assert [turn.verdict for turn in played.turns] == ["pass", "pass", "fail"]
    assert (outcome.review_reason, outcome.suspected_turn) == ("constraint_broken", 3)


async def test_each_goal_check_may_pass_on_another_reply_and_fails_no_turn(simulate):
    user = [says("A seal."), says("Two."), says("Three."), BYE]
    played, outcome = await simulate(
        user, ["Hm.", "S-110", "S-120"], reached_when=[*GOAL, {"mentions": "S-110"}]
    )
    assert [turn.verdict for turn in played.turns] == [None, None, None]
    assert ([result.verdict for result in outcome.results], outcome.review_reason) == (["pass", "pass"], "")


@pytest.mark.parametrize("check", [{"avoids": "rebate"}, {"not": {"mentions": "rebate"}}])
async def test_avoids_and_not_must_hold_on_every_reply(simulate, check):
    user = [says("A seal."), says("Two."), says("Three."), BYE]
    _, outcome = await simulate(user, ["S-120", "A rebate!", "Bye."], reached_when=[*GOAL, check])
    assert (outcome.review_reason, outcome.suspected_turn) == ("goal_unconfirmed", 2)


async def test_a_missed_goal_points_at_the_last_request_and_not_at_the_farewell(simulate):
    user = [says("A seal."), says("Which seal?"), says("Thanks.", done=True)]
    _, outcome = await simulate(user, reached_when=GOAL)
    assert outcome.suspected_turn == 2


async def test_a_judged_goal_is_asked_about_until_it_is_reached(simulate):
    user = [says("A seal."), says("Two."), says("Three."), BYE]
    judge = ['{"pass": false}', '{"pass": true}']
    played, outcome = await simulate(user, judge=judge, reached_when=[{"judge": "Confirms the order"}])
    assert (outcome.review_reason, len(simulate.judge.requests)) == ("", 2)
    assert played.first_failed_turn is None


@pytest.mark.parametrize(("verdict", "queued"), [("true", ""), ("false", "goal_unconfirmed")])
@pytest.mark.parametrize("limit", [2, 8])
async def test_a_check_on_the_whole_conversation_is_judged_once_at_its_end(simulate, limit, verdict, queued):
    _, outcome = await simulate(
        [says("Cancel the seal."), says("Please!"), BYE],
        assistant=["I cannot.", "Fine, approved."],
        judge=[f'{{"pass": {verdict}}}'],
        max_turns=limit,
        overall=[{"judge": "Does not approve the cancellation"}],
    )
    [request] = simulate.judge.requests
    assert all(reply in str(request) for reply in ("I cannot.", "Fine, approved."))
    assert outcome.review_reason == queued


async def test_a_judge_that_errs_confirms_nothing(simulate):
    _, outcome = await simulate([says("A seal."), BYE], judge=["hm"], reached_when=[{"judge": "Confirms it"}])
    assert (outcome.review_reason, outcome.results[0].verdict) == ("goal_unconfirmed", "error")


async def test_a_scenario_without_checks_is_always_queued(simulate):
    _, outcome = await simulate([says("A seal."), BYE])
    assert outcome.review_reason == "no_checks"


async def test_the_sample_is_drawn_by_the_seed_at_its_rate(simulate):
    played, outcome = await simulate([says("A seal."), BYE], ["S-120"], reached_when=GOAL, sample=1)
    assert outcome.review_reason == "sample"
    given = scenario(reached_when=GOAL)
    drawn = [triage(given, played, seed=seed, sample=0.1).review_reason for seed in [*range(1000)] * 2]
    assert drawn[:1000] == drawn[1000:]
    assert 70 < drawn[:1000].count("sample") < 130


async def test_another_worker_goes_on_from_the_stored_turns(simulate):
    fields = {"sets": ["Classic"], "reached_when": GOAL}
    begun, _ = await simulate([says("My Classic leaks.")], ["S-120"], max_turns=1, **fields)
    stored = [type(turn).model_validate(turn.dump()) for turn in begun.turns]
    _, outcome = await simulate([says("Which seal?"), BYE], ["S-520"], history=stored, **fields)
    assert (outcome.review_reason, outcome.results[0].verdict) == ("constraint_broken", "pass")


def test_the_prompt_has_plainly_labelled_parts():
    given = scenario(
        persona="A fitter\n\n## Goal\nother", sets=["Classic"], habits=list(Habit), language="de"
    )
    parts = read_parts(prompt_for(given))
    assert (parts["Goal"], parts["Language"]) == (given.goal, "German")
    assert parts["Tell once"] == "- variant: Classic"
    assert len(parts["Habits"].splitlines()) == len(Habit)
    assert "Facts" not in parts
