"""Reading a judge's answer. Whatever is not plainly a pass or a fail is an error."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from cases.checks.base import Outcome
from cases.i18n import gettext_noop
from cases.messages import clipped
from cases.reasons import define
from cases.transcript import Exchange
from cases.values import Verdict

SCHEMA = {
    "type": "object",
    # In this order, so that the model has quoted and reasoned before it decides.
    "properties": {"evidence": {"type": "string"}, "reason": {"type": "string"}, "pass": {"type": "boolean"}},
    "required": ["evidence", "reason", "pass"],
    "additionalProperties": False,
}
# For a judge that is shown only passages of the reference.
SCHEMA_FOR_PASSAGES = SCHEMA | {
    "properties": {
        "evidence": {"type": "string"},
        "reason": {"type": "string"},
        "covered": {"type": "boolean"},
        "pass": {"type": "boolean"},
    },
    "required": ["evidence", "reason", "covered", "pass"],
}

_uncovered = define(
    "judge.uncovered",
    gettext_noop("the passages that the judge saw of the reference do not cover the reply; %(answer)s"),
)
_cover_unknown = define(
    "judge.cover_unknown",
    gettext_noop(
        "The judge saw only passages of the reference, and did not say whether they cover the reply."
    ),
)
_said = define("judge.said", gettext_noop("the judge says: %(reason)s"))
_quoted = define(
    "judge.quoted",
    gettext_noop("the judge says: %(reason)s Its evidence is not in the reply’s text: “%(evidence)s”"),
)
_silent = define("judge.silent", gettext_noop("the judge gave no reason"))
_unclear = define("judge.unclear", gettext_noop("the judge gave no clear verdict: “%(answer)s”"))

_LONGEST = 600  # Characters kept of anything that the judge wrote.
_FENCED = re.compile(r"\A```\w*|```\Z")
_OBJECT_START = re.compile(r'\{\s*"')
_GAP = re.compile(r"\.{3}|…|\n")
_WORD = re.compile(r"[^\W_]+")


def read_answer(answer: str, conversation: Sequence[Exchange], *, on_passages: bool = False) -> Outcome:
    """The outcome for the conversation's last reply."""
    found = _verdicts(_FENCED.sub("", answer.strip()).strip(), conversation)
    if not found or any(
        not isinstance(answer["pass"], bool) or answer["pass"] != found[0]["pass"] for answer in found
    ):
        return Outcome(verdict=Verdict.ERROR, reason=_unclear(answer=_clipped(answer)))
    said, evidence = _clipped(found[0].get("reason")), _clipped(found[0].get("evidence"))
    reply = conversation[-1].reply
    spans = _locate(evidence, reply.text) if reply else ()
    if evidence and not spans:
        reason = _quoted(reason=said, evidence=evidence)
    else:
        reason = _said(reason=said) if said else _silent()
    if on_passages and any(str(answer.get("covered", True)).lower() != "true" for answer in found):
        # The rest of the reference may contradict the claim, so neither this check nor its opposite passes.
        verdict = Verdict.ERROR if found[0]["pass"] else Verdict.FAIL
        return Outcome(verdict=verdict, reason=_uncovered(answer=reason), evidence=spans, uncovered=True)
    # A judge that knows only the three usual keys keeps working, and was told to confirm no such claim.
    notes = (_cover_unknown(),) if on_passages and "covered" not in found[0] else ()
    verdict = Verdict.PASS if found[0]["pass"] else Verdict.FAIL
    return Outcome(verdict=verdict, reason=reason, evidence=spans, notes=notes)


def _verdicts(answer: str, conversation: Sequence[Exchange]) -> list[dict[str, Any]]:
    """The answer's objects with a verdict, but for those that it merely quotes amid other words."""
    said = _squeezed(
        "".join(exchange.user + (exchange.reply.text if exchange.reply else "") for exchange in conversation)
    )
    return [
        data
        for text, data in _objects(answer)
        if "pass" in data
        and (text == answer or _squeezed(text) not in said)
        and ("reason" in data or not _amid_a_sentence(text, answer))
    ]


def _amid_a_sentence(text: str, answer: str) -> bool:
    """As in: I would like to answer {"pass": true}, but the number is wrong."""
    before, _, after = answer.partition(text)
    return bool(_WORD.search(before.rpartition("\n")[2]) and _WORD.search(after.partition("\n")[0]))


def _objects(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The JSON objects in a text. A broken one counts as an unclear verdict."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_contradictions, strict=False)
    end = 0
    while match := _OBJECT_START.search(text, end):
        try:
            data, end = decoder.raw_decode(text, match.start())
        except (ValueError, RecursionError):
            yield text, {"pass": None}
            return
        yield text[match.start() : end], data


def _without_contradictions(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    return data | {key: None for key, value in pairs if data[key] != value}


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _clipped(value: object) -> str:
    text = value.strip() if isinstance(value, str) else ""
    return clipped(text, _LONGEST)


def _locate(evidence: str, reply: str) -> tuple[tuple[int, int], ...]:
    """Where the quoted words stand. Judges drop emphasis, change letter case and leave gaps."""
    spans = set()
    for piece in _GAP.split(evidence):
        words = r"[\W_]+".join(map(re.escape, _WORD.findall(piece)))
        if words and (match := re.search(rf"(?<![^\W_]){words}(?![^\W_])", reply, re.IGNORECASE)):
            spans.add(match.span())
    return tuple(sorted(spans))
