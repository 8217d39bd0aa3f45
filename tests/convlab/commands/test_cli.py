"""What all commands share."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from convlab.cli import main, parser_for
from convlab.commands import COMMANDS
from tests.needs import ROOT


def write_to(stdout):
    command = [sys.executable, "-m", "tests.support.write_out"]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, cwd=ROOT)


def test_the_version_is_convlabs_and_not_djangos(capsys):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (main(["--version"]), capsys.readouterr().out) == (0, f"convlab {project['version']}\n")


def test_help_knows_our_commands_too(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["help", "gate"])
    assert "--junit" in capsys.readouterr().out


def test_the_manual_lists_every_command_with_options_that_exist():
    rows = re.findall(r"^\| `convlab (\w+)(.*?)`", (ROOT / "docs/commands.md").read_text(), re.M)
    assert {name for name, _ in rows} == set(COMMANDS)
    for name, rest in rows:
        assert set(re.findall(r"--[\w-]+", rest)) <= set(
            re.findall(r"--[\w-]+", parser_for(name).format_help())
        )


def test_a_reader_that_has_had_enough_is_no_fault():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        done = write_to(closed)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_output_that_cannot_be_written_is_refused():
    with Path(os.devnull).open() as read_only:
        assert "UsageError: Cannot write the output" in write_to(read_only).stderr
