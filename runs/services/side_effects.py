"""Diagnoses and simulations send many messages that nobody wrote, so they ask first where those do things."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from runs.models import Target, TargetSnapshot
from runs.services.start_run import CannotStart


def with_side_effects(assistants: Iterable[Target | TargetSnapshot]) -> str:
    """Their names. A mark that was set after a run counts for that run's snapshot too."""
    return ", ".join(
        assistant.name
        for assistant in assistants
        if any(
            row and row.settings.get("side_effects")
            for row in (assistant, getattr(assistant, "target", None))
        )
    )


def refuse_side_effects(assistants: Iterable[Target | TargetSnapshot]) -> None:
    if names := with_side_effects(assistants):
        raise CannotStart(
            _("%(names)s really does things, such as cancelling orders. Allow side effects to start.")
            % {"names": names}
        )
