"""What goes into a reader and what comes out."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from pydantic import ValidationError

from cases.checks.base import Check
from cases.formats.errors import FormatError, explain, located
from cases.i18n import gettext as _
from cases.i18n import numeral
from cases.messages import short
from cases.script import MAX_CASES, Case, CaseFile, Scenario
from cases.terms import Term
from cases.transcript import Transcript

_TYPOGRAPHY = str.maketrans("‘’‚“”„–—", "'''\"\"\"--")  # What a word processor changes unasked.
_RECENT_NOTES = 10  # A test that lists multiply would repeat its notes.


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    asked_for: bool = True  # False for what came along in a folder, which may be anything.


@dataclass(frozen=True)
class Options:
    """What the person says where detection cannot know."""

    as_transcripts: bool = False
    expected_as_mentions: bool = False
    no_header: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)  # A heading's role; "" leaves the column out.
    encoding: str = ""  # Of the files that are not Unicode.


@dataclass(frozen=True)
class ImportNote:
    """Something that could not be carried over."""

    text: str
    file: str = ""
    place: str = ""

    def __str__(self) -> str:
        return located(self.text, self.file, self.place)


@dataclass
class Found:
    """All that one file holds."""

    name: str
    format: str = ""  # In the reader's language.
    cases: list[Case] = field(default_factory=list)
    scenarios: list[Scenario] = field(default_factory=list)
    transcripts: list[Transcript] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    notes: list[ImportNote] = field(default_factory=list)
    case_file: CaseFile | None = None
    made_up_ids: bool = False  # If so, a clash of ids is ours to settle, not the person's mistake.
    from_sheet: bool = False
    columns: set[str] = field(default_factory=set)  # The roles that its sheets have.
    always: tuple[Check, ...] | None = None  # The suite's checks, if a sheet has a column for them.
    base: str = ""  # Names the export that it was made from.
    _said: set[str] = field(default_factory=set, init=False, repr=False, compare=False)

    @property
    def settings(self) -> CaseFile | None:
        """Its `model_fields_set` are the suite's settings that the file gives."""
        return self.case_file or (None if self.always is None else CaseFile(convlab=1, always=self.always))

    def note(self, text: str, place: str = "") -> None:
        if (note := ImportNote(text, self.name, place)) not in self.notes[-_RECENT_NOTES:]:
            self.notes.append(note)

    def note_once(self, text: str, place: str = "") -> None:
        """For what would be said of every test in the file."""
        if text not in self._said:
            self._said.add(text)
            self.note(text, place)

    def note_setting(self, name: str, place: str = "") -> None:
        self.note_once(_("The setting “%(name)s” cannot be carried over.") % {"name": short(name)}, place)


def check_count(items: int) -> None:
    """Readers ask before they build the items, which is the slow part."""
    if items > MAX_CASES:
        cause = _("At most %(limit)s items can be imported at once.")
        raise FormatError(cause % {"limit": numeral(MAX_CASES)})


def id_from(text: str) -> str:
    """An id that stays the same when rows are reordered or an expectation changes."""
    plain = " ".join(unicodedata.normalize("NFC", text).casefold().translate(_TYPOGRAPHY).split())
    start = "-".join(re.findall(r"[^\W_]+", plain[:200])[:6])[:48].rstrip("-")
    return f"{start}-{hashlib.sha256(plain.encode(errors='replace')).hexdigest()[:6]}".lstrip("-")


@contextmanager
def reading(place: str = "", file: str = "") -> Iterator[None]:
    """Add the place to any refusal that has none yet."""
    try:
        yield
    except FormatError as error:
        error.place, error.file = error.place or place, error.file or file
        raise
    except ValidationError as error:
        raise FormatError(explain(error.errors()[0]), file, place) from None
