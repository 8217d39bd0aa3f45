"""A preset from a target file, and as a stored target that is exported again."""

import pytest
import yaml

from convlab.cli import main
from runs.models import Target
from runs.targets.base import Secrets
from tests.support.gate import case, run_gate, store_cases, write_cases

pytestmark = pytest.mark.django_db(transaction=True)

STOCK = case(
    "stock", "one", "stock", expect=[{"calls": "find_part"}, {"cites": "Manual"}, {"mentions": "Four"}]
)
REMEMBERS = case("remembers", "4711", "Which?", expect=[{"mentions": "4711"}])
BREAKS = case("breaks", "one", "fail", expect=[{"mentions": "So far"}])


def target_file(folder, **target):
    (folder / "bot.yaml").write_text(yaml.safe_dump({"convlab": 1, "target": target}))
    return "--target-file", folder / "bot.yaml"


@pytest.mark.parametrize("stored", [False, True])
def test_a_preset_and_an_address_are_a_whole_target(capsys, tmp_path, python_peers, stored):
    played = (STOCK, REMEMBERS, BREAKS)
    cases = (
        ["--suite", store_cases(*played).name] if stored else [write_cases(tmp_path / "cases.yaml", *played)]
    )
    target = target_file(tmp_path, preset="langserve", url=f"{python_peers}/graph/stream")
    gated = run_gate(capsys, tmp_path, *cases, *target)
    assert gated.verdicts == {"stock": "pass", "remembers": "pass", "breaks": "error"}


def test_a_stored_preset_is_exported_as_it_was_typed(capsys):
    settings = {"protocol": "http", "preset": "anthropic", "url": "https://example.com", "model": "m"}
    target = Target(name="Bot", settings=settings)
    target.set_secrets(Secrets(key="sesame"))
    target.save()
    assert main(["export", "--target", "Bot"]) == 0
    written = yaml.safe_load(capsys.readouterr().out)["target"]
    assert written == {"name": "Bot", **settings, "key": "${BOT_KEY}", "concurrency": 8}


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ({"preset": "langchain"}, "no preset called “langchain”. Choose one of: openai-responses, "),
        ({"preset": "anthropic"}, "model"),
        ({"preset": "dify", "param": {}}, "“params”"),
        ({"preset": "rasa", "protocol": "openai"}, "http"),
    ],
)
def test_a_slip_is_bad_usage_and_is_named(capsys, tmp_path, chat_server, target, words):
    file = target_file(tmp_path, url=chat_server(lambda body: "Hi").url, **target)
    code = main(["gate", str(write_cases(tmp_path / "cases.yaml", REMEMBERS)), *map(str, file)])
    assert words in capsys.readouterr().err
    assert code == 2
