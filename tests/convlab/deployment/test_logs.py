import json
import logging
import sys

from django.test import RequestFactory

from convlab.logs import JsonLines, TextLines


def record(message, **extra):
    return logging.makeLogRecord({"name": "runs", "levelname": "ERROR", "msg": message, **extra})


def test_a_json_line_has_the_fields_and_the_traceback_but_not_the_request():
    try:
        raise ValueError("broken")
    except ValueError:
        request = RequestFactory().get("/cases/?q=customer")
        line = JsonLines().format(record("Failed", run=7, request=request, exc_info=sys.exc_info()))
    entry = json.loads(line)
    assert list(entry) == ["time", "level", "logger", "message", "run", "traceback"]
    assert entry["run"] == 7 and entry["traceback"].endswith("ValueError: broken")


def test_text_from_outside_can_neither_forge_an_entry_nor_steer_the_terminal():
    line = TextLines().format(record("Request", path="/a\n2030 INFO forged\x1b[2J"))
    assert line.endswith("ERROR runs Request path=/a\n    2030 INFO forged\\x1b[2J")
