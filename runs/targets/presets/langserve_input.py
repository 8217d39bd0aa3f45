"""Where a chain takes the message and the history. Each has its own input, and publishes its schema."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from runs.targets.data import as_list, as_object
from runs.targets.presets.dialect import objects, string
from runs.targets.replies import text_of

_TEXT_KEYS = ("input", "question", "query", "message", "human_input", "user_input", "text", "prompt")
_LIST_KEYS = ("messages", "chat_history", "history", "conversation")
_SESSION_KEYS = ("session_id", "thread_id", "conversation_id")

Schema = dict[str, Any]


def session_keys(config_schema: Any) -> list[str]:
    """The settings by which a chain finds a conversation that it keeps itself."""
    root = as_object(config_schema)
    configurable = _keys(_forms(as_object(root.get("properties")).get("configurable"), root), root)
    return [key for key in _SESSION_KEYS if key in configurable]


def chain_input(input_schema: Any, messages: Sequence[Any], given: Mapping[str, Any]) -> Any:
    """The input for these messages, the last being the user's, with the keys that the target has `given`."""
    root = as_object(input_schema)
    forms = _forms(root, root)
    text = text_of(messages[-1].get("content"))
    if _lists(forms):
        return list(messages)
    if _takes_text(forms):
        return text
    keys = {key: value for key, value in _keys(forms, root).items() if key not in given}
    required = [key for form in forms for key in as_list(form.get("required")) if string(key) in keys]
    lists = [key for key in _LIST_KEYS if key in keys]
    lists += [key for key in required if _lists(keys[key]) and not _takes_text(keys[key])]
    # Beside its messages, a graph's state has many keys that are no input.
    unnamed = [] if "messages" in keys else required
    named = [key for key in _TEXT_KEYS if key in (required if "messages" in keys else keys)]
    texts = [key for key in (*named, *unnamed) if key not in lists]
    if not (lists or texts):
        return {**given, "messages": list(messages)}
    filled: dict[str, Any] = dict.fromkeys(texts[:1], text)
    for key in lists[:1]:
        filled[key] = _history(keys[key], messages[:-1] if texts else messages)
    return {**given, **filled}


def _history(forms: list[Schema], messages: Sequence[Any]) -> Any:
    """Older chains take pairs of question and answer, and a prompt's plain variable takes text."""
    said = [(m.get("type"), text_of(m.get("content"))) for m in messages if m.get("type") in ("human", "ai")]
    said = [(role, text) for role, text in said if text]
    if _takes_text(forms) and not _lists(forms):
        return "\n".join(f"{'Human' if role == 'human' else 'AI'}: {text}" for role, text in said)
    if any(as_object(form.get("items")).get("type") == "array" for form in _lists(forms)):
        return [[question, answer] for (role, question), (_, answer) in pairwise(said) if role == "human"]
    return list(messages)


def _forms(schema: Any, root: Schema, depth: int = 5) -> list[Schema]:
    """The alternatives that a schema allows, with its references followed."""
    schema = as_object(schema)
    if reference := string(schema.get("$ref")):
        definitions = as_object(root.get("$defs") or root.get("definitions"))
        choices = objects([definitions.get(reference.rpartition("/")[2])])
    else:
        choices = objects(schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"))
    if not (choices and depth):
        return [] if schema.get("type") == "null" else [schema]
    return [form for choice in choices for form in _forms(choice, root, depth - 1)]


def _keys(forms: list[Schema], root: Schema) -> dict[str, list[Schema]]:
    return {
        key: _forms(value, root) for form in forms for key, value in as_object(form.get("properties")).items()
    }


def _lists(forms: list[Schema]) -> list[Schema]:
    return [form for form in forms if form.get("type") == "array"]


def _takes_text(forms: list[Schema]) -> bool:
    return any(form.get("type") == "string" for form in forms)
