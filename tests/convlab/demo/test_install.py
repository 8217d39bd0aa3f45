from contextlib import closing

import pytest

from cases.models import Case, Suite
from cases.services.drafts import labelled
from cases.services.metadata import set_archived
from convlab.demo.install import install, serve_stand_ins
from convlab.demo.suite import sample_suite
from runs.models import Target
from tests.support import making

pytestmark = pytest.mark.django_db

FIRST, SECOND = "http://127.0.0.1:8001/v1", "http://127.0.0.1:8002/v1"


def test_the_whole_suite_is_stored_frozen_with_three_stand_ins(language):
    suite = install(FIRST, language)

    frozen = suite.cases.filter(changed=False, current__number=1).prefetch_related("tags").order_by("id")
    assert tuple(labelled(case, case.draft_value()) for case in frozen) == sample_suite(language).cases
    assert suite.term_values() == sample_suite(language).terms
    assert (suite.scenarios.count(), suite.personas.count()) == (4, 4)
    assert [(target.use, target.stand_in) for target in suite.demo.targets] == [
        ("assistant", True),
        ("assistant", True),
        ("model", True),
    ]


def test_a_later_start_moves_the_stand_ins_and_keeps_what_people_changed():
    suite = install(FIRST, "en")
    Suite.objects.update(name="Ours")
    Target.objects.filter(pk=suite.demo.before_id).update(name="Old", concurrency=2)
    set_archived(suite.cases.first(), True, None)
    cases = list(Case.objects.values())

    assert install(SECOND, "en").name == "Ours"
    assert list(Case.objects.values()) == cases
    assert [target.settings["url"] for target in Target.objects.all()] == [SECOND] * 3
    assert Target.objects.get(name="Old").concurrency == 2


def test_a_stand_in_that_was_pointed_elsewhere_stays_there_and_is_no_longer_one():
    after = install(FIRST, "en").demo.after
    after.settings["url"] = "http://127.0.0.1:9000/v1"
    after.save()

    install(SECOND, "en")

    after.refresh_from_db()
    assert (after.settings["url"], after.stand_in) == ("http://127.0.0.1:9000/v1", False)


def test_starting_in_one_language_moves_the_stand_ins_of_the_other_too():
    assert install(FIRST, "de") != install(SECOND, "en")
    assert [target.settings["url"] for target in Target.objects.all()] == [SECOND] * 6


def test_names_that_are_taken_stay_with_their_owners():
    theirs = making.suite(sample_suite("en").suite)
    target = making.target(FIRST, "Sample user")

    suite = install(SECOND, "en")

    assert (suite.name, suite.demo.user.name) == (f"{theirs.name} 2", "Sample user 2")
    assert not theirs.cases.exists()
    assert Target.objects.get(pk=target.pk).settings["url"] == FIRST


def test_the_stand_ins_take_another_port_only_when_their_last_one_is_in_use():
    with closing(serve_stand_ins()) as first:
        install(first.url, "en")
        with closing(serve_stand_ins()) as second:
            assert second.url != first.url
    with closing(serve_stand_ins()) as again:
        assert again.url == first.url
