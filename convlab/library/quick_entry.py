"""Many single questions from one text: on each line a question, what its answer must mention, and avoid."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils.translation import gettext as _

from cases import script
from cases.checks.base import Check
from cases.checks.mentions import Avoids, Mentions
from cases.checks.phrases import phrase
from cases.checks.registry import parse_check
from cases.formats.sheets.columns import guess
from cases.messages import looks_like_a_list
from cases.models import Case, Suite
from cases.services.bulk import claim_key, lock_suite
from cases.services.bulk_storage import add_drafts
from convlab.accounts.models import User

# How a spreadsheet copies a cell that has a line break.
_BROKEN_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t\n]|"")*\n(?:[^"\t]|"")*)"(?![^\t\r\n])')
_ROW_NUMBER = re.compile(r"\s*(?:\d+[.)]?|[•·-])\t")


@dataclass(frozen=True)
class Question:
    line: int
    text: str
    checks: tuple[Check, ...] = ()
    problem: str = ""
    known: bool = False  # The suite or an earlier line already asks it.

    @property
    def lists(self) -> list[str]:
        """Phrases that were probably meant as several."""
        checks = (check for check in self.checks if isinstance(check, Mentions | Avoids))
        return [words for check in checks for words in check.phrases() if looks_like_a_list(words)]


def read_questions(suite: Suite, text: str) -> list[Question]:
    if "\t" in text:
        text = _BROKEN_CELL.sub(lambda cell: " ".join(cell[1].replace('""', '"').split()), text)
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if lines[1:] and _is_heading(lines[0][1]):
        del lines[0]
    questions = [_question(number, line) for number, line in lines]
    asked = suite.cases.filter(archived_at=None, kind=script.Kind.QUESTION)
    return list(_marked(questions, asked.values_list("draft__turns", flat=True) if questions else ()))


@transaction.atomic
def add_questions(suite: Suite, text: str, tags: Sequence[str], by: User | None) -> list[Case]:
    """Drafts for the questions that are new, so that sending a form twice adds them once."""
    taken = set(lock_suite(suite).cases.values_list("key", flat=True))
    values = (
        script.Case(
            id=claim_key(taken, question.text),
            tags=tuple(tags),
            turns=(script.Turn(user=question.text, expect=question.checks),),
        )
        for question in read_questions(suite, text)
        if not (question.known or question.problem)
    )
    return add_drafts(suite, values, by, Case.Origin.WRITTEN)


def _cells(line: str) -> list[str]:
    """Cells pasted from a spreadsheet come with tabs, and may then hold a bar."""
    if number := _ROW_NUMBER.match(line):
        line = line[number.end() :]
    return [cell.strip() for cell in line.split("\t" if "\t" in line else "|")]


def _is_heading(line: str) -> bool:
    """Such as "Question" alone, or "No.", "Frage", "Antwort"; but not a question about the word."""
    roles = [guess(cell)[0] for cell in _cells(line) if cell]
    return "?" not in line and (roles == ["user"] or ("user" in roles and sum(map(bool, roles)) > 1))


def _question(number: int, line: str) -> Question:
    text, *cells = _cells(line)
    if not text:
        return Question(number, line.strip(), problem=_("The question is missing."))
    if len(text) > script.MAX_TEXT:
        return Question(number, text, problem=_("The question is too long."))
    if any(cells[2:]):
        return Question(number, text, problem=_("A line has at most three parts."))
    wanted = ([part.strip() for part in cell.split(";") if part.strip()] for cell in cells)
    parts = {kind: words for kind, words in zip(("mentions", "avoids"), wanted, strict=False) if words}
    for words in (words for listed in parts.values() for words in listed):
        if not phrase(words).length:
            return Question(
                number, text, problem=_("“%(phrase)s” holds nothing to look for.") % {"phrase": words}
            )
    return Question(number, text, tuple(parse_check({kind: words}) for kind, words in parts.items()))


def _marked(questions: Iterable[Question], stored: Iterable[list[dict[str, str]]]) -> Iterator[Question]:
    seen = {_plain(turns[0]["user"]) for turns in stored if turns}
    for question in questions:
        yield replace(question, known=_plain(question.text) in seen)
        seen.add(_plain(question.text))


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip().casefold()
