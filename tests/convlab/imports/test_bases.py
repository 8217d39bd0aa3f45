"""An export names its base, so that importing it brings its edits and nothing else."""

import csv
import io
import random

import openpyxl
import pytest

from cases import script
from cases.models import Case, Scenario, Snapshot, Suite, Tag, Term, Version
from cases.services import metadata
from cases.services.drafts import save_draft
from cases.services.export import FORMATS
from cases.services.terms import TermChange, change_terms
from cases.services.versions import freeze
from convlab.demo.suite import sample_suite
from convlab.imports.bases import exported
from convlab.imports.job import Import
from convlab.privacy.scripts import blank_case
from tests.support import making
from tests.support.imports import read_all

pytestmark = pytest.mark.django_db
every_format = pytest.mark.parametrize("format", list(FORMATS))

SUITE = """\
convlab: 1
language: en
reference: Manual
terms:
  - {name: Classic, group: variant, signs: [S-110]}
  - {name: Nova, group: variant, signs: [S-510]}
cases:
  - id: seals
    tags: [parts]
    known_failure: Not mended
    turns:
      - {user: Which seal fits, sets: Classic, expect: [max_words: 50, mentions: [shaft]]}
      - {user: And the other one, expect: [about: Classic], examples: {wrong: Ask again}}
  - {id: hours, turns: [{user: When are you open, expect: [mentions: nine]}]}
scenarios:
  - {id: hurry, goal: Find a gasket, habits: [terse]}
"""


@pytest.fixture
def suite():
    bring(SUITE, "start.yaml", freeze=True)
    return Suite.objects.get()


def bring(data, name="a", into="Pumps", **options):
    return Import(into, read_all({name: data}), **options).run()


def export(suite, format="yaml", by=None, drafts=False):
    return FORMATS[format].write(exported(suite, by, format, drafts=drafts))[0]


def edited(data, *changes):
    if not data.startswith(b"PK"):
        for old, new in changes:
            assert old.encode() in data
            data = data.replace(old.encode(), new.encode())
        return data
    book, out = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
    for old, new in changes:
        for cell in (cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value):
            cell.value = cell.value.replace(old, new)
    book.save(out)
    return out.getvalue()


def edit_here(key, old, new, *, frozen=False):
    case = Case.objects.get(key=key, suite__name="Pumps")
    text = case.draft_value().model_dump_json(by_alias=True)
    assert old in text
    value = script.Case.model_validate_json(text.replace(old, new))
    save_draft(case, value, making.person(), revision=case.revision)
    if frozen:
        freeze(case, None)


def rename(suite, old, new):
    term = suite.terms.get(name=old).value()
    change_terms(suite, TermChange.of_term(term, term.model_copy(update={"name": new})), None)


def said(key="seals", *, frozen=False, suite="Pumps"):
    case = Case.objects.get(key=key, suite__name=suite)
    return [turn.user for turn in (case.current.value() if frozen else case.draft_value()).turns]


def stored():
    models = (Suite, Term, Case, Tag, Version, Scenario)
    return [list(model.objects.order_by("id").values()) for model in models]


@every_format
def test_an_unedited_export_changes_nothing_whatever_happened_since(suite, format):
    file = export(suite, format)
    rename(suite, "Classic", "Klassik")
    change_terms(suite, TermChange(old=(suite.terms.get(name="Nova").value(),)), None)
    edit_here("hours", "nine", "ten", frozen=True)
    edit_here("hours", "ten", "nine")
    metadata.set_tags(Case.objects.get(key="seals"), ["other"])
    metadata.set_known_failure(Case.objects.get(key="seals"), "", None)
    Scenario.objects.update(written={"id": "hurry", "goal": "Another"})
    Suite.objects.update(language="de", reference="Newer")
    before = stored()
    outcome = bring(file, freeze=True)
    assert (stored(), outcome.plan.clashes, outcome.changes_anything) == (before, [], False)


@pytest.mark.parametrize(("format", "language"), [("xlsx", "de"), ("csv", "en"), ("yaml", "en")])
def test_so_does_the_demo_after_a_term_was_renamed(format, language):
    bring(FORMATS["json"].write(sample_suite(language))[0], freeze=True)
    suite = Suite.objects.get()
    file = export(suite, format)
    rename(suite, suite.terms.first().name, "Renamed")
    before = stored()
    assert bring(file, freeze=True).plan.clashes == []
    assert stored() == before


