import pytest

from cases.values import Verdict
from runs.engine.played import Ended, Ending
from runs.engine.verdicts import CaseStanding, case_verdict, conversation_verdict, run_verdict
from tests.support.pumps import case_of
from tests.support.replies import play_against


async def test_a_conversation_that_was_stopped_does_not_pass():
    played = await play_against(case_of({"expect": [{"mentions": "yes"}]}), "Yes")
    assert conversation_verdict(played) == "pass"
    assert conversation_verdict(played.model_copy(update={"ending": Ending(ended=Ended.STOPPED)})) == "error"


@pytest.mark.parametrize(
    ("repeats_by_wording", "verdict"),
    [
        (["pass pass", "pass"], "pass"),
        (["pass pass", "fail fail"], "fail"),
        (["fail error"], "fail"),
        (["pass fail", "fail"], "fail"),
        (["pass fail error"], "flaky"),
        (["pass error"], "error"),
        ([], "error"),
    ],
)
def test_a_cases_verdict_goes_by_wording(repeats_by_wording, verdict):
    conversations = [
        (wording, Verdict(word))
        for wording, repeats in enumerate(repeats_by_wording)
        for word in repeats.split()
    ]
    assert case_verdict(conversations) == verdict


@pytest.mark.parametrize(
    ("standings", "verdict"),
    [
        ("pass known mended", "pass"),
        ("pass " * 9 + "fail", "fail"),
        ("flaky error", "fail"),
        ("pass error", "incomplete"),
        ("known mended", "incomplete"),
        ("", "incomplete"),
    ],
)
def test_a_run_passes_only_if_it_has_cases_and_all_passed(standings, verdict):
    assert run_verdict(map(CaseStanding, standings.split())) == verdict
