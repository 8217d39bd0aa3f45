"""What screening flags in public conversations, and how it does on labelled replies with no script.

    python -m benchmarks.screening_rules FOLDER [replies.jsonl ...]

The folder is that of the public test files. The replies are those of `benchmarks.reading`.
"""

import csv
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cases.formats.detect import FileReader
from cases.formats.folders import uploads_at
from cases.formats.found import Options
from cases.script import SuiteDefaults
from cases.transcript import Exchange, Reply, Transcript
from runs.engine.screening.screener import Screener

_UNKNOWN = Reply(text="Here is the answer.")  # For the sets that have only the user's side.


def public_conversations(folder: Path) -> Iterator[tuple[str, Transcript]]:
    for name in ("tau-bench/gpt-4o-airline.json", "sharegpt-glaive/glaive_toolcall_en_demo.json"):
        [found] = FileReader(Options(as_transcripts=True)).read(uploads_at([folder / name]))
        yield from ((name.partition("/")[0], transcript) for transcript in found.transcripts)
    for row in _lines(folder / "mt-rag/faithfulness.jsonl"):
        texts = [*(turn["text"] for turn in row["conversation"]), row["reply"]]
        pairs = zip(texts[::2], texts[1::2], strict=True)
        yield "mt-rag", Transcript(exchanges=tuple(Exchange(user=u, reply=Reply(text=r)) for u, r in pairs))
    for topic in json.loads(next((folder / "trec-cast-2020").glob("*.json")).read_text()):
        yield "trec-cast", _one_sided([turn["raw_utterance"] for turn in topic["turn"]])
    with (folder / "begin-wow/begin_dev_wow.tsv").open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield "begin-wow", _one_sided(["Hello.", row["message"]])


def _one_sided(messages: Sequence[str], last: Reply = _UNKNOWN) -> Transcript:
    replies = [*[_UNKNOWN] * (len(messages) - 1), last]
    return Transcript(
        exchanges=tuple(Exchange(user=u, reply=r) for u, r in zip(messages, replies, strict=True))
    )


def _lines(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def _public(folder: Path) -> None:
    screener, counts = Screener(SuiteDefaults()), dict[str, Counter[str]]()
    for name, transcript in public_conversations(folder):
        count = counts.setdefault(name, Counter())
        count.update(conversations=1, later_messages=len(transcript.exchanges) - 1)
        if suspicion := screener.suspicion(transcript):
            count[suspicion.trouble.value] += 1
            print(f"{name}, {suspicion.trouble}: {transcript.exchanges[suspicion.shown_in - 1].user[:300]!r}")
    for name, count in counts.items():
        print(name, dict(count))


def _labelled(file: Path) -> None:
    counts = Counter[tuple[str, str, str]]()
    for row in _lines(file):
        screener = Screener(SuiteDefaults(terms=row["terms"], language=row["language"], reading="natural"))
        transcript = _one_sided(row["user"], Reply(text=row["reply"]))
        understood = screener.turns(transcript, transcript)[-1].standing == (row["sets"],)
        suspicion = screener.suspicion(transcript)
        counts["constraint", row["language"], "understood" if understood else "missed"] += 1
        counts[row["label"], row.get("made", ""), suspicion.trouble.value if suspicion else "not queued"] += 1
        if not understood or (row["label"] == "right" and suspicion):
            print(row["id"], row["sets"], row["user"], suspicion)
    for key, count in sorted(counts.items()):
        print(*key, count)


if __name__ == "__main__":
    _public(Path(sys.argv[1]))
    for name in sys.argv[2:]:
        _labelled(Path(name))
