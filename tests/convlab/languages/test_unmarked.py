"""Text that was never marked is in no catalogue, so it has to be found where it is written or shown."""

import re
from html.parser import HTMLParser

from django.utils.translation.trans_real import DjangoTranslation

from convlab.locale.update import ROOT
from runs.targets.presets.catalogue import PRESETS
from tests.support.columns import stored_text
from tests.support.crawling import crawl, elements
from tests.support.world import build

_SPOKEN = {"title", "aria-label", "placeholder", "alt", "hx-confirm", "label"}
_VERBATIM = {"script", "style", "code", "pre", "kbd", "textarea"}
_ANY_LANGUAGE = re.compile(
    r"https:[^|]*|\b(convlab|CSV|JSON|JUnit|XML|YAML|Excel|UTC"
    r"|Slack|Microsoft Teams|Redis|Python|Django|SQLite|PostgreSQL|English|Deutsch|GET|POST|PUT|PATCH|DELETE"
    rf"|{'|'.join(preset.label for preset in PRESETS.values())})\b"
)
_NUMERIC = {"value", "min", "max", "x", "y", "width", "height", "viewbox", "style", "href"}
_DECIMAL_COMMA = re.compile(r'[^"]*\d,\d')  # But not in the quoted text of stored JSON.


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self.verbatim = [], 0

    def handle_starttag(self, tag, attributes):
        self.verbatim += tag in _VERBATIM
        if ("spellcheck", "false") not in attributes:  # Its placeholder is an example of code.
            self.texts += [value for name, value in attributes if name in _SPOKEN and value]

    def handle_endtag(self, tag):
        self.verbatim -= tag in _VERBATIM

    def handle_data(self, data):
        if not self.verbatim:
            self.texts.append(data)


def phrases(html):
    """The runs of words that a person sees or hears."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    text = _ANY_LANGUAGE.sub("|", "|".join(reader.texts))
    return set(re.findall(r"[^\W\d_]{2,}(?: [^\W\d_]+)*", text))


def test_templates_hold_no_bare_words():
    blocks = r"\{% (blocktranslate|comment|block(?= width))\b.*?\{% end\1 %\}"
    marked = blocks + r"|\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}"
    found = {
        path.relative_to(ROOT).as_posix(): phrases(re.sub(marked, " ", path.read_text("utf-8"), flags=re.S))
        for path in (ROOT / "templates").rglob("*.html")
    }
    assert "base.html" in str(list(found))
    assert {name: words for name, words in found.items() if words} == {}


def test_scripts_write_no_words_of_their_own():
    """They have no catalogue, and take their texts from the page."""
    written = r"""(?:textContent|innerText|innerHTML|title|placeholder|ariaLabel) ?=|alert\(|confirm\("""
    literal = rf"""(?:{written}|setCustomValidity\()\s*["'`][^"'`$]*[A-Za-z]{{2}}|["'`][A-Z][a-z]+ [a-z]+"""
    scripts = {path.name: path.read_text("utf-8") for path in (ROOT / "static/js").rglob("*.js")}
    assert "charts.js" in scripts
    code = {name: re.sub(r"(?m)(^|\s)//.*", "", text) for name, text in scripts.items()}
    assert {name: found for name, text in code.items() if (found := re.findall(literal, text))} == {}


def test_german_pages_show_only_translations_and_what_is_stored(
    transactional_db, chat_server, settings, monkeypatch
):
    world = build(chat_server)
    settings.LANGUAGE_CODE = "de"
    _bracket_translations(monkeypatch)

    pages = {url: page.body for url, page in crawl(world).items() if page.is_html and "/api/" not in url}

    assert "⟦Übersicht⟧" in pages["/"]
    stored = stored_text()
    shown = {phrase: url for url, html in pages.items() for phrase in phrases(_without_translations(html))}
    assert {text: url for text, url in shown.items() if text not in stored} == {}
    assert [
        (url, name, value)
        for url, html in pages.items()
        for _tag, attributes in elements(html)
        for name, value in attributes.items()
        if name in _NUMERIC and "inputmode" not in attributes and _DECIMAL_COMMA.match(value or "")
    ] == []


def _bracket_translations(monkeypatch):
    one, many = DjangoTranslation.gettext, DjangoTranslation.ngettext

    def gettext(self, text):
        return f"⟦{one(self, text)}⟧" if text and self._catalog.get(text) else text

    def ngettext(self, singular, plural, count):
        text = many(self, singular, plural, count)
        return f"⟦{text}⟧" if self._catalog.get((singular, 0)) else text

    monkeypatch.setattr(DjangoTranslation, "gettext", gettext)
    monkeypatch.setattr(DjangoTranslation, "ngettext", ngettext)


def _without_translations(html):
    count = 1
    while count:
        html, count = re.subn("⟦[^⟦⟧]*⟧", "|", html)
    return html
