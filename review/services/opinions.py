"""Questions for a judge. Pages only store them; a worker asks (see `review.services.ask_judge`)."""

import hashlib
from collections.abc import Iterable

from django.db import transaction

from cases.i18n import gettext_noop
from cases.reasons import define
from cases.values import Verdict
from convlab.bulk_sql import batches
from convlab.jobs.queue import enqueue
from review.models import JudgedReply, Opinion
from runs.engine.judge import question
from runs.models import Conversation, TargetSnapshot

_PER_JOB = 16

PURGED = define("review.purged", gettext_noop("the text of the conversation was purged"))


def digest(conversation: Conversation, turn: int, sentence: str) -> str:
    """Equal wherever a judge is asked the same, as it is in the repeats of a steady assistant."""
    reference = conversation.run.reference if conversation.run else ""
    shown = question(sentence, conversation.played_turns()[:turn], reference)
    return hashlib.sha256(shown.encode()).hexdigest()


def judged_reply(conversation: Conversation, turn: int, sentence: str) -> JudgedReply:
    return JudgedReply.objects.get_or_create(
        conversation=conversation,
        turn=turn,
        digest=digest(conversation, turn, sentence),
        defaults={"sentence": sentence},
    )[0]


def about(conversation_id: int, turn: int, judge: TargetSnapshot) -> dict[str, Opinion]:
    """What the judge has said, or is about to say, of one reply; by property."""
    rows = Opinion.objects.filter(judge=judge, reply__conversation=conversation_id, reply__turn=turn)
    return {opinion.reply.sentence: opinion for opinion in rows.select_related("reply")}


@transaction.atomic
def request(judge: TargetSnapshot, reply_ids: Iterable[int], *, urgent: bool = False) -> None:
    """Queue the questions to which this judge has not given a clear answer yet."""
    for batch in batches(list(reply_ids), _PER_JOB):
        asked = Opinion.objects.filter(judge=judge, reply__in=batch)
        asked.filter(verdict=Verdict.ERROR).delete()
        if new := set(batch) - set(asked.values_list("reply", flat=True)):
            rows = (Opinion(reply_id=pk, judge=judge, urgent=urgent) for pk in sorted(new))
            Opinion.objects.bulk_create(rows, ignore_conflicts=True)
            ids = asked.filter(reply__in=new).values_list("pk", flat=True)
            enqueue("review.ask_judge_urgently" if urgent else "review.ask_judge", *ids)
