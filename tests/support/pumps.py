"""A small domain for tests of checks and advice. The texts are model-written."""

from cases.analysis.steps import steps
from cases.checks.base import Context
from cases.checks.results import check_reply, context_after
from cases.checks.vocabulary import vocabulary_for
from cases.script import Case, Turn
from cases.terms import Term
from cases.transcript import Reply

TERMS = (
    Term(name="Classic", group="variant", also=["older variant"], signs=["S-110", "S-120"]),
    Term(name="Nova", group="variant", also=["current variant"], signs=["S-510", "S-520"]),
    Term(name="Nova Plus", group="variant"),
    Term(name="shaft seal", group="seal"),
    Term(name="housing seal", group="seal", also=["O-ring"]),
    Term(name="manual", also=["handbook"]),
)
VOCABULARY = vocabulary_for(TERMS, "en")


def case_of(*turns, **fields):
    return Case(id="case", turns=[{"user": "Hello", **turn} for turn in turns], **fields)


def last_step(*turns, **fields):
    return steps(case_of(*turns, **fields), VOCABULARY)[str(len(turns))]


def result_of(check, reply, vocabulary=VOCABULARY, **keys):
    """One check's result on a reply to the first turn."""
    turn = Turn(**{"user": "Hello", "expect": [check], **keys})
    reply = Reply(text=reply) if isinstance(reply, str) else reply
    return check_reply(turn.expect, reply, context_after(Context(vocabulary), turn))[0]