@every_format
def test_edits_on_both_sides_are_merged_and_follow_a_rename(suite, format):
    file = edited(export(suite, format), ("shaft", "Classic"), ("parts", "spares"), ("Not mended", "no"))
    rename(suite, "Classic", "Klassik")
    edit_here("seals", "Which seal", "What seal", frozen=True)
    bring(file, freeze=True)
    case = Case.objects.get(key="seals")
    first, second = case.current.written["turns"]
    assert first["user"] == "What seal fits"
    assert (first["expect"], second["examples"]) == (
        [{"max_words": 50}, {"mentions": ["Klassik"]}],
        {"wrong": ["Ask again"]},
    )
    assert ([str(tag) for tag in case.tags.all()], case.known_failure, case.changed) == (
        ["spares"],
        "",
        False,
    )


@pytest.mark.parametrize("format", ["yaml", "xlsx"])
def test_terms_and_scenarios_are_merged_too(suite, format):
    file = edited(export(suite, format), ("S-110", "S-111"), ("a gasket", "a seal"))
    rename(suite, "Classic", "Klassik")
    Scenario.objects.update(written={"id": "hurry", "goal": "Find a gasket", "habits": ["digresses"]})
    bring(file)
    assert dict(suite.terms.values_list("name", "signs")) == {"Klassik": ["S-111"], "Nova": ["S-510"]}
    assert Scenario.objects.get().written == {"id": "hurry", "goal": "Find a seal", "habits": ["digresses"]}


def test_a_real_clash_is_listed_and_left_until_both_sides_agree(suite):
    changes = [("Which seal", "File seal"), ("Manual", "File"), ("a gasket", "file"), ("S-510", "S-511")]
    file = edited(export(suite), *changes, ("nine", "ten"))
    edit_here("seals", "Which seal", "Our seal")
    Suite.objects.update(reference="Ours")
    Scenario.objects.update(written={"id": "hurry", "goal": "Ours", "habits": ["terse"]})
    suite.terms.filter(name="Nova").delete()
    for _ in range(2):
        clashes = bring(file).plan.clashes
        assert [clash.name for clash in clashes] == ["reference", "Nova", "seals", "hurry"]
    assert clashes[2].texts == [("Turn 1", "File seal fits", "Our seal fits")]
    assert (said()[0], Suite.objects.get().reference, suite.terms.count()) == ("Our seal fits", "Ours", 1)
    assert "ten" in Case.objects.get(key="hours").search_text
    edit_here("seals", "Our seal", "File seal")
    assert len(bring(file).plan.clashes) == 3


@every_format
@pytest.mark.parametrize("freezing", [False, True])
def test_a_file_never_clashes_with_its_own_earlier_imports(suite, format, freezing):
    file = export(suite, format)
    edit_here("seals", "other one", "second", frozen=True)
    for word in ("One", "Two", "Two", "Which", "Three", "Which"):
        assert bring(edited(file, ("Which", word)), freeze=freezing).plan.clashes == []
        assert said(frozen=freezing) == [f"{word} seal fits", "And the second"]


def test_nor_does_one_that_is_saved_under_new_names(suite):
    file = export(suite)
    bring(edited(file, ("Which", "One")), "1.yaml")
    bring(edited(file, ("Which", "Two"), ("When", "Till when")), "2.yaml")
    assert bring(edited(file, ("Which", "Two")), "3.yaml").plan.clashes == []
    assert (said()[0], said("hours")) == ("Two seal fits", ["When are you open"])


def test_a_setting_that_is_taken_out_again_is_taken_back(suite):
    file = export(suite)
    bring(file + b"small_talk: [Nice day]\n")
    assert Suite.objects.get().small_talk == ["Nice day"]
    bring(file)
    assert Suite.objects.get().small_talk == []


@pytest.mark.parametrize("told_by", ["person", "name"])
def test_two_peoples_files_do_not_undo_each_other(suite, told_by):
    people = [making.person(), making.person()] if told_by == "person" else [None, None]
    names = ["a", "a"] if told_by == "person" else ["a", "b"]
    one, other = (export(suite, by=by) for by in people)
    bring(edited(one, ("Which", "One")), names[0], by=people[0])
    bring(edited(other, ("When", "Till when")), names[1], by=people[1])
    assert (said()[0], said("hours")) == ("One seal fits", ["Till when are you open"])
    assert len(bring(edited(other, ("Which", "Other")), names[1], by=people[1]).plan.clashes) == 1


def test_an_export_repeats_itself_until_an_edited_copy_is_imported(suite):
    file = export(suite)
    bring(file)
    assert export(suite) == file
    bring(edited(file, ("Which", "One")))
    assert not bring(export(suite)).changes_anything  # It holds the frozen text, and takes nothing back.


def test_freezing_takes_the_files_edits_but_no_colleagues_unfinished_ones(suite):
    file = edited(export(suite), ("Which", "One"))
    edit_here("seals", "other one", "unfinished")
    bring(file)
    bring(file, freeze=True)
    assert said(frozen=True) == ["One seal fits", "And the other one"]
    assert said() == ["One seal fits", "And the unfinished"]
    edit_here("seals", "One seal", "Which seal", frozen=True)
    assert not bring(file, freeze=True).changes_anything


