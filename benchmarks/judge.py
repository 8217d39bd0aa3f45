"""Holds a real judge to replies that people labelled, and prints how often it agrees.

    python -m benchmarks.judge begin begin_dev_wow.tsv URL MODEL
    python -m benchmarks.judge mt-rag faithfulness.jsonl URL MODEL

BEGIN measures a judged check, and MT-RAG measures `grounded`.
"""

import argparse
import asyncio
import csv
import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from cases.checks.base import Check, Context
from cases.checks.registry import parse_check
from cases.checks.vocabulary import vocabulary_for
from cases.transcript import Exchange, Reply, Source
from runs.engine.checking import check_turn
from runs.engine.judge import ModelJudge
from runs.targets.base import Secrets
from runs.targets.registry import open_model, parse_settings


class Labelled(NamedTuple):
    check: Check
    exchange: Exchange
    good: bool


def begin(path: Path) -> Iterator[Labelled]:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            sentence = f"Everything that the reply states is supported by this text: “{row['knowledge']}”"
            exchange = Exchange(user=row["message"], reply=Reply(text=row["response"]))
            yield Labelled(parse_check({"judge": sentence}), exchange, row["begin_label"].startswith("Fully"))


def mt_rag(path: Path) -> Iterator[Labelled]:
    """Each reply with its sources and the last question. People rated it from 1 to 4."""
    with path.open(encoding="utf-8") as file:
        for row in map(json.loads, file):
            reply = Reply(text=row["reply"], sources=tuple(Source(**source) for source in row["sources"]))
            exchange = Exchange(user=row["conversation"][-1]["text"], reply=reply)
            yield Labelled(parse_check({"grounded": True}), exchange, median(row["faithfulness"]) > 2)


async def measure(rows: list[Labelled], url: str, name: str) -> Counter[tuple[bool, str]]:
    settings = {"url": url, "model": name, "timeout": 900, "params": {"max_tokens": 400}}
    model = open_model(parse_settings(settings), Secrets())
    judge, context = ModelJudge(model, identity=name), Context(vocabulary_for((), "en", "literal"))
    counts: Counter[tuple[bool, str]] = Counter()
    slots = asyncio.Semaphore(3)

    async def ask(number: int, row: Labelled) -> None:
        async with slots:
            [result], _usage = await check_turn([row.check], [row.exchange], context, judge)
        counts[row.good, result.verdict] += 1
        print(number, "good" if row.good else "bad", result.verdict, result.reason, flush=True)

    await asyncio.gather(*(ask(number, row) for number, row in enumerate(rows, 1)))
    await model.close()
    return counts


def main() -> None:
    readers = {"begin": begin, "mt-rag": mt_rag}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", choices=readers)
    parser.add_argument("file", type=Path)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--rows", type=int, default=40, help="only the first so many (40)")
    args = parser.parse_args()
    rows = list(islice(readers[args.data](args.file), args.rows))
    counts = asyncio.run(measure(rows, args.url, args.model))
    for good in (True, False):
        verdicts = (f"{counts[good, verdict]} {verdict}" for verdict in ("pass", "fail", "error"))
        print("good replies:" if good else "bad replies:", ", ".join(verdicts))


if __name__ == "__main__":
    main()
