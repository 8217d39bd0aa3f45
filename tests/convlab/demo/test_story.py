"""The demo's story, played through the real loop over HTTP."""

import asyncio
from collections import Counter
from contextlib import aclosing

import pytest

from cases.derive.proposals import derive
from cases.resolve import resolve
from cases.script import Case, Habit, Kind, Turn
from cases.values import Verdict
from convlab.demo.server import model_name
from convlab.demo.suite import sample_suite
from runs.engine.diagnosis.driver import conduct
from runs.engine.diagnosis.subject import subject_of
from runs.engine.diagnosis.why import Why
from runs.engine.play import play
from runs.engine.played import Ended
from runs.engine.scripted import ScriptedUser, wordings
from runs.engine.simulated import SimulatedUser
from runs.engine.triage import triage
from runs.engine.verdicts import case_verdict, conversation_verdict
from runs.targets.base import Secrets
from runs.targets.registry import open_client, open_model, parse_settings

SEEDS = range(4)


class Demo:
    def __init__(self, url, language):
        self.suite = sample_suite(language)
        settings = {
            role: parse_settings({"protocol": "openai", "url": url, "model": model_name(role, language)})
            for role in ("before", "after", "user")
        }
        self.user = open_model(settings.pop("user"), Secrets())
        self.clients = {role: open_client(chosen, Secrets()) for role, chosen in settings.items()}

    async def aclose(self):
        for client in (self.user, *self.clients.values()):
            await client.close()

    def resolved(self, script):
        return resolve(script, self.suite.defaults())

    async def play(self, version, case):
        case = self.resolved(case)
        return [
            await play(ScriptedUser(case, wording), self.clients[version].session())
            for wording in range(len(wordings(case)))
        ]

    async def gate(self, version, kind):
        cases = [case for case in self.suite.cases if case.kind == kind]
        played = await asyncio.gather(*(self.play(version, case) for case in cases))
        return dict(zip((case.id for case in cases), played, strict=True))

    async def simulate(self, version, scenario, seed):
        scenario = self.resolved(scenario)
        played = await play(SimulatedUser(scenario, self.user, seed=seed), self.clients[version].session())
        return played, triage(scenario, played, seed=seed, sample=0)

    async def said(self, habits, seed=0):
        played, _ = await self.simulate(
            "after", self.suite.scenarios[0].model_copy(update={"habits": habits}), seed
        )
        return [turn.user for turn in played.turns]


@pytest.fixture
async def demo(stand_ins, language):
    async with aclosing(Demo(stand_ins.url, language)) as opened:
        yield opened


def verdict(conversations):
    return case_verdict(enumerate(map(conversation_verdict, conversations)))


async def test_conversations_rise_and_none_fails_on_its_first_answer(demo):
    before = (await demo.gate("before", Kind.CONVERSATION)).values()
    after = (await demo.gate("after", Kind.CONVERSATION)).values()

    assert Counter(map(verdict, before)) == {Verdict.PASS: 12, Verdict.FAIL: 28}
    assert Counter(map(verdict, after)) == {Verdict.PASS: 40}
    assert all(played.first_failed_turn != 1 for case in before for played in case)


async def test_single_questions_get_the_same_replies_and_only_known_failures_fail(demo):
    before = await demo.gate("before", Kind.QUESTION)
    after = await demo.gate("after", Kind.QUESTION)

    assert all(before[key][0].turns[0].reply.text == after[key][0].turns[0].reply.text for key in before)
    failed = {key for key, case in after.items() if verdict(case) != Verdict.PASS}
    assert failed == {case.id for case in demo.suite.cases if case.known_failure}
    assert len(failed) == 4


async def test_diagnosis_names_a_conversation_fault_for_every_failure_of_before(demo):
    async def replay(script):
        return await play(ScriptedUser(script), demo.clients["before"].session())

    studies = []
    for case in demo.suite.cases[:40]:
        played = await replay(demo.resolved(case))
        if played.first_failed_turn:
            studies.append(Why(subject_of(demo.resolved(case), 0, played), replays=1, tries=1))

    causes = Counter(finding.cause for finding in await conduct(studies, replay))
    assert causes == {"constraint": 14, "reference": 13, "both": 1}


async def test_the_simulated_user_reaches_every_goal_on_after(demo):
    for scenario in demo.suite.scenarios:
        for seed in SEEDS:
            played, found = await demo.simulate("after", scenario, seed)
            assert (played.ending.ended, found.review_reason) == (Ended.USER_DONE, ""), (scenario.id, seed)


async def test_what_the_simulated_user_finds_on_before_fails_there_as_a_script_and_passes_on_after(demo):
    reasons = set()
    for scenario in demo.suite.scenarios:
        for seed in SEEDS:
            played, found = await demo.simulate("before", scenario, seed)
            reasons.add(found.review_reason)
            if not found.review_reason:
                continue
            turns = [Turn(user=turn.user, sets=turn.sets) for turn in played.turns[: found.suspected_turn]]
            right = (await demo.play("after", Case(id="probe", turns=turns)))[0].turns[-1].reply.text
            wanted = [check for check in scenario.reached_when if next(check.phrases()) in right]
            turns[-1] = turns[-1].model_copy(update={"expect": tuple(wanted)})
            promoted = Case(id="promoted", turns=turns)
            assert verdict(await demo.play("before", promoted)) == Verdict.FAIL
            assert verdict(await demo.play("after", promoted)) == Verdict.PASS
    assert reasons == {"", "constraint_broken", "goal_unconfirmed"}


async def test_the_seed_decides_what_the_simulated_user_says(demo):
    assert await demo.said((), 1) == await demo.said((), 1)
    assert len({tuple(await demo.said((), seed)) for seed in SEEDS}) == len(SEEDS)


async def test_the_simulated_user_follows_its_habits(demo):
    plain = " ".join(await demo.said(()))

    assert plain.count("Classic") > 1
    assert " ".join(await demo.said((Habit.SAYS_ONCE,))).count("Classic") == 1
    assert len(" ".join(await demo.said((Habit.TERSE,)))) < len(plain) * 0.7
    assert len(await demo.said((Habit.DIGRESSES,))) > len(await demo.said(()))
    assert (await demo.said((Habit.REFERS_BACK,)))[-2].endswith(("the other one?", "die andere?"))
    opening, *_ = await demo.said((Habit.CHANGES_MIND,))
    assert not any(seal in opening for seal in ("seal", "ichtung"))


async def test_cases_derived_from_the_questions_tell_the_two_versions_apart(demo):
    proposals = derive(demo.suite).proposals
    failed = {
        version: [
            case.id
            for case in proposals
            if conversation_verdict((await demo.play(version, case))[0]) != Verdict.PASS
        ]
        for version in ("before", "after")
    }
    assert len(proposals) >= 60
    assert failed["after"] == []
    assert 2 * len(failed["before"]) >= len(proposals)
