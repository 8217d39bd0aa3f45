"""What a sheet's columns mean, going by their headings."""

import re
import unicodedata
from dataclasses import dataclass

from cases.i18n import gettext_noop

_VARIABLE = re.compile(r"(?:\{\{\s*)?var(?:iable)?\s*[:.：]\s*(.*?)(?: \(\d+\))?\s*(?:\}\})?", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnRole:
    label: str  # Marked with gettext_noop.
    headings: str = ""  # Beside the role's own name, the surest first.
    several: bool = False  # Whether several columns may have it.


ROLES = {
    "case": ColumnRole(
        gettext_noop("Name of the case or conversation"),
        "case id, case name, test case, test case id, fall, testfall, fall id, fall nr, fallname, "
        "conversation, conversation id, gespräch, gesprächs id, konversation, unterhaltung, dialog, "
        "dialogue, dialog id, session, session id, chat id, thread id, scenario, szenario, test id, id",
    ),
    "turn": ColumnRole(gettext_noop("Number of the turn"), "turn number, turn no, step, schritt, runde"),
    "user": ColumnRole(
        gettext_noop("What the user says"),
        "question, questions, frage, fragen, user message, user says, user input, user question, test "
        "question, nutzerfrage, kundenfrage, testfrage, query, input, eingabe, prompt, utterance, anfrage, "
        "nutzer, benutzer, customer, kunde",
    ),
    "expected": ColumnRole(
        gettext_noop("Expected answer"),
        "expected answer, expected answers, erwartete antwort, erwartete antworten, expected response, "
        "expected reply, expected output, expected result, erwartetes ergebnis, reference answer, correct "
        "answer, ideal answer, ground truth, sollantwort, musterantwort, richtige antwort, erwartet, "
        "erwartung, answer, antwort",
    ),
    "mentions": ColumnRole(
        gettext_noop("Must mention"),
        "must mention, must contain, keywords, erwähnt, muss erwähnen, muss enthalten, muss nennen, "
        "stichworte, stichwörter",
        several=True,
    ),
    "mentions_any": ColumnRole(gettext_noop("Must mention one of"), several=True),
    "avoids": ColumnRole(
        gettext_noop("Must not mention"),
        "avoid, must not mention, must not contain, vermeidet, darf nicht erwähnen, darf nicht enthalten",
        several=True,
    ),
    "about": ColumnRole(gettext_noop("Must be about the term"), several=True),
    "refers_to": ColumnRole(gettext_noop("Must refer to the term"), several=True),
    "judge": ColumnRole(
        gettext_noop("For the judge"), "criteria, criterion, rubric, kriterium, kriterien", several=True
    ),
    "affirms": ColumnRole(gettext_noop("Must affirm"), "must affirm, muss bejahen", several=True),
    "denies": ColumnRole(gettext_noop("Must deny"), "must deny, muss verneinen", several=True),
    "calls": ColumnRole(gettext_noop("Must call the tool"), "must call, muss aufrufen", several=True),
    "calls_in_order": ColumnRole(gettext_noop("Must call tools in this order"), several=True),
    "cites": ColumnRole(gettext_noop("Must cite the source"), "must cite, muss zitieren", several=True),
    "grounded": ColumnRole(gettext_noop("Must keep to its sources")),
    "field_is": ColumnRole(gettext_noop("Must set the field"), several=True),
    "any_of": ColumnRole(gettext_noop("At least one of"), several=True),
    "warn": ColumnRole(gettext_noop("Only warn"), "only warn, nur warnen", several=True),
    "overall_checks": ColumnRole(
        gettext_noop("Checks for the whole conversation"), "whole conversation, ganzes gespräch", several=True
    ),
    "always_checks": ColumnRole(
        gettext_noop("Checks for every reply of the case"), "every reply, jede antwort", several=True
    ),
    "suite_checks": ColumnRole(gettext_noop("Checks for every reply of every case"), several=True),
    "means": ColumnRole(gettext_noop("The turn spelled out"), "meaning, bedeutet, gemeint"),
    "also_said": ColumnRole(
        gettext_noop("Other wordings"), "other wordings, andere formulierungen", several=True
    ),
    "sets": ColumnRole(gettext_noop("Sets a constraint"), "constraint, setzt", several=True),
    "clears": ColumnRole(gettext_noop("Clears a constraint"), several=True),
    "allows": ColumnRole(gettext_noop("Allows a rival"), several=True),
    "tags": ColumnRole(
        gettext_noop("Tags"),
        "tag, category, kategorie, topic, thema, schlagwörter, schlagworte",
        several=True,
    ),
    "title": ColumnRole(gettext_noop("Title"), "titel"),
    "goal": ColumnRole(gettext_noop("Goal"), "goals, user goal, ziel, ziele, anliegen"),
    "known_failure": ColumnRole(gettext_noop("Known failure"), "bekannter fehler"),
    "excuses": ColumnRole(gettext_noop("Checks that a known failure may fail"), several=True),
    "until": ColumnRole(gettext_noop("Last day of a known failure"), "known until, bekannt bis"),
    "derived_from": ColumnRole(gettext_noop("Questions that a case was made from")),
    "derived_digests": ColumnRole(gettext_noop("State of the questions that a case was made from")),
    "variable": ColumnRole(gettext_noop("A variable, named as the column is"), several=True),
    "persona": ColumnRole(gettext_noop("Persona of a scenario"), "personas"),
    "facts": ColumnRole(gettext_noop("Facts of a scenario"), "fakten"),
    "max_turns": ColumnRole(gettext_noop("Turn limit of a scenario")),
    "role": ColumnRole(
        gettext_noop("Who speaks in a transcript"), "rolle, speaker, sprecher, sender, absender, from"
    ),
    "text": ColumnRole(gettext_noop("Message of a transcript"), "message, nachricht, content, inhalt"),
    "reply": ColumnRole(
        gettext_noop("Reply in a transcript"),
        "assistant, assistent, bot, response, output, actual output, completion, bot response, ausgabe",
    ),
    "date": ColumnRole(
        gettext_noop("Date of a transcript"), "datum, timestamp, zeitstempel, created at, time, zeit"
    ),
    "term": ColumnRole(gettext_noop("Name of a term"), "begriff"),
    "group": ColumnRole(gettext_noop("Group of a term"), "gruppe"),
    "also": ColumnRole(gettext_noop("Other names of a term"), "synonyms, synonyme", several=True),
    "signs": ColumnRole(gettext_noop("Signs of a term"), "kennzeichen", several=True),
}


def base_heading(base: str) -> str:
    """An export's base heads an empty column, where no sorting, copying or deleting of rows can touch it."""
    return f"base: {base}"


def base_in(headings: list[str]) -> str:
    found = (re.fullmatch(r"base: ([0-9a-f]{12})", heading.lower()) for heading in headings)
    return next((match[1] for match in found if match), "")


def variable_heading(name: str) -> str:
    return f"var:{name}"


def variable_in(heading: str) -> str:
    """The name of the variable that a column holds: `var:customer`, or `Order number` if chosen as one."""
    prefixed = _VARIABLE.fullmatch(heading)
    return "_".join((prefixed[1] if prefixed else heading).split())


def plain(heading: str) -> str:
    """A heading without what varies between two people's spelling of it."""
    text = unicodedata.normalize("NFKC", heading[:200]).casefold()
    return re.sub(r"[\W_]+", "", text.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue"))


_KNOWN = {
    plain(heading): (name, rank)
    for name, role in ROLES.items()
    for rank, heading in enumerate([name, *filter(None, role.headings.split(", "))])
    if name != "variable"  # Only a heading with a name says that it is one.
}


def guess(heading: str) -> tuple[str, int]:
    """The role, or "", and a rank that is lower the surer that is."""
    if _VARIABLE.fullmatch(heading[:200]):
        return "variable", 0
    if len(heading) > 80:
        return "", 0
    name, rank = _KNOWN.get(plain(re.sub(r"\(.*\)", "", heading)), ("", 0))
    if not name and (numbered := _KNOWN.get(plain(heading).rstrip("0123456789"))):
        return numbered if ROLES[numbered[0]].several else ("", 0)
    return name, rank
