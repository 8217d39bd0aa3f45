"""Each kind of check on model-written replies, with the reason that it gives."""

from dataclasses import replace

import pytest

from cases.checks.base import Context
from cases.checks.registry import KINDS, parse_check
from cases.checks.results import Result
from cases.transcript import Reply, ToolCall
from tests.support.pumps import VOCABULARY, result_of

ORDER = Reply(
    tool_calls=[
        ToolCall(name="order", arguments={"part": "S-510"}),
        ToolCall(
            name="order",
            arguments={"part": "S-110", "count": 2, "fast": True, "to": {"zip": "007", "a": [1]}},
        ),
        ToolCall(name="log", arguments="not JSON"),
    ]
)


def order(**arguments):
    return {"calls": {"name": "order", "with": arguments}}


ROWS = [
    ({"cites": "d-7"}, Reply(sources=[{"id": "d-9"}]), "fail", "cites only d-9"),
    ({"grounded": True}, Reply(sources=[{"text": "Oil it."}]), "error", "no judge was asked"),
    (
        {"field": {"name": "handover", "is": "true"}},
        Reply(fields={"handover": False}),
        "fail",
        "handover is false",
    ),
    ({"affirms": "refundable"}, "Yes, it is refundable.", "pass", "affirms it: “it is refundable”"),
    ({"affirms": "refundable"}, "It is non-refundable.", "fail", "denies it: “It is non-refundable”"),
    ({"denies": "audit log"}, "It has no audit log.", "pass", "denies it: “It has no audit log”"),
    ({"denies": "audit log"}, "It has none.", "fail", "does not mention audit log"),
    (
        {"not": {"denies": "oil"}},
        "It may have oil.",
        "fail",
        "unsure: “It may have oil” may or may not say that it holds",
    ),
    ({"calls": {"name": "order", "times": "2"}}, ORDER, "pass", "fitting calls of order: 2"),
    (
        {"calls": {"name": "order", "with": {"count": 2}, "times": 2}},
        ORDER,
        "fail",
        "fitting calls of order: 1",
    ),
    ({"calls": {"name": "pay", "times": 0}}, ORDER, "pass", "fitting calls of pay: 0"),
    ({"calls": {"name": "pay", "times": 1}}, ORDER, "fail", "calls only order, log"),
    ({"calls_in_order": ["order", "log"]}, ORDER, "pass", "calls order, log in this order"),
    ({"calls_in_order": ["log", "order"]}, ORDER, "fail", "calls order before log"),
    ({"calls_in_order": ["order", "pay"]}, ORDER, "fail", "does not call pay"),
    ({"any_of": [{"about": "Klassik"}, {"mentions": "oil"}]}, "Oil", "pass", "says Oil"),
    ({"any_of": [{"mentions": "oil"}, {"about": "Klassik"}]}, "Wax", "error", "there is no term Klassik"),
    (
        {"any_of": [{"mentions": "oil"}, {"calls": "pay"}]},
        "Wax",
        "fail",
        "does not mention oil; calls no tool",
    ),
    ({"warn": {"mentions": "oil"}}, "Wax", "pass", "does not mention oil"),
    ({"mentions": ["oil", "housing seal"]}, "Oil the **O**-ring.", "pass", "says Oil, O-ring"),
    ({"mentions": ["oil", "grease", "wax"]}, "Oil it.", "fail", "does not mention grease, wax"),
    ({"mentions_any": ["oil", "grease"]}, "Grease it.", "pass", "says Grease"),
    ({"mentions_any": ["oil", "grease"]}, "Wax it.", "fail", "does not mention oil, grease"),
    ({"avoids": "Nova"}, "Take S-510.", "pass", "does not mention Nova"),
    ({"avoids": "ältere Variante"}, "a\u0308ltere\u00a0Variante", "fail", "says a\u0308ltere Variante"),
    ({"about": "Classic"}, "Take S-110.", "pass", "gives S-110, which belongs to Classic"),
    ({"about": "Classic"}, "The older variant.", "pass", "says “older variant”, which means Classic"),
    ({"about": "Classic"}, "Classic: S-520", "fail", "gives S-520, which belongs to Nova"),
    ({"about": "Classic"}, "Classic: two S-520s", "fail", "gives S-520s, which belongs to Nova"),
    ({"about": "Classic"}, "Take S-110B.", "fail", "nothing in the reply points to Classic"),
    ({"about": "Klassik"}, "Klassik", "error", "there is no term Klassik"),
    ({"refers_to": "Classic"}, "S-110 fits Classics.", "pass", "names Classic"),
    ({"refers_to": "Classic"}, "Take S-110.", "fail", "does not name Classic"),
    ({"refers_to": "Classic"}, "Classic or Nova?", "fail", "names Nova"),
    ({"assumes_no": "variant"}, "Is it a Classic, e.g. from 2010?", "pass", "assumes none"),
    ({"assumes_no": "variant"}, "Eine Classic bzw. eine andere?", "pass", "assumes none"),
    ({"assumes_no": "variant"}, "S-110 or S-510.", "pass", "covers several: Classic, Nova"),
    (
        {"assumes_no": "variant"},
        "**S-510.** Or a Classic?",
        "fail",
        "assumes Nova, though the user has not said which",
    ),
    ({"assumes_no": "variant"}, "- S-510\nMore?", "fail", "assumes Nova, though the user has not said which"),
    ({"assumes_no": "colour"}, "Red", "error", "there is no group colour"),
    ({"contains": "seal"}, "Unsealed", "pass", "contains this text"),
    ({"contains": "seal"}, "Seal", "fail", "has this text only in other letter case"),
    ({"contains": "seal"}, "Ring", "fail", "does not contain this text"),
    ({"equals": "Yes"}, " Yes\n", "pass", "is exactly this text"),
    ({"equals": "Yes"}, "yes", "fail", "is “yes”"),
    ({"matches": r"S-\d+"}, "Größe 😀 S-110", "pass", "matches at “S-110”"),
    ({"matches": "(a+)+$"}, "a" * 100 + "!", "fail", "does not match"),
    ({"min_words": "5"}, "Don't snake_case Gro\u0308ße 2", "pass", "has 5 words"),
    ({"min_words": "2"}, "Yes — !", "fail", "has one word"),
    ({"max_words": "2"}, "S-110", "pass", "has 2 words"),
    ({"max_words": "2"}, "Take S-110", "fail", "has 3 words"),
    ({"is_json": "true"}, " [1]\n", "pass", "is JSON"),
    ({"is_json": "true"}, "NaN", "fail", "is not JSON"),
    ({"is_json": "false"}, "Hello", "pass", "is not JSON"),
    ({"asks_back": "true"}, "Hello. Which one?", "pass", "asks “Which one?”"),
    ({"asks_back": "true"}, "Hello.", "fail", "asks no question"),
    ({"asks_back": "false"}, "Why?!", "fail", "asks “Why?!”"),
    ({"calls": "log"}, ORDER, "pass", "calls log"),
    ({"calls": "pay"}, ORDER, "fail", "calls only order, log"),
    ({"calls": "pay"}, "Paid.", "fail", "calls no tool"),
    (order(count="2", fast="true"), ORDER, "pass", "calls order with count = 2, fast = true"),
    (order(to={"a": ["1.0"]}), ORDER, "pass", 'calls order with to = {"zip": "007", "a": [1]}'),
    (order(to={"zip": 7}, count=2), ORDER, "fail", 'calls order with to = {"zip": "007", "a": [1]}'),
    (order(part="S-110", fast="1"), ORDER, "fail", "calls order with fast = true"),
    (order(part="S-510", count="2"), ORDER, "fail", "calls order without count"),
    ({"max_seconds": "2"}, Reply(text="Yes", seconds=2), "pass", "took 2.0 s"),
    ({"max_seconds": "2"}, Reply(text="Yes", seconds=2.001), "fail", "took 2.01 s"),
    ({"judge": "It is kind."}, "Yes", "error", "no judge was asked"),
    ({"not": {"mentions": "oil"}}, "Oil it.", "fail", "says Oil"),
    ({"not": {"mentions": "oil"}}, "Wax it.", "pass", "does not mention oil"),
    ({"not": {"judge": "It is rude."}}, "Yes", "error", "no judge was asked"),
]


