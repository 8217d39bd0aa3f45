import re

import polib
import pytest

from convlab.locale import update
from tests import needs

PO = update.ROOT / "convlab/locale/de/LC_MESSAGES/django.po"
# Placeholders, the placeholders of a target's body, tags with their attributes, and a literal percent sign.
_FIXED = re.compile(r"%\(\w+\)[a-z]|%%|\{\{\w+\}\}|</?[a-z][^>]*>")


@pytest.fixture(scope="module")
def catalogue():
    return polib.pofile(str(PO))


def pairs(entries):
    """Each English text, with its context, and its translation."""
    for entry in entries:
        if entry.msgid_plural:
            yield entry.msgctxt, entry.msgid, entry.msgstr_plural.get(0)
            yield entry.msgctxt, entry.msgid_plural, entry.msgstr_plural.get(1)
        else:
            yield entry.msgctxt, entry.msgid, entry.msgstr


def test_the_catalogue_has_exactly_the_texts_of_the_source(catalogue):
    needs.program("xgettext")
    marked, listed = ({pair[:2] for pair in pairs(entries)} for entries in (update.extract(), catalogue))
    assert marked == listed, "Run `make messages`."


def test_the_compiled_catalogue_says_the_same(catalogue):
    compiled = polib.mofile(str(PO.with_suffix(".mo")))
    assert set(pairs(compiled)) == set(pairs(catalogue)), "Run `make messages`."


def test_nothing_is_untranslated_or_fuzzy(catalogue):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_no_sentence_is_left_in_english(catalogue):
    same = [english for _context, english, german in pairs(catalogue) if english == german]
    assert [text for text in same if len(re.findall(r"\w\w+", _FIXED.sub("", text))) > 1] == []


def test_placeholders_and_markup_match(catalogue):
    assert [
        german
        for _context, english, german in pairs(catalogue)
        if german and set(_FIXED.findall(english)) != set(_FIXED.findall(german))
    ] == []


def test_quotation_marks_are_german(catalogue):
    texts = (_FIXED.sub("", german or "") for _context, _english, german in pairs(catalogue))
    assert [text for text in texts if re.search('[„“”"]', re.sub("„[^„“]*“", "", text))] == []
