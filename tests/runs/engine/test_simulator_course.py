"""The engine keeps the simulated user to its brief, whatever the model writes."""

import pytest

from cases.resolve import vocabulary_of
from cases.terms import Term
from cases.transcript import Reply
from runs.engine.play import play
from runs.engine.played import PlayedTurn
from runs.engine.simulated import SimulatedUser
from runs.engine.simulator_plain import PlainWording
from runs.engine.simulator_words import brings_up, claims
from runs.engine.triage import triage
from runs.targets import reasons
from runs.targets.base import TargetError
from tests.support.simulator import ending_on_the_last, says, scenario

TARIFFS = [{"name": name, "group": "tariff"} for name in ("Basic", "Business")]
BRIEF = {"goal": "Find out what roaming costs you", "terms": TARIFFS, "sets": ["Business"]}
PRICE = [{"mentions": "2 €"}]
BYE = says("", done=True)
FACT, REQUEST = "My tariff is Business.", "Here is what I need: Find out what roaming costs me."


class Lines:
    """A model or an assistant that says these, and then the last again."""

    def __init__(self, *lines):
        self.next, self.notes = ending_on_the_last(*lines), []

    async def complete(self, messages, **options):
        self.notes.append(messages[-1]["content"])
        if isinstance(line := self.next(None), Exception):
            raise line
        return Reply(text=line)

    async def send(self, history, user, tool_results):
        return Reply(text=self.next(None))


async def played_with(model, replies=("Right.",), seed=0, history=(), **fields):
    user = SimulatedUser(scenario(**BRIEF | fields), model, seed=seed)
    return await play(user, Lines(*replies), history=history)


def said(played):
    return [turn.user for turn in played.turns]


@pytest.mark.parametrize(
    ("message", "claimed"),
    [
        ("I want a business discussion.", False),
        ("Business discussion first, please.", False),
        ("I have a Business meeting in Bern.", False),
        ("I run a small business.", False),
        ("My business needs roaming.", False),
        ("I am not on Business.", False),
        ("Should I switch to Business?", False),
        ("What does the Business tariff cost?", False),
        ("Ich habe keinen Business-Tarif.", False),
        ("I'm on Business.", True),
        ("i have the business plan", True),
        ("my tariff is business, what does roaming cost?", True),
        ("business", True),
        ("Business, roaming?", True),
        ("What does roaming cost on my Business tariff?", True),
        ("Not Basic but Business.", True),
        ("Ich habe den Business-Tarif.", True),
    ],
)
def test_a_word_is_not_yet_the_users_tariff(message, claimed):
    vocabulary = vocabulary_of(scenario(**BRIEF))
    assert claims(message, vocabulary.term("Business"), vocabulary) == claimed


@pytest.mark.parametrize(
    ("message", "named"), [("i'm on basic", True), ("And Basic?", True), ("A basic question.", False)]
)
def test_a_rival_is_told_from_an_ordinary_word(message, named):
    vocabulary = vocabulary_of(scenario(**BRIEF))
    assert brings_up(message, vocabulary.term("Basic"), vocabulary) == named


async def test_a_turn_without_its_fact_is_asked_for_again():
    model = Lines(says("A business discussion: roaming?"), says("I'm on Business. Roaming?"), BYE)
    played = await played_with(model)
    assert (said(played), played.turns[0].plain) == (["I'm on Business. Roaming?"], False)
    assert "Say that your tariff is Business." in model.notes[0]
    assert "missed" in model.notes[1]


async def test_a_fact_that_is_missed_twice_is_added_in_plain_words():
    played = await played_with(Lines(says("A business discussion about roaming, please.")))
    assert said(played) == [f"{FACT} A business discussion about roaming, please."]
    assert (played.turns[0].plain, played.turns[0].sets) == (True, ("Business",))
    assert played.ending.ended == "user_done"


@pytest.mark.parametrize("stop", [BYE, says("Thanks, bye!", done=True)])
async def test_a_model_cannot_stop_before_the_fact_and_the_goal_are_said(stop):
    played = await played_with(Lines(stop), habits=["says_once"])
    assert (said(played)[:2], played.ending.ended) == ([FACT, REQUEST], "user_done")


