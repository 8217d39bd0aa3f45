"""What the gate says beside its report."""

import sys

from convlab.terminal import harmless


class NoVerdict(Exception):
    """The run could not be followed to its end, through no fault of the usage. The gate exits with 3."""


def say(text: str) -> None:
    print(f"convlab gate: {harmless(text)}", file=sys.stderr, flush=True)
