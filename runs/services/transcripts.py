"""Real conversations on their way into the review queue, and out again as transcripts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from cases.formats.masking import Masker, Replacement
from cases.i18n import gettext_noop
from cases.models import Suite
from cases.reasons import define
from cases.transcript import Exchange, Transcript
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import batches
from runs.engine.played import PlayedTurn
from runs.models import Conversation, Turn
from runs.services.identities import Identity, identity_of, names_a_look_alike, pseudonym

ADDED = define("conversations.added", gettext_noop("Added real conversations to %(suite)s: %(count)s"))

_BATCH = 200


@dataclass
class Arrival:
    transcript: Transcript  # As it will be stored.
    replacements: list[Replacement]  # What masking finds in it, whether or not that was asked for.
    identity: Identity
    local_id: bool  # Its id only tells it from the others in its file, like a sheet's 1, 2, 3.
    is_new: bool = True
    differs: bool = False  # Its id is known, but with another text.
    pk: int | None = None
    reason: str = Conversation.ReviewReason.ESCALATION
    suspected_turn: int | None = None
    turns: Sequence[PlayedTurn] = ()  # With their results, if it was screened.


def arrival(transcript: Transcript, masker: Masker, *, mask: bool, local_id: bool = False) -> Arrival:
    masked, replacements = masker.mask(transcript)
    if masked.outside_id != transcript.outside_id:
        # One placeholder would make all conversations that go by an address or a number the same one.
        masked = masked.model_copy(update={"outside_id": pseudonym(transcript.outside_id)})
    return Arrival(
        masked if mask else transcript, replacements, identity_of(transcript, replacements), local_id
    )


def recognise(suite: Suite, arrivals: Sequence[Arrival]) -> None:
    """Mark those that the suite already has, or that come twice."""
    by_print: dict[str, dict[str, int | None]] = defaultdict(dict)  # Then by the prints of its details.
    by_id: dict[str, int | None] = {}
    for batch in batches(arrivals if suite.pk else (), _BATCH):
        stored = suite.conversations.exclude(fingerprint="").filter(
            fingerprint__in=[one for arriving in batch for one in arriving.identity.fingerprints]
        )
        for fingerprint, details, pk in stored.values_list("fingerprint", "detail_prints", "pk"):
            by_print[fingerprint][details] = pk
        ids = [arriving.transcript.outside_id for arriving in batch]
        by_id.update(
            suite.conversations.exclude(outside_id="")
            .filter(outside_id__in=ids)
            .values_list("outside_id", "pk")
        )
    for arrival in arrivals:
        id, own = arrival.transcript.outside_id, arrival.identity
        alike = [known for one in own.fingerprints for known in by_print.get(one, {}).items()]
        if same := [pk for details, pk in alike if own.has_details(details)]:
            arrival.is_new, arrival.pk = False, same[0]
        elif id in by_id and (not arrival.local_id or names_a_look_alike(id)):
            arrival.is_new, arrival.differs, arrival.pk = False, True, by_id[id]
        else:
            # In an export, only its id will tell a conversation from one that reads alike.
            if id in by_id or (alike and not id):
                id = own.set_apart(id, alike=bool(alike))
                arrival.transcript = arrival.transcript.model_copy(update={"outside_id": id})
            by_print[own.fingerprints[0]][own.details] = None
            by_id |= {id: None} if id else {}


@transaction.atomic
def store(
    suite: Suite,
    arrivals: Sequence[Arrival],
    by: User | None,
    step: Callable[[int], None] = lambda count: None,
) -> None:
    """Queue those that are new. `step` is told how many more are done."""
    Suite.objects.select_for_update(no_key=True).get(pk=suite.pk)  # The same one may be posted twice at once.
    recognise(suite, arrivals)
    for batch in batches(arrivals, _BATCH):
        write(suite, [arriving for arriving in batch if arriving.is_new])
        step(len(batch))
    if count := sum(arrival.is_new for arrival in arrivals):
        audit.record(by, ADDED(suite=suite.name, count=count), suite)


def played_turns(transcript: Transcript) -> list[PlayedTurn]:
    exchanges = enumerate(transcript.exchanges, 1)
    return [
        PlayedTurn(number=number, user=exchange.user, reply=exchange.reply) for number, exchange in exchanges
    ]


def write(suite: Suite, arrivals: list[Arrival]) -> None:
    """Store new ones, with the suite locked."""
    rows, turns = [], []
    for arrival in arrivals:
        row = Conversation(
            suite=suite,
            source=Conversation.Source.IMPORTED,
            state=Conversation.State.DONE,
            review_reason=arrival.reason,
            suspected_turn=arrival.suspected_turn,
            fingerprint=arrival.identity.fingerprints[0],
            detail_prints=arrival.identity.details,
            **arrival.transcript.model_dump(include={"goal", "system", "outside_id", "happened_at"}),
        )
        rows.append(row)
        turns += [Turn.of(row, turn) for turn in arrival.turns or played_turns(arrival.transcript)]
    Conversation.objects.bulk_create(rows)
    Turn.objects.bulk_create(turns, 1000)
    for arriving, row in zip(arrivals, rows, strict=True):
        arriving.pk = row.pk


def queued(suite: Suite) -> QuerySet[Conversation]:
    """What came to the review queue, decided or not, and still has its text."""
    return suite.conversations.exclude(review_reason="").filter(purged_at=None).order_by("id")


def transcripts_of(suite: Suite) -> Iterator[Transcript]:
    for row in queued(suite).prefetch_related("turns").iterator(_BATCH):
        yield Transcript(
            exchanges=tuple(Exchange(user=turn.user, reply=turn.reply) for turn in row.played_turns()),
            system=row.system,
            goal=row.goal,
            outside_id=row.outside_id,
            happened_at=row.happened_at,
        )
