import pytest

from cases.analysis.corrections.accepting import faults_of, options_for
from cases.analysis.corrections.answers import Answer
from cases.analysis.corrections.changes import CaseInSuite, adding
from cases.analysis.corrections.rejecting import rejecting
from cases.checks.registry import parse_check
from cases.checks.results import Result
from cases.script import Case, SuiteDefaults
from cases.transcript import Reply

TERMS = [
    {"name": "Saver fare", "group": "fare", "signs": ["80 €"]},
    {"name": "Flex fare", "group": "fare", "signs": ["200 €"]},
]
BOOK = {"name": "book", "arguments": {"seat": "2A", "meal": "veg"}}
LOOK = {"name": "look"}


def held(reply, *checks, reading="natural", always=(), recorded=(), **turn):
    suite = SuiteDefaults(language="en", reading=reading, terms=TERMS, always=always)
    case = CaseInSuite(Case(id="a", turns=[{"user": "Hello", "expect": checks, **turn}]), suite)
    reply = Reply(text=reply) if isinstance(reply, str) else Reply(**reply)
    return case, Answer(case.resolved, "1", [("1", "Hello")], reply, recorded)


def first_offers(case, answer):
    """The case with the first offer for each fault, which must then pass the reply."""
    changed = case
    for fault in faults_of(answer).values():
        option = options_for(fault, case, answer)[0]
        changed = option.make(option.words or "")(changed)
    assert (answer.verdict, answer.under(changed.resolved).verdict) == ("fail", "pass")
    return changed


@pytest.mark.parametrize(
    ("reply", "check", "becomes"),
    [
        ("The colour is blue.", {"mentions": "color"}, [{"mentions_any": ["color", "colour"]}]),
        (
            "An e-ticket in **colour**, and a bag.",
            {"mentions": ["color", "bag", "eticket"]},
            [
                {"mentions": "bag"},
                {"mentions_any": ["eticket", "e-ticket"]},
                {"mentions_any": ["color", "colour"]},
            ],
        ),
        (
            "It is cancelled.",
            {"affirms": "canceled"},
            [{"any_of": [{"affirms": "canceled"}, {"affirms": "cancelled"}]}],
        ),
        (
            "There is no refund.",
            {"avoids": "refund"},
            [{"any_of": [{"avoids": "refund"}, {"mentions": "There is no refund"}]}],
        ),
        ("It is at 120 nicker a night.", {"mentions": "£120"}, [{"mentions_any": ["£120", "120 nicker"]}]),
        ("One two three", {"max_words": 2}, [{"max_words": 3}]),
        ("That is 80 €.", {"refers_to": "Saver fare"}, [{"about": "Saver fare"}]),
        (
            {"tool_calls": [BOOK]},
            {"calls": {"name": "book", "with": {"seat": "2A", "meal": "fish"}}},
            [
                {
                    "any_of": [
                        {"calls": {"name": "book", "with": {"seat": "2A", "meal": "fish"}}},
                        {"calls": {"name": "book", "with": BOOK["arguments"]}},
                    ]
                }
            ],
        ),
        (
            {"tool_calls": [LOOK, LOOK]},
            {"calls": {"name": "look", "times": 1}},
            [{"any_of": [{"calls": {"name": "look", "times": 1}}, {"calls": {"name": "look", "times": 2}}]}],
        ),
        (
            {"tool_calls": [BOOK, LOOK]},
            {"calls_in_order": ["look", "book"]},
            [{"any_of": [{"calls_in_order": ["look", "book"]}, {"calls_in_order": ["book", "look"]}]}],
        ),
    ],
)
def test_the_first_offer_is_a_small_change_that_passes_the_reply(reply, check, becomes):
    assert first_offers(*held(reply, check)).written.dump()["turns"][0]["expect"] == becomes


def test_natural_reading_comes_first_where_it_would_do():
    assert (
        first_offers(*held("300 Euro", {"mentions": "300 €"}, reading="literal")).written.reading == "natural"
    )