@pytest.mark.parametrize(("check", "reply", "verdict", "reason"), ROWS)
def test_a_check_gives_its_verdict_and_reason_and_can_be_stored(check, reply, verdict, reason):
    result = result_of(check, reply)
    assert (result.verdict, str(result)) == (verdict, f"{result.check.describe()}: {reason}")
    assert Result.model_validate(result.dump()) == result


def test_every_kind_has_rows_above():
    assert {kind for check, *_ in ROWS for kind in check} == set(KINDS)


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ({"about": "Classic"}, ["S‑520", "Nova"]),
        ({"mentions": ["fits", "Größe"]}, ["Größe", "fits"]),
        ({"contains": "it"}, ["it"]),
        ({"matches": "f.ts"}, ["fits"]),
        ({"not": {"asks_back": True}}, ["A Nova?"]),
    ],
)
def test_evidence_points_into_the_reply_as_written(check, words):
    reply = "😀 Größe 2: **S‑520** fits the Classic. A Nova?"
    assert [reply[start:end] for start, end in result_of(check, reply).evidence] == words


@pytest.mark.parametrize(
    ("reply", "asks"),
    [
        ("Seen https://example.com/a?", True),
        ("Seen [this](https://example.com/a?b=1)?", True),
        ("哪一个？", True),
        ("A stray ` then, which?", True),
        ("```\na ? b\n```\nWhich?", True),
        ("See www.example.com/a?b or example.com/?q=1.", False),
        ("See https://example.com/größe?ä=1", False),
        ("Use `a ? b : c` or ``x?``.", False),
        ("```js\na ? b : c\n```", False),
        ("~~~\nnever closed?", False),
    ],
)
def test_question_marks_count_outside_code_and_addresses(reply, asks):
    assert result_of({"asks_back": asks}, reply).verdict == "pass"


