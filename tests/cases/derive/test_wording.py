"""How the rules reword questions. The questions are model-written."""

import pytest

from cases.analysis.advice import advise
from cases.checks.vocabulary import vocabulary_for
from cases.derive.proposals import derive
from tests.support.deriving import PLANS, suite_of

BIKES = ("model: Trail, City", "brake: front brake, rear brake")
STAFF = ("office: Leeds, Bristol", "role: contractor, intern")
TARIFFS = ("Tarif: Basis, Komfort",)
BANK = ("Konto: Girokonto, Tagesgeldkonto", "Karte: Goldkarte, Standardkarte")


def turns(derived, tag):
    return [[turn.user for turn in case.turns] for case in derived.proposals if tag in case.tags]


@pytest.mark.parametrize(
    ("language", "groups", "asked", "opening", "later"),
    [
        (
            "en",
            ["room: Deluxe, Single"],
            "Can you put a cot in the Deluxe room?",
            "I have the Deluxe room.",
            "Can you put a cot in my room?",
        ),
        ("en", [PLANS], "Can Pro members bring a guest?", "I'm a Pro member.", "Can I bring a guest?"),
        ("en", [PLANS], "Which apps can I use (Pro)?", "I have Pro.", "Which apps can I use?"),
        (
            "en",
            ["printer: Jet 2, Ink 5"],
            "Does the Jet 2 scan?",
            "I have the Jet 2.",
            "Does my printer scan?",
        ),
        (
            "de",
            ["Rad: Trail, City"],
            "Gibt es einen Korb für das City?",
            "Ich habe das City.",
            "Gibt es einen Korb für mein Modell?",
        ),
        (
            "de",
            ["Modell: Aroma, Barista"],
            "Wie groß ist der Tank der Aroma?",
            "Ich habe die Aroma.",
            "Wie groß ist der Tank meines Modells?",
        ),
        (
            "de",
            ["Vertrag: Aroma, Barista"],
            "Wie kündige ich das Aroma?",
            "Ich habe das Aroma.",
            "Wie kündige ich meinen Vertrag?",
        ),
        ("en", [PLANS], "How much is the Pro plan?", "I have the Pro plan.", "How much is my plan?"),
        ("en", [PLANS], "how many users can i add on Pro?", "I have Pro.", "how many users can i add?"),
        ("en", [PLANS], "Is SSO included in Pro?", "I have Pro.", "Is SSO included in my plan?"),
        ("en", [PLANS], "What is the fee on Pro?", "I have Pro.", "What is the fee on my plan?"),
        ("en", [PLANS], "On Basic, can I export old data?", "I have Basic.", "Can I export old data?"),
        (
            "en",
            [PLANS],
            "I'm on Pro, how long are backups kept?",
            "I have Pro.",
            "How long are backups kept?",
        ),
        (
            "en",
            BIKES,
            "How do I fit the City front brake?",
            "I have the City.",
            "How do I fit the front brake?",
        ),
        ("en", BIKES, "Is the City waterproof?", "I have the City.", "Is my model waterproof?"),
        (
            "en",
            STAFF,
            "When does the Leeds office open?",
            "I'm in the Leeds office.",
            "When does my office open?",
        ),
        (
            "en",
            ["level: Penguins, Racers"],
            "Where does the Racers group meet?",
            "I'm in the Racers group.",
            "Where does my group meet?",
        ),
        (
            "de",
            ["Niveau: Pinguin, Adler"],
            "Wann beginnt der Kurs Adler?",
            "Ich bin im Kurs Adler.",
            "Wann beginnt mein Kurs?",
        ),
        ("en", STAFF, "Do interns get a laptop?", "I'm an intern.", "Do I get a laptop?"),
        ("de", TARIFFS, "Was kostet der Tarif Basis?", "Ich habe den Tarif Basis.", "Was kostet mein Tarif?"),
        (
            "de",
            TARIFFS,
            "Ist 5G im Basis-Tarif enthalten?",
            "Ich habe den Basis-Tarif.",
            "Ist 5G in meinem Tarif enthalten?",
        ),
        (
            "de",
            TARIFFS,
            "Was ist das Limit des Tarifs Basis?",
            "Ich habe den Tarif Basis.",
            "Was ist das Limit meines Tarifs?",
        ),
        (
            "de",
            BANK,
            "Wie kündige ich das Girokonto?",
            "Ich habe das Girokonto.",
            "Wie kündige ich mein Konto?",
        ),
        (
            "de",
            BANK,
            "Kann ich mit der Goldkarte Geld abheben?",
            "Ich habe die Goldkarte.",
            "Kann ich Geld abheben?",
        ),
        (
            "de",
            ["Filiale: Mitte, Nord"],
            "Wann öffnet die Filiale Nord?",
            "Ich bin in der Filiale Nord.",
            "Wann öffnet meine Filiale?",
        ),
    ],
)
def test_a_variant_is_named_first_and_left_out_later(language, groups, asked, opening, later):
    assert turns(derive(suite_of([asked], *groups, language=language)), "constraint") == [[opening, later]]


