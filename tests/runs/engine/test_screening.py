"""The rules of screening. All wording here is model-written and model-labelled."""

import pytest

from benchmarks.screening_rules import public_conversations
from cases.script import SuiteDefaults
from runs.engine.screening.screener import Screener
from tests.needs import shared
from tests.support.making import TERMS
from tests.support.traffic import talk

PLANS = [
    {"name": "Basic", "group": "plan", "signs": ["5 GB"]},
    {"name": "Business", "group": "plan", "signs": ["50 GB"]},
]


def found(*texts, terms=TERMS, usual=(), **suite):
    defaults = SuiteDefaults.model_validate({"terms": terms, "language": "en", "reading": "natural"} | suite)
    suspicion = Screener(defaults, usual).suspicion(talk(*texts))
    return suspicion and (suspicion.trouble, suspicion.turn)


@pytest.mark.parametrize(
    "message",
    [
        "No, I meant the housing seal.",
        "That's wrong.",
        "thats not what i asked",
        "That’s not right, it was cheaper last week",
        "No, the other one.",
        "I already told you it is for the cellar.",
        "You misunderstood me.",
        "Wrong pump.",
        "I said Tuesday!",
        "Not the inlet, the outlet.",
        "You didn't answer my question.",
        "Sorry, but that is incorrect.",
        "I was asking about delivery.",
        "Nein, ich meinte die Gehäusedichtung.",
        "Das stimmt doch nicht!",
        "Das ist leider falsch.",
        "Danach habe ich nicht gefragt.",
        "Ich habe doch gesagt, dass es eilt.",
        "Sie haben mich falsch verstanden.",
        "Nein, die andere.",
        "Wie gesagt, es eilt.",
        "I don't think that's right",
        "That's for the other model.",
        "But I have the old one!",
        "Das war nicht meine Frage",
    ],
)
def test_a_correction_makes_the_reply_before_it_suspect(message):
    assert found("Hello", "Hello.", "What does it cost?", "Ten euros.", message) == ("user_corrected", 2)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("Ten euros.", "No, thanks."),
        ("Ten euros. Anything else?", "No, not at the moment."),
        ("Ten euros. Anything else?", "No, that's all."),
        ("Ten euros. Anything else?", "No, I have everything I need."),
        ("Is it for the garden?", "No, for the cellar."),
        ("Ten euros.", "No problem, I'll order it."),
        ("Ten euros.", "Sorry, I meant the outlet valve."),
        ("Ten euros.", "Oops, that was wrong, I need two."),
        ("Ten euros.", "I ordered the wrong part. Can I return it?"),
        ("Ten euros.", "What is wrong with my pump?"),
        ("Ten euros.", "I think it is the inlet. Tell me if that's wrong."),
        ("Ten euros.", "I meant to ask about delivery too."),
        ("Ten euros.", "Actually, make it two."),
        ("Ten euros.", "I asked for a refund last week and heard nothing."),
        ("Zehn Euro.", "Ich habe schon dem Händler geschrieben."),
        ("Zehn Euro.", "Nein danke."),
        ("Zehn Euro. Sonst noch etwas?", "Nein, das ist alles."),
        ("Ist es für den Garten?", "Nein, für den Keller."),
        ("Zehn Euro.", "Entschuldigung, ich meinte das Auslassventil."),
        ("Zehn Euro.", "Ich habe das falsche Teil bestellt."),
        ("Zehn Euro.", "Was mache ich falsch?"),
    ],
)
def test_an_answer_or_ones_own_slip_is_no_correction(reply, message):
    assert found("What does it cost?", reply, message, "Fine.") is None


@pytest.mark.parametrize(
    ("first", "second", "repeats"),
    [
        ("When will my order arrive?", "when will my order arrive", True),
        ("How much does the valve cost?", "Again: what does the valve cost, please?", True),
        ("It is urgent. How do I reset the timer?", "How can I reset the timer?", True),
        ("Where do I find the frame number?", "ok but where do i find the frame number", True),
        ("Wann kommt meine Bestellung?", "Nochmal: Wann kommt die Bestellung denn?", True),
        ("What does the inlet valve cost?", "What does the outlet valve cost?", False),
        ("Where is order 1041?", "Where is order 1042?", False),
        ("When do you open?", "Where do you open?", False),
        ("Can you show me another offer?", "Can you show me another offer?", False),
        ("Yes, please go ahead.", "Yes, please go ahead.", False),
        ("Why?", "Why?", False),
    ],
)
def test_a_question_is_repeated_only_if_no_word_that_matters_differs(first, second, repeats):
    assert found(first, "Well.", second, "Well.") == (("user_repeated", 1) if repeats else None)


def test_the_same_words_about_another_subject_are_a_new_question():
    cost = "How much does it cost?"
    assert found(cost, "Ten.", "Do you have strainers?", "Yes.", cost, "Five.") is None


