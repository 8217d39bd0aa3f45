"""Botium's convo files, with their partial convos and utterance lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from cases.formats.errors import FormatError, at_line
from cases.formats.foreign_checks import holds_any, pattern_for
from cases.formats.found import Found, ImportNote, reading
from cases.formats.text import MAX_BYTES, check_message
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import MAX_TURNS, Case

_SUFFIX = re.compile(r"\.(convo|pconvo|utterances)\.txt$", re.IGNORECASE)
_SECTION = re.compile(r"#\s*(me|bot|begin|end|include)(?:\s+(.*))?", re.IGNORECASE)
# Botium's own asserters, inputs and hooks. Any other line in capitals is text, as it is to Botium.
_INSTRUCTION = re.compile(
    r"[?!]{0,2}((?:BUTTONS?|MEDIA|CARDS|FORMS?|INTENT|ENTITY|ENTITIES|JSON_PATH|RESPONSE_LENGTH|BOT_|TEXT_|PAUSE"
    r"|WAITFORBOT|INCLUDE|UPDATE_CUSTOM|SKIP_BOT|CONVO_STEP|CONDITIONAL_STEP|ORDERED_LIST|[A-Z]+_SCRIPTING_MEMORY)"
    r"(?:_?(?<=_)[A-Z_]+)?)(?: +(.*))?"
)
_VARIABLE = re.compile(r"\$[A-Za-z]\w*(?:\([^()]*\))?")
_MAX_STEPS = MAX_TURNS * 10
_MAX_INCLUDE_DEPTH = 10


@dataclass
class _Step:
    sender: str
    file: str
    line: int
    lines: list[tuple[int, str]] = field(default_factory=list)


def kind_of(name: str) -> str:
    """One of convo, pconvo and utterances, going by the file's name; else nothing."""
    return suffix[1].lower() if (suffix := _SUFFIX.search(name)) else ""


def fits(text: str) -> bool:
    return bool(re.search(r"^ *#me *$", text, re.MULTILINE))


class Library:
    """The partial convos and utterance lists that came along. Of two with one name, the nearer counts."""

    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], dict[str, Any]] = {}
        self.used: set[str] = set()

    def add(self, file: str, text: str) -> None:
        if kind_of(file) == "pconvo":
            header, steps = _parse(text, file)
            self._entries.setdefault(("pconvo", header[0] if header else _stem(file)), {})[file] = steps
        elif lines := [line.strip() for line in text.split("\n") if line.strip()]:
            self._entries.setdefault(("utterances", lines[0]), {})[file] = lines[1:]

    def get(self, kind: str, name: str, near: str) -> Any:
        if not (files := self._entries.get((kind, name))):
            return None
        file = max(
            files, key=lambda file: len(set(PurePosixPath(file).parents) & set(PurePosixPath(near).parents))
        )
        self.used.add(file)
        return files[file]


def read(text: str, found: Found, library: Library) -> None:
    found.format, found.made_up_ids = "Botium", True
    header, steps = _parse(text, found.name)
    convo = _Convo(found, library)
    convo.play(steps, depth=0)
    if not convo.turns:
        found.note(_("The user says nothing in this convo, so it gives no case."))
        return
    title = header[0] if header else ""
    id = _stem(found.name) if kind_of(found.name) else title or _stem(found.name)
    case = {"id": id or title, "title": title, "goal": "\n".join(header[1:]), "turns": convo.turns}
    found.cases.append(Case.model_validate(case))


def _stem(file: str) -> str:
    return _SUFFIX.sub("", PurePosixPath(file).name)


def _parse(text: str, file: str) -> tuple[list[str], list[_Step]]:
    header: list[str] = []
    steps: list[_Step] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if section := _SECTION.fullmatch(line):
            steps.append(_Step(section[1].lower(), file, number))
            if steps[-1].sender == "include" and section[2]:
                steps[-1].lines.append((number, section[2]))
        elif steps and re.fullmatch(r"#[A-Za-z]+", line):
            cause = _("The section “%(name)s” is unknown. Botium has #me, #bot, #begin, #end and #include.")
            raise FormatError(cause % {"name": short(line)}, file, at_line(number))
        elif steps:
            steps[-1].lines.append((number, line))
        elif line:
            header.append(line)
    return header, steps


