import pytest

from tests.support.reviewing import race


def check(found):
    assert found["handed"] == found["queued"]
    assert found["cases"] == 10
    assert len(found["told"]) == 30
    assert all("has already decided on this conversation: Promoted" in message for message in found["told"])


@pytest.mark.services
def test_reviewers_on_postgresql_never_share_or_lose_an_item_and_make_one_case(installation, postgres):
    convlab = installation(DATABASE_URL=postgres.migrated_database())
    assert convlab.run("migrate").returncode == 0
    check(convlab.call(race))


def test_nor_do_they_on_the_default_database(transactional_db):
    check(race())
