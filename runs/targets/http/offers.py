"""What each value in an answer's tree can be taken for, so that a click does what typing a path would."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from cases.transcript import Source
from runs.targets.curl.blanks import snake_case
from runs.targets.curl.samples import SESSION, SESSION_NAME
from runs.targets.failures import Answer
from runs.targets.http.answer_tree import Node, Offer, nodes
from runs.targets.http.reply_paths import likelihood
from runs.targets.http.settings import HttpSettings, Memory
from runs.targets.http.sources import sources_in
from runs.targets.presets.settings import PresetSettings
from runs.targets.redaction import Redactor
from runs.targets.template import parse

_SOURCES = re.compile(r"source|citation|document|docs|reference|passage|context|retriev|quellen")
_TOOL_CALLS = re.compile(r"tool|function_call")
_SAYS_LITTLE = ("id", "number", "no", "name", "value", "code", "data", "label", "type")
_SOURCE_PARTS = {"url": "url|uri|link|href", "title": "title|titel|name|heading", "id": "id|key|ref|doc|file"}


def offer_for_reply(
    tree: Sequence[Node], settings: HttpSettings, said: Collection[str], *, reply_is_missing: bool = False
) -> None:
    """Adds the offers to the tree of a message's answer. What the user `said` is no reply."""
    texts = [node for node in nodes(tree) if _is_text(node) and node.text.strip() not in said]
    best = max(texts, key=lambda node: likelihood(node.condition + node.path, [node.text]), default=None)
    names: set[str] = set()
    for node in nodes(tree):
        if any(node is text for text in texts):
            path = node.condition + node.path_to_all
            # Once the reply is known, ids and codes are no longer offered as one.
            possible = (not settings.reply_path or " " in node.text) and not _is_in_a_list(node)
            if possible or node is best or path == settings.reply_path:
                also = {"cumulative": node.is_cumulative}
                node.offers.append(Offer("reply", "reply_path", path, also=also, likely=node is best))
        node.offers += _as_list(node, settings.sources_path)
        if _is_value(node) and node is not best and not _is_in_a_list(node):
            path = node.condition + node.path
            if _names_a_session(node) and not settings.before:
                also = _takes_their_id(settings, node)
                node.offers.append(Offer("session", "session_path", path, also=also, likely=True))
            node.offers.append(Offer("field", "fields", path, _name(node, path, settings.fields, names)))
        if isinstance(settings, PresetSettings) and settings.described.dialect:
            known = {"session", *settings.described.reports}  # It finds these by itself.
            known |= set() if reply_is_missing or settings.reply_path else {"reply"}
            node.offers = [offer for offer in node.offers if offer.use not in known]


def offer_for_opening(tree: Sequence[Node], settings: HttpSettings) -> None:
    """Likewise for the answer of the request before the conversation."""
    names: set[str] = set()
    named = settings.before.variables if settings.before else {}
    for node in filter(_is_value, nodes(tree)):
        if type(node.values[-1]) in (str, int) and " " not in node.text:
            also = {"memory": Memory.THEIR_ID} if "session" in settings.placeholders else {}
            node.offers.append(Offer("session", "before.session_path", node.path, also=also))
        words = [snake_case(str(key)).partition("_")[0] for key in node.keys[-2:]]
        wanted = [name for name in settings.variables_needed if name in words and name not in names]
        name = _name(node, node.path, named, names, *sorted(wanted))
        node.offers.append(Offer("variable", "before.variables", node.path, name))


def session_headers(answer: Answer, redactor: Redactor) -> list[Node]:
    """The answer's headers that look like a session's id."""
    also = {"memory": Memory.THEIR_ID}
    return [
        Node(
            (name,),
            [redactor.excerpt(value)],
            name,
            name,
            offers=[Offer("session", "session_header", name, also=also)],
        )
        for name, value in answer.headers.items()
        if SESSION_NAME.fullmatch(snake_case(name))
    ]


def _is_value(node: Node) -> bool:
    return not (node.events or node.children or isinstance(node.values[-1], dict | list))


def _is_text(node: Node) -> bool:
    return _is_value(node) and any(isinstance(value, str) and value.strip() for value in node.values)


