"""`python -m tests.installs UV` installs convlab in each way that people do, and uses it elsewhere.

It needs the package index, so CI runs it and `make test` does not. The git install takes the last commit.
"""

import gettext
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.needs import ROOT
from tests.support.chat import ChatServer
from tests.support.services import wait_for
from tests.support.web import browser, follow_link, printed_link, static_files

CASES = """
convlab: 1
suite: Installed
cases:
  - id: seal
    turns:
      - {user: Which seal is it, expect: [{mentions: S-110}]}
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, **options)


def from_a_wheel(uv, folder):
    run(uv, "build", "--quiet", "--out-dir", folder / "dist", ROOT)  # By way of the source archive.
    install(uv, folder, *folder.glob("dist/*.whl"))


def from_git(uv, folder):
    install(uv, folder, f"git+{ROOT.as_uri()}")


def as_the_dockerfile_does(uv, folder):
    source = folder / "source"
    source.mkdir()
    stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[0]
    env = os.environ | {"UV_PROJECT_ENVIRONMENT": str(folder / "venv")}
    for step, *words in map(str.split, re.findall("^(?:COPY|RUN uv) .*", stage, re.MULTILINE)):
        if step == "RUN":
            run(uv, *words[1:], "--quiet", cwd=source, env=env)
            continue
        for name in words[:-1]:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / words[-1])
    shutil.rmtree(source)


def install(uv, folder, what):
    """With the newest dependencies that the package allows, as its users get them."""
    run(uv, "venv", "--quiet", "--python", sys.executable, "venv", cwd=folder)
    run(uv, "pip", "install", "--quiet", "--python", "venv/bin/python", what, cwd=folder)


def check_the_demo(convlab, options):
    log = options["cwd"] / "serve.log"
    command = [convlab, "serve", "--demo", "--port", "0"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, **options) as server:
        try:
            wait_for(lambda: "/sign-in/" in log.read_text() or server.poll() is not None)
            address, link = printed_link(log.read_text())
            with browser(address) as client:
                follow_link(client, link).raise_for_status()
                page = client.get("/settings/targets/").raise_for_status()
                assert "stand-in" in page.text
                assert [client.get(path).raise_for_status() for path in static_files(page.text)]
        finally:
            server.terminate()
    assert server.returncode == 0


def check_a_gate(convlab, options):
    (options["cwd"] / "cases.yaml").write_text(CASES)
    for reply, code in (("It is S-110.", 0), ("It is S-510.", 1)):
        assistant = ChatServer(lambda body, reply=reply: reply)
        command = [convlab, "gate", "cases.yaml", "--base-url", assistant.url, "--model", "any"]
        done = subprocess.run([*command, "--html", "report.html"], capture_output=True, **options)
        assistant.close()
        assert done.returncode == code, done.stderr
        assert "Which seal" in (options["cwd"] / "report.html").read_text()


def check_the_german_catalogue(folder):
    (package,) = folder.glob("venv/lib/*/site-packages/convlab")
    assert gettext.translation("django", package / "locale", ["de"]).gettext("Settings") == "Einstellungen"


if __name__ == "__main__":
    for way in (from_a_wheel, from_git, as_the_dockerfile_does):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            way(Path(shutil.which(sys.argv[1])).absolute(), folder)
            options = {"cwd": folder, "env": {"PATH": os.defpath, "CONVLAB_HOME": str(folder / "home")}}
            check_the_demo(folder / "venv/bin/convlab", options)
            check_a_gate(folder / "venv/bin/convlab", options)
            check_the_german_catalogue(folder)
            print(f"Installed {way.__name__.replace('_', ' ')}: the demo and a gate work.", flush=True)
