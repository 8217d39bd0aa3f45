"""A small suite and an assistant that a test can break turn by turn, for the dashboards."""

import csv
import html
import io
import re

import pytest
from aiohttp import web
from django.utils.html import strip_tags

from tests.support import making
from tests.support.chat import said

_EXPECT = [{"mentions": "S-110"}]


class Shop:
    """The user's messages are "<case> <turn>". Those in `wrong` fail, `flaky` every other time."""

    def __init__(self, chat_server):
        self.suite = making.suite()
        self.wrong, self.flaky, self.down, self.naming = set(), set(), set(), set()
        self._flipped = set()
        self.server = chat_server(self._answer)
        self.target = making.target(self.server.url)

    def case(self, id, turns=3, **fields):
        script = [{"user": f"{id} {number}", "expect": _EXPECT} for number in range(1, turns + 1)]
        if turns > 1:
            script[0]["sets"] = ["Classic"]
        return making.case(self.suite, id, *script, **fields)

    def gate(self, *wrong, target=None, **fields):
        self.wrong = set(wrong)
        run = making.gate(self.suite, target or self.target, **fields)
        making.play_waiting(run)
        return run

    def _answer(self, body):
        message = said(body)[-1]
        if message in self.down:
            return web.Response(status=400, text="no")
        self._flipped ^= {message} & self.flaky
        if message in self.wrong | self._flipped:
            return "No idea."
        return "For the Classic: S-110." if message in self.naming else "S-110."


@pytest.fixture
def shop(chat_server, transactional_db):
    return Shop(chat_server)


def words(response):
    """What a page says."""
    assert response.status_code == 200
    return re.sub(r"\s+", " ", html.unescape(strip_tags(response.content.decode())))


def table(response):
    assert response["Content-Type"].startswith("text/csv")
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