async def test_each_fact_has_its_turn_and_all_are_told_within_the_limit():
    fields = {"terms": [*TARIFFS, {"name": "eSIM"}], "sets": ["Business", "eSIM"]}
    spread = await played_with(Lines(BYE), seed=1, **fields)
    packed = await played_with(Lines(BYE), seed=1, max_turns=1, **fields)
    assert [turn.sets for turn in spread.turns] == [("Business",), ("eSIM",)]
    assert said(packed) == [f"{FACT} This is about eSIM. {REQUEST}"]


async def test_the_engine_stops_once_the_checks_confirm_the_goal():
    model = Lines(says("I'm on Business. Roaming?"), *(says(f"And part {n}?") for n in range(9)))
    played = await played_with(model, ["2 €"], reached_when=PRICE)
    assert (len(played.turns), played.ending.ended) == (2, "user_done")


async def test_what_is_said_once_is_not_said_again_unless_the_assistant_asks():
    lines = [says(FACT), says("Roaming on Business?"), says("Roaming?"), says("Business"), BYE]
    played = await played_with(Lines(*lines), ["Right.", "Which tariff?", "2 €"], habits=["says_once"])
    assert said(played) == [FACT, "Roaming?", "Business"]


async def test_a_follow_up_that_does_not_point_back_is_asked_for_again():
    lines = [says(f"{FACT} Roaming?"), says("Is roaming in Bern charged daily?"), says("Is that daily?"), BYE]
    played = await played_with(Lines(*lines), habits=["refers_back"])
    assert said(played)[1:] == ["Is that daily?"]


@pytest.mark.parametrize(("facts", "sent"), [("", False), ('Your app sends {"zone": 2}.', True)])
async def test_json_in_a_message_must_come_from_the_scenario(facts, sent):
    model = Lines(says(f'{FACT} Roaming? {{"zone": 2}}'), says(f"{FACT} Roaming?"), BYE)
    assert ("zone" in said(await played_with(model, facts=facts))[0]) == sent


async def test_a_goal_that_came_with_the_fact_is_not_asked_for_again():
    model = Lines(says(f"{FACT} I am curious about roaming costs."), says("Thanks!", done=True))
    played = await played_with(model, habits=["says_once"])
    assert said(played)[1:] == ["Thanks!"]


async def test_small_talk_does_not_give_the_users_life_to_the_assistant():
    model = Lines(says(f"{FACT} Roaming?"), says("How is your bakery?"), says("My bakery is busy."), BYE)
    played = await played_with(model, habits=["digresses"], persona="Runs a small bakery")
    assert said(played)[1:] == ["My bakery is busy."]


async def test_the_habits_are_steps_in_a_fixed_order():
    lines = [FACT, "Nice weather.", "Do you sell phones?", "Forget it. Roaming?"]
    model = Lines(*map(says, lines), BYE)
    await played_with(model, habits=["says_once", "digresses", "changes_mind"])
    cues = ["Do not ask", "small talk", "not your goal", "Take back"]
    assert all(cue in note for cue, note in zip(cues, model.notes[:4], strict=True))


async def test_a_forgotten_half_of_the_goal_is_asked_for_before_the_end():
    played = await played_with(Lines(says(f"{FACT} Roaming?"), BYE), goal="Learn about roaming and your fee")
    assert said(played)[1:] == ["Here is what I need: Learn about roaming and my fee."]


async def test_listed_wishes_come_one_a_turn():
    facts = "What you want to bring up, in your own words:\n- Is roaming free?\n- When is my bill due?"
    played = await played_with(Lines(says("Do I pay for roaming?"), BYE), facts=facts, sets=[])
    assert said(played) == ["Do I pay for roaming?", "When is my bill due?"]


