"""The `convlab` command. It imports only the chosen command, since a gate on files needs no Django."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from convlab.commands import COMMANDS, INCOMPLETE, UsageError
from convlab.terminal import harmless

USAGE_ERROR = 2
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    name, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "convlab.settings")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # It would search every installed package.
    if isinstance(sys.stdout, TextIOWrapper):  # A log that is not UTF-8 must not cost the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    if name in ("-h", "--help"):
        print(_overview())
        return 0
    if name in ("--version", "version"):
        from importlib.metadata import version

        print("convlab", version("convlab-app"))
        return 0
    if name == "help" and rest and rest[0] in COMMANDS:
        name, rest = rest[0], ["--help"]
    try:
        return _run(name, rest) if name in COMMANDS else _run_django(name, rest)
    except Exception as error:
        from convlab.full_disk import DISK_FULL, is_disk_full

        if is_disk_full(error):
            print(f"convlab {name}: {DISK_FULL()} ({harmless(str(error))})", file=sys.stderr)
        elif isinstance(error, UsageError):
            print(f"convlab {name}: {harmless(str(error))}", file=sys.stderr)
        else:
            raise
        return USAGE_ERROR
    except KeyboardInterrupt:
        return INCOMPLETE if name == "gate" else INTERRUPTED


def parser_for(name: str) -> argparse.ArgumentParser:
    module, summary = COMMANDS[name]
    command = importlib.import_module(f"convlab.commands.{module}")
    parser = argparse.ArgumentParser(prog=f"convlab {name}", description=summary, allow_abbrev=False)
    command.configure(parser)
    parser.set_defaults(run=command.run)
    return parser


def _run(name: str, argv: Sequence[str]) -> int:
    args = parser_for(name).parse_intermixed_args(argv)
    return args.run(args)


def _run_django(name: str, argv: Sequence[str]) -> int:
    from convlab.startup import run_django_command

    run_django_command(name, argv)
    return 0


def _overview() -> str:
    rows = "\n".join(f"  {name:<10}{summary}" for name, (_, summary) in COMMANDS.items())
    return (
        f"usage: convlab COMMAND [OPTIONS]\n\n{rows}\n\n"
        "`convlab COMMAND --help` explains one. Django's own commands work too: `convlab help`."
    )
