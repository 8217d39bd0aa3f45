"""Other people's files give the counts that their sources state."""

import pytest

from cases.formats.detect import FileReader
from cases.formats.found import Options, Upload
from tests.needs import shared


def read(folder):
    root = shared(f"data/{folder}")
    files = sorted(path for path in root.rglob("*") if path.is_file())
    return FileReader(Options()).read(
        [Upload(str(it.relative_to(root)), it.read_bytes(), False) for it in files]
    )


@pytest.mark.parametrize(
    ("folder", "conversations", "user_turns", "calls", "results"),
    [
        ("tau-bench", 36, 240, 151, 151),
        ("sharegpt-glaive", 30, 66, 40, 40),
        ("openai-finetune", 3, 5, 0, 0),
        ("openai-finetune-functions", 16, 16, 9, 0),
    ],
)
def test_transcripts(folder, conversations, user_turns, calls, results):
    transcripts = [it for found in read(folder) for it in found.transcripts]
    exchanges = [exchange for it in transcripts for exchange in it.exchanges]
    made = [call for it in exchanges if it.reply for call in it.reply.tool_calls]
    assert (len(transcripts), sum(bool(it.user) for it in exchanges)) == (conversations, user_turns)
    assert (len(made), sum(it.result is not None for it in made)) == (calls, results)


@pytest.mark.parametrize(
    ("folder", "cases", "turns"),
    [
        ("botium/botium-core", 9, 23),
        ("botium/botium-bindings", 4, 7),
        ("botium/botium-connector-dialogflow", 6, 12),
        ("promptfoo", 27 + 13, 31 + 13),  # Seven YAML tests make three conversations.
    ],
)
def test_cases(folder, cases, turns):
    made = [case for found in read(folder) for case in found.cases]
    assert (len({case.id for case in made}), sum(len(case.turns) for case in made)) == (cases, turns)


def test_scenarios():
    scenarios = [it for found in read("tau2-bench") for it in found.scenarios]
    kinds = [check.kind for it in scenarios for check in it.reached_when]
    assert [len(scenarios), *map(kinds.count, ["calls", "judge", "mentions"])] == [25, 75, 59, 4]
