"""Suites, targets and cases as commands and the API name them."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cases.messages import with_suggestion
from cases.models import Suite
from cases.values import storable
from runs.engine.selection import Selection
from runs.models import Target
from runs.services.start_run import CannotStart


def suite_named(name: str) -> Suite:
    return _named(Suite.objects.active(), name, _("There is no suite “%(name)s”."))


def target_named(name: str) -> Target:
    return _named(Target.objects.active(), name, _("There is no target “%(name)s”."))


def selected_keys(suite: Suite, selection: Selection) -> set[str] | None:
    """The ids of the frozen cases that the selection picks, or None for the whole suite."""
    if not selection.partial:
        return None
    if draft := suite.cases.filter(archived_at=None, current=None, key__in=selection.cases or ()).first():
        raise CannotStart(_("The case “%(id)s” is only a draft. Freeze it first.") % {"id": draft.key})
    tags: dict[str, list[str]] = {}
    for key, tag in suite.cases.filter(archived_at=None, current__isnull=False).values_list(
        "key", "tags__name"
    ):
        tags.setdefault(key, []).extend([tag] if tag else [])
    try:
        return selection.pick(tags)
    except ValueError as error:
        raise CannotStart(str(error)) from None


def _named(rows: QuerySet[Any], name: str, missing: str) -> Any:
    if found := rows.filter(name=storable(name)).first():
        return found
    raise CannotStart(with_suggestion(missing % {"name": name}, name, rows.values_list("name", flat=True)))
