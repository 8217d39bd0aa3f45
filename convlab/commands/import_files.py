"""`convlab import`."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cases.formats.detect import FileReader
from cases.formats.errors import FormatError
from cases.formats.folders import referred_to, uploads_at
from cases.formats.found import Options
from cases.formats.sheets.columns import ROLES, plain
from cases.messages import short, with_choices
from cases.values import storable
from convlab.commands import UsageError
from convlab.startup import start_django
from convlab.terminal import harmless

if TYPE_CHECKING:
    from convlab.imports.outcome import ImportOutcome

_QUIET_BELOW = 2000  # Items; a smaller import is over before progress would help.


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a file, a folder or a zip file; the format is detected",
    )
    add("--suite", required=True, metavar="NAME", help="the suite, which is made if need be")
    add("--freeze", action="store_true", help="freeze each case that can be frozen")
    add(
        "--add-as-new",
        action="store_true",
        help="where an id is taken by a different case or scenario, add the file's under a new id",
    )
    add("--dry-run", action="store_true", help="say what would happen, and write nothing")
    add(
        "--as",
        dest="kind",
        choices=["transcripts"],
        help="read the files as conversations for the review queue",
    )
    add("--screen", action="store_true", help="take a whole log, and queue only what shows trouble")
    add(
        "--sample",
        type=_rate,
        metavar="RATE",
        help="with --screen, also queue this share of the rest, such as 0.01 (default: 0)",
    )
    add(
        "--mask",
        action="store_true",
        help="replace e-mail addresses, phone and account numbers in transcripts",
    )
    add(
        "--expected-as",
        choices=["judge", "mentions"],
        default="judge",
        help="the check for an expected answer",
    )
    add(
        "--column",
        action="append",
        default=[],
        metavar="HEADING=ROLE",
        help="say what a sheet's column means",
    )
    add(
        "--encoding",
        default="",
        type=_encoding,
        metavar="NAME",
        help="of the files that are not Unicode, such as windows-1250; the default is a guess",
    )


def run(args: argparse.Namespace) -> int:
    columns = dict(map(_column, args.column))
    options = Options(
        args.kind == "transcripts", args.expected_as == "mentions", False, columns, args.encoding
    )
    if args.screen:
        from convlab.commands.screen import screen

        return screen(args, options)
    if args.sample is not None:
        raise UsageError("--sample is a share of what screening leaves out, so it needs --screen.")
    reader = FileReader(options, referred_to, lambda: _language_of(args.suite.strip()))
    try:
        try:
            founds = reader.read(uploads_at(args.files))
        finally:  # A wrong guess may be why a file is refused.
            for name, encoding in () if args.encoding else reader.encodings.items():
                print(harmless(f"{name}: read as {encoding}, which is a guess. --encoding changes it."))
        if missing := [column for column in columns if plain(column) not in map(plain, reader.columns)]:
            raise UsageError(
                with_choices(f"No sheet has a column “{missing[0]}”.", missing[0], reader.columns)
            )
        start_django()
        from convlab.imports.job import Import

        with _progress() as on_progress:
            job = Import(
                args.suite.strip(),
                founds,
                freeze=args.freeze,
                mask=args.mask,
                add_as_new=args.add_as_new,
                on_progress=on_progress,
            )
            outcome = job.preview() if args.dry_run else job.run()
    except FormatError as error:
        raise UsageError(str(error)) from None
    for line in _report(outcome, args):
        print(harmless(line))
    return 0


def _language_of(suite: str) -> str:
    start_django()
    from cases.models import Suite

    return Suite.objects.filter(name=storable(suite)).values_list("language", flat=True).first() or "none"


def _rate(given: str) -> float:
    with suppress(ValueError):
        rate = float(given.removesuffix("%").replace(",", ".")) / (100 if given.endswith("%") else 1)
        if 0 <= rate <= 1:
            return rate
    raise argparse.ArgumentTypeError(f"“{given}” is no share. Give one from 0 to 1, such as 0.01.")


def _encoding(name: str) -> str:
    try:
        b"\xff".decode(name or "utf-8", "replace")
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(
            f"“{name}” is no encoding. Try windows-1252 or windows-1250."
        ) from None
    return name


def _column(given: str) -> tuple[str, str]:
    heading, equals, role = given.rpartition("=")
    if not equals:
        raise UsageError("--column takes HEADING=ROLE, such as Anfrage=user.")
    if role and role not in ROLES:
        raise UsageError(with_choices(f"A column cannot be “{role}”.", role, ROLES))
    return heading, role


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """One line that is rewritten on a terminal; elsewhere a line for each quarter."""
    last: tuple[str, int] | None = None
    live = sys.stderr.isatty()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        if total >= _QUIET_BELOW and last != (now := (stage, done * (100 if live else 4) // total)):
            last = now
            print(f"{stage.capitalize()} {done} of {total}", end="   \r" if live else "\n", file=sys.stderr)

    yield show
    if live and last:
        print(" " * 40, end="\r", file=sys.stderr)


def _report(outcome: "ImportOutcome", args: argparse.Namespace) -> Iterator[str]:
    plan = outcome.plan
    if outcome.notes:
        yield "Not carried over:"
        yield from (f"  {note}" for note in outcome.notes)
    if plan.clashes:
        yield "Clashes, left as they are:"
    for clash in plan.clashes:
        yield f"  {clash.kind} {clash.name}: {clash.why}"
        for place, in_file, here in clash.texts:
            yield f"    {place or 'It'} has “{in_file}” in the file and “{here}” here."
    if plan.replaced and not plan.add_as_new:
        yield "Replaced, since the id is the same (--add-as-new keeps both):"
        yield from (f"  {taken.stored.id}: {short(taken.here)}" for taken in plan.replaced)
    remarks = [
        (case.row.key, text)
        for case in plan.cases
        for text in (*case.problems, *case.contradictions, *case.remarks)
    ]
    remarks += [(scenario.row.key, text) for scenario in plan.scenarios for text in scenario.problems]
    if remarks:
        yield "To look at:"
        yield from (f"  {key}: {text}" for key, text in remarks)
    replacements = [
        replacement for arrival in outcome.arrivals if arrival.is_new for replacement in arrival.replacements
    ]
    if replacements and args.dry_run:
        yield "Masked:" if args.mask else "--mask would replace:"
        yield from (f"  {replacement.original} -> {replacement.placeholder}" for replacement in replacements)
    elif replacements:
        fate = "masked" if args.mask else "stored as they are, for want of --mask"
        yield f"E-mail addresses, phone and account numbers {fate}: {len(replacements)}."
    yield from outcome.summary()
    if args.dry_run:
        yield "This was a dry run; nothing was written."
    elif not outcome.changes_anything:
        yield f"Nothing changed in “{plan.suite.name}”."
    else:
        drafts = not args.freeze and any(case.row.changed for case in plan.cases)
        yield f"Imported into “{plan.suite.name}”." + (
            " Drafts gate once frozen: add --freeze." if drafts else ""
        )