class _Convo:
    def __init__(self, found: Found, library: Library) -> None:
        self.found, self.library = found, library
        self.turns: list[dict[str, Any]] = []
        self.memory: dict[str, str] = {}
        self.steps = self.size = 0

    def play(self, steps: list[_Step], depth: int) -> None:
        for step in steps:
            self.steps += 1 + len(step.lines) // 20
            with reading(at_line(step.line), step.file):
                if self.steps > _MAX_STEPS or depth > _MAX_INCLUDE_DEPTH:
                    raise FormatError(_("This convo is too long, or its partial convos include each other."))
                for number, name in self._take(step):
                    if (partial := self.library.get("pconvo", name, step.file)) is None:
                        cause = _(
                            "The partial convo “%(name)s” is missing. Import its .pconvo.txt with this file."
                        )
                        raise FormatError(cause % {"name": short(name)}, place=at_line(number))
                    self.play(partial, depth + 1)

    def _take(self, step: _Step) -> list[tuple[int, str]]:
        """Returns the partial convos that follow the step."""
        if step.sender == "include":
            return [(number, line) for number, line in step.lines if line]
        includes, texts = [], []
        for number, line in step.lines:
            instruction = _INSTRUCTION.fullmatch(line)
            name, arguments = instruction.groups("") if instruction else ("", "")
            if name == "INCLUDE":
                includes.append((number, arguments.strip()))
            elif name == "SET_SCRIPTING_MEMORY" and "|" in arguments:
                variable, value = arguments.split("|", 1)
                self.memory[f"${variable.strip().lstrip('$')}"] = value.strip()
            elif name or (line and step.sender in ("begin", "end")):
                self._note(_("“%(text)s” cannot be carried over.") % {"text": short(line)}, step, number)
            else:
                texts.append(line)
        text = "\n".join(texts).strip()
        if step.sender == "me":
            self._say(text, step)
        elif text:
            self._expect(text, step)
        return includes

    def _say(self, text: str, step: _Step) -> None:
        user, *others = (
            self._filled(utterance) for utterance in self.library.get("utterances", text, step.file) or [text]
        )
        if not user:
            self._note(_("The user sends no text here. Write this turn before freezing the case."), step)
        for variable in _VARIABLE.findall(user):
            self._note(
                _("%(name)s is sent as it stands, since its value is not known.") % {"name": variable}, step
            )
        self.turns.append({"user": user, "also_said": others, "expect": []})

    def _expect(self, text: str, step: _Step) -> None:
        if re.match(r"\?(?!\?)", text):
            return self._note(
                _("“%(text)s” is optional, so it is not checked.") % {"text": short(text)}, step
            )
        if not self.turns:
            return self._note(_("“%(text)s” comes before the user speaks.") % {"text": short(text)}, step)
        if re.fullmatch(r'\{\s*".*\}', text, re.DOTALL):
            return self._note(_("“%(text)s” cannot be carried over.") % {"text": short(text)}, step)
        negated = bool(re.match(r"!(?!!)", text))
        text = text[1:].strip() if text[0] in "?!" else text
        wordings = [
            self._filled(utterance)
            for utterance in self.library.get("utterances", text, step.file) or [text]
            if utterance
        ]
        if wordings:
            self.turns[-1]["expect"] += _checks(wordings, negated)
        return None

    def _filled(self, text: str) -> str:
        self.size += len(text) + 10
        if self.size > MAX_BYTES // 10:
            raise FormatError(_("This convo is too long, or its partial convos include each other."))
        size = len(text) + sum(len(self.memory.get(variable, "")) for variable in _VARIABLE.findall(text))
        check_message(size)
        return _VARIABLE.sub(lambda match: self.memory.get(match[0], match[0]), text)

    def _note(self, text: str, step: _Step, line: int = 0) -> None:
        self.found.notes.append(ImportNote(text, step.file, at_line(line or step.line)))


def _checks(wordings: list[str], negated: bool) -> Iterator[dict[str, Any]]:
    """Botium looks for the text anywhere, in any letter case; `*` and a variable stand for anything."""
    parts = [_VARIABLE.sub("*", wording).split("*") for wording in wordings]
    if all(len(part) == 1 for part in parts):
        yield holds_any(wordings, negated=negated)
    elif all("".join(part).strip() for part in parts):  # Else any reply would do, which is no check.
        check = {"matches": "(?is)" + "|".join(".*".join(map(pattern_for, part)) for part in parts)}
        yield {"not": check} if negated else check
