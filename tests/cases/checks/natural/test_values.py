"""Values under natural reading, in model-written spellings."""

# ruff: noqa: E501
import pytest

from cases.checks.vocabulary import vocabulary_for
from cases.terms import Term

# The language, the phrase, texts that hold it, and texts that do not.
ROWS = [
    ("de", "300 €", "300 Euro|EUR 300|300,00 €|€300|300,- €|**300** Euro|dreihundert Euro|300-Euro-Bonus|300\u00a0€|EUR300|300EUR", "3.000 €|$300|300|1.300 €|300,50 €|1 300 €|300 Cent|300 Mio. €|0,300 €|300 Europäer"),
    ("de", "1.200 €", "1200 Euro|1 200 €|1.200,00 EUR|1'200 €|1,2 Tsd. Euro", "1,200 €|1,20 €|12.000 €"),
    ("de", "14,50 €", "14,5 Euro|14.50 €|14,50€/Monat", "14 €|1450 €|114,50 €"),
    ("de", "34 Cent", "34 ct/kWh|0,34 €|34,0 Cent", "34 €|3,4 Cent"),
    ("de", "24 Monate", "24 Monaten|24-monatigen|vierundzwanzig Monate|24 Mon.", "24 Tage|12-24 Monate|124 Monate|24 Montage"),
    ("de", "3 Tage", "25 € 3 Tage vorher|25€ 3 Tage vorher|25 EUR 3 Tage vorher", "3 €"),
    ("de", "3 €", "ab 2027 EUR 3|5 € 3 €", "25 € 3 Tage vorher"),
    ("en", "$5", "in 2027 $5 a month|in 2027 USD 5 a month", "$25 5 days before"),
    ("de", "2 Jahre", "zwei Jahren|zweijährige|2-jährig", "zwölf Jahre|zweite Jahr"),
    ("de", "1 Monat", "einen Monat|eines Monats", "einem Jahr|11 Monate|keinen Monat"),
    ("de", "30 Tage", "dreißig Tagen|30 Kalendertage|30-tägige", "30 Werktage"),
    ("de", "30.09.2027", "30. September 2027|30.9.2027|2027-09-30|30. Sept. 2027|30.09.27|dreißigsten September 2027", "30. September 2028|30. September|3. September 2027|30.10.2027"),
    ("de", "1. März", "01.03.|1.3.2027|01. März 2027|ersten März", "11. März|1. Mai|März 2027"),
    ("de", "2,5 %", "2,50 Prozent|2.5%", "25 %|12,5 %|2,5 ‰"),
    ("de", "18 Uhr", "18:00|18.00 Uhr", "18:30 Uhr|8 Uhr|18 Uhren"),
    ("de", "25 Nm", "25 Newtonmeter|25Nm|25 N·m", "25 m|2,5 Nm"),
    ("de", "100 Mbit/s", "100 Mbps|100 MBit", "100 MB|1000 Mbit/s"),
    ("en", "$1,200", "1200 USD|1,200 dollars|US$1200|$1,200.00|USD 1,200|$1.2k|twelve hundred dollars|1,200 US dollars", "$1.200|€1,200|$12,000|$1,200.50|1,200|$1,200 million"),
    ("en", "$8", "$8/month|$8 a month|eight dollars|$8.|$8.00", "$80|$8.50|$800|8 users|$8 million|$18"),
    ("en", "50 USD", "$50|fifty bucks", "CA$50|$50 CAD|50 pounds"),
    ("en", "7 kg", "7 kilograms|7kg|seven kilos|7-kilogram|7.0 kg|7 kilogrammes", "17 kg|7.5 kg|7 lb|7 g|0.7 kg|-7 kg|1/7 kg|twenty-seven kilos"),
    ("en", "10 GB", "10 gigabytes|10GB|ten gigs|from 5 to 10 GB", "10 MB|10 Gbps|100 GB|10 TB"),
    ("en", "5 km", "5 kilometres|5 kilometers", "5 km/h|5 m|5 miles"),
    ("en", "May 24", "May 24th|2024-05-24|24 May|the 24th of May|5/24/2024|24/05/2024|May 24, 2024|May twenty-fourth", "May 2024|May 25|March 24|24 may be|May 240"),
    ("en", "2027-03-01", "March 1, 2027|1 March 2027|Mar. 1st, 2027|03/01/2027|March 01, 2027", "March 1|March 1, 2028|January 3, 2027|March 11, 2027"),
    ("en", "20%", "20 percent|twenty per cent|20.0 %", "120%|0.20%|20"),
    ("en", "1500", "1,500|$1,500|fifteen hundred", "15,000|1.500|1,500,000|S-1500|1500 million"),
    ("en", "500", "500 units", "1 500|2,500|500.5"),
    ("en", "1", "1 bag|one day", "one of them|11|someone"),
    ("en", "2027", "March 1, 2027", "12027"),
    ("en", "2 bags", "two bags", "twelve bags|2 seats"),
    ("en", "two years", "2 years|a two-year plan", "2 months"),
    ("en", "within 30 days", "within thirty days", "after 30 days|within 3 days"),
    ("en", "3-5 days", "3 to 5 days|three to five days|3–5 days|between 3 and 5 days", "5 days|3-7 days|3 and 5 days"),
    ("en", "6 pm", "18:00|6:00 p.m.|6PM", "6 am|6:30 pm"),
    ("en", "40 °C", "40°C|40 degrees Celsius|40 degrees", "40 °F|-40 °C"),
    ("en", "S-110", "S110|S-110", "110|S-1100|S-110.5"),
    ("en", "007", "007", "7"),
    ("en", "1.2.3", "1.2.3", "1.2|1.23"),
    ("en", "£20", "20 pounds|GBP 20|twenty quid", "20 lbs|€20"),
    ("en", "$2 million", "$2M|$2 mn|2,000,000 U.S. dollars", "$2|$2B"),
    ("en", "1.5 hours", "one and a half hours|1.5h", "5 hours|one hour"),
    ("de", "1,5 Jahre", "anderthalb Jahre|eineinhalb Jahren", "zweieinhalb Jahre"),
    ("en", "3 days", "three (3) days", "2–3 days"),
    ("en", "$5 per month", "$5/month|$5 a month|5 dollars monthly|$5/mo", "$5 per year|$5|$5/mobile"),
    ("de", "5 €/Monat", "5 Euro im Monat|5 Euro monatlich", "5 Euro pro Jahr"),
    ("en", "$15 per user", "$15/user|15 dollars a user", "$15 per team"),
    ("en", "55 x 40 cm", "55 × 40 centimeters|55 x 40 cm", "55 x 45 cm"),
    ("de", "9 Uhr", "09:00|9 bis 17 Uhr", "19 Uhr"),
    ("en", "12 pm", "noon|12:00", "12 am|afternoon"),
    ("de", "5G", "5G-Netz", "5 Gramm|5 GB"),
    ("en", "Python 3.10", "python 3.10", "Python 3.1"),
    ("none", "300 €", "EUR 300|300,00 €", "3.000 €|$300"),
    ("none", "1.200", "1.200", "1200|1,2"),
]  # fmt: skip


@pytest.mark.parametrize(("language", "sought", "holding", "lacking"), ROWS, ids=[row[1] for row in ROWS])
def test_a_value_is_found_in_any_usual_spelling_and_in_no_other_value(language, sought, holding, lacking):
    vocabulary = vocabulary_for((), language, "natural")
    texts = [*holding.split("|"), *lacking.split("|")]
    assert [text for text in texts if vocabulary.find(sought, f"So: {text} here")] == holding.split("|")


def test_a_sign_is_a_value_too_but_only_under_natural_reading():
    terms = (Term(name="Natur", group="Tarif", signs=["300 €"]),)
    text = "Größe: **300 Euro**."
    assert vocabulary_for(terms, "de", "natural").pointed_to(text) == {"Natur": [(9, 17)]}
    assert vocabulary_for(terms, "de").pointed_to(text) == {}
