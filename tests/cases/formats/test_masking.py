import pytest

from benchmarks.masking.score import LINES, score
from cases.formats.masking import Masker
from cases.terms import Term
from cases.transcript import Exchange, Reply, ToolCall, Transcript

TERMS = [Term(name="Nova", signs=("0171 5550123", "110"))]


def masked(text, terms=(), keep=()):
    return Masker(terms, keep).mask(Transcript(exchanges=[Exchange(user=text)]))[0].exchanges[0].user


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to jörg.o'neil+x@mail.example.org.", "Write to [e-mail 1]."),
        ("**a_b@example.org** or 'c@example.org'", "**[e-mail 1]** or '[e-mail 2]'"),
        ("It is +49 (0)30 1234-5678, thanks", "It is [phone 1], thanks"),
        ("030 / 1234567 oder 0171-5550123 oder 01715550124", "[phone 1] oder [phone 2] oder [phone 3]"),
        ("(212) 555-0142 or 212.555.0143", "[phone 1] or [phone 2]"),
        ("Call me back at 5550142.", "Call me back at [phone 1]."),
        ("My number is 4155550132", "My number is [phone 1]"),
        ("Order 40211873, 0171 5550123", "Order 40211873, [phone 1]"),
        (
            "Meine Telefonnummer ist 030123456 und meine Kundennummer ist 48151623. "
            "Meine Kontonummer ist 1234567890.",
            "Meine Telefonnummer ist [phone 1] und meine Kundennummer ist [account 1]. "
            "Meine Kontonummer ist [account 2].",
        ),
        ("My number's 07700900123", "My number's [phone 1]"),
        (
            "I have a problem with my order. 555-867-5309 is my number.",
            "I have a problem with my order. [phone 1] is my number.",
        ),
        (
            "Please call me back about my order: 020 7946 0958",
            "Please call me back about my order: [phone 1]",
        ),
        (
            "Reach me at 415-555-2671/415-555-2672 or 4155552673, or 555.867.5310x12",
            "Reach me at [phone 1]/[phone 2] or [phone 3], or [phone 4]",
        ),
        ("48151623 ist meine Kundennummer", "[account 1] ist meine Kundennummer"),
        ("Here: 536-90-4399 and 36574261809", "Here: [account 1] and [account 2]"),
        ("kim(at)example.org", "[e-mail 1]"),
        ("Tel.030123456", "Tel.[phone 1]"),
        ("Rufen Sie mich unter 089123456 an", "Rufen Sie mich unter [phone 1] an"),
        ("Pay to DE89 3704 0044 0532 0130 00 for S-110", "Pay to [account 1] for S-110"),
        ("IBAN: DE00 3704 0044 0532 0130 00 bitte", "IBAN: [account 1] bitte"),
        ("It was 4111 1111 1111 1111.", "It was [account 1]."),
        ("Here: 4111 1111 1111 1111 12/27", "Here: [account 1]"),
        ("账号DE89370400440532013000", "账号[account 1]"),
        ("My phone number is 06-12-34-56-78", "My phone number is [phone 1]"),
        ("Tel: 0171-23-45-678", "Tel: [phone 1]"),
        ("My account number is 12-34-56 12345678", "My account number is [account 1]"),
        ("Meine Kundennummer lautet K-204711", "Meine Kundennummer lautet [account 1]"),
        (
            "My account number is 12345678. Is 12345678 open?",
            "My account number is [account 1]. Is [account 1] open?",
        ),
    ],
)
def test_personal_details_are_replaced(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "S-110, P-1002003, 4711-0815-22, 40211873 and 0 986 494 104",
        "Part number 0451 103 316, Artikelnummer: 030-1234567, SKU 212-555-0142",
        "Parts 400-123-4567, 400-123-4568 and 400-123-4569",
        "I call about 40211873 and have an account for 40211874",
        "EAN 4006381333931, 1234 5678 9012 3456, AB12CD34EF56GH78",
        "Call on 2025-03-31 or 01.04.2025 10:30; the account is 1200.50 short; 01/04/2025",
        "Call me on 2025-03-31 14:05, call on 01.04.2025 10.30 or call 01.04.2025 - 03.04.2025",
        "Call me on 01.04.2025 9-11, Rückruf 01.04.2025 - 10:30, Konto 01.04.2025 150,00 EUR",
        "Call me about order 0451 103 316, or about part no. 0451 103 317",
        "It is 4155552673, 0986494104 or 0301 23 45 67 89 01 23 45 67 89 01",
        "10 @ 1.50 each, 1,5 mm, +0.05, version 10.2.3.4",
    ],
)
def test_part_numbers_dates_and_amounts_survive(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("What is your phone number?", "07700900123", "[phone 1]"),
        ("Thanks. What is your phone number? We are open until five.", "it's 5550142", "it's [phone 1]"),
        ("Wie lautet Ihre Kundennummer?", "48151623", "[account 1]"),
        ("Bitte nennen Sie mir Ihre Kundennummer.", "48151623, Teil 40211873", "[account 1], Teil 40211873"),
        ("Your phone number?", "Later. Do you have 40211873?", "Later. Do you have 40211873?"),
        ("What is the part number?", "0451 103 316", "0451 103 316"),
        ("Is it about an order?", "0171 5550123", "[phone 1]"),
        ("Your order number or phone number?", "0171 5550123", "[phone 1]"),
    ],
)
def test_the_assistants_question_says_what_a_number_is(question, answer, expected):
    exchanges = [Exchange(user="Hello", reply=Reply(text=question)), Exchange(user=answer)]
    assert Masker(()).mask(Transcript(exchanges=exchanges))[0].exchanges[1].user == expected


def test_the_manual_has_the_score_on_the_labelled_lines():
    result = score(LINES)
    row = (
        f"| {result.found} of {result.details} ({result.found / result.details:.0%}) | {result.false_masks} |"
    )
    assert row in (LINES.parents[2] / "docs" / "importing.md").read_text(encoding="utf-8")


def test_a_sign_of_the_suite_is_never_replaced():
    assert masked("Is 0171 5550123 in stock?") == "Is [phone 1] in stock?"
    assert masked("Is 0171 5550123 in stock?", TERMS) == "Is 0171 5550123 in stock?"


def test_a_term_inside_a_detail_does_not_shield_it():
    assert masked("me@nova.de, +49 30 110 4567", TERMS) == "[e-mail 1], [phone 1]"


def test_a_person_can_keep_a_match():
    assert masked("0171 5550123, 0171 5550124", keep={"0171 5550123"}) == "0171 5550123, [phone 2]"


def test_every_part_of_a_transcript_is_masked_alike():
    call = ToolCall(name="find", arguments={"account_no": 12345678}, result='{"to": "Hi\\na@example.org"}')
    exchange = Exchange(user="a@example.org", reply=Reply(text="Found 12345678", tool_calls=[call]))
    transcript, replacements = Masker(()).mask(Transcript(exchanges=[exchange], system="For a@example.org"))
    assert [(replacement.original, replacement.placeholder) for replacement in replacements] == [
        ("a@example.org", "[e-mail 1]"),
        ("12345678", "[account 1]"),
    ]
    assert "example.org" not in transcript.model_dump_json()
    assert "12345678" not in transcript.model_dump_json()
