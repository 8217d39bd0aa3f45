"""Two browsers edit, review, freeze and import against each other in a seeded random order.

CONVLAB_TEST_SEEDS="1 2 3" plays other orders, and longer ones.
"""

import os
import random
from collections import Counter

import pytest

from cases.models import Suite, Version
from tests.browser.colleague import Colleague, decision_id, words
from tests.support import making
from tests.support.reviewing import escalation

_ASKED = [int(seed) for seed in os.environ.get("CONVLAB_TEST_SEEDS", "").split()]
IN_THE_EDITOR = Counter(reword=6, add_check=1, add_turn=2, move_turn=1, delete_turn=2, freeze=2)
STEPS = IN_THE_EDITOR + Counter(
    freeze_listed=1, add_small_talk=2, review=4, edit_promoted=1, export=1, import_edited=3
)


def stored():
    suite = Suite.objects.get()
    return words([suite.small_talk, *suite.cases.active().values_list("draft")])


@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", _ASKED or [1])
def test_no_saved_edit_is_lost(page_as, seed):
    chance, suite = random.Random(seed), making.suite()
    turns = [{"user": f"Which seal is w{number}x?"} for number in range(3)]
    case = making.case(suite, "seals", *turns, always=[{"avoids": "oil"}])
    conversation = escalation(suite)
    people = [Colleague(page_as("author", "reviewer"), chance, case, conversation) for _ in range(2)]
    story, met = [], Counter()
    steps = [*STEPS.elements()] * (3 if _ASKED else 1)
    chance.shuffle(steps)

    for number, wanted in enumerate(steps, len(turns)):
        person = chance.choice(people)
        step = person.in_place_of(wanted) if wanted in IN_THE_EDITOR else wanted
        story.append(f"{people.index(person)} {step} w{number}x")
        before, decided, versions = stored(), decision_id(), [*Version.objects.values_list("pk", flat=True)]
        intent = getattr(person, step)(f"w{number}x")
        after = stored()

        assert before - after <= intent.removes, story
        assert intent.saves <= after, story
        assert after - before <= intent.saves | intent.adds, story
        assert decided in (None, decision_id(), intent.undoes), story
        for version in Version.objects.exclude(pk__in=versions):
            assert intent.freezes is not None, story
            assert words(version.written) <= intent.freezes, story
        met[intent.met] += 1
    print(seed, dict(met))
    assert met["clash"], "This order tries too little."
