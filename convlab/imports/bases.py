"""A file's base: what it held when it was exported or last imported, which tells its edits from the rest.

A file names its export in one line, and the suite keeps what that export held. It is kept in parts (cases,
scenarios, terms, single settings), each under the digest of its content, so that exports share most of them.
"""

import hashlib
import json
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, Generic, TypeVar

from django.db import transaction
from django.utils import timezone

from cases.formats.found import Found
from cases.formats.sheets.edits import with_cell, with_edits
from cases.models import Export, ImportedCopy, Snapshot, Suite
from cases.script import Case, CaseFile, Scenario
from cases.services.bulk import lock_suite
from cases.services.export import case_file
from cases.services.term_rename import Rename
from cases.terms import Term
from cases.values import Value
from convlab.accounts.models import User
from convlab.bulk_sql import batches

SETTINGS = tuple(
    name
    for name in CaseFile.model_fields
    if name not in ("convlab", "suite", "base", "terms", "cases", "scenarios")
)


class Setting(Value):
    """One of a suite's settings."""

    name: str
    value: Any

    @classmethod
    def of(cls, file: CaseFile, name: str) -> "Setting":
        return cls(name=name, value=file.model_dump(mode="json", by_alias=True, include={name})[name])

    def in_file(self) -> CaseFile:
        return CaseFile.model_validate({"convlab": 1, self.name: self.value})


Part = TypeVar("Part", Case, Scenario, Term, Setting)
_AnyPart = Case | Scenario | Term | Setting


def exported(suite: Suite, by: User | None, format: str, *, drafts: bool) -> CaseFile:
    """The suite as a file that names its base. An export that only repeats the last one is the same file."""
    file = case_file(suite, drafts=drafts)
    parts: list[_AnyPart] = [*(Setting.of(file, name) for name in SETTINGS), *_listed(file)]
    digests = {_key(part): _digest(part.dump()) for part in parts}
    series = {"by": by, "format": format, "drafts": drafts}
    content = _digest([by and by.pk, format, drafts, digests])
    with transaction.atomic():
        lock_suite(suite)
        for number in count():
            token = _digest([content, number])[:12]
            new = Export(suite=suite, token=token, parts=digests, **series)
            export = suite.exports.filter(token=token).first() or new
            if export is new:
                break
            overtaken = suite.exports.filter(pk__gt=export.pk, **series).exists()
            if export.parts == digests and not (overtaken or export.renames or export.copies.exists()):
                break
        export.times += 1
        export.save()
        _store(suite, {digests[_key(part)]: part for part in parts})
    return file.model_copy(update={"base": export.token})


@dataclass(frozen=True)
class History(Generic[Part]):
    """One part as a file has it and had it, with terms called what they are called today."""

    now: Part
    is_known: bool  # The file has had it before.
    is_edited: bool  # Since the export or the file's last import.
    is_touched: bool  # It is edited, or was in an earlier import.
    exported: Part | None = None  # None if it is not known, or was purged.
    last: Part | None = None
    # As a file of another name had it, which may be this one before "Save as".
    elsewhere: Mapping[str, Part] = field(default_factory=dict)


