import pytest

from convlab.demo.assistant import VERSIONS, answer
from convlab.demo.wording import wording_for

SEAL = "What is the number of the shaft seal?"
WAIT = ["One moment.", "Still looking."]


def last_reply(version, said, language="en"):
    messages = [{"role": "system", "content": "Be brief."}]
    for text in said:
        messages.append({"role": "user", "content": text})
        messages.append(
            {"role": "assistant", "content": answer(messages, VERSIONS[version], wording_for(language))}
        )
    return messages[-1]["content"]


def test_before_keeps_the_pump_for_two_more_turns_and_then_assumes_the_current_one():
    assert "S-110" in last_reply("before", ["I have a Classic.", WAIT[0], SEAL])
    assert "S-510" in last_reply("before", ["I have a Classic.", *WAIT, SEAL])


def test_before_is_right_again_when_the_pump_is_restated():
    assert "S-110" in last_reply("before", ["I have a Classic.", *WAIT, f"I have the Classic. {SEAL}"])


def test_after_keeps_the_pump_and_names_it():
    reply = last_reply("after", ["I have a Classic.", *WAIT * 20, SEAL])
    assert reply == "For your Classic: The shaft seal has the part number **S-110**."


def test_before_guesses_at_the_other_one_and_after_says_what_it_takes_it_for():
    said = [f"I have a Classic. {SEAL}", "And the other one?"]
    assert "S-120" not in last_reply("before", said)
    assert last_reply("after", said).startswith("I take that to mean the housing seal.")


@pytest.mark.parametrize(
    ("language", "said", "expected"),
    [
        ("en", ["hi"], "I can look up"),
        ("en", ["What is the capital of Peru?"], "I can look up"),
        ("en", [""], "I am here"),
        ("en", ["how much is it"], "Which part"),
        ("en", ["price of the o ring"], "Which pump"),
        ("en", ["price of the o ring", "the old one"], "6.90"),
        ("en", ["what does s110 cost"], "18.50"),
        ("en", ["I have a Classic.", "My neighbour has the Nova.", SEAL], "S-110"),
        ("en", ["I have a Classic.", f"My neighbour’s pump is a Nova. {SEAL}"], "S-110"),
        ("en", [f"My neighbour has a Nova but I have the Classic. {SEAL}"], "S-110"),
        ("en", [f"I don't have the Nova, mine is older. {SEAL}"], "Which pump"),
        ("en", [f"Classic. {SEAL}", "And for the other pump?"], "S-510"),
        ("en", [f"Classic. {SEAL}", "Remember that I have the Classic."], "Noted, you have the Classic"),
        ("en", ["How much are the Nova valves?"], "82.50 euros**. The outlet valve"),
        ("de", ["Hallo"], "Ich kann Dichtungen"),
        ("de", ["Ist das Grobsieb der Nova auf Lager?"], "2 Werktagen"),
        ("de", ["Ich habe die Classic.", "Meine Nachbarin hat die Nova.", "Was kostet der O-Ring?"], "6,90"),
        ("de", ["Was kostet die Wellendichtung?", "Die ältere"], "18,50"),
    ],
)
def test_free_text_gets_a_sensible_reply(language, said, expected):
    assert expected in last_reply("after", said, language)
