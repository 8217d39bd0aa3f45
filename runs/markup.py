"""A reply's Markdown as inert HTML, with the evidence marked."""

import re
from collections.abc import Iterable
from typing import Protocol

import nh3
from markdown_it import MarkdownIt

from cases.values import Verdict

# Links and images stay as the text that was written: a tester wants to see the address, not visit it.
_markdown = MarkdownIt("js-default", {"breaks": True}).disable(["link", "image", "autolink", "reference"])
_TAGS = {
    *("p", "br", "hr", "em", "strong", "s", "code", "pre", "blockquote", "ul", "ol", "li", "mark"),
    *("table", "thead", "tbody", "tr", "th", "td"),
}
_HEADING = re.compile(r"<(/?)h[1-6]>")

# Noncharacters carry the marks through Markdown, which moves every offset.
_CLOSE = "\ufdd0"
_OPEN = {Verdict.PASS: "\ufdd1", Verdict.FAIL: "\ufdd2"}
_CLASSES = {sign: verdict.value for verdict, sign in _OPEN.items()}
_SIGNS = re.compile("[\ufdd0-\ufdd2]")
_PIECES = re.compile("(<[^>]*>|[\ufdd0-\ufdd2])")


class _Checked(Protocol):
    @property
    def verdict(self) -> Verdict: ...

    @property
    def evidence(self) -> Iterable[tuple[int, int]]: ...


def reply_html(text: str, results: Iterable[_Checked] = ()) -> str:
    html = _markdown.render(_signed(_SIGNS.sub("\ufffd", text), results))
    # A model's headings must not join the page's outline.
    html = _HEADING.sub(lambda match: "</strong></p>" if match[1] else "<p><strong>", _marked(html))
    return nh3.clean(html, tags=_TAGS, attributes={"mark": {"class"}, "ol": {"start"}})


def _signed(text: str, results: Iterable[_Checked]) -> str:
    signs = [_CLOSE] * len(text)
    # Failures last, so that they win where evidence overlaps.
    for result in sorted(results, key=lambda result: result.verdict == Verdict.FAIL):
        for start, end in result.evidence:
            signs[start:end] = _OPEN.get(result.verdict, _CLOSE) * len(signs[start:end])
    before = [_CLOSE, *signs]
    return "".join(
        letter if sign == previous else sign + letter
        for letter, sign, previous in zip(text, signs, before, strict=False)
    )


def _marked(html: str) -> str:
    pieces, current = [], None
    for piece in _PIECES.split(html):
        if _SIGNS.fullmatch(piece):
            current = _CLASSES.get(piece)
        elif piece.startswith("<"):
            pieces.append(_SIGNS.sub("", piece))
        else:
            pieces.append(f'<mark class="{current}">{piece}</mark>' if current and piece.strip() else piece)
    return "".join(pieces)
