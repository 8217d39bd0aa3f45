import io
import zipfile
from datetime import date, datetime

import pytest

from cases.formats import archive
from cases.formats.sheets import export
from cases.script import CaseFile
from tests.support.imports import dumps, read, read_all, refusal, workbook

CLEAN = 'case,user,mentions\nDüse,"Größe, bitte?",007|S-110\nDüse,"Und\ndie andere?","1,5 mm"\nb,Hi,x\n'
GERMAN = (
    'Fall;Frage;mentions\r\nDüse;Größe, bitte?;007 | S-110\r\n;"Und\r\ndie andere?"; 1,5 mm \r\nb;Hi;x\r\n'
)
CASES = [
    {
        "id": "Düse",
        "turns": [
            {"user": "Größe, bitte?", "expect": [{"mentions": ["007", "S-110"]}]},
            {"user": "Und\ndie andere?", "expect": [{"mentions": ["1,5 mm"]}]},
        ],
    },
    {"id": "b", "turns": [{"user": "Hi", "expect": [{"mentions": ["x"]}]}]},
]
SAVED = {
    "clean": CLEAN,
    "German Excel": GERMAN.encode("utf-8-sig"),
    "Windows-1252": GERMAN.encode("cp1252"),
    "Macintosh": GERMAN.replace("\r\n", "\r").encode("mac_roman"),
    "MS-DOS": GERMAN.encode("cp850"),
    "Unicode text": GERMAN.replace(";", "\t").encode("utf-16"),
    "UTF-16 without a mark": GERMAN.encode("utf-16-be"),
    "declared delimiter": "sep=;\r\n" + GERMAN,
    "title and empty rows": "Fragen\n\nStand: Mai, 2025\n;;\n" + GERMAN + ";;\n\n",
    "empty columns": CLEAN.replace("case,", ",case,,").replace("Düse,", ",Düse,,").replace("b,Hi", ",b,,Hi"),
    "headings spelled otherwise": CLEAN.replace("case,user,mentions", " CASE ,User:,Must mention (all)"),
    "name spelled otherwise": CLEAN.replace('Düse,"Und', 'DU\u0308SE.,"Und'),
    "repeated header": CLEAN.replace("b,Hi", "case,user,mentions\nb,Hi"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_gives_the_same_cases_however_it_was_saved(way):
    assert dumps(read("a.csv", SAVED[way]).cases) == CASES


def test_a_workbook_with_a_title_merged_names_and_formatted_numbers_gives_the_same_cases():
    def adjust(sheet):
        sheet.merge_cells("B4:B5")
        sheet["D4"].number_format = "000"
        sheet["E4"].number_format = '"S-"0'

    rows = [["Questions"], [], [None, "Fall", "Frage", "Mentions 1", "Mentions 2"]]
    rows += [[None, "Düse", "Größe, bitte?", 7, 110], [None, None, "Und\ndie andere?", " 1,5 mm "]]
    assert dumps(read("a.xlsx", workbook([*rows, [None, "b", "Hi", "x"]], adjust)).cases) == CASES


def test_a_merged_question_is_one_turn_with_the_checks_of_all_its_rows():
    data = workbook(
        [["user", "mentions"], ["Hi", "a"], [None, "b"]], lambda sheet: sheet.merge_cells("A2:A3")
    )
    [case] = read("a.xlsx", data).cases
    assert dumps(case.turns) == [{"user": "Hi", "expect": [{"mentions": ["a"]}, {"mentions": ["b"]}]}]


def test_an_expected_answer_is_judged_unless_the_person_says_otherwise():
    text = "Frage;Erwartete Antwort\nWie breit?;1,5 mm\n"
    judged, mentioned = (
        read("a.csv", text, expected_as_mentions=as_mentions).cases[0] for as_mentions in (False, True)
    )
    assert judged.turns[0].dump()["expect"] == [{"judge": "The reply says, in any wording: 1,5 mm"}]
    assert mentioned.turns[0].dump()["expect"] == [{"mentions": ["1,5 mm"]}]
    assert judged.id == mentioned.id


def test_questions_without_names_get_different_ids():
    ids = [case.id for case in read("a.csv", "Questions\nQuestion\nC?\nC++?\nC?\nOne, two; three\n").cases]
    assert len(set(ids)) == 4


def test_pasted_cells_keep_their_quotation_marks():
    [case] = read("pasted", 'Question\tmentions\n"Nova" or Classic?\t5" pipe').cases
    assert case.turns[0].dump() == {"user": '"Nova" or Classic?', "expect": [{"mentions": ['5" pipe']}]}


def test_columns_can_be_remapped_and_unused_ones_are_listed():
    found = read(
        "a.csv", "Was,Soll,Frage\nHi,x,old\n", columns={"was": "user", "Soll": "avoids", "Frage": ""}
    )
    assert dumps(found.cases[0].turns) == [{"user": "Hi", "expect": [{"avoids": ["x"]}]}]
    assert [str(note) for note in found.notes] == ["a.csv: The column “Frage” is not used."]


def test_a_table_may_have_no_header():
    found = read("pasted", "Hi\tx\nHo\ty\n", no_header=True, columns={"#1": "user", "#2": "mentions"})
    assert [case.turns[0].user for case in found.cases] == ["Hi", "Ho"]


def test_a_row_that_only_gives_the_title_needs_no_turn_number():
    [case] = read("a.csv", "case,turn,user,title\na,,,Seals\na,2,second,\na,1,first,").cases
    assert (case.title, [turn.user for turn in case.turns]) == ("Seals", ["first", "second"])


def test_rows_out_of_order_need_all_their_numbers():
    assert "row 4" in refusal("a.csv", "case,turn,user\na,2,second\na,1,first\na,n/a,third")


def test_turn_numbers_put_rows_in_order():
    found = read("a.csv", "case,turn,user\na,2,second\nb,1,other\na,1,first\n")
    assert [turn.user for turn in found.cases[0].turns] == ["first", "second"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("case,user,mentions\na,Hi,x\n\na,,y\n", "row 4: What the user says is missing"),
        ("case,user\na,1\nb,2\na,3\n", "row 4: “a” already began in row 2"),
        ("case,user\n,1\nb,2\n", "row 2: The first row needs the name"),
        ("user,mentions\nHow wide?,1,5 mm\n", "row 2: This row has more cells than the header"),
        ('user,mentions\n"Hi,x\nHo,y\n', "row 2: A quotation mark opens a cell"),
        ("user,user\na,b\n", "The columns user, user (2) mean the same"),
        ("Wer,Was\nKunde,Hi\nBot,Ho\n", "The headings found are: Wer, Was"),
        ("Was,Soll\na,b\n", "The headings found are: Was, Soll"),
        (
            "user\nGrüße\n".encode() + "Maß\n".encode("cp1252"),
            "line 3: The text is damaged or mixes encodings",
        ),
    ],
)
def test_an_ambiguous_table_is_refused_with_cause_and_row(text, words):
    assert words in refusal("a.csv", text)


@pytest.mark.parametrize(("cell", "words"), [("#NAME?", "shows the error #NAME?"), ("=A2", "no result yet")])
def test_a_cell_without_a_value_is_refused(cell, words):
    message = refusal("a.xlsx", workbook([["user", "mentions"], ["Hi", cell]]))
    assert "sheet “Sheet”, row 2" in message
    assert words in message


def test_a_far_away_cell_costs_nothing():
    data = workbook([["user"], ["Hi"]], lambda sheet: sheet.cell(50_000, 16_384, "x"))
    assert [case.turns[0].user for case in read("a.xlsx", data).cases] == ["Hi"]


def test_a_zip_bomb_is_refused():
    out = io.BytesIO()
    with (
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
        bomb.open("xl/a.xml", "w") as part,
    ):
        for _ in range(archive.MAX_UNPACKED // 2**20 + 1):
            part.write(bytes(2**20))
    assert "unpacks to more than 200 MB" in refusal("a.xlsx", out.getvalue())


def test_a_sheet_of_goals_gives_scenarios():
    found = read("a.csv", "id;Ziel;Persona;mentions\ns;Find the seal;A fitter;S-120\n")
    assert dumps(found.scenarios) == [
        {"id": "s", "goal": "Find the seal", "persona": "A fitter", "reached_when": [{"mentions": ["S-120"]}]}
    ]


def suite(*turns, **more):
    return CaseFile.model_validate(
        {"convlab": 1, "cases": [{"id": "-a", "tags": ["x"], "turns": turns}], **more}
    )


@pytest.mark.parametrize(("name", "write"), [("a.csv", export.to_csv), ("a.xlsx", export.to_xlsx)])
def test_an_exported_sheet_comes_back_unchanged(name, write):
    texts = ["=1+1", "+49 30", "-5 mm", "@home", "'=a", "007", 'a "b",\nc', "a|b", "#N/A", '="x"']
    file = suite(
        *({"user": text, "sets": ["a", "b"], "expect": [{"mentions": [text, "z"]}]} for text in texts)
    )
    data, notes = write(file)
    assert (tuple(read(name, data).cases), notes) == (file.cases, [])


def test_an_exported_workbook_says_what_it_could_not_hold():
    checks = [{"max_words": 5}, {"judge": "Is polite. "}, {"judge": "Is short."}]
    file = suite({"user": "Hi", "stands_alone": True, "expect": checks}, language="de")
    data, notes = export.to_xlsx(file)
    assert [note.place for note in notes] == ["suite", "-a, turn 1", "-a, turn 1"]
    assert all(word in note.text for word, note in zip(["language", "stands alone", "5"], notes, strict=True))
    assert export.same_in_a_sheet(read("a.xlsx", data).cases[0], file.cases[0])
    assert b"stands alone" in b"".join(archive.unpack(data).values())


def test_the_template_imports_as_it_is():
    found = read("a.xlsx", export.template())
    assert ([len(case.turns) for case in found.cases], len(found.terms), found.notes) == ([3, 1], 2, [])


def test_a_no_in_the_column_for_known_failures_marks_nothing():
    rows = [
        ["user", "known failure"],
        *([f"q{n}", value] for n, value in enumerate([False, "Nein", 0, "-", "yes"])),
    ]
    assert [case.known_failure for case in read("a.xlsx", workbook(rows)).cases] == ["", "", "", "", "yes"]


def test_a_long_number_keeps_its_digits():
    [case] = read("a.xlsx", workbook([["user", "mentions"], ["q", 4012345678901230]])).cases
    assert case.turns[0].dump()["expect"] == [{"mentions": ["4012345678901230"]}]


def test_a_mistyped_heading_gets_a_suggestion():
    [note] = read("a.csv", "user,mentoins\nq,a\n").notes
    assert "Did you mean “mentions”?" in str(note)


@pytest.mark.parametrize(("second", "reason"), [("No", ""), ("-", ""), ("No fix yet", "No fix yet")])
def test_denials_in_several_rows_do_not_add_up_to_a_known_failure(second, reason):
    sheet = f"case,user,mentions,known_failure\na,Hi,x,no\na,And?,y,{second}\n"
    assert read("a.csv", sheet).cases[0].known_failure == reason


CELLS = [
    (12.5, '#,##0.00 "€"', "12.50 €", "12,50 €"),
    (1200, "#,##0.00\\ [$€-407];[Red]\\-#,##0.00\\ [$€-407]", "1,200.00 €", "1.200,00 €"),
    (12.5, '_-* #,##0.00\\ "€"_-;\\-* #,##0.00\\ "€"_-', "12.50 €", "12,50 €"),
    (-3, "$0.00", "-$3.00", "-$3,00"),
    (0.025, "0.0%", "2.5%", "2,5%"),
    (1.5, "General", "1.5", "1,5"),
    (date(2026, 11, 30), "mm-dd-yy", "2026-11-30", "30.11.2026"),
    (datetime.fromisoformat("2026-11-30 09:05"), "m/d/yy h:mm", "2026-11-30 09:05:00", "30.11.2026 09:05"),
]


@pytest.mark.parametrize(("language", "column"), [("en", 2), ("de", 3)])
def test_numbers_and_dates_are_spelled_in_the_suites_language(language, column):
    def adjust(sheet):
        for row, cell in enumerate(CELLS, 2):
            sheet.cell(row, 2).number_format = cell[1]

    data = workbook([["user", "mentions"], *(["Hi", cell[0]] for cell in CELLS)], adjust)
    found, _settings = read_all({"a.xlsx": data, "b.yaml": f"convlab: 1\nlanguage: {language}"})
    assert [case.turns[0].expect[0].value[0] for case in found.cases] == [cell[column] for cell in CELLS]


@pytest.mark.parametrize(("name", "write"), [("a.csv", export.to_csv), ("a.xlsx", export.to_xlsx)])
def test_an_id_comes_back_from_a_sheet_whatever_it_holds(name, write):
    ids = [f"a{odd}b" for odd in (*"\u2028\x01\x1f\t\n\r\x85\xa0 ", "  ", "\\u0041", "_x0009_")]
    file = CaseFile(convlab=1, cases=[{"id": id, "turns": [{"user": "Hi"}]} for id in ids])
    assert [case.id for case in read(name, write(file)[0]).cases] == ids
    file = CaseFile(convlab=1, scenarios=[{"id": id, "goal": "Hi"} for id in ids])
    assert [scenario.id for scenario in read(name, write(file)[0]).scenarios] == ids


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("user\n" + "Hi\n" * 100_001, "At most 100,000 items"),
        (("a" + "," * 20 + "\n") * 480_000, "10,000,000 cells"),
    ],
    ids=["questions", "cells"],
)
def test_a_table_past_a_limit_is_refused_by_name_before_any_case_is_built(text, words, monkeypatch):
    monkeypatch.delattr("cases.formats.sheets.case_rows.read_cases")
    assert all(part in refusal("many.csv", text) for part in ("many.csv: ", words))
