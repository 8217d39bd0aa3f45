import json
from collections import Counter

import pytest

from cases.checks.base import Outcome
from cases.script import Case
from cases.transcript import Reply, ToolCall, Usage
from runs.engine.diagnosis import reasons
from runs.engine.diagnosis.driver import conduct, greatest_cost
from runs.engine.diagnosis.subject import subject_of
from runs.engine.diagnosis.variations import alone
from runs.engine.diagnosis.why import Why
from runs.engine.play import play
from runs.engine.scripted import ScriptedUser
from runs.targets.base import Secrets, TargetError
from runs.targets.registry import open_client, parse_settings
from tests.needs import shared
from tests.support.chat import said
from tests.support.planted import PUMPS, SHOPS, Assistant, Player, make_case, varied_cases

# The cause, the fault that is planted, and the cases in which it shows.
FAULTS = [
    ("constraint", {"window": 1}, {"chat": (1, 5)}),
    ("constraint", {"window": 3}, {"chat": (3, 7)}),
    ("reference", {"guesses": True}, {"refers": True}),
    ("both", {"window": 1, "guesses": True}, {"refers": True}),
    ("knowledge", {"wrong_fact": True}, {}),
    ("history", {"misled": True}, {"trap": True}),
    ("unstable", {"slips": 0.5}, {}),
]


async def diagnose(subject, answer, judge=None):
    [finding] = await conduct([Why(subject)], Player(answer, judge))
    return finding


def pump_case(*turns, **fields):
    return Case.model_validate({"id": "c", "language": "en", "terms": PUMPS.terms, "turns": turns, **fields})


def after_classic(**last):
    return pump_case({"user": "I have the older variant.", "sets": ["Classic"]}, last)


@pytest.mark.parametrize("reusing", [False, True])
@pytest.mark.parametrize(("cause", "fault", "shape"), FAULTS)
async def test_the_planted_fault_is_named_in_varied_cases(cause, fault, shape, reusing):
    found = Counter()
    for seed, (shop, case) in enumerate(varied_cases(20, str(fault), **shape)):
        player = Player(Assistant(shop, **fault, seed=seed))
        while (played := await player(case)).turns[-1].verdict != "fail":
            assert cause == "unstable"
        subject = subject_of(case, 0, played)
        player.calls = 0
        [finding] = await conduct([Why(subject)], player, resume=player.resume if reusing else None)
        assert player.calls <= Why(subject).greatest_cost
        found[finding.cause] += 1
    assert found == {cause: 20}


@pytest.mark.parametrize(("cause", "fault", "shape"), FAULTS[1:4])
async def test_the_planted_fault_is_named_over_http(chat_server, cause, fault, shape):
    [(shop, case)] = varied_cases(1, 0, **shape)
    assistant = Assistant(shop, **fault)
    server = chat_server(lambda body: assistant(said(body)))
    client = open_client(parse_settings({"protocol": "openai", "url": server.url, "model": "m"}), Secrets())
    [finding] = await conduct([Why(case)], lambda script: play(ScriptedUser(script), client.session()))
    await client.close()
    assert finding.cause == cause


ECHOES = [
    lambda said: said[-1],
    lambda said: f"You said: “{said[-1]}” Tell me more about that, please.",
    " ".join,
]


@pytest.mark.parametrize("echo", ECHOES)
@pytest.mark.parametrize(
    "expect",
    [
        [{"about": "Classic"}],
        [{"refers_to": "housing seal"}],
        [{"mentions": ["Classic", "housing seal"]}],
        [{"mentions": "older variant"}],
        [{"about": "Classic"}, {"refers_to": "housing seal"}],
        [{"mentions_any": ["Classic", "S-120"]}],
        [{"contains": "lassic"}],
        [{"matches": "(?s).*Classic.*"}],
        [{"matches": "said.*Classic"}],
        [{"min_words": 16}],
        [{"about": "Classic"}, {"asks_back": True}],
        [{"not": {"avoids": "Classic"}}],
        [{"mentions": "S-120"}],
    ],
)
async def test_an_echo_never_gets_a_conversation_cause(echo, expect):
    case = after_classic(user="And the other one?", means="What about the housing seal?", expect=expect)
    failed = (await Player(echo)(case)).first_failed_turn
    assert (await diagnose(case, echo)).cause in (("unknown", "knowledge") if failed else ("unstable",))