def _is_in_a_list(node: Node) -> bool:
    """Of sources, where the first one's title says nothing of the next answer."""
    return "[]" in node.path_to_all and bool(_SOURCES.search(node.path.lower()))


def _names_a_session(node: Node) -> bool:
    name = snake_case("_".join(map(str, node.keys[-2:])))
    return bool(SESSION_NAME.fullmatch(name) or SESSION_NAME.fullmatch(snake_case(node.label)))


def _takes_their_id(settings: HttpSettings, node: Node) -> dict[str, Any]:
    """A sample of a first message has no id yet. It usually goes back under the name that it came with."""
    body = parse(settings.body)
    if "session" in settings.placeholders or not isinstance(body, dict):
        return {"memory": Memory.THEIR_ID}
    key = node.label if node.label != "id" else f"{node.keys[-2]}_id"
    return {
        "memory": Memory.THEIR_ID,
        "body": json.dumps(body | {key: SESSION}, indent=2, ensure_ascii=False),
    }


def _as_list(node: Node, sources_path: str) -> list[Offer]:
    """A list may be the sources or the tool calls, and so may a kind of event that brings one each."""
    name = snake_case(node.label)
    lists_inside = any(isinstance(inner.values[-1], list) for inner in nodes(node.children))
    if node.events and not lists_inside and _SOURCES.search(name):
        return [Offer("sources", "sources_path", f"{node.condition}@", likely=True)]
    if not isinstance(node.values[-1], list) or not node.path:
        return []
    path = node.condition + node.path
    if _TOOL_CALLS.search(name):
        return [Offer("tool_calls", "tool_calls_path", path, likely=True)]
    likely = bool(_SOURCES.search(snake_case(path)))
    is_taken = sources_path.partition("[].{")[0] == path  # Maybe with a renaming that someone wrote.
    return [
        Offer("sources", "sources_path", sources_path if is_taken else path + _renaming(node), likely=likely)
    ]


def _renaming(node: Node) -> str:
    """What gives the parts of each source our names, where its own are not all among the usual ones."""
    if not node.children:
        return ""
    first = node.children[0]
    leaves = {
        leaf.path.removeprefix(f"{first.path}."): leaf.text.strip()
        for leaf in nodes(first.children)
        if _is_value(leaf) and type(leaf.values[-1]) in (str, int)
    }
    [read, *_] = sources_in(first.values[-1:]) or [Source()]
    paths = {text: path for path, text in reversed(leaves.items()) if text}
    usual = {part: paths[text] for part, text in read if text in paths}
    parts = dict(usual)
    prose = [path for path, text in leaves.items() if text.count(" ") > 2 and path not in usual.values()]
    if named := [path for path in prose if not re.search(_SOURCE_PARTS["title"], path.lower())]:
        parts.setdefault("text", max(named, key=lambda path: len(leaves[path])))
    for part, pattern in _SOURCE_PARTS.items():
        free = [path for path in leaves if path not in parts.values()]
        fitting = [path for path in free if re.search(rf"(^|_)({pattern})(_|$)", snake_case(path))]
        if chosen := fitting or (free if part == "id" and parts.keys() <= {"text"} else []):
            parts.setdefault(part, chosen[0])
    renaming = ", ".join(f"{part}: {path}" for part, path in parts.items())
    return f"[].{{{renaming}}}" if any(not getattr(read, part) for part in parts) else ""


def _name(node: Node, path: str, named: Mapping[str, str], taken: set[str], *preferred: str) -> str:
    """The name that the path has already, or a new one from its keys, which is added to those `taken`."""
    keys = [name for key in node.keys if isinstance(key, str) and (name := snake_case(key))] or ["value"]
    short = keys[-2:] if keys[-1] in _SAYS_LITTLE else keys[-1:]
    own = [name for name, its_path in named.items() if its_path == path]
    fresh = (*preferred, "_".join(short), "_".join(keys), f"{keys[-1]}_{len(taken)}")
    free = (name for name in fresh if name and name not in taken and name not in named)
    name = own[0] if own else next(free, f"value_{len(taken)}")
    taken.add(name)
    return name