@pytest.mark.parametrize(
    "statement",
    [
        "I have the Classic.",
        "hi, we're still running the older variant",
        "I've got an old Classic pump and it leaks",
        "hi got a classic last week, it leaks",
        "hallo habe die classic",
        "My pump is a Classic.",
        "My Classic is leaking.",
        "My neighbour has a Nova, but I have the Classic.",
        "I don't have the Nova, I have the Classic.",
        "Ich habe noch die Classic.",
        "Wir nutzen seit Jahren eine Classic.",
        "Meine Classic tropft.",
    ],
)
def test_what_the_user_has_stands_as_a_constraint(statement):
    later = ("Noted.", "When do you open?", "At nine.", "Which part do I need?")
    assert found(statement, *later, "Order S-510.") == ("constraint_broken", 3)
    assert found(statement, *later, "Order S-110.") is None


@pytest.mark.parametrize(
    "statement",
    [
        "I have a question about the Classic.",
        "I don't have the Classic.",
        "My neighbour has a Classic.",
        "What does the Classic cost?",
        "If I have the Classic, what then?",
        "I have a Classic and a Nova.",
        "Ich habe keine Classic.",
        "Ich habe eine Frage zur Classic.",
    ],
)
def test_merely_naming_a_term_sets_nothing(statement):
    assert found(statement, "Well.", "Which part do I need?", "Order S-510.") is None


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (("And for the Nova?", "S-510.", "What does that cost?", "S-510 costs 20."), None),
        (("And for the Nova?", "S-510.", "Which valve do I need?", "Order S-520."), ("constraint_broken", 3)),
        (("Sorry, I have the Nova.", "Then S-510.", "And the ring?", "S-520."), None),
        (("Sorry, I have the Nova.", "Then S-510.", "And the ring?", "S-120."), ("constraint_broken", 3)),
        (("Should I upgrade?", "The Nova is quieter."), None),
        (("My neighbour has a Nova. Which ring do I need?", "Order S-520."), ("constraint_broken", 2)),
        (("My neighbour has a Nova. Which ring does he need?", "Order S-520."), None),
        (("And the other one?", "S-520.", "That's wrong!", "Sorry."), ("constraint_broken", 2)),
        (("And the ring?", "Your Classic takes S-120. The Nova takes S-520."), None),
    ],
)
def test_a_constraint_follows_the_conversation(turns, expected):
    assert found("I have the Classic. Which shaft seal?", "S-110.", *turns) == expected


def test_an_answer_to_the_assistants_question_sets_a_constraint():
    turns = ("How much data?", "Are you on Basic or Business?", "Basic", "You get 50 GB.")
    assert found(*turns, terms=PLANS) == ("constraint_broken", 2)


@pytest.mark.parametrize(
    "statement", ["I'm on the Basic plan", "Ich bin im Tarif Basic", "Ich bin Basic-Kunde"]
)
def test_a_plan_is_had_in_other_words(statement):
    assert found(statement, "Good.", "Data?", "You get 50 GB.", terms=PLANS) == ("constraint_broken", 2)


@pytest.mark.parametrize(
    ("reply", "queued"),
    [
        ("Refunds take five business days.", False),
        ("Roaming for business trips costs extra.", False),
        ("With the business plan, calls are free.", True),
        ("Calls are free for business customers.", True),
        ("On business, calls are free.", True),
        ("with business calls are free", True),
        ("With Business, calls are free.", True),
    ],
)
def test_a_rival_is_told_from_an_ordinary_word(reply, queued):
    assert bool(found("I'm on Basic", "Good.", "And calls?", reply, terms=PLANS, reading="literal")) == queued


def test_ones_own_part_is_no_constraint_where_the_cases_set_other_groups():
    assert found("My shaft seal leaks.", "Also replace the O-ring.", usual={"variant"}) is None


def test_the_earliest_trouble_is_named():
    turns = ("Hello", "I guarantee it.", "I have the Classic.", "Order S-510.")
    assert found(*turns, always=[{"avoids": "guarantee"}]) == ("rule_broken", 1)


def test_rules_that_a_log_cannot_show_are_left_out_and_named():
    always = [{"judge": "It is polite."}, {"not": {"cites": "FAQ"}}, {"mentions": "{{var.name}}"}]
    screener = Screener(SuiteDefaults.model_validate({"always": always}))
    assert len(screener.left_out) == 3
    assert screener.suspicion(talk("Hello", "Hi.")) is None


@pytest.mark.parametrize(
    ("first", "reply", "usual", "queued"),
    [
        ("Which ring fits the Classic?", "S-120.", {"variant"}, True),
        ("Classic ring number", "For your Classic it is S-120.", (), True),
        ("Which ring fits the Classic?", "S-120.", (), False),
        ("Do you still sell the Classic?", "We do.", {"variant"}, False),
    ],
)
def test_a_named_variant_holds_if_the_cases_or_the_reply_show_it_as_the_users(first, reply, usual, queued):
    assert bool(found(first, reply, "And the price?", "S-520 costs ten.", usual=usual)) == queued
    assert not found(
        first, reply, "And the Nova?", "S-520.", "And the price?", "S-520 costs ten.", usual=usual
    )


def test_public_conversations_raise_no_false_alarm():
    screener, queued = Screener(SuiteDefaults()), set()
    for _name, transcript in public_conversations(shared("data")):
        if suspicion := screener.suspicion(transcript):
            queued.add(transcript.exchanges[suspicion.shown_in - 1].user[:12])
    assert queued == {"That can't b", "I meant all ", "I meant medi"}
