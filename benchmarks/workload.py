"""The usual suite, 40 conversations of 4 turns and 80 questions, and multiples of it.

python -m benchmarks.workload TIMES FILE
"""

import sys
from pathlib import Path
from typing import Any

CASES = 40 + 80
TURNS = 40 * 4 + 80

_TERMS = [
    {"name": "Classic", "group": "variant", "also": ["older variant"], "signs": ["S-110", "S-120"]},
    {"name": "Nova", "group": "variant", "also": ["current variant"], "signs": ["S-510", "S-520"]},
]


def scripts(times: int) -> list[list[str]]:
    """What the user says in each conversation."""
    conversations = [
        [
            f"I have the older variant, serial number {number}. Which seals does it have?",
            f"What is the number of the shaft seal for pump {number}?",
            f"And the other one, for pump {number}?",
            f"When could both arrive at site {number}?",
        ]
        for number in range(40 * times)
    ]
    return conversations + [[f"Which shaft seal fits Classic {number}?"] for number in range(80 * times)]


def case_file(times: int) -> dict[str, Any]:
    """The same as a case file's data, with three checks a turn, all of which the mock passes."""
    cases = [
        {"id": f"case-{number}", "turns": [{"user": text, "expect": _checks()} for text in script]}
        for number, script in enumerate(scripts(times))
    ]
    return {"convlab": 1, "suite": "Benchmark", "language": "en", "terms": _TERMS, "cases": cases}


def _checks() -> list[dict[str, str]]:
    return [{"mentions": "S-110"}, {"about": "Classic"}, {"avoids": "out of stock"}]


if __name__ == "__main__":
    import yaml  # Only here: the bare loop imports this module, and must not pay for it.

    Path(sys.argv[2]).write_text(yaml.safe_dump(case_file(int(sys.argv[1])), sort_keys=False))
