"""Other people's files give the counts that their sources state."""

import pytest

from cases.formats.detect import FileReader
from cases.formats.found import Options, Upload
from tests.needs import shared


def read(folder):
    root = shared(f"data/{folder}")
    files = sorted(path for path in root.rglob("*") if path.is_file())
    return FileReader(Options()).read(
        [Upload(str(file.relative_to(root)), file.read_bytes(), False) for file in files]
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
    transcripts = [transcript for found in read(folder) for transcript in found.transcripts]
    exchanges = [exchange for transcript in transcripts for exchange in transcript.exchanges]
    made = [call for exchange in exchanges if exchange.reply for call in exchange.reply.tool_calls]
    assert (len(transcripts), sum(bool(exchange.user) for exchange in exchanges)) == (
        conversations,
        user_turns,
    )
    assert (len(made), sum(call.result is not None for call in made)) == (calls, results)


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
    scenarios = [scenario for found in read("tau2-bench") for scenario in found.scenarios]
    kinds = [check.kind for scenario in scenarios for check in scenario.checks()]
    assert [len(scenarios), *map(kinds.count, ["calls", "judge", "matches"])] == [25, 0, 59, 4]