def test_another_name_goes_to_the_suites_term_and_a_rival_is_allowed_in_the_turn():
    changed = first_offers(
        *held(
            "Your Savers fare? Take the Flex fare, you have it.",
            {"about": "Saver fare"},
            reading="literal",
            sets=["Saver fare"],
        )
    )
    assert changed.written.turns[0].allows == ("Flex fare",)
    changed = first_offers(*held("Your SaverFare is booked.", {"about": "Saver fare"}))
    assert changed.suite.terms[0].also == ("SaverFare",)


@pytest.mark.parametrize(
    ("reply", "phrase"),
    [
        ("It is 30 €.", "300 €"),
        ("Take part S-510.", "S-110"),
        ("300", "300 €"),
        ("A Flex fare.", "Saver fare"),
    ],
)
def test_another_value_or_a_rival_is_never_suggested_as_a_spelling(reply, phrase):
    case, answer = held(reply, {"mentions": phrase}, reading="literal")
    [fault] = faults_of(answer).values()
    assert {option.key for option in options_for(fault, case, answer) if option.words != ""} == {
        "warn",
        "remove",
    }


def test_a_suites_check_is_changed_for_all_but_given_up_only_for_this_case():
    case, answer = held("One two three", always=[{"max_words": 2}, {"avoids": "sorry"}])
    assert first_offers(case, answer).suite.always[0].value == 3
    [fault] = faults_of(answer).values()
    exempt = options_for(fault, case, answer)[-1].make("")(case)
    assert (exempt.suite, exempt.resolved.dump()["always"]) == (case.suite, [{"avoids": "sorry"}])


def test_the_judges_recorded_answer_stands_in_for_it():
    judged = Result(check={"judge": "Is kind"}, verdict="fail", reason={"code": "check.no_judge"})
    case, answer = held("Gladly.", {"judge": "Is kind"}, recorded=[judged])
    [fault] = faults_of(answer).values()
    option = options_for(fault, case, answer)[0]
    verdicts = [answer.under(option.make(words)(case).resolved).verdict for words in ("gladly", "never")]
    assert verdicts == ["pass", "fail"]


@pytest.mark.parametrize(
    ("reply", "turn", "offered"),
    [
        ("It is not refundable.", {"expect": [{"mentions": "refundable"}]}, "Must affirm refundable"),
        ("Up to 32 kg.", {"examples": {"right": ["Up to 23 kg."]}}, "Must mention 23"),
        ("Gate B12.", {}, "Must avoid B12"),
        ({"tool_calls": [BOOK, BOOK]}, {}, "Must call book, exactly 1 time"),
    ],
)
def test_a_wrong_reply_is_offered_a_check_that_fails_it(reply, turn, offered):
    case, answer = held(reply, **turn)
    first = rejecting(answer)[0]
    assert (first.label, answer.under(first.make("")(case).resolved).verdict) == (offered, "fail")


def test_no_check_is_offered_that_would_fail_a_right_example():
    _case, answer = held("Gate B12, at 9.", examples={"right": ["Gate B12"]})
    assert [option.label for option in rejecting(answer) if option.words is None] == ["Must avoid 9"]


def test_a_change_finds_its_turn_in_a_branch():
    branches = [{"when": [], "turns": [{"user": "a"}]}, {"when": [], "turns": [{"user": "b"}, {"user": "c"}]}]
    case, check = held("Hi", branches=branches)[0], parse_check({"avoids": "x"})
    changed = adding("1.2.2", check)(case).written
    assert [turn.expect for turn in changed.turns[0].branches[1].turns] == [(), (check,)]


def test_a_misread_claim_is_offered_a_second_possibility_and_no_other_spelling():
    case, answer = held("Pets are not welcome.", {"affirms": "pets"})
    [fault] = faults_of(answer).values()
    assert [option.key for option in options_for(fault, case, answer)] == ["or-words", "warn", "remove"]
