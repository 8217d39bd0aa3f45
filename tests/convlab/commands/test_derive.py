import pytest

from cases.formats import casefile
from cases.models import Suite
from cases.services.derived_cases import derived_in, with_changed_questions
from cases.services.proposals import open_proposals, skip
from convlab.cli import main
from tests.support.deriving import PLANS, QUESTIONS, plan_questions, suite_of
from tests.support.library import edit_draft


@pytest.fixture
def run(capsysbinary):
    def command(*arguments):
        capsysbinary.readouterr()
        assert main([str(argument) for argument in arguments]) == 0
        return capsysbinary.readouterr()

    return command


@pytest.fixture
def questions(tmp_path):
    path = tmp_path / "questions.yaml"
    path.write_text(casefile.write_yaml(suite_of(plan_questions(), PLANS)))
    return path


def test_a_file_gives_a_case_file_and_says_what_it_skipped(run, questions):
    out, err = run("derive", questions)
    file = casefile.read(out, "out.yaml")
    assert {case.tags for case in file.cases} == {("constraint",), ("reference",)}
    assert {key for case in file.cases for key in case.derived_from} == set(QUESTIONS)
    assert "Skipped hours (“When can I call you?”): It names no term." in err.decode()
    assert run("derive", questions).out == out
    assert len(casefile.read(run("derive", questions, "--limit", 3).out, "out.yaml").cases) == 3


def test_a_spreadsheet_is_enough(run, tmp_path):
    sheet = tmp_path / "questions.csv"
    sheet.write_text("Question;Must mention\n" + "\n".join(map(";".join, QUESTIONS.values())))
    out, err = run("derive", sheet)
    file = casefile.read(out, "out.yaml")
    assert ({term.name for term in file.terms}, len(file.cases)) == ({"Basic", "Pro"}, 8)
    assert b"There were no terms" in err


@pytest.mark.parametrize("arguments", [[], ["a.yaml", "--suite", "A"], ["missing.yaml"]])
def test_bad_usage_writes_nothing(arguments, capsys):
    assert main(["derive", *arguments]) == 2
    assert capsys.readouterr().out == ""


@pytest.mark.django_db
def test_a_stored_suite_gives_the_same_without_what_was_decided(run, questions):
    run("import", questions, "--suite", "Plans", "--freeze")
    first, *rest = casefile.read(run("derive", questions).out, "out.yaml").cases
    suite = Suite.objects.get()
    skip(suite, open_proposals(suite).proposals[0], None)
    assert list(casefile.read(run("derive", "--suite", "Plans").out, "out.yaml").cases) == rest
    assert first not in rest


@pytest.mark.django_db
@pytest.mark.parametrize("format", ["yaml", "json", "xlsx"])
def test_a_derived_case_remembers_its_questions_through_export_and_import(run, questions, tmp_path, format):
    derived, exported = tmp_path / "derived.yaml", tmp_path / f"export.{format}"
    derived.write_bytes(run("derive", questions).out)
    run("import", questions, derived, "--suite", "Plans", "--freeze")
    exported.write_bytes(run("export", "--suite", "Plans", "--format", format).out)
    run("import", exported, "--suite", "Copy")
    copy = Suite.objects.get(name="Copy")
    made = {case.key: case for case in derived_in(copy)}
    written = casefile.read(derived.read_bytes(), "derived.yaml").cases
    assert {key: tuple(case.draft["derived_from"]) for key, case in made.items()} == {
        case.id: case.derived_from for case in written
    }
    assert not with_changed_questions(copy, made.values())

    price = copy.cases.get(key="price-pro")
    edit_draft(price, turns=(price.draft_value().turns[0].model_copy(update={"user": "And Pro?"}),))
    flagged = {made[case.id].pk for case in written if "price-pro" in case.derived_from}
    assert with_changed_questions(copy, made.values()) == flagged != set()
