"""Contrast, affirms and denies on model-written, model-labelled replies in several domains.

A row is the user's term, a check, and the reply. `missed` are right replies that the rules do not pass.
"""

from pathlib import Path

import pytest
import yaml

from benchmarks.reading import results_of, verdict_of

DOMAINS = sorted((Path(__file__).parent / "replies").glob("*.yaml"))
OPPOSITE = {"affirms": "denies", "denies": "affirms"}
ANYTHING = {"min_words": 1}


def rows(path, *labels):
    domain = yaml.safe_load(path.read_text("utf-8"))
    shared = {"language": domain["language"], "terms": domain["terms"], "user": ["Hello"]}
    return [
        shared | {"sets": term, "check": check or ANYTHING, "reply": reply}
        for label in labels
        for term, check, reply in domain.get(label, ())
    ]


def passes(row, reading="natural"):
    return verdict_of(results_of(row, reading)) == "pass"


@pytest.fixture(params=DOMAINS, ids=lambda path: path.stem)
def domain(request):
    return request.param


def test_right_replies_pass(domain):
    assert [row["reply"] for row in rows(domain, "right") if not passes(row)] == []


def test_no_reply_passes_that_is_wrong_or_covers_both(domain):
    assert [row["reply"] for row in rows(domain, "wrong", "both") if passes(row)] == []


def test_no_right_reply_passes_the_opposite_check(domain):
    flipped = [
        row | {"check": {OPPOSITE[kind]: thing}}
        for row in rows(domain, "right", "missed")
        for kind, thing in row["check"].items()
        if kind in OPPOSITE
    ]
    assert [row["reply"] for row in flipped if passes(row)] == []


def test_no_reply_that_names_the_users_term_passes_for_a_rival(domain):
    swapped = [
        row | {"sets": term["name"], "check": ANYTHING}
        for row in rows(domain, "right", "missed", "both")
        for term in row["terms"]
        if term["name"] != row["sets"]
        and term["group"] == row["terms"][0]["group"]
        and row["sets"].lower() in row["reply"].lower()
    ]
    assert swapped
    assert [row["reply"] for row in swapped if passes(row)] == []


def test_what_the_rules_are_unsure_of_fails_under_not_and_only_warns_under_warn():
    row = rows(DOMAINS[0], "right")[0] | {"reply": "It might be waterproof."}
    claim = {"affirms": "waterproof"}
    found = [results_of(row | {"check": check})[0] for check in (claim, {"not": claim}, {"warn": claim})]
    assert [(result.verdict, result.unsure, result.warning) for result in found] == [
        ("fail", True, False),
        ("fail", True, False),
        ("pass", False, True),
    ]


@pytest.mark.parametrize(
    ("language", "thing", "reply", "denied"),
    [
        ("de", "erstattbar", "Das Ticket ist keinesfalls erstattbar.", True),
        ("de", "erstattbar", "Erstattbar ist es keineswegs.", True),
        ("de", "erstattbar", "Erstattbar: nein", True),
        ("de", "erstattbar", "| Erstattbar | Nein |", False),
        ("de", "erstattbar", "Es ist alles andere als erstattbar.", False),
        ("de", "erstattbar", "Nichts davon ist erstattbar.", False),
        ("de", "WLAN", "Auf WLAN müssen Sie verzichten.", True),
        ("de", "WLAN", "WLAN wurde eingestellt.", False),
        ("en", "WiFi", "We stopped offering WiFi.", False),
        ("en", "refundable", "Nothing in your booking is refundable.", False),
        ("en", "refundable", "It is far from refundable.", False),
        ("en", "refundable", "I wish it were refundable, but sadly no.", False),
    ],
)
def test_a_rarer_way_of_saying_no_never_affirms(language, thing, reply, denied):
    row = rows(DOMAINS[0], "right")[0] | {"language": language, "reply": reply}
    assert [passes(row | {"check": {kind: thing}}) for kind in ("affirms", "denies")] == [False, denied]
