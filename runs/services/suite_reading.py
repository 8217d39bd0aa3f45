"""Switching a suite between literal and natural reading, and what that would change."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from cases import events
from cases.models import Suite
from cases.resolve import resolve
from cases.services import bulk
from cases.services.outdated_versions import frozen_scripts, mark_outdated
from cases.services.refreezing import Refreezing
from cases.services.seen import Seen
from cases.terms import Reading
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.jobs.task import Track, untracked
from runs.services.corrections.flips import Flips, flips_in
from runs.services.corrections.plan import Touched


class CannotSwitch(Exception):
    """The message is for the person who asked."""


@dataclass(frozen=True)
class SwitchEffect:
    flips: Flips
    reached: int  # Frozen cases that follow the suite's reading.
    pinned: int  # Those that keep another one of their own.


def other_reading(suite: Suite) -> Reading:
    return "literal" if suite.reading == "natural" else "natural"


def effect_of_switch(suite: Suite, report: Callable[[int, int], None]) -> SwitchEffect:
    """Tries every stored reply and example, so it belongs in a job."""
    before = suite.defaults()
    after = before.model_copy(update={"reading": other_reading(suite)})
    scripts = list(frozen_scripts(suite))
    touched = [
        Touched(pk, resolve(written, before), resolve(written, after))
        for pk, written in scripts
        if not written.reading
    ]
    pinned = sum(written.reading == before.reading for _pk, written in scripts)
    return SwitchEffect(flips_in(touched, report), len(touched), pinned)


def switch_reading(suite: Suite, seen: Seen, by: User | None, track: Track = untracked) -> Refreezing:
    """Switch, and return what only that has put behind. `seen` is the suite as the preview tried it."""
    with transaction.atomic():
        suite = bulk.lock_suite(suite)
        before = suite.defaults()
        if seen.changed_since(before):
            raise CannotSwitch(_("Nothing was switched: the suite has changed since it was tried."))
        # One that is behind already would take along changes that nobody has looked at here.
        current = suite.cases.filter(archived_at=None, current__isnull=False, behind=False)
        were_current = set(current.values_list("pk", flat=True))
        suite.reading = other_reading(suite)
        suite.save(update_fields=["reading"])
        mark_outdated(suite, track)
        event = events.READS_NATURALLY if suite.reading == "natural" else events.READS_LITERALLY
        audit.record(by, event(suite=suite.name), suite)
        behind = suite.cases.filter(behind=True).order_by("id").values_list("pk", flat=True)
        ids = [pk for pk in behind if pk in were_current]
        return Refreezing(ids=ids, seen=seen.with_own_change(before, suite.defaults()))
