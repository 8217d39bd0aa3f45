"""`convlab export`."""

import argparse
import sys
from typing import TYPE_CHECKING

from cases.formats.chats.openai_messages import write_line
from cases.messages import with_suggestion
from cases.values import storable
from convlab.commands import UsageError
from convlab.commands.files import write_out
from convlab.startup import start_django
from convlab.terminal import harmless

if TYPE_CHECKING:
    from cases.models import Suite


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--suite", metavar="NAME", help="the suite to write")
    add("--target", metavar="NAME", help="the target to write, for --target-file and without its secrets")
    add = parser.add_argument
    add("--format", choices=["yaml", "json", "csv", "xlsx"], default="yaml", help="for cases (default: yaml)")
    add("--drafts", action="store_true", help="each case's newest state, in place of its frozen version")
    add("--as", dest="kind", choices=["transcripts"], help="the review queue's conversations, as JSON Lines")


def run(args: argparse.Namespace) -> int:
    start_django()
    return _suite(args) if args.target is None else _target(args)


def _target(args: argparse.Namespace) -> int:
    from runs.services.lookup import target_named
    from runs.services.start_run import CannotStart
    from runs.services.targets import export_target

    if args.format != "yaml" or args.drafts or args.kind:
        raise UsageError("--format, --drafts and --as go with --suite. A target is written as YAML.")
    try:
        text, variables = export_target(target_named(args.target), None)
    except CannotStart as error:
        raise UsageError(str(error)) from None
    write_out([text.encode()])
    if variables:
        print(f"The file takes its secrets from the environment: {', '.join(variables)}", file=sys.stderr)
    return 0


def suite_named(name: str) -> "Suite":
    from cases.models import Suite

    if suite := Suite.objects.filter(name=storable(name.strip())).first():
        return suite
    names = Suite.objects.values_list("name", flat=True)
    raise UsageError(with_suggestion(f"There is no suite “{name}”.", name, names))


def _suite(args: argparse.Namespace) -> int:
    from cases.services.export import FORMATS
    from convlab.imports.bases import exported
    from runs.services.transcripts import transcripts_of

    suite = suite_named(args.suite)
    if args.kind == "transcripts":
        write_out(write_line(transcript).encode() for transcript in transcripts_of(suite))
        return 0
    if args.format == "xlsx" and sys.stdout.isatty():
        raise UsageError("A workbook is not text. Send it to a file: add > suite.xlsx")
    data, notes = FORMATS[args.format].write(exported(suite, None, args.format, drafts=args.drafts))
    write_out([data])
    for note in notes:
        print(harmless(str(note)), file=sys.stderr)
    if not args.drafts and (count := suite.cases.filter(archived_at=None, changed=True).count()):
        print(f"Drafts that are not in this file: {count}. --drafts includes them.", file=sys.stderr)
    return 0
