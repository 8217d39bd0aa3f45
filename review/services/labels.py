"""People's answers to what a judge was asked. They stand beside a run's verdicts and never replace them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from django.db.models import Exists, Max, OuterRef
from django.utils import timezone

from cases.checks.judged import Judged
from cases.checks.registry import Not
from cases.checks.results import Result
from cases.values import Verdict
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import batches
from review import events
from review.models import JudgedReply, Label, Opinion
from review.services import opinions
from runs.engine.played import PlayedTurn
from runs.models import Conversation, JudgeVerdict, TargetSnapshot

_POOL = 2000  # A blind sample is drawn from this many of a judge's newest conversations.
_BATCH = 25


@dataclass(frozen=True)
class Ruling:
    """A clear verdict that a run recorded. `holds` is the judge's own answer, before any `not`."""

    conversation: Conversation
    turn: PlayedTurn
    sentence: str
    holds: bool
    result: Result

    @cached_property
    def digest(self) -> str:
        return opinions.digest(self.conversation, self.turn.number, self.sentence)

    @property
    def key(self) -> str:
        return JudgedReply(turn=self.turn.number, digest=self.digest).key


def rulings(conversation: Conversation) -> list[Ruling]:
    if conversation.purged_at or not (conversation.run and conversation.run.judge_id):
        return []
    found = (ruling for turn in conversation.played_turns() for ruling in _of_turn(conversation, turn))
    return list({ruling.key: ruling for ruling in found}.values())


def labels_on(conversation: Conversation) -> dict[str, list[Label]]:
    """By the key of their ruling."""
    found: dict[str, list[Label]] = {}
    for label in Label.objects.filter(reply__conversation=conversation).select_related("reply", "by"):
        found.setdefault(label.reply.key, []).append(label)
    return found


@transaction.atomic
def label(ruling: Ruling, by: User, holds: bool | None, *, blind: bool = False) -> None:
    """Store, change or (with None) withdraw one person's answer. Only a first answer can be blind."""
    conversation, number = ruling.conversation, ruling.turn.number
    reply = opinions.judged_reply(conversation, number, ruling.sentence)
    if holds is None:
        reply.labels.filter(by=by).delete()
    else:
        given, _ = Label.objects.get_or_create(reply=reply, by=by, defaults={"holds": holds, "blind": blind})
        changed = reply.labels.filter(pk=given.pk).exclude(holds=holds)
        changed.update(holds=holds, blind=False, created_at=timezone.now())
        recorded = {
            "verdict": (Verdict.PASS if ruling.holds else Verdict.FAIL).value,
            "reason": ruling.result.reason.dump(),
        }
        judge = conversation.run.judge if conversation.run else None
        Opinion.objects.update_or_create(reply=reply, judge=judge, defaults=recorded)
    event = events.UNLABELLED if holds is None else events.LABELLED
    audit.record(by, event(turn=number, number=conversation.pk), conversation)


def draw_blind(judge: TargetSnapshot, by: User) -> Ruling | None:
    """A random ruling of this judge that the person has not labelled, whichever way it went."""
    uses = JudgeVerdict.conversations.through.objects
    used = uses.filter(conversation=OuterRef("pk"))
    judged = Conversation.objects.filter(Exists(used), run__judge=judge, purged_at=None, state="done")
    pool = uses.filter(conversation__in=judged.order_by("-id").values("pk")[:_POOL])
    # One conversation for each verdict, however many repeats share it.
    ids = list({row["newest"] for row in pool.values("judgeverdict").annotate(newest=Max("conversation"))})
    random.shuffle(ids)
    done = set(
        Label.objects.filter(by=by, reply__opinions__judge=judge).values_list("reply__digest", flat=True)
    )
    for some in batches(ids, _BATCH):
        batch = Conversation.objects.filter(pk__in=some).select_related("run")
        unlabelled = [
            ruling
            for conversation in batch.prefetch_related("turns")
            for ruling in rulings(conversation)
            if ruling.digest not in done
        ]
        if unlabelled:
            return random.choice(unlabelled)
    return None


def try_judge(judge: TargetSnapshot, by: User) -> None:
    """Have a worker ask this judge about every labelled reply whose text is still there."""
    labelled = JudgedReply.objects.filter(labels__isnull=False, conversation__purged_at=None).distinct()
    opinions.request(judge, labelled.order_by("id").values_list("pk", flat=True))
    audit.record(by, events.TRIED_JUDGE(judge=judge.name), judge.target or judge)


def stop_trying(judge: TargetSnapshot) -> None:
    Opinion.objects.filter(judge=judge, verdict="", urgent=False).delete()


def _of_turn(conversation: Conversation, turn: PlayedTurn) -> Iterator[Ruling]:
    for result in (*turn.results, *turn.goal):
        check, holds = result.check, result.verdict == Verdict.PASS
        while isinstance(check, Not):
            check, holds = check.value, not holds
        if isinstance(check, Judged) and result.verdict != Verdict.ERROR:
            yield Ruling(conversation, turn, check.value, holds, result)
