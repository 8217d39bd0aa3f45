"""Asking a suite's judge model for suggestions, while a person waits."""

import asyncio
import json
from typing import Any

from django.utils.translation import gettext as _

from cases.models import Suite
from runs.encryption import Unreadable
from runs.services.trial_results import judge_of
from runs.targets.base import Secrets, Settings, TargetError
from runs.targets.registry import open_model

_PATIENCE = 60  # Seconds.


class NoSuggestions(Exception):
    """The message is for the person who asked."""


def ask_for_json(suite: Suite, prompt: str, schema: dict[str, Any], data: object) -> dict[str, Any]:
    if not (model := judge_of(suite)):
        raise NoSuggestions(_("This suite has no judge model to ask."))
    content = json.dumps(data, ensure_ascii=False).replace("<|", "\\u003c|")
    try:
        answer = asyncio.run(_ask(model.settings_value(), model.secrets(), prompt, schema, content))
    except Unreadable:
        raise NoSuggestions(_("The model’s key cannot be read. An admin must enter it again.")) from None
    except TimeoutError:
        raise NoSuggestions(_("The model did not answer in time.")) from None
    except TargetError as error:
        raise NoSuggestions(_("The model could not be asked: %(cause)s") % {"cause": error}) from None
    try:
        return dict(json.loads(answer[answer.find("{") : answer.rfind("}") + 1]))
    except (ValueError, RecursionError):
        raise NoSuggestions(_("The model’s answer could not be read.")) from None


async def _ask(
    settings: Settings, secrets: Secrets, prompt: str, schema: dict[str, Any], content: str
) -> str:
    model = open_model(settings, secrets)
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": content}]
    try:
        async with asyncio.timeout(_PATIENCE):
            return (await model.complete(messages, schema=schema, params={"temperature": 0})).text
    finally:
        await model.close()
