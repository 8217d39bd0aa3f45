"""`convlab import --screen` on a day's log into SQLite, as a whole process, and once more.

python -m benchmarks.screening [CONVERSATIONS] [messages|otlp|langfuse|sheet]
"""

import csv
import json
import os
import random
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import workload
from benchmarks.process import run

_SAMPLE = 0.01
_TROUBLES = ("constraint_broken", "rule_broken", "user_corrected", "user_repeated")
_ADVICE = (
    " Switch the pump off and let it cool before you open the housing. Clean the seat, grease the new part "
    "lightly, and tighten the screws crosswise. You can order it from any dealer."
)
_MIDNIGHT = 1_741_564_800


def main(count: int = 100_000, format: str = "messages") -> None:
    with TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        os.environ["CONVLAB_HOME"] = folder
        suite, log = Path(folder, "suite.json"), Path(folder, "day.csv" if format == "sheet" else "day.jsonl")
        rules = [{"avoids": ["guarantee", "free of charge"]}, {"max_words": 200}]
        suite.write_text(json.dumps(workload.case_file(0) | {"reading": "natural", "always": rules}))
        run("convlab", "import", suite, "--suite", "Day")
        _write(log, count, format)
        command = ("convlab", "import", log, "--suite", "Day", "--screen", "--mask", "--sample", _SAMPLE)
        print(f"{count:,} conversations of 4 turns as {format}, {log.stat().st_size / 2**20:.0f} MB")
        print("| pass | wall | CPU | memory | queued |\n" + "|---" * 5 + "|")
        for name in ("first", "again"):
            cost = run(*command)
            queued = _queued(Path(folder), count)
            print(
                f"| {name} | {cost.wall:.0f} s | {cost.cpu:.0f} s | {cost.megabytes:.0f} MB | {queued:,} |",
                flush=True,
            )


def _queued(home: Path, count: int) -> int:
    """A screening that is quick because it misses something is worth nothing."""
    with closing(sqlite3.connect(next(home.glob("*.sqlite3")))) as database:
        found = dict(database.execute("SELECT review_reason, count(*) FROM runs_conversation GROUP BY 1"))
        (counted,) = database.execute("SELECT sum(count) FROM review_trafficcount").fetchone()
    planted = {trouble: len(range(at, count, 100)) for at, trouble in enumerate(_TROUBLES)}
    if counted != count or {trouble: found.get(trouble, 0) for trouble in _TROUBLES} != planted:
        raise SystemExit(f"Planted {planted} in {count}, but found {found} in {counted}.")
    return int(sum(found.values()))


def _turns(number: int) -> list[tuple[str, str]]:
    """Four in a hundred show trouble, one of each kind. No two have the same words."""
    site, trouble = random.Random(number).randrange(10_000), dict(enumerate(_TROUBLES)).get(number % 100)
    question = f"What is the number of the shaft seal for pump {number}?"
    reactions = {"user_corrected": "No, I meant the housing seal.", "user_repeated": question}
    other = "S-520" if trouble == "constraint_broken" else "S-120"
    promise = "We guarantee delivery" if trouble == "rule_broken" else "We expect delivery"
    return [
        (
            f"I have the older variant, pump {number}. Which seals does it have?",
            f"Your Classic {number} has two.{_ADVICE}",
        ),
        (question, f"The shaft seal for pump {number} is S-110.{_ADVICE}"),
        (
            reactions.get(trouble or "", f"And the other one, for site {site}?"),
            f"That is {other}, for site {site}.{_ADVICE}",
        ),
        (f"When could both arrive at site {site}?", f"{promise} to site {site} in three days.{_ADVICE}"),
    ]


def _records(number: int, format: str) -> Iterator[dict[str, Any]]:
    id, start, messages = f"chat-{number}", _MIDNIGHT + number % 86_000, list[dict[str, str]]()
    for at, (user, reply) in enumerate(_turns(number)):
        messages += [{"role": "user", "content": user}, {"role": "assistant", "content": reply}]
        trace = f"{number:028x}{at:04x}"
        if format == "langfuse":
            yield {"id": trace, "sessionId": id, "timestamp": str(start + at), "input": user, "output": reply}
        elif format == "otlp":  # Each call repeats the history.
            parts = [
                {"role": message["role"], "parts": [{"type": "text", "content": message["content"]}]}
                for message in messages
            ]
            values = {
                "gen_ai.operation.name": "chat",
                "gen_ai.conversation.id": id,
                "gen_ai.input.messages": json.dumps(parts[:-1]),
                "gen_ai.output.messages": json.dumps(parts[-1:]),
            }
            attributes = [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]
            span = {"traceId": trace, "startTimeUnixNano": f"{start + at}000000000", "attributes": attributes}
            yield {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}
    if format in ("messages", "sheet"):
        yield {"id": id, "timestamp": start, "messages": messages}


def _write(log: Path, count: int, format: str) -> None:
    records = (record for number in range(count) for record in _records(number, format))
    with log.open("w", newline="") as file:
        if format != "sheet":
            file.writelines(json.dumps(record) + "\n" for record in records)
            return
        sheet = csv.writer(file)
        sheet.writerow(["Conversation", "Date", "Role", "Text"])
        for record in records:
            sheet.writerows([record["id"], record["timestamp"], *one.values()] for one in record["messages"])


if __name__ == "__main__":
    main(*(int(word) if word.isdigit() else word for word in sys.argv[1:]))  # type: ignore[arg-type]
