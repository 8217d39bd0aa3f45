"""`convlab import --screen`."""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import IO

from cases.formats.errors import FormatError
from cases.formats.folders import files_at
from cases.formats.found import Options
from cases.formats.logs import LogFile, LogReader
from cases.values import storable
from convlab.commands import UsageError
from convlab.startup import start_django
from convlab.terminal import harmless

_PROGRESS_EVERY = 10_000


def screen(args: argparse.Namespace, options: Options) -> int:
    if args.freeze or args.add_as_new:
        raise UsageError("--screen reads conversations; --freeze and --add-as-new are for cases.")
    start_django()
    from convlab.imports.job import suite_named
    from review.services.screening import Screening
    from review.services.screening_report import ScreeningReport

    files = [
        LogFile(storable(path.as_posix()), partial(_open, path), asked_for)
        for path, asked_for in files_at(args.files).items()
    ]
    try:
        suite = suite_named(args.suite.strip())
        reader = LogReader(options, suite.language)
        screening = Screening(suite, None, sample=args.sample or 0, mask=args.mask, dry_run=args.dry_run)
        tally = screening.run(reader.read(files), _progress)
    except FormatError as error:
        raise UsageError(str(error)) from None
    report = ScreeningReport(screening, reader)
    lines = ["Not carried over:", *(f"  {note}" for note in report.notes())] if report.notes() else []
    lines += [
        report.headline(),
        *(f"  {label}: {count}" for label, count in report.reasons()),
        *report.remarks(),
    ]
    if args.dry_run:
        lines.append("This was a dry run; nothing was written.")
    else:
        lines.append(
            f"Imported into “{suite.name}”." if tally.changed else f"Nothing changed in “{suite.name}”."
        )
    for line in lines:
        print(harmless(line))
    if refusal := report.refusal():
        raise UsageError(refusal)
    return 0


def _progress(read: int) -> None:
    if read % _PROGRESS_EVERY == 0:
        print(f"Screened {read:,}", file=sys.stderr)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
