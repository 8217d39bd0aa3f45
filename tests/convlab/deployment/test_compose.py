"""docker-compose.yml without a Docker engine: its commands, variables and health checks as processes.

Only the addresses differ: each container's port becomes a free one on loopback.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
import yaml

from tests.needs import ROOT, program
from tests.support import programs
from tests.support.call import command_for
from tests.support.services import Postgres, free_port, wait_for
from tests.support.web import browser, printed_link

DOCKERFILE = (ROOT / "Dockerfile").read_text()
IMAGE = DOCKERFILE.rpartition("\nFROM ")[2]
REQUIRED = {
    "CONVLAB_URL": "https://convlab.example.com",
    "CONVLAB_SECRET_KEY": secrets.token_urlsafe(50),
    "POSTGRES_PASSWORD": "awkward/in#a@url",
}


def compose_config(**variables):
    plugin = shutil.which("docker") and subprocess.run(["docker", "compose", "version"], capture_output=True)
    own = ROOT / ".tools/compose/bin"
    compose = (
        ["docker", "compose"]
        if plugin and not plugin.returncode
        else [program("docker-compose", folders=[own])]
    )
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "DOCKER_CONFIG") if name in os.environ}
    command = [*compose, "--env-file", os.devnull, "config"]
    return subprocess.run(command, env=kept | variables, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = compose_config(**REQUIRED, CONVLAB_LOG_FORMAT="json")
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


class PostgresAsInTheImage(Postgres):
    def __init__(self, environment):
        super().__init__()
        user, password, name = (environment[f"POSTGRES_{name}"] for name in ("USER", "PASSWORD", "DB"))
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
            connection.execute(f"ALTER ROLE {user} PASSWORD '{password}'")
            Path(self._folder, "data/pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
            connection.execute("SELECT pg_reload_conf()")


class Stack(ExitStack):
    def __init__(self, services, folder):
        super().__init__()
        self._services, self._folder = services, folder
        postgres = PostgresAsInTheImage(services["postgres"]["environment"])
        self.callback(postgres.close)
        self.ports = {"5432": postgres.port, "6379": free_port(), "8000": free_port()}

    def start(self, service, name):
        log = self._folder / f"{name}.log"
        output = self.enter_context(log.open("w"))
        options = self._options(service, self._services[service]["command"])
        process = self.enter_context(subprocess.Popen(**options, stdout=output, stderr=output))
        self.callback(process.kill)
        self.callback(lambda: print(log.read_text()[-2000:]))  # Shown when the test fails.
        process.log = log
        return process

    def exec(self, service, *command):
        return subprocess.run(**self._options(service, command), capture_output=True, text=True)

    def healthy(self, service):
        kind, *test = self._services[service]["healthcheck"]["test"]
        return self.exec(service, *(["sh", "-c"] if kind == "CMD-SHELL" else []), *test).returncode == 0

    def _options(self, service, command):
        of_the_image = dict(re.findall(r"(\w+)=(\S+)", re.search("^ENV .*", IMAGE, re.MULTILINE)[0]))
        given = self._services[service].get("environment", {})
        of_this_machine = {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": str(ROOT),
            "CONVLAB_HOME": str(self._folder / service),
        }
        env = of_the_image | {name: self._local(value) for name, value in given.items()} | of_this_machine
        return {"args": [self._local(word) for word in command], "env": env, "cwd": self._folder}

    def _local(self, text):
        text = re.sub(r"0\.0\.0\.0|(?<=[@/])(postgres|redis)(?=:\d)", "127.0.0.1", text)
        return re.sub(
            rf"(?<![\w-])({'|'.join(self.ports)})(?![\w-])", lambda port: str(self.ports[port[0]]), text
        )


@pytest.mark.parametrize("missing", REQUIRED)
def test_there_is_no_default_secret_and_a_missing_one_is_explained(missing):
    done = compose_config(**REQUIRED | {missing: ""})
    assert done.returncode != 0
    assert missing in done.stderr and " in .env" in done.stderr


def test_the_image_is_not_root_and_only_the_web_app_is_published(services):
    assert int(re.search(r"^USER (\d+)", IMAGE, re.MULTILINE)[1]) > 0
    assert json.loads(re.search("^CMD (.*)", IMAGE, re.MULTILINE)[1]) == services["web"]["command"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]


@pytest.mark.services
def test_the_services_start_together_play_a_gate_and_know_their_health(services, tmp_path):
    program("redis-server"), program("pg_isready")
    with Stack(services, tmp_path) as stack:
        assert not stack.healthy("redis") and not stack.healthy("web")
        stack.start("redis", "redis")
        for needed in services["web"]["depends_on"]:
            wait_for(lambda needed=needed: stack.healthy(needed))
        web = stack.start("web", "web")
        workers = [
            stack.start("worker", f"worker-{n}") for n in range(int(services["worker"]["deploy"]["replicas"]))
        ]
        wait_for(lambda: all(" running" in process.log.read_text() for process in (web, *workers)))
        wait_for(lambda: stack.healthy("web") and stack.healthy("worker"))

        checked = stack.exec("web", "convlab", "check", "--deploy", "--fail-level", "WARNING")
        assert checked.returncode == 0, checked.stderr
        assert_serves_behind_a_proxy(stack)
        played = stack.exec("web", *command_for(programs.gate_ten_demo_cases))
        assert played.returncode == 0, played.stderr

        for process in (web, *workers):
            process.terminate()
        assert [process.wait() for process in (web, *workers)] == [0, 0, 0]
        assert not stack.healthy("worker")
        lines = [
            json.loads(line) for process in (web, *workers) for line in process.log.read_text().splitlines()
        ]
        ended = {(line["run"], line["conversation"]) for line in lines if "conversation" in line}
        assert json.loads(played.stdout) == ["pass", len(ended)]


def assert_serves_behind_a_proxy(stack):
    address, link = printed_link(stack.exec("web", "convlab", "link", "admin").stdout)
    assert address == REQUIRED["CONVLAB_URL"]
    with browser(f"http://127.0.0.1:{stack.ports['8000']}", Host="convlab.example.com") as proxy:
        plain = proxy.get(link, follow_redirects=False)
        secure = proxy.get(link, headers={"X-Forwarded-Proto": "https"}, follow_redirects=False)
    assert plain.headers["Location"] == address + link
    assert secure.status_code == 200
    assert "Secure" in secure.headers["Set-Cookie"] and "Strict-Transport-Security" in secure.headers
