import pytest

from tests.support import making


@pytest.fixture
def suite(db):
    return making.suite()
