"""promptfoo's tests. Each is one turn; those that share a `conversationId` are one case."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cases.formats.errors import FormatError
from cases.formats.found import Found, id_from, reading
from cases.formats.promptfoo.assertions import Unsupported, checks_for, listed
from cases.formats.sheets.columns import guess
from cases.formats.text import check_message
from cases.formats.tree import json_text
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import Case

_PLACEHOLDER = re.compile(r"\{\{ *(\w+) *(?:\| *(?:dump|trim|safe) *)?\}\}")
_MAX_DEFAULTS = 100_000_000  # Characters that the prompt and the default test add to all tests together.
_CARRIED = {"vars", "assert", "metadata", "description", "options"}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


class Converter:
    def __init__(
        self,
        found: Found,
        prompt: str = "",
        default: Any = None,
        text_of: Callable[[str], str | None] | None = None,
    ) -> None:
        """`text_of` gives the text of a `file://` reference, if that file came along."""
        found.format, found.made_up_ids = "promptfoo", True
        self._found, self._prompt, self._default, self._text_of = found, prompt, _mapping(default), text_of
        self._said: set[str] = set()

    def add(self, tests: Iterable[tuple[str, Any]]) -> None:
        cases: dict[object, tuple[str, dict[str, Any]]] = {}
        defaults = len(self._prompt) + len(json_text(self._default))
        for index, (place, test) in enumerate(tests):
            with reading(place):
                if (index + 1) * defaults > _MAX_DEFAULTS:
                    raise FormatError(_("“defaultTest” repeats too much over these tests. Split the file."))
                if not isinstance(test, dict):
                    raise FormatError(_("A test must have “vars” or “assert”."))
                turn = self._turn(test, place)
            metadata = _mapping(self._default.get("metadata")) | _mapping(test.get("metadata"))
            thread = next(
                (str(value) for key, value in metadata.items() if key.lower() == "conversationid" and value),
                "",
            )
            title = test.get("description") or ""
            case: dict[str, Any] = {
                "id": thread or id_from(turn["user"] or str(title)),
                "title": title,
                "turns": [],
            }
            cases.setdefault(thread or index, (place, case))[1]["turns"].append(turn)
        for place, case in cases.values():
            with reading(place):
                self._found.cases.append(Case.model_validate(case))

    def _turn(self, test: dict[str, Any], place: str) -> dict[str, Any]:
        own = {name: self._resolved(value) for name, value in _mapping(test.get("vars")).items()}
        variables = {
            name: self._resolved(value) for name, value in _mapping(self._default.get("vars")).items()
        } | own
        wordings, used = self._wordings(variables, own)
        if not wordings:
            self._found.note(
                _("No variable holds the user's text. Write it before freezing the case."), place
            )
        for name in variables:
            if name not in used:
                self._note_once(_("The variable “%(name)s” is not sent.") % {"name": short(name)}, place)
        options = _mapping(self._default.get("options")) | _mapping(test.get("options"))
        for name in sorted((self._default.keys() | test.keys()) - _CARRIED | options.keys()):
            self._note_once(
                _("The setting “%(name)s” cannot be carried over.") % {"name": short(name)}, place
            )
        assertions = [("defaultTest", assertion) for assertion in as_list(self._default.get("assert"))]
        assertions += [(place, assertion) for assertion in as_list(test.get("assert"))]
        transformed = any(scope.get("transform") or scope.get("postprocess") for scope in (options, test))
        checks = [
            check
            for where, assertion in assertions
            for check in self._checks(_mapping(assertion), variables, transformed, where)
        ]
        return {"user": wordings[0] if wordings else "", "also_said": wordings[1:], "expect": checks}

    def _wordings(self, variables: dict[str, Any], own: dict[str, Any]) -> tuple[list[str], set[str]]:
        """What the user says, and the variables in it: the prompt filled in, or the likeliest variable."""
        asked = _PLACEHOLDER.findall(self._prompt)
        is_chat = re.search(r"\brole\W{1,6}(user|system)\b", self._prompt)
        if self._prompt and not is_chat and (text := _filled(self._prompt, variables)):
            return [text.strip()], set(asked)
        if self._prompt:
            self._note_once(_("The prompt is not carried over. Give the target its system prompt."), "")
        texts = {name: found for name, value in variables.items() if (found := _texts(value))}
        if not texts:
            return [], set()
        name = max(
            texts,
            key=lambda candidate: (
                guess(candidate)[0] in ("user", "text"),
                candidate in own,
                candidate in asked[-1:],
                _wordiness(texts[candidate][0]),
            ),
        )
        return [text.strip() for text in texts[name]], {name}

    def _checks(
        self, assertion: dict[str, Any], variables: dict[str, Any], transformed: bool, place: str
    ) -> Iterator[dict[str, Any]]:
        kind = str(assertion.get("type") or next(iter(assertion), "")).strip().lower()
        weightless = assertion.get("weight") in ("0", "0.0")
        if kind == "assert-set" and "threshold" not in assertion and not weightless:
            for inner in as_list(assertion.get("assert")):
                yield from self._checks(_mapping(inner), variables, transformed, place)
            return
        given = [self._resolved(item) for item in as_list(assertion.get("value"))]
        values = [
            _filled(item, variables) if _texts(item) and isinstance(item, str) else None for item in given
        ]
        try:
            if transformed or assertion.get("transform"):
                cause = _("The assertion “%(kind)s” checks the result of a script, which is never run.")
                raise Unsupported(cause % {"kind": short(kind)})
            if weightless:
                cause = _("The assertion “%(kind)s” has the weight 0, so it never fails a test.")
                raise Unsupported(cause % {"kind": short(kind)})
            if not all(values):
                cause = _(
                    "The assertion “%(kind)s” has a value that is not plain text, or is in a missing file."
                )
                raise Unsupported(cause % {"kind": short(kind)})
            texts = [value for value in values if value]
            if texts and isinstance(assertion["value"], str):
                texts = listed(kind, texts[0])
            yield from checks_for(kind, texts, str(assertion.get("threshold", "")))
        except Unsupported as why:
            (self._note_once if place == "defaultTest" else self._found.note)(str(why), place)

    def _resolved(self, value: Any) -> Any:
        if self._text_of and isinstance(value, str) and re.fullmatch(r"file://.*\.(txt|md)", value):
            return self._text_of(value) or value
        return value

    def _note_once(self, text: str, place: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._found.note(text, place)


def _texts(value: Any) -> list[str]:
    items = as_list(value)
    usable = all(isinstance(item, str) and item.strip() and not item.startswith("file://") for item in items)
    return items if usable else []


def _wordiness(text: str) -> int:
    return text.count(" ")


def _filled(template: str, variables: dict[str, Any]) -> str | None:
    """The template with its plain placeholders filled in; None if it needs more than that."""
    values = [_texts(variables.get(name)) for name in _PLACEHOLDER.findall(template)]
    if re.search(r"\{[{%]", _PLACEHOLDER.sub("", template)) or any(len(choices) != 1 for choices in values):
        return None
    check_message(len(template) + sum(len(choices[0]) for choices in values))
    return _PLACEHOLDER.sub(lambda match: _texts(variables[match[1]])[0], template)
