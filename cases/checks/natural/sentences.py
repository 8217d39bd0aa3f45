"""A reply as sentences of words, with what Markdown's headings, lists and tables say of their order."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cases.checks.folding import Span
from cases.checks.natural.words import ARTICLE, KIND

NAME, SIGN, THING = "NAME", "SIGN", "THING"
_WINDOW = 14  # The words on either side that a rule may look at.

_TOKEN = re.compile(
    r"""\d+(?:[.,:]\d+)+ | [^\W_](?:[^\W_]|[\u0300-\u036f\xad\u200b-\u200d]|['’](?=[a-z]{1,2}\b))*+
    | [,;:()/✓✔✅✗✘❌🚫] | (?!(?<=\.m)\.\ [a-z])[.!?]++(?![^\W_]) | (?<=\s)[-–](?=\s) | — | &""",
    re.VERBOSE,
)
_SAME_AS = dict.fromkeys("✓✔✅", "yes") | dict.fromkeys("✗✘❌🚫", "no") | dict.fromkeys("-—", "–")
_SAME_AS |= {"&": "and", "cannot": "can not", "can't": "can not", "won't": "will not"}
_CLITICS = {"n't": "not", "'re": "are", "'d": "would", "'ll": "will", "'ve": "have", "'m": "am", "'s": "'s"}
_ABBREVIATION = re.compile(
    r"[^\W\d]|bzw|ca|evtl|ggf|inkl|zzgl|exkl|nr|vgl|vs|approx|incl|excl|max|min|mind|mtl|dr"
)
_AFTER_ORDINAL = re.compile(r"jan|feb|mär|apr|mai|jun|jul|aug|sep|okt|nov|dez|tag|monat|jahr|woche|lebens|\d")
_FALLS_WHERE = re.compile(" (?:outside|under|within|into|below|short|on) ")
_RELATIVE = re.compile(", d(?:er|ie|as|en)")  # ", der 5 GB bietet"
_INSERTED = re.compile(", (?:however|though|therefore|(?:on the other|in|by) (?:hand|contrast|comparison)) ,")
_BULLET = re.compile(r"(\s*)(?:[-*+•–]|\d{1,2}[.)])\s+")
_HEADING = re.compile(r"\s*(#{1,6})\s")
_LABEL = re.compile(r"\s*+(?:\*\*[^*]+\*\*|.*:[*_]*)\s*")
_RULE = re.compile(r"[\s|:=-]*")
_LABEL_LEVEL, _TEXT_LEVEL, _ITEM_LEVEL = 7, 8, 9  # Headings have 1 to 6.


class Token(NamedTuple):
    word: str
    span: Span
    term: str = ""  # Of a NAME or SIGN.


@dataclass(eq=False)
class Sentence:
    tokens: list[Token]
    question: bool = False
    parent: "Sentence | None" = None  # The heading or lead-in that it stands under.
    listed: bool = False  # It is a heading, an item of a list or a cell of a table.
    opens: bool = False  # It is the first of its paragraph or item.
    words: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.words = [token.word for token in self.tokens]

    def text(self, start: int = 0, end: int | None = None) -> str:
        return " ".join(self.words[start:end])

    def before(self, index: int, start: int = 0) -> str:
        """The words before a token, each with a space after it."""
        return "".join(f"{word} " for word in self.words[max(start, index - _WINDOW) : index])

    def after(self, index: int, end: int | None = None) -> str:
        return " ".join(self.words[index + 1 : min(end or len(self.words), index + 1 + _WINDOW)])


def sentences(text: str, marks: Sequence[Token], kind: str = "") -> list[Sentence]:
    """`marks` are the NAME, SIGN and THING tokens, in order and apart. `kind` is what the terms are."""
    found: list[Sentence] = []
    above: list[tuple[int, Sentence]] = []
    header: list[list[Token]] = []
    for line in re.finditer(r"(?m)^.*$", text):
        if _RULE.fullmatch(line[0]):
            if not line[0].strip():
                header = []
                _close_label(above, found)
            continue
        if line[0].count("|") >= (1 if header else 2):
            row = [_tokens(text, cell, marks, kind) for cell in _cells(line)]
            made, header = list(_of_row(header, row)) if header else [], header or row
            level = _ITEM_LEVEL
        else:
            level, start = _level(line)
            made = list(_of_line(_tokens(text, (start, line.end()), marks, kind)))
        while made and above and above[-1][0] >= level:
            above.pop()
        for sentence in made:
            sentence.parent = above[-1][1] if above else None
            sentence.listed |= level >= _ITEM_LEVEL or (level < _TEXT_LEVEL and len(sentence.words) < 4)
        if made:
            made[0].opens = True
            above.append((level, made[-1]))
        found += made
    return found


def _close_label(above: list[tuple[int, Sentence]], found: Sequence[Sentence]) -> None:
    """An empty line ends what stands under a label, once something does; a list may go on after it."""
    if above and above[-1][0] == _TEXT_LEVEL and len(above) > 1 and above[-2][0] == _LABEL_LEVEL and found:
        del above[-2]


def _level(line: re.Match[str]) -> tuple[int, int]:
    """How deep a line stands, and where its text starts."""
    if heading := _HEADING.match(line[0]):
        return len(heading[1]), line.start() + heading.end()
    if bullet := _BULLET.match(line[0]):
        is_label = bool(_LABEL.fullmatch(line[0][bullet.end() :]))
        return _ITEM_LEVEL + 1 + 2 * len(bullet[1]) - is_label, line.start() + bullet.end()
    return _LABEL_LEVEL if _LABEL.fullmatch(line[0]) else _TEXT_LEVEL, line.start()


def _cells(line: re.Match[str]) -> Iterator[Span]:
    for cell in re.finditer(r"(?:^\s*\|)?([^|]*)(?:\||$)", line[0].rstrip()):
        if cell[0]:
            yield line.start() + cell.start(1), line.start() + cell.end(1)


def _of_row(header: Sequence[list[Token]], row: Sequence[list[Token]]) -> Iterator[Sentence]:
    """Each cell reads "column row: value", where the column or the row names the term."""
    for column, cell in zip(header[1:], row[1:], strict=False):
        said = [token for token in cell if token.word != "–" and token.word[0] not in ".!?"]
        both = (column[:_WINDOW], row[0][:_WINDOW])
        labels = sorted(both, key=lambda label: all(token.word != NAME for token in label))
        if tokens := [*labels[0], *labels[1]]:
            end = (tokens[-1].span[1],) * 2
            yield Sentence([*tokens, Token(":", end), *(said or [Token("no", end)])], listed=True, opens=True)


def _of_line(tokens: Sequence[Token]) -> Iterator[Sentence]:
    held: list[Token] = []
    for index, token in enumerate(tokens):
        if token.word[0] not in ".!?":
            held.append(token)
        elif held and not (token.word == "." and _goes_on(held[-1].word, tokens[index + 1 : index + 2])):
            yield Sentence(held, question="?" in token.word)
            held = []
    if held:
        yield Sentence(held)


def _goes_on(word: str, following: Sequence[Token]) -> bool:
    """Whether the full stop after this word belongs to an abbreviation or a German ordinal."""
    ordinal = word.isdecimal() and len(word) < 3 and following and _AFTER_ORDINAL.match(following[0].word)
    return bool(ordinal or _ABBREVIATION.fullmatch(word))


def _tokens(text: str, span: Span, marks: Sequence[Token], kind: str) -> list[Token]:
    tokens: list[Token] = []
    position, end = span
    first, last = (bisect_left(marks, edge, key=lambda mark: mark.span[0]) for edge in span)
    for mark in marks[first:last]:
        tokens += _words(text, position, mark.span[0], kind)
        if mark.word == NAME and text[mark.span[1] - 2 : mark.span[1]] in ("'s", "’s"):
            tokens += [mark, Token("'s", mark.span)]
        else:
            tokens.append(mark)
        position = mark.span[1]
    return _without_insertions(_bare_names([*tokens, *_words(text, position, end, kind)]))


def _words(text: str, start: int, end: int, kind: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text, start, max(start, end)):
        word = re.sub("[\xad\u200b-\u200d]", "", unicodedata.normalize("NFC", found[0]).replace("’", "'"))
        if word == "sie" or word.startswith("ihr"):  # With a small letter, they do not mean the user.
            word = "es" if word == "sie" else "sein"
        if word == "falls" and _FALLS_WHERE.match(text, found.end()):  # In German it means "if".
            word = "is"
        word = "plan" if word.casefold() == kind.casefold() else word.casefold()
        word = re.sub(
            "(?<=.)[.,:](?=[0-9])", "_", _SAME_AS.get(word, word)
        )  # The comma of 9,000 parts nothing.
        if clitic := next((clitic for clitic in _CLITICS if word.endswith(clitic)), None):
            word = f"{word.removesuffix(clitic)} {_CLITICS[clitic]}"
        yield from (Token(part, found.span()) for part in word.split())


def _without_insertions(tokens: list[Token]) -> list[Token]:
    """Without the commas in "It is, however, included", which part nothing."""
    commas = set()
    for index in (index for index, token in enumerate(tokens) if token.word == ","):
        if found := _INSERTED.match(" ".join(token.word for token in tokens[index : index + 6])):
            commas |= {index, index + found[0].count(" ")}
    return [token for index, token in enumerate(tokens) if index not in commas]


def _bare_names(tokens: Sequence[Token]) -> list[Token]:
    """Without the words that only go with a name or sign: "the Starter plan" becomes NAME."""
    bare: list[Token] = []
    for token in tokens:
        if token.word == NAME:
            while bare and KIND.fullmatch(bare[-1].word):
                bare.pop()
        relative = token.word == SIGN and _RELATIVE.fullmatch(" ".join(last.word for last in bare[-2:]))
        if token.word in (NAME, SIGN) and bare and ARTICLE.fullmatch(bare[-1].word) and not relative:
            bare.pop()
        if not (bare and bare[-1].word == NAME and KIND.fullmatch(token.word)):
            bare.append(token)
    return bare
