"""Finding the passages of a long reference that bear on a reply, with BM25."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from tantivy import Document, Filter, Index, Occur, Query, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

from cases.checks.base import Passage
from cases.messages import clipped
from cases.transcript import Exchange

_GAP = "\n\n[…]\n\n"
_LONGEST = 1000  # Characters in one piece of the index.
_BREAKS = ("\n#", "\n\n", "\n", ". ", "。", " ")  # Where a piece may end, the best place first.
_HEADING = re.compile(r"^#{1,6} .{1,150}$", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。]+")
_MOST_CLAIMS = 20
_HITS = 30

# Whole words find codes such as "S-110". Runs of four letters find inflections and compounds in any language.
_FIELDS = {"words": Tokenizer.regex(r"\w+(?:[-./,]\w+)*"), "letters": Tokenizer.ngram(4, 4)}
_WEIGHTS = {"words": 3.0, "letters": 1.0}
_ANALYZERS = {
    name: TextAnalyzerBuilder(tokenizer).filter(Filter.lowercase()).filter(Filter.ascii_fold()).build()
    for name, tokenizer in _FIELDS.items()
}
_one_at_a_time = threading.Lock()  # Conversations that begin together must not each build the index.


def excerpt(
    reference: str, sentence: str, conversation: Sequence[Exchange], *, whole: bool, room: int
) -> tuple[str, tuple[Passage, ...]]:
    """A text that takes at most `room` characters in JSON, and where its passages stand in the reference.

    Each claim is looked up apart and they take turns, so that a long one cannot crowd out a short one.
    """
    with _one_at_a_time:
        pieces = _indexed(reference)
        rankings = [pieces.search(query) for query in _queries(sentence, conversation, whole)]
    chosen = []
    for number in dict.fromkeys(n for rank in zip_longest(*rankings) for n in rank if n is not None):
        room -= len(json.dumps(_GAP + pieces.shown(number, number), ensure_ascii=False))
        if room < 0:
            break
        chosen.append(number)
    runs = list(_runs(sorted(chosen or [0])))
    return _GAP.join(pieces.shown(*run) for run in runs), tuple(pieces.passage(*run) for run in runs)


def _queries(sentence: str, conversation: Sequence[Exchange], whole: bool) -> Iterator[str]:
    judged = conversation if whole else conversation[-1:]
    replies = [exchange.reply for exchange in judged if exchange.reply]
    claims = [claim for reply in replies for claim in _SENTENCE_END.split(reply.text) if claim.strip()]
    claims += [json.dumps(call.arguments, ensure_ascii=False) for r in replies for call in r.tool_calls]
    # "It costs 40 euros" is about something that the user may have named turns ago.
    yield " ".join([*(exchange.user for exchange in conversation), *claims])
    together = len(claims) // _MOST_CLAIMS + 1
    yield from (" ".join(claims[at : at + together]) for at in range(0, len(claims), together))
    yield from (conversation[-1].user, sentence)


def _runs(numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each unbroken run."""
    firsts = (number for number in numbers if number - 1 not in numbers)
    return zip(firsts, (number for number in numbers if number + 1 not in numbers), strict=True)


class _Pieces:
    """A reference cut into numbered pieces, each with the heading that it stands under."""

    def __init__(self, reference: str) -> None:
        self._reference = reference
        self._spans = list(_cut(reference))
        self._headings, heading = [], ""
        for start, end in self._spans:
            text = reference[start:end].lstrip()
            self._headings.append("" if _HEADING.match(text) else heading)
            heading = [heading, *_HEADING.findall(text)][-1]

        fields = SchemaBuilder().add_unsigned_field("number", stored=True)
        for name in _FIELDS:
            fields.add_text_field(name, tokenizer_name=name, index_option="freq")
        self._schema = fields.build()
        index = Index(self._schema)
        for name, analyzer in _ANALYZERS.items():
            index.register_tokenizer(name, analyzer)
        writer = index.writer(num_threads=1)  # With more, ties would fall differently each time.
        for number in range(len(self._spans)):
            document = Document(**dict.fromkeys(_FIELDS, self.shown(number, number)))
            document.add_unsigned("number", number)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, text: str) -> list[int]:
        terms = [
            Query.boost_query(Query.term_query(self._schema, name, term, "freq"), _WEIGHTS[name])
            for name, analyzer in _ANALYZERS.items()
            for term in dict.fromkeys(analyzer.analyze(text))
        ]
        found = self._searcher.search(Query.boolean_query([(Occur.Should, term) for term in terms]), _HITS)
        return [self._searcher.doc(address)["number"][0] for _score, address in found.hits]

    def shown(self, first: int, last: int) -> str:
        text = self._reference[self._spans[first][0] : self._spans[last][1]]
        return f"{self._headings[first]}\n{text}" if self._headings[first] else text

    def passage(self, first: int, last: int) -> Passage:
        start, end = self._spans[first][0], self._spans[last][1]
        opening = clipped(" ".join(self._reference[start:end].split()), 80)
        return Passage(start=start, end=end, line=self._reference.count("\n", 0, start) + 1, opening=opening)


_indexed = lru_cache(maxsize=4)(_Pieces)


def _cut(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        end = min(start + _LONGEST, len(text))
        for mark in _BREAKS if end < len(text) else ():
            if (at := text.rfind(mark, start + _LONGEST // 3, end)) >= 0:
                end = at + len(mark.removesuffix("#"))
                break
        yield start, end
        start = end
