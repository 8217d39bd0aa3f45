"""Botium's convo files, with their partial convos and utterance lists."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from cases.formats import tree
from cases.formats.botium_asserters import DEFAULT, VARIABLE, Comparison, plain_text_checks
from cases.formats.errors import FormatError, at_line
from cases.formats.fields import as_mapping, first_text
from cases.formats.foreign_checks import opposite, why_invalid
from cases.formats.found import Found, ImportNote, reading
from cases.formats.text import MAX_BYTES, check_message
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import MAX_TURNS, Case

_SUFFIX = re.compile(r"\.(convo|pconvo|utterances)\.txt$", re.IGNORECASE)
_SECTION = re.compile(r"#\s*(me|bot|begin|end|include)(?:\s+(.*))?", re.IGNORECASE)
# Botium's own names. Any other line in capitals is text or an utterance list, as it is to Botium.
_HOOKS = (
    r"PAUSE|WAITFORBOT|INCLUDE|(?:SET|CLEAR|ASSIGN)_SCRIPTING_MEMORY|UPDATE_CUSTOM|SKIP_BOT_UNCONSUMED"
    r"|CONDITIONAL_STEP_\w+|CONVO_STEP_PARAMETERS|ORDERED_LIST_TO_BUTTON"
)
_OF_THE_USER = re.compile(rf"BUTTON|MEDIA|FORM|{_HOOKS}")
_OF_THE_BOT = re.compile(
    r"(?:BUTTONS|MEDIA|CARDS)(?:_COUNT|_COUNT_REC)?|JSON_PATH(?:_COUNT)?|RESPONSE_LENGTH|FORMS|PAUSE_ASSERTER"
    r"|ENTITIES|ENTITY_(?:VALUES|CONTENT)|INTENT(?:_UNIQUE|_CONFIDENCE)?|BOT_(?:CONSUMED|UNCONSUMED_COUNT)"
    rf"|TEXT_WER|{_HOOKS}"
)
_INSTRUCTION = re.compile(r"(\??)(!?)([A-Z_]+)(?: +(.*))?")
_LIST_NAME = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
_MAX_STEPS = MAX_TURNS * 10
_MAX_INCLUDE_DEPTH = 10


@dataclass
class _Step:
    sender: str
    file: str
    line: int
    lines: list[tuple[int, str]] = field(default_factory=list)


def kind_of(name: str) -> str:
    """One of convo, pconvo, utterances and settings, going by the file's name; else nothing."""
    if PurePosixPath(name).name == "botium.json":
        return "settings"
    return suffix[1].lower() if (suffix := _SUFFIX.search(name)) else ""


def fits(text: str) -> bool:
    return bool(re.search(r"^ *#me *$", text, re.MULTILINE))


class Library:
    """The partial convos, utterance lists and settings that came along. Of two, the nearer counts."""

    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], dict[str, Any]] = {}
        self.used: set[str] = set()

    def add(self, file: str, text: str) -> None:
        if kind_of(file) == "pconvo":
            header, steps = _parse(text, file)
            self._entries.setdefault(("pconvo", header[0] if header else _stem(file)), {})[file] = steps
        elif kind_of(file) == "settings":
            capabilities = as_mapping(as_mapping(tree.load_json(text)).get("botium")).get("Capabilities")
            self._entries.setdefault(("settings", ""), {})[file] = first_text(
                capabilities, "SCRIPTING_MATCHING_MODE"
            )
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
    found.cases.append(Case.model_validate(case | {"reading": "literal"}))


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
        mode = library.get("settings", "", found.name)
        self.comparison = Comparison.of_mode(mode or "") or DEFAULT
        if mode and not Comparison.of_mode(mode):
            found.note_setting(f"SCRIPTING_MATCHING_MODE: {mode}")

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
            optional, negated, name, arguments = instruction.groups("") if instruction else ("",) * 4
            comparison = Comparison.of_asserter(name) if step.sender == "bot" else None
            known = comparison or (_OF_THE_USER if step.sender == "me" else _OF_THE_BOT).fullmatch(name)
            if comparison and self.turns and not optional:
                given = (part.replace("\\|", "|").strip() for part in re.split(r"(?<!\\)\|", arguments))
                wordings = [wording for part in given if part for wording in self._wordings(part, step)]
                self._add(comparison.checks(wordings), bool(negated), line, step)
            elif name == "INCLUDE":
                includes.append((number, arguments.strip()))
            elif name == "SET_SCRIPTING_MEMORY" and "|" in arguments:
                variable, value = arguments.split("|", 1)
                self.memory[f"${variable.strip().lstrip('$')}"] = value.strip()
            elif known or (line and step.sender in ("begin", "end")):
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
        user, *others = self._wordings(text, step)
        if not user:
            self._note(_("The user sends no text here. Write this turn before freezing the case."), step)
        for variable in VARIABLE.findall(user):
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
        if text:
            self._add(plain_text_checks(self._wordings(text, step), self.comparison), negated, text, step)
        return None

    def _add(self, checks: list[dict[str, Any]], negated: bool, text: str, step: _Step) -> None:
        checks = [opposite(checks)] if negated and checks else checks
        if why := next(filter(None, map(why_invalid, checks)), ""):
            self._note(f"{short(text)}: {why}", step)
        else:
            self.turns[-1]["expect"] += checks

    def _wordings(self, text: str, step: _Step) -> list[str]:
        utterances = self.library.get("utterances", text, step.file)
        if not utterances and _LIST_NAME.fullmatch(text):
            note = _("No utterance list “%(name)s” came along, so the name itself is taken as the text.")
            self._note(note % {"name": short(text)}, step)
        return [self._filled(utterance) for utterance in utterances or [text]]

    def _filled(self, text: str) -> str:
        self.size += len(text) + 10
        if self.size > MAX_BYTES // 10:
            raise FormatError(_("This convo is too long, or its partial convos include each other."))
        size = len(text) + sum(len(self.memory.get(variable, "")) for variable in VARIABLE.findall(text))
        check_message(size)
        return VARIABLE.sub(lambda match: self.memory.get(match[0], match[0]), text)

    def _note(self, text: str, step: _Step, line: int = 0) -> None:
        self.found.notes.append(ImportNote(text, step.file, at_line(line or step.line)))
