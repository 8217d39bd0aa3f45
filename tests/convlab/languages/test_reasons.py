from django.utils import translation

from cases.checks.judged import RELEVANT, shown_property
from cases.checks.registry import parse_check
from cases.formats.foreign_checks import agrees_with
from cases.reasons import Reason
from cases.transcript import Usage
from convlab.privacy import blanking
from runs.engine.caps import Caps
from runs.events import GATE_CANCELLED
from runs.reasons import TARGET_DOWN
from runs.targets.reasons import reported_error

DOWN = TARGET_DOWN(target="Shop", cause=reported_error(detail="Dana Example"))


@translation.override("de")
def test_a_stored_reason_inside_another_is_read_in_the_readers_language():
    stored = Reason.model_validate(DOWN.dump())
    assert str(stored) == "Shop antwortet nicht: Der Server hat einen Fehler gemeldet: Dana Example"


def test_a_purge_blanks_the_inner_reason():
    assert "Dana" not in str(blanking.reason(DOWN).dump())


@translation.override("de")
def test_amounts_are_localised_and_ids_are_not():
    assert str(Caps(cost=2.5).reached(Usage(cost=3))) == "Das Kostenlimit von 2,5 wurde erreicht."
    assert str(GATE_CANCELLED(run=1234)) == "Lauf 1234 abgebrochen"


def test_an_imported_expected_answer_reads_in_one_language():
    check = parse_check(agrees_with("Zwei Jahre"))
    with translation.override("de"):
        assert check.describe() == "Der Bewerter muss zustimmen: „Die Antwort sagt sinngemäß: Zwei Jahre“"
        assert shown_property(RELEVANT) == "Die Antwort geht auf das Gesagte ein."
