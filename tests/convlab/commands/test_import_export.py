import io
import json
import re

import pytest

from cases.formats import casefile
from cases.models import Case, Suite, Version
from cases.services.drafts import save_draft
from convlab.accounts.models import AuditEvent
from convlab.cli import main
from convlab.imports import job, write
from runs.models import Conversation
from tests.support import making
from tests.support.imports import read_all, workbook

pytestmark = pytest.mark.django_db

SUITE = """\
convlab: 1
suite: Pumps
language: en
terms:
  - name: Classic
    group: variant
    signs: [S-110]
  - name: Nova
    group: variant
cases:
  - id: b
    tags: [seals]
    known_failure: Not mended yet
    turns:
      - user: Which seal?
        sets: [Classic]
        expect:
          - max_words: 50
          - about: Classic

  - id: a
    language: de
    turns:
      - user: Hallo
        expect:
          - mentions: [Tag]

scenarios:
  - id: s
    goal: Find a seal
"""
CHAT = "User: I am a@example.org\nAssistant: Hello"


@pytest.fixture
def convlab(capsys, tmp_path, monkeypatch):
    """Run a command on files given as keywords: `a_yaml=` becomes a.yaml."""
    monkeypatch.chdir(tmp_path)

    def run(line, code=0, **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text)
        assert main([*line.split(), "--suite", "Pumps"]) == code
        out, err = capsys.readouterr()
        return err if code else out

    return run


def baseless(export):
    return re.sub(r'(?m)^ *"?base"?: .*\n|base: \w+', "", export)


def stored():
    return [
        list(model.objects.order_by("id").values()) for model in (Case, Version, AuditEvent, Conversation)
    ]


def test_a_file_comes_back_as_it_went_in(convlab):
    assert "2 cases (2 turns): 2 new" in convlab("import a.yaml --freeze", a_yaml=SUITE)
    assert baseless(convlab("export")) == baseless(convlab("export --drafts")) == SUITE
    assert json.loads(baseless(convlab("export --format json"))) == casefile.read(SUITE.encode(), "").dump()


def test_importing_again_changes_nothing(convlab):
    files = {"a_yaml": SUITE, "b_csv": "Question,mentions\nHi,x", "c_txt": CHAT}
    convlab("import a.yaml b.csv c.txt --freeze", **files)
    before = stored()
    assert "Nothing changed" in convlab("import a.yaml b.csv c.txt --freeze")
    assert stored() == before


def test_an_exported_sheet_changes_nothing_though_it_holds_less(convlab):
    convlab("import a.yaml --freeze", a_yaml=SUITE)
    assert "Nothing changed" in convlab(
        "import b.csv --freeze", b_csv=baseless(convlab("export --format csv"))
    )


def test_an_edited_sheet_says_which_checks_the_case_loses(convlab):
    convlab("import a.yaml --freeze", a_yaml=SUITE)
    out = convlab(
        "import b.csv --dry-run", b_csv=baseless(convlab("export --format csv")).replace("Which", "What")
    )
    assert "b: The new draft lacks what the sheet could not hold." in out
    assert "50 words" in out


def test_a_changed_case_becomes_a_draft_beside_its_frozen_version(convlab):
    convlab("import a.yaml --freeze", a_yaml=SUITE)
    changed = SUITE.replace("Hallo", "Moin")
    assert ": 1 changed, 1 unchanged" in convlab("import a.yaml", a_yaml=changed)
    assert (baseless(convlab("export")), baseless(convlab("export --drafts"))) == (SUITE, changed)
    convlab("import a.yaml --freeze")
    assert list(Case.objects.order_by("id").values_list("current__number", "changed")) == [
        (1, False),
        (2, False),
    ]


def test_the_frozen_text_does_not_overwrite_a_persons_edits(convlab):
    convlab("import a.yaml --freeze", a_yaml=SUITE)
    case = Case.objects.get(key="a")
    save_draft(case, case.draft_value().model_copy(update={"title": "Mine"}), making.person(), revision=1)
    assert "edits in the draft are kept" in convlab("import a.yaml --freeze")
    assert Case.objects.get(key="a").title == "Mine"


