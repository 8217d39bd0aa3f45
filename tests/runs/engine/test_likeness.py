import pytest

from cases.transcript import Exchange, Reply
from runs.engine.likeness import closest, likeness

ASKED = "I have the older variant. What is the number of the housing seal?"
ANSWERED = "The housing seal of your pump has the number S-520, and we can send it today."


def of(asked=ASKED, answered=ANSWERED, later="Bye", turn=1):
    pairs = [(asked, answered), (later, later)]
    return likeness([Exchange(user=user, reply=Reply(text=reply)) for user, reply in pairs], turn)


def test_small_changes_of_wording_and_later_turns_do_not_matter():
    reworded = of("Hi, I have the older variant: what is the number of its housing seal", later="Order 5")
    assert closest(reworded, [("other", of("Do you ship to Spain?")), ("same", of())]) == "same"


@pytest.mark.parametrize(
    "other",
    [
        of(answered=ANSWERED.replace("S-520", "S-510")),
        of(answered=ANSWERED.replace("can", "cannot")),
        of(asked="And the other one?"),
    ],
)
def test_another_number_a_negation_or_another_question_makes_another_conversation(other):
    assert closest(of(), [(1, other)]) is None


def test_without_a_suspected_turn_every_reply_counts():
    assert closest(of(turn=None), [(1, of(later="Order 5", turn=None))]) is None
    assert closest(of(turn=None), [(1, of(turn=None))]) == 1
