import pytest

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
        "10 @ 1.50 each, 1,5 mm, +0.05, version 10.2.3.4",
    ],
)
def test_part_numbers_dates_and_amounts_survive(text):
    assert masked(text) == text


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