def test_nor_does_the_export_of_a_case_that_is_behind(convlab):
    convlab("import a.yaml --freeze", a_yaml=SUITE)
    convlab("import b.csv", b_csv="term,group,signs\nNova,variant,S-510")
    case = Case.objects.get(key="b")
    mine = case.draft_value().model_copy(update={"title": "Mine"})
    save_draft(case, mine, making.person(), revision=case.revision)
    assert "edits in the draft are kept" in convlab(
        "import c.yaml --freeze", c_yaml=baseless(convlab("export"))
    )
    case.refresh_from_db()
    assert (case.title, case.behind, case.current.number) == ("Mine", True, 1)


def test_changed_terms_leave_frozen_versions_as_they_were(convlab):
    convlab("import a.yaml --freeze", a_yaml=SUITE)
    convlab("import b.csv", b_csv="term,group,signs\nClassic,variant,S-111")
    assert list(Case.objects.filter(behind=True).values_list("key", flat=True)) == ["b"]
    exported = convlab("export")
    assert casefile.read(exported.encode(), "").cases[0].terms[0].signs == ("S-110",)
    assert "Nothing changed" in convlab("import c.yaml --freeze", c_yaml=baseless(exported))


def test_files_that_disagree_keep_their_own_language(convlab):
    other = "convlab: 1\nlanguage: de\ncases: [{id: c, turns: [{user: Hi}]}]"
    convlab("import a.yaml b.yaml", a_yaml=SUITE, b_yaml=other)
    assert (Suite.objects.get().language, Case.objects.get(key="c").draft["language"]) == ("en", "de")


def test_a_case_without_a_check_stays_a_draft_even_with_freeze(convlab):
    out = convlab("import a.convo.txt --freeze", a_convo_txt="a\n#me\nHi\n#bot\nINTENT greet")
    assert "a.convo.txt, line 5: “INTENT greet”" in out
    assert "a: The case has no check" in out
    assert Case.objects.get().current is None


def test_a_second_list_with_the_same_ids_can_be_added_as_new(convlab):
    convlab("import a.csv", a_csv="id,user\n1,Seal?\n2,Price?")
    out = convlab("import b.csv --dry-run", b_csv="id,user\n1,Hours?\n2,Price?\n1-2,Returns?")
    assert "(--add-as-new keeps both):\n  1: Seal?\nTo look at" in out
    convlab("import b.csv --add-as-new")
    assert "Nothing changed" in convlab("import b.csv --add-as-new")
    titles = {"1": "Seal?", "2": "Price?", "1-3": "Hours?", "1-2": "Returns?"}
    assert dict(Case.objects.values_list("key", "title")) == titles


@pytest.mark.parametrize(
    ("examples", "said"),
    [
        ("wrong: Take the seal S-510.", "a: Turn 1: The checks accept a wrong example."),
        ("right: Take S-110.", "a: Turn 1: The checks reject a right example."),
        ("right: Take the seal., wrong: No idea.", None),
    ],
)
def test_checks_that_contradict_their_examples_are_named(convlab, examples, said):
    turn = f"{{user: Which, expect: [mentions: seal], examples: {{{examples}}}}}"
    out = convlab("import a.yaml --freeze", a_yaml=f"convlab: 1\ncases: [{{id: a, turns: [{turn}]}}]")
    assert said in out if said else "example" not in out


def test_one_bad_row_writes_nothing(convlab):
    sheet = "case,user,mentions\na,1,x\na,2,x\na,3,x\nb,1,x\nb,,x\nb,3,x\n"
    assert "b.csv, row 6" in convlab("import a.yaml b.csv", 2, a_yaml=SUITE, b_csv=sheet)
    assert not Suite.objects.exists()


def test_a_fault_while_writing_undoes_everything(monkeypatch):
    def fail(stage, done, total):
        if stage == "writing":
            raise KeyboardInterrupt

    monkeypatch.setattr(write, "_BATCH", 1)
    with pytest.raises(KeyboardInterrupt):
        job.Import("Pumps", read_all({"a.yaml": SUITE}), on_progress=fail).run()
    assert not Suite.objects.exists()


def test_a_case_made_while_the_import_compares_is_merged():
    suite = making.suite("Pumps")

    def meanwhile(stage, done, total):
        if not suite.cases.exists():
            making.case(suite, "a", {"user": "Hi"}, frozen=False)

    outcome = job.Import("Pumps", read_all({"a.csv": "case,user\na,Ho"}), on_progress=meanwhile).run()
    assert (outcome.changes, suite.cases.get().title) == ({"changed": 1}, "Ho")


