"""The demo is about pumps. Whoever works in another domain must not meet them."""

import io
import re

import openpyxl
import polib
import pytest
from django.utils import translation

from cases.formats.sheets import export
from convlab.locale import update

_PUMPS = re.compile(
    r"(?i:pump|\bseals?\b|dichtung|valve|ventil|fitter|monteur|part number|spare part|ersatzteil|teilenummer)"
    r"|[Ww]hich parts|find_part|\bTeile\b|\bClassic\b|\bNova\b|\bS-\d{3}\b"
)


def test_no_text_outside_the_demo_speaks_of_its_domain():
    entries = polib.pofile(str(update.CATALOGUES[0]))
    outside = [e for e in entries if not all(path.startswith("convlab/demo/") for path, _ in e.occurrences)]
    assert 0 < len(entries) - len(outside) < 100
    texts = [text for e in outside for text in (e.msgid, e.msgid_plural, e.msgstr, *e.msgstr_plural.values())]
    # Examples that need no translation are in no catalogue.
    for path in (update.ROOT / "templates").rglob("*.html"):
        texts += path.read_text("utf-8").splitlines()
    assert [text for text in texts if _PUMPS.search(text)] == []


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_excel_template_does_not_either(language):
    with translation.override(language):
        sheets = openpyxl.load_workbook(io.BytesIO(export.template()))
    cells = [cell for sheet in sheets for row in sheet.values for cell in row if cell]
    assert len(cells) > 20
    assert [cell for cell in cells if _PUMPS.search(cell)] == []
