"""The questions in a reply. Code and URLs ask nothing."""

import re
from collections.abc import Iterator

from cases.checks.folding import Span

_QUESTION_MARKS = "?？؟‽⁇⁈⁉"
_ABBREVIATIONS = "bzw|ca|etc|evtl|ggf|inkl|nr|usw|vgl|vs|approx|incl"

_SCAN = re.compile(
    rf"""
      ^[ \t]*+(?P<fence>`{{3,}}+(?![^\n`]*+`)|~{{3,}}+) (?s:.*?) (?:(?P=fence)|\Z)
    | ``++(?:[^`\n]|`(?!`))*+``++ | `++[^`\n]*+`++ | `++
    # A question mark that ends an address belongs to the sentence.
    | (?:://|\bwww\.|\.[a-z]{{2,6}}/) (?:[\w\#$%&'*+\-/=@~] | [?!.,;:]++(?=[\w\#%&/=]))*+
    | \?(?=[a-z_][a-z0-9_]{{0,40}}=)
    | \b(?:{_ABBREVIATIONS})\. | (?<![\w'’-])[^\W\d]\.(?=\ ?[^\W\d]\.) \ ?[^\W\d]\.
    | (?P<end> [.!]*+[{_QUESTION_MARKS}][!{_QUESTION_MARKS}]*+
             | [.!;]++(?=[*_"'”“’)]{{0,4}}(?:\s|\Z)) | [\n。！] )
    | [.!;]++
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


def questions(text: str) -> Iterator[Span]:
    """The sentences that end in a question mark."""
    if not any(mark in text for mark in _QUESTION_MARKS):
        return
    start = 0
    for found in _SCAN.finditer(text):
        if end := found["end"]:
            if any(mark in end for mark in _QUESTION_MARKS):
                yield found.end() - len(text[start : found.end()].lstrip()), found.end()
            start = found.end()
