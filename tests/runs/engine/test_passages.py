import json

import pytest
from django.template.loader import render_to_string

from benchmarks.passages import Listener, catalogue
from cases.transcript import Exchange, Reply
from runs.engine.judge import LONGEST_REFERENCE, PROMPT, ModelJudge, question
from runs.engine.played import Played
from runs.reports.build import conversation_report
from tests.needs import shared
from tests.support.pumps import case_of
from tests.support.replies import play_against

REFERENCE, FACTS = catalogue()
AGREES = {"judge": "The reply agrees with the reference."}


async def heard(reference, *said):
    model = Listener()
    conversation = [Exchange(user=user, reply=Reply(text=reply)) for user, reply in said]
    outcome, _ = await ModelJudge(model, identity="j", reference=reference).ask("It is right.", conversation)
    return model.heard, outcome


async def test_a_short_reference_goes_whole_under_the_usual_prompt():
    reference = REFERENCE[:LONGEST_REFERENCE]
    text, outcome = await heard(reference, ("Hi", "Hello"))
    assert text == PROMPT + question(
        "It is right.", [Exchange(user="Hi", reply=Reply(text="Hello"))], reference
    )
    assert outcome.passages == ()


async def test_each_claim_of_a_reply_gets_its_passage_and_the_outcome_says_which():
    facts = FACTS[::200]
    text, outcome = await heard(REFERENCE, ("Prices?", " ".join(f"The {name} is free." for name, _ in facts)))
    assert len(text) <= 30_000
    assert [fact for _, fact in facts if fact not in text] == []
    for passage in outcome.passages:
        assert json.dumps(REFERENCE[passage.start : passage.end])[1:-1] in text
        assert REFERENCE.splitlines()[passage.line - 1].startswith(passage.opening[:9])


async def test_a_passage_is_found_by_what_the_user_named_earlier():
    name, fact = FACTS[1234]
    assert fact in (await heard(REFERENCE, (f"I have the {name}.", "Fine."), ("Its price?", "5 euros.")))[0]


@pytest.mark.parametrize(
    ("fact", "reply"),
    [
        ("Die Rückgabefristen betragen vierzehn Tage.", "Die Frist für die Rückgabe ist ein Monat."),
        ("退货期限为十四天。", "退货期限为三十天。"),
    ],
)
async def test_compounds_and_writing_without_spaces_are_found(fact, reply):
    assert fact in (await heard(f"{REFERENCE[:50_000]}\n\n{fact}\n\n{REFERENCE[:9000]}", ("?", reply)))[0]


async def test_a_passage_brings_the_heading_that_it_stands_under():
    reference = f"# Only for members\n\n{'Filler words here. ' * 3000}\n\nSauna entry is free."
    assert "# Only for members" in (await heard(reference, ("Sauna?", "Sauna entry is free.")))[0]


@pytest.mark.parametrize(
    "reference", ["x" * 40_000, '"\n' * 20_000, " " * 40_000], ids=["word", "quotes", "blank"]
)
@pytest.mark.parametrize("reply", ["", 'x" AND (y:*', "xxxx"])
async def test_odd_texts_stay_within_the_limit(reference, reply):
    text, outcome = await heard(reference, ("?", reply))
    assert len(text) <= 30_000
    assert outcome.passages


@pytest.mark.parametrize("passes", [True, False])
async def test_what_the_passages_do_not_cover_passes_under_no_check(passes):
    checks = [AGREES, {"not": AGREES}, {"not": {"any_of": [AGREES, {"mentions": "kettle"}]}}]
    verdicts = {}
    for covered in (True, False, "no", None):
        said = {} if covered is None else {"covered": covered}  # A server may not hold it to the schema.
        model = Listener(json.dumps({**said, "pass": passes}))
        judge = ModelJudge(model, identity="j", reference=REFERENCE)
        played = await play_against(case_of({"expect": checks}), "We ship to Mars.", judge=judge)
        verdicts[covered] = [result.verdict for result in played.results()]
        warned = ["did not say whether" in " ".join(map(str, one.notes)) for one in played.results()]
        assert warned == [covered is None] * 3
    as_judged = ["pass", "fail", "fail"] if passes else ["fail", "pass", "pass"]
    assert verdicts[True] == verdicts[None] == as_judged
    assert verdicts[False] == verdicts["no"] == ["error" if passes else "fail"] * 3


async def test_nor_does_it_pass_where_the_judge_settles_what_the_rules_left_open():
    judge = ModelJudge(Listener('{"covered": false, "pass": false}'), identity="j", reference=REFERENCE)
    case = case_of({"expect": [{"not": {"affirms": "shipping"}}]})
    [result] = (await play_against(case, "Shipping might be included.", judge=judge)).results()
    assert (result.verdict, result.by_judge) == ("fail", True)


async def test_pages_and_reports_list_the_passages():
    judge = ModelJudge(Listener(), identity="j", reference=f"<b>Mars</b> is too far.\n\n{REFERENCE}")
    played = await play_against(case_of({"expect": [AGREES]}), "We ship to Mars.", judge=judge)
    [result] = Played.model_validate(played.dump()).results()
    page = render_to_string("runs/transcript.html#result", {"result": result})
    assert "From line 1:</span> &lt;b&gt;Mars&lt;/b&gt; is too far." in page
    assert conversation_report(played, 0, 1).turns[0].checks[0].passages == result.passages


async def test_the_sources_of_real_replies_are_found_among_those_of_all_the_others():
    lines = shared("data/mt-rag/faithfulness.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["sources"]]
    reference = "\n\n".join(dict.fromkeys(source["text"] for row in rows for source in row["sources"]))
    faithful = [row for row in rows if min(row["faithfulness"]) >= 3]
    sources = found = 0
    for row in faithful:
        _, outcome = await heard(reference, (row["conversation"][-1]["text"], row["reply"]))
        shown = {at for passage in outcome.passages for at in range(passage.start, passage.end)}
        for source in row["sources"]:
            start, size = reference.index(source["text"]), len(source["text"])
            sources += 1
            found += len(shown.intersection(range(start, start + size))) >= size / 2
    assert found >= 0.85 * sources > 0
