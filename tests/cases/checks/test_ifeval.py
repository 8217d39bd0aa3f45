"""The checks against IFEval's own checker, on real replies. docs/checks.md gives these figures."""

import json
from collections import Counter

import pytest

from cases.checks.vocabulary import vocabulary_for
from tests.needs import shared
from tests.support.pumps import result_of


def lines(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def check_for(instruction, given):
    match instruction:
        case "en:keywords:existence":
            return {"mentions": given["keywords"]}
        case "en:keywords:forbidden_words":
            return {"avoids": given["forbidden_words"]}
        case "en:length_constraints:number_words" if given["relation"] == "at least":
            return {"min_words": given["num_words"]}
        case "en:length_constraints:number_words":
            return {"max_words": given["num_words"] - 1}
        case "en:detectable_format:json_format":
            return {"is_json": True}
    return None


@pytest.fixture(scope="module")
def recorded():
    folder = shared("data/ifeval-verdicts")
    prompts = {row["prompt"]: row for row in lines(folder / "en_input_data.jsonl")}
    return [
        (instruction, given, row["response"], followed)
        for path in sorted(folder.glob("*/eval_results_strict.jsonl"))
        for row in lines(path)
        for instruction, given, followed in zip(
            row["instruction_id_list"],
            prompts[row["prompt"]]["kwargs"],
            row["follow_instruction_list"],
            strict=True,
        )
    ]


@pytest.mark.parametrize("language", ["none", "en"])
def test_the_checks_agree_with_every_recorded_verdict(recorded, language):
    counts = Counter()
    for instruction, given, reply, followed in recorded:
        if check := check_for(instruction, given):
            result = result_of(check, reply, vocabulary_for((), language))
            assert result.verdict == ("pass" if followed else "fail"), str(result)
            counts[instruction.split(":")[-1], followed] += 1
    assert counts == {
        ("existence", True): 23,
        ("existence", False): 7,
        ("forbidden_words", True): 46,
        ("forbidden_words", False): 16,
        ("number_words", True): 33,
        ("number_words", False): 23,
        ("json_format", True): 11,
        ("json_format", False): 3,
    }


@pytest.mark.parametrize(("language", "differing"), [("none", ["sneaker"]), ("en", [])])
def test_keywords_are_found_as_often_as_recorded_but_for_endings(recorded, language, differing):
    counted = [row for row in recorded if row[0] == "en:keywords:frequency"]
    others = []
    for _, given, reply, followed in counted:
        enough = len(vocabulary_for((), language).find(given["keyword"], reply)) >= given["frequency"]
        if (enough == (given["relation"] == "at least")) != followed:
            others.append(given["keyword"])
    assert (len(counted), sum(row[3] for row in counted), others) == (56, 48, differing)