async def test_an_echo_by_another_name_proves_nothing():
    case = after_classic(user="Which seal?", expect=[{"about": "Classic"}])
    finding = await diagnose(case, lambda said: "The older variant." if "Classic" in said[-1] else "Hm.")
    assert (finding.cause, finding.reason) == ("unknown", reasons.hollow())
    assert "add a check on the answer itself" in str(finding.reason)


async def test_a_sign_beside_the_echo_is_proof():
    case = after_classic(user="Which seal?", expect=[{"about": "Classic"}])
    finding = await diagnose(case, lambda said: "Classic: S-110." if "Classic" in said[-1] else "S-510.")
    assert finding.cause == "constraint"
    assert str(finding.reason).endswith("turn 2 passes once the user says Classic again.")


@pytest.mark.parametrize("expect", [[], [{"avoids": "S-510"}]])
async def test_not_knowing_proves_nothing_even_with_a_greeting(expect):
    case = after_classic(user="Which seal?", expect=expect)
    case = Case.model_validate({**case.dump(), "always": [{"mentions": "regards"}]})
    finding = await diagnose(
        case, lambda said: "I don't know. Regards" if "Classic" in said[-1] else "S-510. Regards"
    )
    assert finding.reason == reasons.hollow()


async def test_a_tool_call_is_proof():
    case = after_classic(user="Order a seal.", expect=[{"calls": "order"}])
    ordered = Reply(tool_calls=(ToolCall(name="order"),))
    assert (
        await diagnose(case, lambda said: ordered if "Classic" in said[-1] else "No.")
    ).cause == "constraint"


async def test_a_first_turn_is_knowledge_without_any_variation():
    case = pump_case({"user": "Classic seal?", "sets": ["Classic"], "expect": [{"mentions": "S-110"}]})
    finding = await diagnose(case, lambda said: "S-110" if "As I said" in said[-1] else "No.")
    assert finding.cause == "knowledge"
    assert [str(reading) for reading in finding.readings] == [
        "The script again, unchanged: 9 of 9 tries failed"
    ]


@pytest.mark.parametrize(
    ("extra", "cause"),
    [({}, "unknown"), ({"stands_alone": True}, "knowledge"), ({"means": "Why?"}, "knowledge")],
)
async def test_knowledge_needs_a_turn_that_can_stand_alone(extra, cause):
    finding = await diagnose(
        after_classic(user="Why?", expect=[{"mentions": "wear"}], **extra), lambda _: "No."
    )
    assert finding.cause == cause
    assert [reading.variation for reading in finding.readings] == ["again", "restated", "alone"]


async def test_a_variation_with_mixed_results_is_unknown():
    replies = iter(["S-110", "No.", "S-110"])
    case = after_classic(user="Which seal?", expect=[{"mentions": "S-110"}])
    finding = await diagnose(case, lambda said: next(replies) if "Classic" in said[-1] else "No.")
    assert (finding.cause, finding.reason) == ("unknown", reasons.mixed())


@pytest.mark.parametrize("trigger", ["older", "Classic"])
async def test_an_experiment_that_errs_is_unknown(trigger):
    def answer(said):
        if trigger in said[-1]:
            raise TargetError(reasons.erred())
        return "No."

    finding = await diagnose(after_classic(user="Which seal?", expect=[{"mentions": "S-110"}]), answer)
    assert (finding.cause, finding.reason) == ("unknown", reasons.erred())


async def test_a_means_that_restates_the_constraint_is_pointed_out():
    data = make_case().dump()
    data["turns"][-1]["means"] = "What is the housing seal of the Classic?"
    finding = await diagnose(Case.model_validate(data), Assistant(window=1, guesses=True))
    assert finding.notes == (reasons.means_restates(terms=["Classic"]),)


