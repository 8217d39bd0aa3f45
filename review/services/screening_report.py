"""What a screening did, for the terminal, the page and the API."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cases.formats.found import ImportNote
from cases.formats.logs import LogReader
from cases.i18n import numeral
from review.services.screening import Screening
from runs.models import Conversation


@dataclass(frozen=True)
class ScreeningReport:
    screening: Screening
    reader: LogReader

    def headline(self) -> str:
        tally = self.screening.tally
        line = ngettext(
            "%(read)s conversation screened: %(queued)s queued for review.",
            "%(read)s conversations screened: %(queued)s queued for review.",
            tally.read,
        )
        return line % {"read": numeral(tally.read), "queued": numeral(tally.queued.total())}

    def reasons(self) -> list[tuple[str, int]]:
        queued = self.screening.tally.queued.most_common()
        return [(str(Conversation.ReviewReason(reason).label), count) for reason, count in queued]

    def remarks(self) -> list[str]:
        tally, screener = self.screening.tally, self.screening.screener
        counted = (
            (
                _("Counted, but not stored: %(count)s."),
                tally.read - tally.queued.total() - tally.waiting_already,
            ),
            (_("Already in the review queue: %(count)s."), tally.waiting_already),
            (_("Known from before, and not counted again: %(count)s."), tally.known),
            (
                _("E-mail addresses, phone and account numbers masked: %(count)s.")
                if self.screening.mask
                else _("E-mail addresses, phone and account numbers left unmasked: %(count)s."),
                tally.details,
            ),
        )
        lines = [line % {"count": numeral(count)} for line, count in counted if count]
        if not screener.has_rivals:
            lines.append(_("The suite has no rival terms, so no constraint was checked."))
        for check in screener.left_out:
            line = _("Not checked, since a log does not show it: %(check)s")
            lines.append(line % {"check": check.describe()})
        return lines

    def refusal(self) -> str:
        """Empty if every entry was read."""
        count = self.reader.unreadable
        line = ngettext(
            "%(count)s entry could not be read. Mend it and send the log again; nothing counts twice.",
            "%(count)s entries could not be read. Mend them and send the log again; nothing counts twice.",
            count,
        )
        return line % {"count": numeral(count)} if count else ""

    def notes(self) -> list[ImportNote]:
        guess = _("It was read as %(encoding)s, which is a guess.")
        guesses = [
            ImportNote(guess % {"encoding": name}, file) for file, name in self.reader.encodings.items()
        ]
        return [*self.reader.faults, *self.reader.notes.values(), *guesses]

    def data(self) -> dict[str, Any]:
        tally = self.screening.tally
        return {
            "read": tally.read,
            "known": tally.known,
            "queued": dict(tally.queued),
            "unreadable": self.reader.unreadable,
            "notes": [*map(str, self.notes()), *self.remarks()],
        }
