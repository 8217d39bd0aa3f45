"""`convlab gate`: play frozen scripts against an assistant, report, and exit by the verdict."""

import argparse
import traceback
from pathlib import Path

from cases.transcript import Usage
from cases.values import Verdict
from convlab.commands import INCOMPLETE, UsageError
from convlab.commands.gating import garbage_collection, options
from convlab.commands.gating.errors import NoVerdict, say
from convlab.commands.gating.interruption import Interruption
from runs.reports.report import Report
from runs.reports.writers import WRITERS

_EXIT_CODES = {Verdict.PASS: 0, Verdict.FAIL: 1, Verdict.INCOMPLETE: INCOMPLETE}

configure = options.configure


def run(args: argparse.Namespace) -> int:
    try:
        with Interruption() as interruption, garbage_collection.paused():
            options.check(args)
            with _play(args, interruption) as report:
                from runs.reports.as_text import print_summary  # No request should wait for its library.

                written = [_write(report, name, path) for name, path in options.outputs(args).items()]
                print_summary(report)
                if (
                    (args.token_cap or args.cost_cap)
                    and report.replies
                    and not report.reused
                    and report.usage == Usage()
                ):
                    say("The cap had no effect, because the assistant's server counts no tokens.")
            if interruption.happened or (report.verdict == Verdict.PASS and not all(written)):
                return INCOMPLETE
            return _EXIT_CODES[report.verdict]
    except KeyboardInterrupt:
        say("Interrupted.")
    except NoVerdict as error:
        say(str(error))
    except UsageError:
        raise
    except Exception:
        traceback.print_exc()  # Python would exit with 1, which blames the assistant.
    return INCOMPLETE


def _play(args: argparse.Namespace, interruption: Interruption) -> Report:
    # Each way imports only what it needs: files need no Django, and a server no model client.
    if args.server:
        from convlab.commands.gating.on_server import gate
    elif args.suite:
        from convlab.startup import start_django

        start_django()
        from convlab.commands.gating.on_suite import gate
    else:
        from convlab.commands.gating.on_files import gate
    return gate(args, interruption)


def _write(report: Report, name: str, path: Path) -> bool:
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(WRITERS[name].write(report))
    except OSError as error:
        say(f"Cannot write {path}: {error.strerror}.")
        return False
    return True