def test_queries_come_in_batches(django_assert_max_num_queries):
    founds = read_all({"a.csv": "user,mentions,tags\n" + "".join(f"Q{n},x,t\n" for n in range(300))})
    with django_assert_max_num_queries(45):
        job.Import("Pumps", founds, freeze=True).run()
    assert Case.objects.filter(changed=False, tags__name="t").count() == 300


def test_a_dry_run_writes_nothing_and_shows_what_masking_would_do(convlab):
    assert "a@example.org -> [e-mail 1]" in convlab("import a.yaml b.txt --dry-run", a_yaml=SUITE, b_txt=CHAT)
    assert not Suite.objects.exists()


def test_transcripts_come_back_as_json_lines(convlab):
    convlab("import a.txt --as transcripts --mask", a_txt=CHAT)
    exported = convlab("export --as transcripts")
    assert [message["content"] for message in json.loads(exported)["messages"]] == [
        "I am [e-mail 1]",
        "Hello",
    ]
    assert "Nothing changed" in convlab("import a.txt b.jsonl", b_jsonl=exported)


def test_two_logs_may_both_number_their_conversations_from_one(convlab):
    for text in ("Hi", "Ho", "Ho"):
        convlab("import a.csv", a_csv=f"conversation,role,text\n1,user,{text}")
    assert "Nothing changed" in convlab("import b.jsonl", b_jsonl=convlab("export --as transcripts"))
    assert Conversation.objects.count() == 2


def test_a_file_cannot_pull_in_files_from_outside_its_folder(convlab, tmp_path):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/a.yaml").write_text("tests: [{vars: {question: 'file://../private.txt'}}]")
    convlab("import theirs/a.yaml", private_txt="Private")
    assert "Private" not in convlab("export --drafts")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("import none.csv", "none.csv: The file cannot be read"),
        ("import a.csv --column Was=usr", "Did you mean “user”?"),
        ("import a.csv --column Wass=tags", "No sheet has a column “Wass”"),
        ("export", "There is no suite “Pumps”"),
    ],
)
def test_bad_usage_exits_with_two(convlab, line, words):
    assert words in convlab(line, 2, a_csv="user,Was\na,b")


def test_a_log_that_is_not_utf_8_does_not_fail_an_import(tmp_path, monkeypatch):
    (tmp_path / "a.yaml").write_text(SUITE)
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    assert main(["import", str(tmp_path / "a.yaml"), "--suite", "Pumps"]) == 0


def test_a_guessed_encoding_is_named_and_can_be_changed(convlab, tmp_path):
    (tmp_path / "a.csv").write_bytes("case,user\na,Ağır mı?".encode("cp1254"))
    assert "which is a guess. --encoding changes it." in convlab("import a.csv --dry-run")
    assert "guess" not in convlab("import a.csv --encoding windows-1254")
    assert "Ağır mı?" in convlab("export --drafts")


def test_arguments_that_no_database_holds_are_stored_like_other_text(convlab):
    check = {"calls": {"name": "f", "with": {"a\0": ["b\0", {"c": "\ud800"}]}}}
    case = {"id": "a", "turns": [{"user": "Hi", "expect": [check]}]}
    convlab("import a.json --freeze", a_json=json.dumps({"convlab": 1, "cases": [case]}))
    [turn] = json.loads(convlab("export --format json"))["cases"][0]["turns"]
    assert turn["expect"][0]["calls"]["with"] == {"a\ufffd": ["b\ufffd", {"c": "\ufffd"}]}


def test_a_workbook_is_read_in_the_language_of_the_suite_that_it_goes_into(convlab, tmp_path):
    convlab("import a.yaml", a_yaml="convlab: 1\nlanguage: de")
    (tmp_path / "a.xlsx").write_bytes(workbook([["user", "mentions"], ["Wie breit?", 1.5]]))
    convlab("import a.xlsx")
    assert '"1,5"' in convlab("export --drafts --format json")


def test_a_convo_stays_literal_in_a_suite_that_reads_naturally(convlab):
    convlab("import a.yaml", a_yaml="convlab: 1\nreading: natural")
    convlab("import a.convo.txt --freeze", a_convo_txt="a\n#me\nHi\n#bot\n300 €")
    assert json.loads(convlab("export --format json"))["cases"][0]["reading"] == "literal"
    assert "Nothing changed" in convlab("import a.convo.txt --freeze")