class Base:
    """The base of one file in one suite."""

    def __init__(self, export: Export, found: Found, by: User | None) -> None:
        self.export, self._found = export, found
        self._renames = [Rename.model_validate(rename) for rename in export.renames]
        self._taken: dict[str, _AnyPart] = {}
        copies = list(export.copies.order_by("-imported_at")) if export.pk else []
        self._snapshots = _snapshots(export, copies)
        name, by_id = posixpath.basename(found.name)[-200:], by and by.pk
        own = next((copy for copy in copies if (copy.name, copy.by_id) == (name, by_id)), None)
        earlier = own or next(filter(self._continues, copies), None)
        self._copy = own or ImportedCopy(export=export, name=name, by=by)
        self._last = earlier.parts if earlier else {}
        mine = (copy for copy in copies if copy.by_id == by_id)
        self._maybe_own = [] if earlier or export.times > 1 else list(mine)

    @classmethod
    def of(cls, found: Found, suite: Suite, by: User | None) -> "Base | None":
        """None if the file names no base, or one of another suite."""
        export = suite.exports.filter(token=found.base).first() if suite.pk and found.base else None
        return cls(export, found, by) if export else None

    @cached_property
    def settings(self) -> list[Setting]:
        """A setting that the file leaves out is as it was exported."""
        file = self._found.settings
        given = (Setting.of(file, name) for name in SETTINGS) if file else ()
        chosen = (
            setting if file and setting.name in file.model_fields_set else self._exported(setting)
            for setting in given
        )
        return [setting for setting in chosen if setting]

    @cached_property
    def edits_defaults(self) -> bool:
        """Whether the file has ever changed a term or a setting."""
        return any(self.history(term).is_touched for term in self._found.terms) or any(
            self.history(setting).is_touched for setting in self.settings
        )

    def history(self, part: Part) -> History[Part]:
        key = _key(part)
        part, digest = self._whole(part)
        last = self._last.get(key) or self.export.parts.get(key)
        edited = digest != last
        if not (edited or key in self._last):
            return History(self._today(part), is_known=True, is_edited=False, is_touched=False)
        others = ((copy.name, self._earlier(part, copy.parts.get(key))) for copy in self._maybe_own)
        return History(
            self._today(part),
            is_known=last is not None,
            is_edited=edited,
            is_touched=True,
            exported=self._earlier(part, self.export.parts.get(key)),
            last=self._earlier(part, last),
            elsewhere={name: other for name, other in others if other},
        )

    def take(self, part: Part) -> None:
        """The suite has the edits in this part, so the file's next import starts from them."""
        self._taken[_key(part)] = self._whole(part)[0]

    def save(self) -> None:
        if self._taken or (self._last and not self._copy.pk):
            digests = {key: _digest(part.dump()) for key, part in self._taken.items()}
            _store(self.export.suite, {digests[key]: part for key, part in self._taken.items()})
            self._copy.parts, self._copy.imported_at = self._last | digests, timezone.now()
            self._copy.save()

    def _continues(self, copy: ImportedCopy) -> bool:
        """A file that has at least half of another's edits was made from it."""
        edits = {key: digest for key, digest in copy.parts.items() if digest != self.export.parts.get(key)}
        kept = sum(self._digests.get(key) == digest for key, digest in edits.items())
        return kept > 0 and 2 * kept >= len(edits)

    @cached_property
    def _digests(self) -> dict[str, str]:
        parts: list[Any] = [*self.settings, *_listed(self._found)]
        return {_key(part): self._whole(part)[1] for part in parts}

    def _whole(self, part: Part) -> tuple[Part, str]:
        """The part with what its sheet could not hold, and the digest of that."""
        if not self._found.case_file:
            whole = self._exported(part)
            if whole and not isinstance(part, Setting):
                part = with_edits(whole, part, workbook=self.export.format == "xlsx")
            elif isinstance(whole, Setting) and whole.name == "always" and self._found.always is not None:
                checks = with_cell(whole.in_file().always, self._found.always)
                part = part.model_copy(update={"value": [check.written() for check in checks]})
        return part, _digest(part.dump())

    def _exported(self, like: Part) -> Part | None:
        return self._snapshot(like, self.export.parts.get(_key(like)))

    def _snapshot(self, like: Part, digest: str | None) -> Part | None:
        return type(like).model_validate(self._snapshots[digest]) if digest in self._snapshots else None

    def _earlier(self, like: Part, digest: str | None) -> Part | None:
        snapshot = self._snapshot(like, digest)
        return snapshot and self._today(snapshot)

    def _today(self, part: Part) -> Part:
        for rename in self._renames:
            part = _renamed(part, rename)
        return part


def adopt(suite: Suite, found: Found, left_out: Iterable[Case | Scenario]) -> None:
    """Keep the base of another suite's export, so that from now on the file is merged here too."""
    file = found.case_file
    settings = [Setting.of(file, name) for name in SETTINGS] if file else []
    skipped = set(map(_key, left_out))
    parts = [part for part in (*settings, *_listed(found)) if _key(part) not in skipped]
    digests = {_key(part): _digest(part.dump()) for part in parts}
    export, _made = suite.exports.get_or_create(token=found.base, defaults={"drafts": True, "parts": {}})
    export.parts |= digests  # An export may have been split into several files.
    export.save()
    _store(suite, {digests[_key(part)]: part for part in parts})


def name_of(part: _AnyPart) -> str:
    return part.id if isinstance(part, Case | Scenario) else part.name


def _listed(file: Found | CaseFile) -> Iterator[_AnyPart]:
    yield from file.terms
    yield from file.cases
    yield from file.scenarios


def _renamed(part: Part, rename: Rename) -> Part:
    if isinstance(part, Term):
        name = "group" if rename.of_group else "name"
        return part.model_copy(update={name: rename.new}) if getattr(part, name) == rename.old else part
    if isinstance(part, Setting):
        file = part.in_file()
        return Setting.of(file.model_copy(update={"always": rename.in_checks(file.always)}), part.name)
    return rename.applied_to(part)


def _store(suite: Suite, parts: Mapping[str, _AnyPart]) -> None:
    stored = set(suite.snapshots.values_list("digest", flat=True))
    cases = dict(suite.cases.values_list("key", "pk"))
    snapshots = (
        Snapshot(
            suite=suite,
            digest=digest,
            case_id=cases.get(part.id) if isinstance(part, Case) else None,
            data=part.dump(),
        )
        for digest, part in parts.items()
        # A purge finds a snapshot by its case.
        if digest not in stored and (not isinstance(part, Case) or part.id in cases)
    )
    Snapshot.objects.bulk_create(snapshots, 500)


def _snapshots(export: Export, copies: list[ImportedCopy]) -> dict[str | None, Any]:
    digests = list({*export.parts.values(), *(digest for copy in copies for digest in copy.parts.values())})
    rows = (export.suite.snapshots.filter(digest__in=batch) for batch in batches(digests))
    return {digest: data for batch in rows for digest, data in batch.values_list("digest", "data")}


def _key(part: _AnyPart) -> str:
    """A digest, because a case's id may be made from words that a purge must be able to remove."""
    return _digest([type(part).__name__, name_of(part)])


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:20]
