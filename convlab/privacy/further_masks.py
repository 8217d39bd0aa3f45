"""Masking words that a reviewer selected in a real conversation, such as a name or a street."""

import json
import re
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from cases.transcript import Reply
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import update_rows
from convlab.jobs.queue import forget_answers
from convlab.privacy import blanking, events, scenarios
from convlab.privacy.purge import blank, empty_the_log
from review.models import Opinion, Promotion
from review.services import claims
from runs.engine.played import PlayedTurn
from runs.models import Conversation
from runs.services.identities import pseudonym

_PLACEHOLDER = re.compile(r"\[(e-mail|phone|account|masked) (\d+)\]")
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"  # Scripts that put no space between words.
_LETTER = rf"[^\W_{_UNSPACED}]"


class CannotMask(Exception):
    """Nothing was changed. The message is for the reviewer."""


class _Words:
    """Replaces some words however they are capitalised, broken into lines, set in bold or escaped as JSON."""

    def __init__(self, words: str, placeholder: str) -> None:
        spellings = (f"(?:{re.escape(word)}|{re.escape(json.dumps(word)[1:-1])})" for word in words.split())
        whole = r"(?:[\s*_`]|\\[nrt])+".join(spellings)
        self._pattern = re.compile(
            rf"(?P<words>(?:(?<!{_LETTER})|(?<=\\[nrt])|(?!{_LETTER})){whole}(?:(?!{_LETTER})|(?<!{_LETTER})))"
            rf"|{_PLACEHOLDER.pattern}",
            re.IGNORECASE,
        )
        self.placeholder, self.count = placeholder, 0

    def masked(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: self.masked(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self.masked(item) for item in data]
        if type(data) not in (str, int):
            return data
        text = self._pattern.sub(self._replacement, str(data))
        return data if text == str(data) else text

    def _replacement(self, match: re.Match[str]) -> str:
        self.count += bool(match["words"])
        return self.placeholder if match["words"] else match[0]


@transaction.atomic
def mask_words(conversation_id: int, words: str, by: User) -> tuple[str, int]:
    """Replace the words all through the conversation. Returns their placeholder, and how often it was put."""
    conversation = claims.lock(conversation_id).conversation  # A promotion at this moment would copy them.
    if Promotion.objects.filter(conversation=conversation).exists():
        raise CannotMask(_("A case has been made of this conversation. Undo the promotion first."))
    if not re.search(r"\w", words):
        raise CannotMask(_("Select the words to mask first."))
    turns = list(conversation.turns.all())
    stored = json.dumps([conversation.system, conversation.goal, [turn.data for turn in turns]])
    taken = [int(number) for kind, number in _PLACEHOLDER.findall(stored) if kind == "masked"]
    chosen = _Words(words, f"[masked {max(taken, default=0) + 1}]")

    for turn in turns:
        turn.data = _masked_turn(turn.value(), chosen).dump()
    conversation.system, conversation.goal = chosen.masked([conversation.system, conversation.goal])
    if chosen.masked(conversation.outside_id) != conversation.outside_id:
        conversation.outside_id = pseudonym(conversation.outside_id)
    if not (count := chosen.count) or conversation.purged_at:
        raise CannotMask(_("These words are not in the conversation. Select whole words of one message."))
    update_rows(turns, ["data"])
    conversation.save(update_fields=["system", "goal", "outside_id"])
    _mask_remarks(conversation, chosen)
    _mask_scenario(conversation, chosen)
    audit.record(by, events.MASKED(number=conversation_id), conversation)
    forget_answers()
    transaction.on_commit(empty_the_log)
    return chosen.placeholder, count


def _masked_turn(turn: PlayedTurn, chosen: _Words) -> PlayedTurn:
    before = chosen.count
    changed: dict[str, Any] = {"user": chosen.masked(turn.user)}
    if turn.reply:
        data = turn.reply.dump()
        said = {name: value for name, value in data.items() if name not in ("usage", "seconds", "notes")}
        changed["reply"] = Reply.model_validate(data | chosen.masked(said))
    if chosen.count > before:  # A result quotes the reply, and marks places in it.
        changed["results"] = tuple(map(blanking.result, turn.results))
    return turn.model_copy(update=changed)


def _mask_remarks(conversation: Conversation, chosen: _Words) -> None:
    notes = list(conversation.notes.all())
    for note in notes:
        note.text = chosen.masked(note.text)
    update_rows(notes, ["text"])
    Opinion.objects.filter(reply__conversation=conversation).update(reason=None)


def _mask_scenario(conversation: Conversation, chosen: _Words) -> None:
    """A model may have reworded the words, so what was simulated with them is blanked and not masked."""
    for scenario in scenarios.made_from([conversation.pk]).select_for_update(no_key=True):
        texts = {name: scenario.written.get(name, "") for name in ("goal", "persona", "facts")}
        if (masked := chosen.masked(texts)) != texts:
            scenario.written = scenario.value().model_copy(update=masked).dump()
            scenario.save(update_fields=["written"])
            scenarios.forget_exports(scenario)
            blank(scenarios.blank_scripts([conversation.pk]))
