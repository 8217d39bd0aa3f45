"""Holds the masker to labelled lines. A detail counts as found only if all of it is masked."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from cases.formats.masking import Masker
from cases.transcript import Exchange, Reply, Transcript

LINES = Path(__file__).with_name("lines.txt")


@dataclass
class Score:
    lines: int = 0
    details: int = 0
    found: int = 0
    false_masks: int = 0
    wrong: list[str] = field(default_factory=list)


def score(path: Path) -> Score:
    total = Score()
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        question, _, said = line.rpartition(" | ")
        details, masked = re.findall(r"\{(.*?)\}", said), _masked(question, re.sub("[{}]", "", said))
        found = sum(any(detail in original for original in masked) for detail in details)
        false = sum(
            not any(detail in original or original in detail for detail in details) for original in masked
        )
        total.lines += 1
        total.details += len(details)
        total.found += found
        total.false_masks += false
        if false or found < len(details):
            total.wrong.append(f"{line}  ->  {masked}")
    return total


def _masked(question: str, said: str) -> list[str]:
    exchanges = (Exchange(user="Hello", reply=Reply(text=question)), Exchange(user=said))
    return [replacement.original for replacement in Masker(()).mask(Transcript(exchanges=exchanges))[1]]
