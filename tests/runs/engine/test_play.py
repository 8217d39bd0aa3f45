from cases.checks.base import Outcome
from cases.reasons import define
from cases.transcript import Usage
from runs.engine.play import play
from runs.engine.scripted import ScriptedUser
from runs.engine.verdicts import conversation_verdict
from runs.targets.base import TargetError
from tests.support.pumps import TERMS, case_of
from tests.support.replies import ListedSession, play_against

because = define("test.play", "unknown part P-100")
PART = {"expect": [{"mentions": "P-100"}]}


class FixedJudge:
    failing = False

    def __init__(self, verdict):
        self.verdict = verdict
        self.asked = []

    async def ask(self, sentence, conversation):
        self.asked.append((sentence, [turn.reply.text for turn in conversation]))
        return Outcome(verdict=self.verdict, reason=because()), Usage(tokens_in=7)


async def test_the_target_gets_its_own_replies_as_history():
    session = ListedSession("b", "d")
    await play(ScriptedUser(case_of({"user": "a"}, {"user": "c"})), session)
    assert session.sent == [["a"], ["a", "b", "c"]]


async def test_a_check_reads_its_own_reply_alone_and_its_failure_does_not_stop_the_conversation():
    played = await play_against(case_of({}, {}, PART, PART), "P-100", "Yes", "No", "P-100")
    assert [turn.verdict for turn in played.turns] == [None, None, "fail", "pass"]
    assert (played.first_failed_turn, conversation_verdict(played)) == (3, "fail")


async def test_a_target_error_is_not_checked_and_ends_the_conversation():
    played = await play_against(case_of(PART, PART, PART), "P-100", TargetError(because()))
    assert [(turn.verdict, len(turn.results)) for turn in played.turns] == [("pass", 1), ("error", 0)]
    assert (played.ending.ended, conversation_verdict(played)) == ("target_error", "error")


async def test_a_failure_before_an_error_is_still_a_failure():
    assert (
        conversation_verdict(await play_against(case_of(PART, PART), "No", TargetError(because()))) == "fail"
    )


async def test_only_a_target_that_is_down_is_reported_as_down():
    reported = []
    errors = [TargetError(because()), TargetError(because(), down=True)]
    for error in errors:
        await play_against(case_of(PART), error, on_down=reported.append)
    assert reported == errors[1:]


async def test_every_turn_is_handed_over_with_its_results_in_order():
    handed = []

    async def keep(turn):
        handed.append([result.kind for result in turn.results])

    case = case_of({"sets": ["Classic"]}, PART, always=[{"avoids": "sorry"}], terms=TERMS)
    await play_against(case, "Yes", "P-100", on_turn=keep)
    assert handed == [["avoids", "constraint"], ["mentions", "avoids", "constraint"]]


async def test_a_path_on_which_only_a_constraint_was_checked_is_an_error():
    branch = {"when": [{"asks_back": True}], "turns": [{"user": "Yes", **PART}]}
    case = case_of({"sets": ["Classic"], "branches": [branch]}, terms=TERMS)
    assert conversation_verdict(await play_against(case, "Fine.")) == "error"
    assert conversation_verdict(await play_against(case, "Sure?", "P-100")) == "pass"


async def test_the_judge_is_asked_each_sentence_once_with_the_conversation_so_far():
    judge = FixedJudge("pass")
    case = case_of({}, {"expect": [{"judge": "Kind"}, {"not": {"judge": "Kind"}}]})
    last = (await play_against(case, "a", "b", judge=judge)).turns[-1]
    assert judge.asked == [("Kind", ["a", "b"])]
    assert ([result.verdict for result in last.results], last.overhead.tokens_in) == (["pass", "fail"], 7)


async def test_a_broken_or_missing_judge_is_an_error_even_under_not():
    case = case_of({"expect": [{"not": {"judge": "Rude"}}]})
    for judge in (FixedJudge("error"), None):
        assert conversation_verdict(await play_against(case, "a", judge=judge)) == "error"
