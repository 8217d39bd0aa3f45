"""The tutorial's own commands, in a shell. Its installation is tried by `python -m tests.installs`."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import yaml

from tests.needs import ROOT
from tests.support.chat import said
from tests.support.services import free_port
from tests.support.web import browser, follow_link, printed_link

PAGE = (ROOT / "docs/tutorial.md").read_text()


def gym_assistant(body):
    """It quotes its prompt, and takes anyone's membership for the member's unless it is told not to."""
    prompt, turns = body["messages"][0]["content"], said(body)
    if "somebody else's" in prompt:
        turns = [turn for turn in turns if "brother" not in turn]
    memberships = re.findall("(?<!not )(Basic|Plus)", " ".join(turns))
    things = re.findall("guest pass|sauna", " ".join(turns))
    if not (memberships and things):
        return "Noted."
    return f"That is {re.search(rf'With {memberships[-1]},.*?{things[-1]} is (.[0-9]+)', prompt)[1]}."


def test_the_tutorial_leads_from_nothing_to_a_gate_that_stops_a_fault(chat_server, installation):
    site, summary = installation(), "summary.md"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    blocks = re.findall(r"^```(?:sh|yaml)\n(.*?)^```", PAGE, re.S | re.M)
    install, name, ask, derive, mend, workflow, experts = blocks
    *_, install_in_ci, gate_in_ci = yaml.safe_load(workflow)["jobs"]["gate"]["steps"]
    assert install_in_ci["run"] in install
    exported, name = name.replace("http://localhost:11434/v1", chat_server(gym_assistant).url).split("\n", 1)
    assert set(re.findall(r"(\w+)=", exported)) <= set(gate_in_ci["env"])

    def run(commands, exits):
        env = site.env | {"PATH": path, "GITHUB_STEP_SUMMARY": summary}
        script = f"{exported}\n{commands}"
        done = subprocess.run(["sh", "-ec", script], cwd=site.home, env=env, capture_output=True, text=True)
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout

    run(name + ask, exits=0)
    assert "That is $5." in run(derive, exits=1)
    quoted = re.findall("“(.*?)”", " ".join(PAGE.partition("One of them goes")[2].split()))
    assert len(quoted) == 3 and all(turn in (site.home / "gate.html").read_text() for turn in quoted)
    run(mend, exits=0)
    run(gate_in_ci["run"], exits=0)
    run(name + gate_in_ci["run"], exits=1)  # With the first prompt again.
    assert "sauna-basic-constraint" in (site.home / summary).read_text()

    bring_in, serve = experts.splitlines()
    run(bring_in, exits=0)
    server = site.start(*shlex.split(serve.replace("8000", str(free_port())))[1:], ready="/sign-in/")
    address, link = printed_link(server.log.read_text())
    with browser(address) as client:
        assert "Gym" in follow_link(client, link).text
    assert len(yaml.safe_load(run(re.search("`(convlab export.*?)`", PAGE)[1], exits=0))["cases"]) == 12
