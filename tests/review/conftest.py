import pytest

from tests.support import making


@pytest.fixture
def suite(db):
    return making.suite()


@pytest.fixture
def reviewer(sign_in, db):
    """Signed in on the test client."""
    return sign_in("reviewer")


@pytest.fixture
def colleague(db):
    return making.person("reviewer", username="colleague")
