"""`convlab derive`."""

import argparse
import sys
from pathlib import Path

from cases.analysis.problems import term_problems
from cases.derive.proposals import Derived, derive
from cases.formats import casefile
from cases.formats.detect import FileReader
from cases.formats.errors import FormatError
from cases.formats.found import Options, Upload
from cases.messages import short
from cases.script import CaseFile
from convlab.commands import UsageError
from convlab.commands.arguments import whole_number
from convlab.commands.files import read_file, write_out
from convlab.terminal import harmless


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a case file or spreadsheet with single questions")
    add("--suite", metavar="NAME", help="a stored suite, in place of a file")
    add(
        "--limit",
        type=whole_number(1),
        metavar="N",
        help="the most proposals (default: one a question, 30 to 100)",
    )


def run(args: argparse.Namespace) -> int:
    if (args.file is None) == (args.suite is None):
        raise UsageError("Give either a FILE or --suite NAME.")
    file, derived = (
        _from_suite(args.suite, args.limit) if args.file is None else _from_file(args.file, args.limit)
    )
    taken = {case.id for case in file.cases}
    proposals = tuple(case for case in derived.proposals if case.id not in taken)
    update = {"base": "", "terms": file.terms or derived.suggested, "cases": proposals, "scenarios": ()}
    write_out([casefile.write_yaml(file.model_copy(update=update)).encode()])
    notes = [
        f"Skipped {question.id} (“{short(question.turns[0].user, 80)}”): {reason}"
        for question, reason in derived.skipped
    ]
    if derived.suggested:
        names = ", ".join(term.name for term in derived.suggested)
        notes.append(f"There were no terms, so the file suggests these. Check them: {names}")
    notes.append(f"Proposals: {len(proposals)}. Questions skipped: {len(derived.skipped)}.")
    print("\n".join(map(harmless, notes)), file=sys.stderr)
    return 0


def _from_file(path: Path, limit: int | None) -> tuple[CaseFile, Derived]:
    reader = FileReader(Options())
    try:
        founds = reader.read([Upload(str(path), read_file(path))])
    except FormatError as error:
        raise UsageError(str(error)) from None
    notes = [str(note) for found in founds for note in found.notes]
    notes += [
        f"{name} was read as {encoding}, which is a guess." for name, encoding in reader.encodings.items()
    ]
    print("".join(f"{harmless(note)}\n" for note in notes), end="", file=sys.stderr)
    held = {
        "cases": tuple(case for found in founds for case in found.cases),
        "terms": tuple(term for found in founds for term in found.terms),
    }
    settings = next((found.settings for found in founds if found.settings), CaseFile(convlab=1))
    file = settings.model_copy(update=held)
    if trouble := term_problems(file.terms):
        raise UsageError(f"{path}: {trouble[0]}")
    return file, derive(file, limit)


def _from_suite(name: str, limit: int | None) -> tuple[CaseFile, Derived]:
    from convlab.startup import start_django

    start_django()
    from cases.services.proposals import open_proposals, questions_of
    from convlab.commands.export import suite_named

    suite = suite_named(name)
    return questions_of(suite), open_proposals(suite, limit)
