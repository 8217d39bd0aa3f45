import pytest

from tests.support import making
from tests.support.editing import EditorPage


@pytest.fixture
def suite(db):
    return making.suite()


@pytest.fixture
def opened(suite, client, sign_in):
    """`opened("Hello", {"user": …})` is an author's page with a new draft of these turns."""
    sign_in("author")

    def open_draft(*turns, frozen=False, **fields):
        turns = [{"user": turn} if isinstance(turn, str) else turn for turn in turns]
        return EditorPage(client, making.case(suite, "untitled", *turns, frozen=frozen, **fields))

    return open_draft
