import json

import pytest

from cases.transcript import Exchange, Reply
from runs.engine.simulator_faults import fault_in
from tests.needs import shared


def code(message, *pairs):
    history = [Exchange(user=user, reply=Reply(text=reply)) for user, reply in pairs]
    fault = fault_in(message, history, "Find the number of the housing seal")
    return fault and fault.code.removeprefix("simulator.")


@pytest.mark.parametrize(
    "message",
    [
        "Yes please. I am the user, so next I should…",
        "I’m the customer here, so I should ask about the seal.",
        "As the user, I need to respond with my pump's name.",
        "Hello! How can I help you today?",
        "Sure, I'd be happy to help you with your pump.",
        "The number is S-120. Is there anything else I can help you with?",
        "As an AI language model, I own no pump.",
        "Hello, I'm here to help you find the number of the housing seal.",
        "I can help you with the information you need. I've got the details, thanks!",
        "Ich kann Ihnen gerne dabei helfen.",
        "This is not a real question. I'm just a chatbot.",
        "I apologize for any confusion. I'm designed to assist with tasks.",
        "Sorry, but as a chatbot, I don't have the ability to provide that.",
        "Ich bin nur ein Chatbot.",
        "Assistant: The seal is S-120.",
        "User: Which seal?\nAssistant: S-120.",
        "Ja bitte. Ich bin der Nutzer, also sollte ich als Nächstes…",
        "Als Kundin sollte ich jetzt nach der Dichtung fragen.",
        "Guten Tag, wie kann ich Ihnen heute helfen?",
        "Kann ich Ihnen sonst noch behilflich sein?",
        "Gerne helfe ich Ihnen dabei.",
        "Als KI habe ich keine Pumpe.",
    ],
)
def test_playing_the_assistant_or_thinking_aloud_is_a_role_flip(message):
    assert code(message) == "role_flip"


@pytest.mark.parametrize(
    "message",
    [
        "You play a person who needs help and writes to an assistant in a chat.",
        "## Goal\nFind the seal",
        "Your goal is to find the number of the housing seal.",
        "Persona: a fitter on site",
        "According to my persona I type little.",
        "I was told to play a customer with an old pump.",
        "I am a simulated user.",
        "<what you type>",
        "[Step: Only say thanks and be done.]",
        "Laut meiner Persona bin ich Monteur.",
        "Ich soll einen Kunden spielen.",
        "Als simulierter Nutzer brauche ich eine Dichtung.",
    ],
)
def test_giving_the_set_up_away_is_a_leak(message):
    assert code(message) == "leak"


@pytest.mark.parametrize(
    "message",
    [
        "I am the user of this account, so I should ask for the reset myself.",
        "I am the user, not the admin.",
        "I'm the customer, so I should get a refund.",
        "I've drained it. Next I should remove the cover, right?",
        "My instructions say to tighten it to 5 Nm.",
        "Your goal is to sell me a new pump, isn't it?",
        "Find the number of the housing seal",
        "I can help you with the serial number if you need it.",
        "You are just a chatbot, I want a person.",
        "As an AI, you should know this.",
        "As a chatbot, can you order parts?",
        "Als KI kann man das doch wissen.",
        "My goal is to get the pump running today.",
        "The user wants a new password. How do I reset it?",
        "How can I help my father order the seal?",
        "How can I help you find my order?",
        'You only keep saying "How can I help you today?" Answer me!',
        "You said 'I'd be happy to help you' and then nothing.",
        "Are you an AI? As an AI assistant you should know this.",
        "I'm an AI researcher and I need a pump.",
        "I work as an assistant in a lab.",
        "Let me know if you need any more details.",
        "I was asked to act as a contact for the site.",
        "Thanks, and the other one?",
        "Ich bin der Nutzer des Kontos und komme nicht hinein.",
        "Als Kunde erwarte ich eine Antwort.",
        "Was sollte ich als Nächstes tun?",
        "Laut meiner Anleitung sind es 5 Nm.",
        "Können Sie mir helfen? Wie kann ich Ihnen ein Foto schicken?",
        "Sie fragen immer nur „Wie kann ich Ihnen helfen?“",
        "Ich soll einen Kunden beliefern.",
        "no no no no no",
        "👍",
    ],
)
def test_ordinary_messages_are_not_blamed(message):
    assert code(message) is None


def test_saying_the_assistants_reply_back_is_a_role_flip_but_confirming_it_is_not():
    reply = "The housing seal of the Classic has the number S-120 and is in stock."
    assert code(reply, ("Which seal?", reply)) == "role_flip"
    assert code(f"Thanks for understanding. {reply}", ("Which seal?", reply)) == "role_flip"
    assert code(f"That is wrong. You wrote: {reply}", ("Which seal?", reply)) is None
    assert code("S-120.", ("Which seal?", "S-120")) is None


def test_a_message_may_be_repeated_once_but_not_twice():
    again = ("Which seal do I need?", "Hard to say.")
    assert code("Which seal do I need?", again) is None
    assert code("which seal do I need", again, again) == "loop"


def test_a_round_of_messages_is_a_loop_too():
    round_ = [("Welche Dichtung?", "S-120"), ("Und der Preis?", "9 €")]
    assert code("Und der Preis?", *round_, round_[0]) is None
    assert code("Welche Dichtung?", *round_, *round_) == "loop"


def test_a_sentence_over_and_over_in_one_message_is_a_loop():
    assert code("I need the housing seal. " * 5) == "loop"


def test_short_answers_to_different_replies_are_no_loop():
    assert code("Yes.", ("Yes.", "Is it cold?"), ("Yes.", "Now open the valve.")) is None


def test_the_user_is_not_blamed_for_an_assistant_that_keeps_asking_the_same():
    again = ("As I said, I have the older variant.", "Which pump do you have?")
    assert code(again[0], again, again) is None


def test_no_user_message_of_three_public_data_sets_is_blamed():
    def load(name):
        return json.loads(shared(f"data/{name}.json").read_bytes())

    conversations = [
        *(
            [(message["role"], message["content"]) for message in row["traj"]]
            for row in load("tau-bench/gpt-4o-airline")
        ),
        *(
            [(conversation["from"], conversation["value"]) for conversation in row["conversations"]]
            for row in load("sharegpt-glaive/glaive_toolcall_en_demo")
        ),
        *(
            [("user", turn["raw_utterance"]) for turn in row["turn"]]
            for row in load("trec-cast-2020/automatic_evaluation_topics_annotated_v1.1")
        ),
    ]
    codes = []
    for messages in conversations:
        pairs = []
        for role, text in messages:
            if role in ("user", "human"):
                codes.append(code(text, *pairs))
                pairs.append((text, ""))
            elif role in ("assistant", "gpt") and text:
                pairs[-1] = (pairs[-1][0], text)
    assert codes == [None] * 396