@pytest.mark.parametrize(
    ("language", "groups", "first", "sibling", "follow_up"),
    [
        ("en", [PLANS], "How much is Basic?", "What does the Pro plan cost?", "And the Pro plan?"),
        (
            "en",
            BIKES,
            "What pads fit the front brake?",
            "What pads fit the rear brake?",
            "And the rear brake?",
        ),
        ("en", STAFF, "Can I park as an intern?", "As a contractor, can I park?", "And as a contractor?"),
        ("en", BIKES, "How heavy is the City?", "Is the City waterproof?", "Is it waterproof?"),
        ("en", BIKES, "How heavy is the City?", "What is the range of the City?", "What is its range?"),
        (
            "de",
            TARIFFS,
            "Gibt es 5G im Tarif Basis?",
            "Gibt es 5G im Tarif Komfort?",
            "Und im Tarif Komfort?",
        ),
        (
            "de",
            TARIFFS,
            "Was kostet der Tarif Basis?",
            "Kann ich den Tarif Basis pausieren?",
            "Kann ich ihn pausieren?",
        ),
        (
            "de",
            BANK,
            "Was kostet die Goldkarte?",
            "Kann ich mit der Goldkarte tanken?",
            "Kann ich damit tanken?",
        ),
    ],
)
def test_a_sibling_is_asked_as_people_ask_it(language, groups, first, sibling, follow_up):
    file = suite_of([first, sibling], *groups, language=language)
    [case] = [case for case in derive(file).proposals if case.id == "q1-reference"]
    assert case.turns[0].user == first
    # An ellipsis has several wordings, which differ only in how they begin.
    assert case.turns[1].user.endswith(follow_up.split(" ", 2)[-1] if "nd " in follow_up[:4] else follow_up)
    assert len(case.turns[1].user.split()) <= len(follow_up.split()) + 3
    assert case.turns[1].means == sibling
    assert "means_restates" not in [
        advice.code for advice in advise(case, vocabulary_for(file.terms, language))
    ]


@pytest.mark.parametrize(
    ("language", "groups", "asked", "code"),
    [
        ("en", BIKES, "How long does the Trail battery last?", "derive.woven_in"),
        ("en", BIKES, "Is the new Trail any good?", "derive.woven_in"),
        ("en", [PLANS], "Can I upgrade to the Pro plan?", "derive.not_theirs"),
        ("en", [PLANS], "How do Basic and Pro differ?", "derive.several"),
        ("en", [PLANS], "Do you give refunds?", "derive.no_term"),
        ("en", BIKES, "What pads fit the rear brake?", "derive.no_sibling"),
        ("de", BANK, "Wie eröffne ich ein Girokonto?", "derive.not_theirs"),
        ("de", TARIFFS, "Wo finde ich die Basis-Preisliste?", "derive.woven_in"),
        ("de", [PLANS], "Is SSO included in the Pro plan?", "derive.other_language"),
        ("en", TARIFFS, "Gibt es 5G im Tarif Basis?", "derive.other_language"),
        ("de", ["Tarif: Pay as you go, Flat"], "Kann ich zu Pay as you go wechseln?", "derive.not_theirs"),
        ("de", TARIFFS, "Zahlung online per Karte?", "derive.no_term"),
        ("none", [PLANS], "Combien coûte Pro par mois ?", "derive.language"),
    ],
)
def test_what_cannot_be_reworded_is_skipped_with_its_reason(language, groups, asked, code):
    derived = derive(suite_of([asked], *groups, language=language))
    assert not derived.proposals
    assert [skipped.reason.code for skipped in derived.skipped] == [code]


@pytest.mark.parametrize(
    "asked",
    [
        ["Does the City come with a lock?", "How heavy is the City?"],
        ["Does the City include insurance?", "How much is the City?"],
        ["How long does the City battery last?", "How heavy is the City?"],
        ["Are there flights to the City?", "Are there flights from the Trail?"],
    ],
)
def test_no_follow_up_could_be_taken_two_ways(asked):
    assert "q1-reference" not in [case.id for case in derive(suite_of(asked, *BIKES)).proposals]


@pytest.mark.parametrize(
    ("asked", "groups"),
    [
        (
            ["How much is the Pro plan?", "does the basic plan have SSO", "Can I export on Basic?"],
            {"plan": {"Pro", "Basic"}},
        ),
        (
            ["How heavy is the Trail?", "How heavy is the City?", "What is the price of the City?"],
            {"Trail / City": {"Trail", "City"}},
        ),
        (
            ["Was kostet der Tarif Basis?", "Gibt es 5G im Komfort-Tarif?", "Wo ist meine Rechnung?"],
            {"Tarif": {"Basis", "Komfort"}},
        ),
        (
            ["Where does the Penguins group meet?", "When does the Racers group start?"],
            {"group": {"Penguins", "Racers"}},
        ),
        (["Where is my invoice?", "When can I call you?"], {}),
    ],
)
def test_a_suite_with_neither_terms_nor_a_language_gets_terms_suggested(asked, groups):
    derived = derive(suite_of(asked, language="none"))
    found = {
        term.group: {t.name for t in derived.suggested if t.group == term.group} for term in derived.suggested
    }
    assert found == groups
    assert bool(derived.proposals) == bool(groups)
