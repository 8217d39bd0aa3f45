"""What a page showed when it offered to freeze, so that nothing newer is frozen unseen."""

from collections.abc import Iterable

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import AwareDatetime, BaseModel

from cases.models import Case, Suite, Version
from cases.script import SuiteDefaults
from convlab.web.form_base import digest

_OTHER_DEFAULTS = ""


class Seen(BaseModel):
    at: AwareDatetime  # For the drafts that "all that match" reaches past the page.
    revisions: dict[int, int]
    defaults: dict[str, str]  # A digest for each of the suite's terms, and one for all else that it gives.

    @classmethod
    def of(cls, suite: Suite, cases: Iterable[Case] = ()) -> "Seen":
        revisions = {case.pk: case.revision for case in cases}
        return cls(at=timezone.now(), revisions=revisions, defaults=_digests(suite.defaults()))

    def __str__(self) -> str:
        return self.model_dump_json()

    def changed_since(self, defaults: SuiteDefaults) -> set[str]:
        return {key for key, _digest in self.defaults.items() ^ _digests(defaults).items()}

    def with_own_change(self, before: SuiteDefaults, after: SuiteDefaults) -> "Seen":
        """What people change themselves, they have seen."""
        now = _digests(after)
        own = {key for key, _digest in _digests(before).items() ^ now.items()} - self.changed_since(before)
        kept = {key: value for key, value in self.defaults.items() if key not in own}
        return self.model_copy(update={"defaults": kept | {key: now[key] for key in own & now.keys()}})

    def draft_objection(self, case: Case) -> str:
        revision = self.revisions.get(case.pk)
        unchanged = case.updated_at <= self.at if revision is None else case.revision == revision
        if unchanged:
            return ""
        if case.updated_by:
            return _("%(name)s has changed its draft meanwhile. Look at it first.") % {
                "name": case.updated_by
            }
        return _("Its draft was changed meanwhile. Look at it first.")


def defaults_objection(changed: set[str], version: Version) -> str:
    """For a version that is about to follow its case's current one. `changed` is from `changed_since`."""
    scripts = [held.script for held in (version, version.case.current) if held and changed]
    used = {digest(term["name"]) for script in scripts for term in script.get("terms", ())}
    if changed & {_OTHER_DEFAULTS, *used}:
        return _("Its terms or the suite’s settings were changed meanwhile. Look at them first.")
    return ""


def _digests(defaults: SuiteDefaults) -> dict[str, str]:
    others = defaults.model_dump_json(exclude={"terms"})
    return {_OTHER_DEFAULTS: digest(others), **{digest(term.name): digest(term) for term in defaults.terms}}
