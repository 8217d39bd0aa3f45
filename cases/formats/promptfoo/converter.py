"""promptfoo's tests. Each is one turn; those that share a history are one case."""

import re
from collections.abc import Callable, Iterable, Iterator
from math import prod
from typing import Any

from cases.formats.errors import FormatError
from cases.formats.fields import as_list, as_mapping
from cases.formats.found import Found, check_count, id_from, reading
from cases.formats.promptfoo.assertions import Unsupported, checks_for, field_picked, listed
from cases.formats.promptfoo.variables import (
    PLACEHOLDER,
    TEMPLATE_MARK,
    choices,
    combinations,
    filled,
    is_text,
)
from cases.formats.sheets.columns import guess
from cases.formats.tree import json_text
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import Case

_MAX_REPEATED = 100_000_000  # Characters that the prompt, the default test and lists add to all tests.
_CARRIED = {"vars", "assert", "metadata", "description", "options"}
_CARRIED_OPTIONS = {"disableDefaultAsserts", "disableVarExpansion", "disableConversationVar"}
_TRANSFORMS = ("transform", "postprocess")
_HISTORY = re.compile(r"\{[{%][^{}]*\b_conversation\b")

TurnData = dict[str, Any]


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
        self._found, self._prompt, self._default, self._text_of = found, prompt, as_mapping(default), text_of
        self._has_history = bool(_HISTORY.search(prompt))
        self._shared_size = len(prompt) + len(json_text(self._default))
        self._repeated = 0

    def add(self, tests: Iterable[tuple[str, Any]]) -> None:
        cases: dict[object, tuple[str, dict[str, Any]]] = {}
        for place, test in tests:
            with reading(place):
                if not isinstance(test, dict):
                    raise FormatError(_("A test must have “vars” or “assert”."))
                turns = self._turns(test, place)
            thread, title = self._thread(test), test.get("description") or ""
            for turn in _as_wordings(turns) if thread is None else turns:
                id = thread or id_from(turn["user"] or str(title))
                case: dict[str, Any] = {"id": id, "title": title, "turns": []}
                key = len(cases) if thread is None else thread
                cases.setdefault(key, (place, case))[1]["turns"].append(turn)
            check_count(len(cases))
        for place, case in cases.values():
            with reading(place):
                self._found.cases.append(Case.model_validate(case))

    def _merged(self, test: dict[str, Any], key: str) -> dict[str, Any]:
        return as_mapping(self._default.get(key)) | as_mapping(test.get(key))

    def _thread(self, test: dict[str, Any]) -> str | None:
        """The id of its conversation, if any. Under a prompt with a history, all that name none share one."""
        for key, value in self._merged(test, "metadata").items():
            if key.lower() == "conversationid" and value:
                return str(value)
        alone = self._merged(test, "options").get("disableConversationVar") == "true"
        return "" if self._has_history and not alone else None

    def _turns(self, test: dict[str, Any], place: str) -> list[TurnData]:
        """One for each combination of its variables."""
        options = self._merged(test, "options")
        expands = options.get("disableVarExpansion") != "true"
        variables = {
            name: [self._resolved(item) for item in (choices(value) if expands else [value])]
            for name, value in self._merged(test, "vars").items()
        }
        count = prod(map(len, variables.values()))
        check_count(count)
        self._repeated += count * self._shared_size + (count > 1 and count * len(json_text(test)))
        if self._repeated > _MAX_REPEATED:
            raise FormatError(_("“defaultTest” repeats too much over these tests. Split the file."))
        settings = (self._default.keys() | test.keys()) - _CARRIED | options.keys() - _CARRIED_OPTIONS
        for name in sorted(settings.difference(_TRANSFORMS)):
            self._found.note_setting(name, place)
        own_only = as_mapping(test.get("options")).get("disableDefaultAsserts") == "true"
        defaults = [] if own_only else as_list(self._default.get("assert"))
        assertions = [("defaultTest", assertion) for assertion in defaults]
        assertions += [(place, assertion) for assertion in as_list(test.get("assert"))]
        transforms = [scope[key] for scope in (options, test) for key in _TRANSFORMS if scope.get(key)]
        return [
            {
                "user": self._user_text(values, variables, as_mapping(test.get("vars")), place),
                "expect": [
                    check
                    for where, assertion in assertions
                    for check in self._checks(as_mapping(assertion), values, transforms, where)
                ],
            }
            for values in combinations(variables)
        ]

    def _user_text(
        self, values: dict[str, Any], written: dict[str, list[Any]], own: dict[str, Any], place: str
    ) -> str:
        text, sent = self._wording(values, own)
        if not text:
            self._found.note(
                _("No variable holds the user's text. Write it before freezing the case."), place
            )
        elif TEMPLATE_MARK.search(text):
            self._found.note(_("The user's text holds a template, which is sent as it stands."), place)
        for name in sent:  # Grows by the variables that stand inside those sent.
            inner = PLACEHOLDER.findall(" ".join(filter(is_text, written.get(name, ()))))
            sent += set(inner).difference(sent)
        for name in values:
            if name not in sent:
                self._found.note_once(
                    _("The variable “%(name)s” is not sent.") % {"name": short(name)}, place
                )
        return text.strip()

    def _wording(self, values: dict[str, Any], own: dict[str, Any]) -> tuple[str, list[str]]:
        """What the user says, and the variables in it: the prompt filled in, or the likeliest variable."""
        asked = PLACEHOLDER.findall(self._prompt)
        is_chat = re.search(r"\brole\W{1,6}(user|system)\b", self._prompt)
        if self._prompt and not is_chat and (text := filled(self._prompt, values)):
            return text, asked
        if self._prompt:
            self._found.note_once(_("The prompt is not carried over. Give the target its system prompt."))
        name = max(
            (name for name, value in values.items() if is_text(value)),
            key=lambda candidate: (
                guess(candidate)[0] in ("user", "text"),
                candidate in own,
                candidate in asked[-1:],
                values[candidate].count(" "),
            ),
            default=None,
        )
        return ("", []) if name is None else (values[name], [name])

    def _checks(
        self, assertion: dict[str, Any], variables: dict[str, Any], transforms: list[Any], place: str
    ) -> Iterator[dict[str, Any]]:
        kind = str(assertion.get("type") or next(iter(assertion), "")).strip().lower()
        weightless = assertion.get("weight") in ("0", "0.0")
        if kind == "assert-set" and "threshold" not in assertion and not weightless:
            for inner in as_list(assertion.get("assert")):
                yield from self._checks(as_mapping(inner), variables, transforms, place)
            return
        given = [self._resolved(item) for item in as_list(assertion.get("value"))]
        values = [filled(item, variables) if is_text(item) else None for item in given]
        try:
            path = field_picked(kind, [*transforms, *as_list(assertion.get("transform"))])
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
            (self._found.note_once if place == "defaultTest" else self._found.note)(str(why), place)
            return
        if path:
            note = _("Checks on the field “%(path)s” are held to the reply. Make it the target's reply path.")
            self._found.note_once(note % {"path": short(path)}, place)

    def _resolved(self, value: Any) -> Any:
        if self._text_of and isinstance(value, str) and re.fullmatch(r"file://.*\.(txt|md)", value):
            return (self._text_of(value) or value).strip()
        return value


def _as_wordings(turns: list[TurnData]) -> list[TurnData]:
    """Combinations with the same checks are wordings of one question."""
    if len(turns) == 1 or any(turn["expect"] != turns[0]["expect"] or not turn["user"] for turn in turns):
        return turns
    _first, *others = dict.fromkeys(turn["user"] for turn in turns)
    return [turns[0] | {"also_said": others}]