def test_a_term_that_was_edited_in_the_file_is_frozen_into_its_cases(suite):
    file = edited(export(suite), ("S-110", "S-111"))
    bring(file)
    bring(file, freeze=True)
    versions = Case.objects.order_by("id").values_list("current__number", "behind")
    assert list(versions) == [(2, False), (1, False)]


def test_exported_drafts_can_be_frozen_by_importing_them(suite):
    edit_here("hours", "When", "Till when")
    bring(export(suite, drafts=True), freeze=True)
    assert said("hours", frozen=True) == ["Till when are you open"]


@every_format
def test_another_suite_takes_each_export_whole_and_then_merges_it(suite, format):
    for old, new in [("Which", "Which"), ("Which", "Newer"), ("Newer", "Which")]:
        edit_here("seals", old, new, frozen=True)
        file = export(suite, format)
        bring(file, into="Other")
        assert said(suite="Other") == said()
    other = Case.objects.filter(suite__name="Other", key="hours")
    other.update(known_failure="Theirs")
    bring(edited(file, ("When", "Till when")), into="Other")
    assert (other.get().title, other.get().known_failure) == ("Till when are you open", "Theirs")


def test_rows_can_be_sorted_and_copied(suite):
    head, *rows = csv.reader(io.StringIO(export(suite, "csv").decode("utf-8-sig")))

    def sheet(*rows):
        return "\n".join(map(",".join, [head, *rows]))

    assert not bring(sheet(*reversed(rows))).changes_anything
    bring(sheet(rows[0], [rows[0][0], "Inserted", *rows[0][2:]], rows[1], ["copy", *rows[2][1:]]))
    assert said() == ["Which seal fits", "Inserted", "And the other one"]
    assert Case.objects.get(key="seals").draft_value().turns[2].examples.wrong == ("Ask again",)
    assert said("copy") == said("hours")


@every_format
def test_a_purged_case_is_not_kept_as_a_base_and_does_not_come_back(suite, format):
    file = export(suite, format)
    blank_case(Case.objects.get(key="seals"), making.person())
    bring(file)
    assert "Which seal" not in str([*stored(), *Snapshot.objects.values()])


def test_no_edit_is_lost_in_any_order_of_exports_edits_and_imports(suite):
    dice, files = random.Random(13), {}
    expected = {word: word for word in ("Which", "other", "When")}
    people = [making.person(), making.person()]
    for step in range(80):
        by, word = dice.choice(people), dice.choice(list(expected))
        key, new = "hours" if word == "When" else "seals", f"{word}{step}"
        action = dice.choice(["export", "here", "file", "file"]) if by in files else "export"
        if action == "export":
            files[by] = export(suite, dice.choice(["yaml", "csv"]), by, drafts=True), dict(expected)
        elif action == "here":
            edit_here(key, expected[word], new, frozen=dice.random() < 0.5)
            expected[word] = new
        else:
            data, seen = files[by]
            data = edited(data, (f"{seen[word]} ", f"{new} "))
            clashes = bring(data, by=by, freeze=dice.random() < 0.5).plan.clashes
            assert bool(clashes) == (seen[word] != expected[word])
            if not clashes:
                files[by], expected[word] = (data, seen | {word: new}), new
        assert set(expected.values()) <= set(" ".join(said() + said("hours")).split())


@every_format
def test_a_variable_that_was_edited_in_the_file_joins_one_that_was_edited_here(suite, format):
    def set_here(**variables):
        row = Case.objects.get(key="hours")
        save_draft(
            row, row.draft_value().model_copy(update={"variables": variables}), None, revision=row.revision
        )

    set_here(customer="C-17", tariff="Basic")
    data = export(suite, format, drafts=True)
    set_here(customer="C-17", tariff="Max")
    bring(edited(data, ("C-17", "C-42")), f"a.{format}")
    assert Case.objects.get(key="hours").draft["variables"] == {"customer": "C-42", "tariff": "Max"}


def test_the_suites_variables_are_merged_one_by_one_and_put_versions_behind(suite):
    bring("convlab: 1\nvariables: {customer: C-17, tariff: Basic}\n", "variables.yaml")
    assert not Case.objects.filter(behind=False).exists()
    data = export(Suite.objects.get())
    Suite.objects.update(variables={"customer": "C-17", "tariff": "Max"})
    bring(edited(data, ("C-17", "C-42")), "a.yaml")
    assert Suite.objects.get().variables == {"customer": "C-42", "tariff": "Max"}