async def test_a_user_who_takes_another_tariff_is_counted_apart_and_blames_nobody():
    model = Lines(says(f"{FACT} Roaming?"), says("Actually I'm on Basic."))
    played = await played_with(model, reached_when=PRICE)
    assert (len(played.turns), played.ending.reason.code) == (1, "simulator.left_brief")
    assert triage(scenario(**BRIEF, reached_when=PRICE), played, seed=0, sample=1).review_reason == ""


async def test_a_failure_on_sound_turns_is_kept_when_the_model_goes_astray_later():
    model = Lines(says(f"{FACT} Roaming?"), says("How can I help you?"))
    played = await played_with(model, ["On Basic it is 5 €."], reached_when=PRICE)
    assert (played.ending.ended, played.first_failed_turn) == ("user_done", 1)


async def test_stored_turns_that_never_told_the_fact_are_counted_apart():
    stored = [PlayedTurn(number=1, user="Roaming?", reply=Reply(text="5 €"), last=True)]
    assert (await played_with(Lines(BYE), history=stored)).ending.reason.code == "simulator.left_brief"


async def test_an_answer_that_is_cut_off_is_a_miss_and_no_outage():
    played = await played_with(Lines(TargetError(reasons.cut_off()), says(f"{FACT} Roaming?"), BYE))
    assert (len(played.turns), played.ending.ended) == (1, "user_done")


@pytest.mark.parametrize(
    ("goal", "plain"),
    [
        ("You want to cancel your order", "I want to cancel my order."),
        ("Can you cancel it?", "Can you cancel it?"),
        ("Den Preis für Ihren Tarif erfahren", "Mein Anliegen: Den Preis für meinen Tarif erfahren."),
    ],
)
def test_plain_wording_says_the_goal_as_the_user(goal, plain):
    assert PlainWording("none", goal).goal(goal) == plain


@pytest.mark.parametrize(("reply", "turns"), [("No idea.", 2), ("In which country?", 3)])
async def test_a_last_question_ends_the_conversation_unless_the_assistant_asks_back(reply, turns):
    asks = says("I'm on Business. What does roaming cost?"), says("And by the day?", done=True)
    model = Lines(*asks, says("Spain.", done=True))
    played = await played_with(model, ["It depends.", reply], reached_when=PRICE)
    assert (len(played.turns), played.ending.ended) == (turns, "user_done")


@pytest.mark.parametrize(
    "thanks", ["Danke, dass du mir das sagst. Ich brauche keine weitere Hilfe.", "Fine, no more questions."]
)
async def test_a_user_who_needs_no_more_is_done_though_the_model_does_not_say_so(thanks):
    played = await played_with(Lines(says("I'm on Business. What does roaming cost?"), says(thanks)))
    assert (len(played.turns), played.ending.ended) == (2, "user_done")


@pytest.mark.parametrize(
    ("fields", "rest", "sent"),
    [
        ({}, "Could you explain the roaming costs?", False),
        ({}, "What was my tariff?", False),
        ({"overall": PRICE}, "Is roaming possible on a ship?", True),
        ({}, "But I still need the roaming costs.", True),
        ({"reached_when": PRICE}, "Could you explain the roaming costs?", True),
        ({"goal": "Book roaming"}, "Please book roaming from Monday.", True),
    ],
)
async def test_thanks_end_a_conversation_whose_goal_no_check_can_confirm(fields, rest, sent):
    model = Lines(says("I'm on Business. Roaming?"), says(f"Thanks for that! {rest}"), BYE)
    played = await played_with(model, **fields)
    assert said(played)[1:2] == [f"Thanks for that! {rest}" if sent else "Thanks for that!"]
    assert played.turns[1].last != sent


async def test_a_user_who_asks_what_the_assistant_needs_is_asked_again():
    asks, flips = says("I'm on Business. What does roaming cost?"), says("Danke! Hast du noch eine Frage?")
    played = await played_with(Lines(asks, flips, says("Danke!", done=True)))
    assert said(played)[1:] == ["Danke!"]


def test_a_group_that_is_called_after_its_terms_is_not_said():
    term = Term(name="Racers", group="Penguins / Racers")
    assert PlainWording("en", "").fact(term) == "This is about Racers."
