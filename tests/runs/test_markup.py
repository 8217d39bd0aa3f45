import re

import pytest

from cases.checks.base import Context
from cases.checks.registry import parse_check
from cases.checks.results import check_reply
from cases.checks.vocabulary import vocabulary_for
from cases.transcript import Reply
from runs.markup import reply_html


def html(text, *checks):
    context = Context(vocabulary_for((), "en"))
    return reply_html(text, check_reply(map(parse_check, checks), Reply(text=text), context)).strip()


def test_evidence_is_marked_across_emphasis():
    assert html("Two *shaft* seals, not **S-510**.", {"mentions": "shaft seal"}, {"avoids": "S-510"}) == (
        '<p>Two <em><mark class="pass">shaft</mark></em><mark class="pass"> seals</mark>, '
        'not <strong><mark class="fail">S-510</mark></strong>.</p>'
    )


def test_a_failure_wins_where_evidence_overlaps():
    assert html("Nova", {"avoids": "Nova"}, {"mentions": "Nova"}) == '<p><mark class="fail">Nova</mark></p>'


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[click](javascript:alert(1))",
        "![pixel](https://example.com/pixel.png)",
        "<https://example.com>",
        "\ufdd2not evidence\ufdd0",
        "# A heading",
    ],
)
def test_a_reply_stays_text(text):
    assert set(re.findall(r"<(\w+)", html(text))) <= {"p", "strong"}
