"""Finding where the words of a conversation have gone."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from cases.models import Case, Version
from convlab.privacy.scenarios import simulations_of
from convlab.web import params
from review.models import Promotion
from runs.models import Conversation, Diagnosis, Experiment, Turn

_TELLING = 20  # Characters. "Yes, please" in a case says nothing about where the case came from.
_COMPARED = 50  # Messages.


class Link(StrEnum):
    PROMOTED = "promoted"
    SIMULATED = "simulated"
    DERIVED = "derived"
    REPEATS = "repeats"


@dataclass(frozen=True)
class PurgeChoice:
    case: Case
    link: Link


def holding(text: str) -> QuerySet[Conversation]:
    """The conversations with this number or outside id, and the real ones in which it is said."""
    real = Turn.objects.filter(
        conversation__source=Conversation.Source.IMPORTED, conversation__purged_at=None
    )
    # SQLite keeps JSON with everything but ASCII escaped, so it cannot tell that Ö is ö. PostgreSQL can.
    written = (text, text.lower(), text.upper(), text.title())
    spellings = {
        json.dumps(form, ensure_ascii=escaped)[1:-1] for form in written for escaped in (True, False)
    }
    any_spelling = Q(*(("text__icontains", spelling) for spelling in sorted(spellings)), _connector=Q.OR)
    saying = real.alias(text=Cast("data", TextField())).filter(any_spelling)
    number = params.number({"pk": text.lstrip("#")}, "pk")
    found = Q(pk=number) | Q(outside_id=text) | Q(pk__in=saying.values("conversation"))
    return Conversation.objects.filter(found).order_by("-id")


def carried_over(conversation: Conversation) -> set[int]:
    """A chat in the editor goes on from stored turns, so several can hold the very same reply."""
    first = conversation.turns.current().filter(number=1).first()
    if not (conversation.run_case and first and first.data.get("reply", {}).get("seconds")):
        return set()
    others = Turn.objects.filter(conversation__run_case__case=conversation.run_case.case_id, number=1)
    rows = others.values_list("conversation", "data").iterator()
    return {pk for pk, data in rows if data.get("reply") == first.data["reply"]}


def replays_of(conversations: Collection[int]) -> set[int]:
    """The trials of drafts that were promoted from these conversations, and what shares their replies."""
    trials = Conversation.objects.filter(
        run_case__case__promotion__conversation__in=conversations, run_case__version=None
    )
    checked_again = Conversation.objects.filter(replay_of__in=conversations)
    sources = Conversation.objects.filter(pk__in=conversations)
    return {
        *trials.values_list("pk", flat=True),
        *checked_again.values_list("pk", flat=True),
        *filter(None, sources.values_list("replay_of", flat=True)),
    }


def played_by(cases: Collection[int]) -> set[int]:
    played = Conversation.objects.filter(run_case__case__in=cases).values_list("pk", flat=True)
    return {*played, *Experiment.objects.filter(diagnosis__case__in=cases).values_list("pk", flat=True)}


def cases_quoting(conversation: Conversation) -> list[PurgeChoice]:
    """The cases that may hold its words and are not purged yet, the surest first."""
    links = dict.fromkeys(_ids(Promotion.objects.filter(conversation=conversation), "case"), Link.PROMOTED)
    finds = Promotion.objects.filter(conversation__in=simulations_of([conversation.pk]))
    links |= dict.fromkeys(_ids(finds, "case"), Link.SIMULATED)
    derived = _ids(conversation.diagnoses.exclude(saved_as=None), "saved_as")
    while fresh := (derived | _made_from(links)) - links.keys():
        links |= dict.fromkeys(fresh, Link.DERIVED)
    links |= dict.fromkeys(_repeating(conversation, links) - links.keys(), Link.REPEATS)
    cases = Case.objects.select_related("suite").in_bulk(links)
    return [
        PurgeChoice(cases[pk], link) for pk, link in links.items() if cases[pk].key != purged_key(cases[pk])
    ]


def linked_cases(conversations: Collection[int]) -> set[int]:
    """The cases that these conversations played, and those that were made from them."""
    found = _ids(Promotion.objects.filter(conversation__in=conversations), "case")
    found |= _ids(Case.objects.filter(results__conversations__in=conversations), "pk")
    while fresh := _made_from(found) - found:
        found |= fresh
    return found


def purged_key(case: Case) -> str:
    """An id may be made from the user's words, so it goes too."""
    return f"[purged]-{case.pk}"


def _made_from(cases: Collection[int]) -> set[int]:
    saved = Diagnosis.objects.filter(case__in=cases).exclude(saved_as=None)
    probes = Promotion.objects.filter(conversation__experiment__diagnosis__case__in=cases)
    return _ids(saved, "saved_as") | _ids(probes, "case") | _derived_from(cases)


def _derived_from(cases: Collection[int]) -> set[int]:
    """These have their questions' words in pieces, which no search for a whole message finds."""
    questions = set(Case.objects.filter(pk__in=cases).values_list("suite", "key"))
    derived = Case.objects.filter(
        suite__in={suite for suite, _key in questions}, draft__has_key="derived_from"
    )
    return {
        pk
        for pk, suite, keys in derived.values_list("pk", "suite", "draft__derived_from")
        if any((suite, key) in questions for key in keys)
    }


def _repeating(conversation: Conversation, linked: Collection[int]) -> set[int]:
    """Copies made by hand, or by export and import, have no link but their words."""
    # Once the conversation is purged, only its cases still know what was said.
    drafted = (turn.user for case in Case.objects.filter(pk__in=linked) for turn in case.draft_value().turns)
    messages = (*(turn.user for turn in conversation.played_turns()), *drafted)
    said = dict.fromkeys(message.strip().casefold() for message in messages)
    same = Q(results__conversations=conversation) if conversation.run_case_id else Q(pk=None)
    found = _ids(Case.objects.filter(same), "pk")
    telling = [text[:1000] for text in said if len(text) >= _TELLING][:_COMPARED]
    for text in telling:
        found |= _ids(Case.objects.filter(search_text__contains=text), "pk")
    return found | _frozen_with(telling) if telling else found


def _frozen_with(texts: Collection[str]) -> set[int]:
    """A draft that was reworded leaves the old words in its versions, which have no text to search."""
    as_stored = [json.dumps(text, ensure_ascii=False)[1:-1] for text in texts]
    unlike_draft = Version.objects.exclude(case__current=F("pk"), case__changed=False)
    found = set()
    for case_id, written in unlike_draft.values_list("case", "written").iterator():
        whole = json.dumps(written, ensure_ascii=False).casefold()
        if any(text in whole for text in as_stored):
            found.add(case_id)
    return found


def _ids(rows: QuerySet[Case] | QuerySet[Promotion] | QuerySet[Diagnosis], field: str) -> set[int]:
    return set(rows.values_list(field, flat=True))