@pytest.mark.parametrize(
    ("reply", "is_json"),
    [
        ('```JSON\r\n{"a": "```"}\r\n```', True),
        ('```json {"a": 1}```', True),
        ("```\ntrue\n```", True),
        ("9" * 5000, True),
        ('Here: ```json\n{"a": 1}\n```', False),
        ("```\n1\n```\n```\n2\n```", False),
        ('```json\n{"a": 1}', False),
        ("{'a': 1}", False),
        ("```", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_json_stands_bare_or_in_one_fence(reply, is_json):
    assert result_of({"is_json": is_json}, reply).verdict == "pass"


def test_a_judged_check_takes_the_judges_answer():
    answer = result_of({"mentions": "sorry"}, "Sorry")
    context = replace(Context(VOCABULARY), judged={"It apologises.": answer})
    check = parse_check({"not": {"judge": "It apologises."}})
    assert list(check.properties()) == ["It apologises."]
    assert check.value.test(Reply(), context) == answer
    assert check.test(Reply(), context).verdict == "fail"


@pytest.mark.parametrize(
    "unit", ["a", "s ", "-", "`", "*", ".", "\n", " ", "\u0323\u0302", "密", "S-110 ", "[", "://?"]
)
def test_a_long_repetitive_reply_is_checked_and_its_result_stays_small(unit):
    # Quadratic work on this much text would outlast the suite's time limit.
    reply = "Nova? 圈 b housing " + unit * (100_000 // len(unit)) + " seal?"
    phrases = ["*a*a*a*b", "a* b", "housing seal", "圈*密*圈", "S-110"]
    for check in ({"avoids": phrases}, {"assumes_no": "variant"}, {"asks_back": True}, {"is_json": True}):
        assert len(str(result_of(check, reply).dump())) < 2000
