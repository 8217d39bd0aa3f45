import asyncio
from collections import defaultdict

import pytest

from cases.checks.base import Outcome
from cases.transcript import Reply, Usage
from runs.engine.caps import Caps
from runs.engine.play import play
from runs.engine.scripted import ScriptedUser
from runs.engine.unstored import UnstoredRun, interrupted
from runs.targets.base import TargetError
from tests.support import making
from tests.support.chat import said
from tests.support.pumps import case_of

JUDGED = {"expect": [{"judge": "Kind"}]}


class Stage:
    """A client, its session and a judge. Each call takes so many passes of the event loop, and is noted."""

    failing, variables, warning = False, {}, None

    def __init__(self, *, sending=10, judging=10, broken=0):
        self.events, self._sending, self._judging, self._broken = [], sending, judging, broken
        self.begun = defaultdict(asyncio.Event)

    def session(self, variables):
        return self

    async def open(self):
        pass

    async def close(self):
        self.events.append("close")

    async def send(self, history, user, tool_results):
        await self._call("send", len(history) + 1, self._sending)
        if len(history) + 1 == self._broken:
            raise TargetError(interrupted(), down=True)
        return Reply(text=f"Reply {len(history) + 1}?")

    async def ask(self, sentence, conversation, whole=False):
        await self._call("judge", len(conversation), self._judging)
        verdict = "fail" if len(conversation) == 2 else "pass"
        return Outcome(verdict=verdict, reason=interrupted()), Usage(tokens_in=100)

    async def keep(self, turn):
        self.events.append(f"kept {turn.number}")

    async def play(self, case, **options):
        return await play(ScriptedUser(case), self, judge=self, on_turn=self.keep, **options)

    def before(self, one, other):
        return self.events.index(one) < self.events.index(other)

    async def _call(self, name, number, passes):
        self.events.append(f"{name} {number}")
        self.begun[name, number].set()
        for _ in range(passes):
            await asyncio.sleep(0)
        self.events.append(f"{name} {number} done")


def unstored(stage, side_effects=False, **caps):
    return UnstoredRun(stage, concurrency=1, caps=Caps(**caps), side_effects=side_effects)


@pytest.mark.parametrize("judging", [0, 10, 100])
@pytest.mark.parametrize("broken", [0, 1, 3])
async def test_the_conversation_is_the_same_as_when_each_turn_waits(judging, broken):
    branch = {"when": [{"asks_back": True}], "turns": [{"user": "Yes", **JUDGED}]}
    case = case_of({**JUDGED, "branches": [branch]}, {}, JUDGED, overall=[{"judge": "Calm"}])
    waiting, beside = Stage(broken=broken), Stage(judging=judging, broken=broken)
    assert await beside.play(case, judge_beside=True) == await waiting.play(case)
    for kind in ("send", "judge", "kept"):
        one, other = ([event for event in stage.events if kind in event] for stage in (waiting, beside))
        assert one == other


async def test_the_next_turn_goes_beside_the_judge_but_never_two():
    stage = Stage(judging=100)
    await unstored(stage).play(case_of(JUDGED, JUDGED, JUDGED), judge=stage)
    assert stage.before("send 2 done", "judge 1 done")
    assert stage.before("judge 1 done", "send 3")
    assert stage.events[-1] == "close"


async def test_a_judged_turn_is_handed_over_without_waiting_for_the_next_reply_and_can_be_resumed():
    case, stage = case_of(JUDGED, JUDGED, JUDGED), Stage(sending=100)
    whole = await stage.play(case, judge_beside=True)
    assert stage.before("kept 1", "send 2 done")
    resumed = Stage()
    assert await resumed.play(case, judge_beside=True, history=whole.turns[:1]) == whole
    assert resumed.events[0] == "send 2"


async def test_a_cap_that_the_judge_reaches_lets_no_further_turn_go():
    stage = Stage()
    played = await unstored(stage, tokens=100).play(case_of(JUDGED, JUDGED), judge=stage)
    assert (played.ending.ended, "send 2" in stage.events) == ("stopped", False)


@pytest.mark.parametrize(
    ("side_effects", "second"), [(True, JUDGED), (False, {"expect": [{"max_seconds": 5}]})]
)
async def test_a_turn_with_side_effects_or_a_time_limit_waits(side_effects, second):
    stage = Stage()
    await unstored(stage, side_effects).play(case_of(JUDGED, second), judge=stage)
    assert stage.before("judge 1 done", "send 2")


async def test_a_stop_ends_the_judge_too_and_keeps_no_turn_that_is_unjudged():
    stage = Stage(sending=50, judging=50)
    run = unstored(stage)
    playing = asyncio.create_task(run.play(case_of(JUDGED, JUDGED, JUDGED, JUDGED), judge=stage))
    await stage.begun["send", 3].wait()
    run.stop(interrupted())
    played = await playing
    for _ in range(200):
        await asyncio.sleep(0)
    assert (played.ending.ended, [turn.verdict for turn in played.turns]) == ("stopped", ["pass"])
    assert ("judge 2" in stage.events, "judge 2 done" in stage.events) == (True, False)


async def test_an_outage_is_reported_after_the_reply_that_came_before_it():
    stage = Stage(judging=100, broken=2)
    await stage.play(
        case_of(JUDGED, JUDGED), judge_beside=True, on_down=lambda _: stage.events.append("down")
    )
    assert stage.before("kept 1", "down")


async def test_a_crash_while_judging_is_the_conversations_crash():
    stage = Stage(judging=None)
    with pytest.raises(TypeError):
        await stage.play(case_of(JUDGED, JUDGED), judge_beside=True)


def test_workers_judge_beside_the_next_turn_and_store_every_turn(chat_server, transactional_db):
    second_came = asyncio.Event()

    async def answer(body):
        if body["model"] == "judge":
            await second_came.wait()
            return '{"pass": true}'
        if len(said(body)) == 2:
            second_came.set()
        return "Hello"

    server, suite = chat_server(answer), making.suite()
    judge = making.target(server.url, "Judge", model="judge", timeout=20)
    making.case(suite, "three", *({"user": user, **JUDGED} for user in "abc"))
    run = making.gate(suite, making.target(server.url), judge=judge.snapshot())
    making.play_waiting(run)
    assert [turn.verdict for turn in run.conversations.get().played_turns()] == ["pass"] * 3
    assert (len(server.requests), run.tokens_in) == (6, 60)
