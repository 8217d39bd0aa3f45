"""Which of a suite's cases a gate plays."""

from collections.abc import Collection, Mapping

from cases.i18n import gettext as _
from cases.messages import with_suggestion
from cases.values import Text, Value


class Selection(Value):
    """A case must get through each filter that is there."""

    cases: tuple[Text, ...] | None = None
    tags: tuple[Text, ...] | None = None  # Any one will do.
    rerun: tuple[Text, ...] | None = None  # Ids from an earlier run, which may have gone since.

    @property
    def partial(self) -> bool:
        return (self.cases, self.tags, self.rerun) != (None, None, None)

    def pick(self, tags_by_id: Mapping[str, Collection[str]]) -> set[str]:
        """The ids to play. A ValueError names a case or tag that was asked for and does not exist."""
        picked = set(tags_by_id)
        for id in self.cases or ():
            if id not in picked:
                raise ValueError(with_suggestion(_("There is no case “%(id)s”.") % {"id": id}, id, picked))
        for ids in (self.cases, self.rerun):
            if ids is not None:
                picked.intersection_update(ids)
        if self.tags is not None:
            picked = {id for id in picked if set(self.tags).intersection(tags_by_id[id])}
            # With nothing picked the run is incomplete anyway; beside a right tag, a typo would go unseen.
            known = {tag for tags in tags_by_id.values() for tag in tags}
            for tag in self.tags if picked else ():
                if tag not in known:
                    message = _("No case has the tag “%(tag)s”.") % {"tag": tag}
                    raise ValueError(with_suggestion(message, tag, known))
        return picked
