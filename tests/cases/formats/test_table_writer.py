import csv
import io

import openpyxl

from cases.formats.sheets.table_writer import unguarded, write_csv, write_xlsx

RISKY = ["=1+1", "+49 30", "-5 mm", "@home", " =1", "\t=1", "'=1", "''-2"]


def test_csv_guards_formulas_and_gives_them_back():
    [row] = csv.reader(io.StringIO(write_csv([[*RISKY, "'tis", -5]]).decode("utf-8-sig")))
    assert row == [*(f"'{text}" for text in RISKY), "'tis", "-5"]
    assert [unguarded(cell) for cell in row] == [*RISKY, "'tis", "-5"]


def test_xlsx_holds_text_as_text_and_numbers_as_numbers():
    texts = [*RISKY, "007", "http://example.com", "<r>a & b</r>"]
    sheet = openpyxl.load_workbook(io.BytesIO(write_xlsx({"a/b": [["head"], [*texts, 1.5]]})))["a b"]
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [
        *((text, "s") for text in texts),
        (1.5, "n"),
    ]