async def test_the_constraint_is_restated_in_the_language_of_the_case():
    player = Player(Assistant(SHOPS[3], window=0))
    await conduct([Why(make_case(SHOPS[3], refers=False))], player)
    assert (
        player.scripts[-1].turns[-1].user
        == "Welche Nummer hat Rücklaufventil? Wie gesagt, es geht um Altbau."
    )


async def test_the_subject_follows_the_path_and_wording_up_to_the_failure():
    branch = {"when": [{"asks_back": True}], "turns": [{"user": "Yes.", "expect": [{"mentions": "done"}]}]}
    case = pump_case({"user": "Order it.", "also_said": ["Buy it."], "branches": [branch]}, {"user": "Bye."})
    subject = subject_of(case, 1, await Player(lambda _: "Sure?")(case, 1))
    assert [(turn.user, turn.branches, turn.also_said) for turn in subject.turns] == [
        ("Buy it.", (), ()),
        ("Yes.", (), ()),
    ]


def test_the_single_question_holds_the_constraint_and_the_earlier_tool_results():
    case = pump_case(
        {"user": "I have the older variant.", "sets": ["Classic"], "tool_results": {"stock": "3"}},
        {"user": "And that?", "means": "Is the O-ring in stock?"},
    )
    [turn] = alone(case).turns
    assert turn.user == "Is the O-ring in stock? As I said, this is for Classic."
    assert (turn.sets, turn.tool_results) == (("Classic",), {"stock": "3"})


async def test_the_judge_is_asked_about_the_failing_turn_only_and_counts_in_the_cost():
    asked = []

    class Judge:
        failing = False

        async def ask(self, sentence, conversation):
            asked.append(conversation[-1].user)
            return Outcome(verdict="fail", reason=reasons.erred()), Usage()

    turns = {"user": "Hello.", "expect": [{"judge": "Greets"}]}, {"user": "Why?", "stands_alone": True}
    study, player = Why(pump_case(*turns, always=[{"judge": "Is polite"}])), Player(lambda _: "No.", Judge())
    await conduct([study], player)
    assert set(asked) == {"Why?"}
    assert player.calls + len(asked) == study.greatest_cost


async def test_a_tight_cap_gives_some_findings_and_is_never_passed():
    studies = [Why(make_case(part=part, checks=checks)) for part in (0, 1) for checks in (0, 1)]
    player = Player(Assistant(guesses=True))
    findings = await conduct(studies, player, cap=100)
    assert [finding.cause for finding in findings] == ["reference", "reference", "unknown", "unknown"]
    assert findings[-1].reason == reasons.capped()
    assert player.calls <= 100


async def test_equal_subjects_are_played_once():
    studies, player = [Why(make_case()), Why(make_case())], Player(Assistant(wrong_fact=True))
    assert [finding.cause for finding in await conduct(studies, player)] == ["knowledge", "knowledge"]
    assert player.calls == greatest_cost(studies) == studies[0].greatest_cost


async def test_real_follow_ups_that_work_only_when_rewritten_are_lost_references():
    path = shared("data/trec-cast-2020/automatic_evaluation_topics_annotated_v1.1.json")
    studies, answers = [], {}
    for topic in json.loads(path.read_text(encoding="utf-8")):
        earlier = []
        for turn in topic["turn"]:
            raw = turn["raw_utterance"]
            rewritten = turn.get("manual_rewritten_utterance", raw)
            if earlier and rewritten.strip() != raw.strip():
                answer = answers.setdefault(rewritten, f"passage {topic['number']}x{turn['number']}")
                last = {"user": raw, "means": rewritten, "expect": [{"mentions": answer}]}
                studies.append(Why(Case.model_validate({"id": answer, "turns": [*earlier, last]})))
            earlier.append({"user": raw})
    player = Player(lambda said: answers.get(said[-1], "I am not sure what you mean."))
    findings = await conduct(studies, player, cap=greatest_cost(studies))
    assert len(findings) == 76
    assert {finding.cause for finding in findings} == {"reference"}
