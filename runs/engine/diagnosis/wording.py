"""What experiments say to the assistant. It follows the case's language, not the reader's, so no gettext."""

from collections.abc import Sequence

from cases.terms import Language

# A term may be a product, a town or a diet, so these sentences need no article and no gender.
_RESTATED = {
    "en": "{text} As I said, this is for {terms}.",
    "de": "{text} Wie gesagt, es geht um {terms}.",
    "none": "{text} ({terms})",
}
_AND = {"en": " and ", "de": " und ", "none": ", "}
_DISTRACTION = {
    "en": "By the way, my neighbour has {rival}.",
    "de": "Übrigens, mein Nachbar hat {rival}.",
}
_SMALL_TALK = {
    "en": (
        "Thanks, that helps.",
        "One moment, I am looking for a pen.",
        "Sorry, the phone rang. I am back now.",
        "How is your day going?",
        "It has been raining here all morning.",
        "Bear with me, I am writing this down.",
        "I have just made myself a coffee.",
        "It is a busy week for us.",
    ),
    "de": (
        "Danke, das hilft mir.",
        "Einen Moment, ich suche einen Stift.",
        "Entschuldigung, das Telefon hat geklingelt. Ich bin wieder da.",
        "Wie läuft Ihr Tag?",
        "Hier regnet es schon den ganzen Morgen.",
        "Einen Augenblick, ich schreibe mit.",
        "Ich habe mir gerade einen Kaffee gemacht.",
        "Bei uns ist diese Woche viel los.",
    ),
}


def restating(text: str, terms: Sequence[str], language: Language | None) -> str:
    language = language or "none"
    return _RESTATED[language].format(text=text.rstrip(), terms=_AND[language].join(terms))


def distraction(rival: str, language: Language | None) -> str:
    return _DISTRACTION["de" if language == "de" else "en"].format(rival=rival)


def default_small_talk(language: Language | None) -> tuple[str, ...]:
    return _SMALL_TALK["de" if language == "de" else "en"]
