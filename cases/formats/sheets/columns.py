"""What a sheet's columns mean, going by their headings."""

import re
import unicodedata
from dataclasses import dataclass

from cases.i18n import gettext_noop


@dataclass(frozen=True)
class Role:
    label: str  # Marked with gettext_noop.
    headings: str = ""  # Beside the role's own name, the surest first.
    several: bool = False  # Whether several columns may have it.


ROLES = {
    "case": Role(
        gettext_noop("Name of the case or conversation"),
        "case id, case name, test case, test case id, fall, testfall, fall id, fall nr, fallname, "
        "conversation, conversation id, gespräch, gesprächs id, konversation, unterhaltung, dialog, "
        "dialogue, dialog id, session, session id, chat id, thread id, scenario, szenario, test id, id",
    ),
    "turn": Role(gettext_noop("Number of the turn"), "turn number, turn no, step, schritt, runde"),
    "user": Role(
        gettext_noop("What the user says"),
        "question, questions, frage, fragen, user message, user says, user input, user question, test "
        "question, nutzerfrage, kundenfrage, testfrage, query, input, eingabe, prompt, utterance, anfrage, "
        "nutzer, benutzer, customer, kunde",
    ),
    "expected": Role(
        gettext_noop("Expected answer"),
        "expected answer, expected answers, erwartete antwort, erwartete antworten, expected response, "
        "expected reply, expected output, expected result, erwartetes ergebnis, reference answer, correct "
        "answer, ideal answer, ground truth, sollantwort, musterantwort, richtige antwort, erwartet, "
        "erwartung, answer, antwort",
    ),
    "mentions": Role(
        gettext_noop("Must mention"),
        "must mention, must contain, keywords, erwähnt, muss erwähnen, muss enthalten, muss nennen, "
        "stichworte, stichwörter",
        several=True,
    ),
    "mentions_any": Role(gettext_noop("Must mention one of"), several=True),
    "avoids": Role(
        gettext_noop("Must not mention"),
        "avoid, must not mention, must not contain, vermeidet, darf nicht erwähnen, darf nicht enthalten",
        several=True,
    ),
    "about": Role(gettext_noop("Must be about the term"), several=True),
    "refers_to": Role(gettext_noop("Must refer to the term"), several=True),
    "judge": Role(
        gettext_noop("For the judge"), "criteria, criterion, rubric, kriterium, kriterien", several=True
    ),
    "means": Role(gettext_noop("The turn spelled out"), "meaning, bedeutet, gemeint"),
    "also_said": Role(gettext_noop("Other wordings"), "other wordings, andere formulierungen", several=True),
    "sets": Role(gettext_noop("Sets a constraint"), "constraint, setzt", several=True),
    "clears": Role(gettext_noop("Clears a constraint"), several=True),
    "allows": Role(gettext_noop("Allows a rival"), several=True),
    "tags": Role(
        gettext_noop("Tags"),
        "tag, category, kategorie, topic, thema, schlagwörter, schlagworte",
        several=True,
    ),
    "title": Role(gettext_noop("Title"), "titel"),
    "goal": Role(gettext_noop("Goal"), "goals, user goal, ziel, ziele, anliegen"),
    "known_failure": Role(gettext_noop("Known failure"), "bekannter fehler"),
    "persona": Role(gettext_noop("Persona of a scenario"), "personas"),
    "facts": Role(gettext_noop("Facts of a scenario"), "fakten"),
    "max_turns": Role(gettext_noop("Turn limit of a scenario")),
    "role": Role(
        gettext_noop("Who speaks in a transcript"), "rolle, speaker, sprecher, sender, absender, from"
    ),
    "text": Role(gettext_noop("Message of a transcript"), "message, nachricht, content, inhalt"),
    "reply": Role(gettext_noop("Reply in a transcript"), "assistant, assistent, bot, response"),
    "date": Role(
        gettext_noop("Date of a transcript"), "datum, timestamp, zeitstempel, created at, time, zeit"
    ),
    "term": Role(gettext_noop("Name of a term"), "begriff"),
    "group": Role(gettext_noop("Group of a term"), "gruppe"),
    "also": Role(gettext_noop("Other names of a term"), "synonyms, synonyme", several=True),
    "signs": Role(gettext_noop("Signs of a term"), "kennzeichen", several=True),
}


def plain(heading: str) -> str:
    """A heading without what varies between two people's spelling of it."""
    text = unicodedata.normalize("NFKC", heading[:200]).casefold()
    return re.sub(r"[\W_]+", "", text.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue"))


_KNOWN = {
    plain(heading): (name, rank)
    for name, role in ROLES.items()
    for rank, heading in enumerate([name, *filter(None, role.headings.split(", "))])
}


def guess(heading: str) -> tuple[str, int]:
    """The role, or "", and a rank that is lower the surer that is."""
    if len(heading) > 80:
        return "", 0
    name, rank = _KNOWN.get(plain(re.sub(r"\(.*\)", "", heading)), ("", 0))
    if not name and (numbered := _KNOWN.get(plain(heading).rstrip("0123456789"))):
        return numbered if ROLES[numbered[0]].several else ("", 0)
    return name, rank
