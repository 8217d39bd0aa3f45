"""Real PostgreSQL and Redis servers on loopback, and convlab as real processes."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import closing
from functools import cache, cached_property
from pathlib import Path

import psycopg
import pytest

from tests.needs import ROOT, program
from tests.support.call import command_for


def free_port():
    with closing(socket.socket()) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=90):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def listening(port):
    with closing(socket.socket()) as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Postgres:
    def __init__(self, options="-F"):
        folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._pg_ctl = program("pg_ctl", folders=folders)
        self._options = options
        self._folder = tempfile.mkdtemp(prefix="convlab-postgres-")
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        self.port = free_port()
        self._control("initdb", "-o", "-U convlab -A trust -E UTF8 --locale=C.UTF-8 --no-sync")
        self.start()

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' {self._options}"
        self._control("start", "-l", f"{self._folder}/log", "-o", options)

    def stop(self):
        self._control("stop", "-m", "immediate")

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def url(self, database="postgres"):
        return f"postgres://convlab@127.0.0.1:{self.port}/{database}"

    def new_database(self, template="template1"):
        name = f"convlab_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def migrated_database(self):
        """Copying the tables takes a moment, and migrating takes seconds."""
        return self.new_database(self._template)

    @cached_property
    def _template(self):
        url = self.new_database()
        with tempfile.TemporaryDirectory() as home:
            Installation(home, DATABASE_URL=url).run("migrate").check_returncode()
        return url.rpartition("/")[2]

    def _control(self, *args):
        command = [self._pg_ctl, *args, "-s", "-D", f"{self._folder}/data"]
        subprocess.run(command, check=True, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self, certificate=None):
        """With the file of a certificate and its key, it speaks only TLS."""
        self._program = program("redis-server", "valkey-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._options = ["--port", str(self.port)]
        if certificate:
            self._options = ["--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
            self._options += ["--tls-cert-file", certificate, "--tls-key-file", certificate]
        self.start()

    def start(self):
        """It keeps nothing, so it always starts empty."""
        command = [self._program, "--bind", "127.0.0.1", *self._options, "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        wait_for(lambda: listening(self.port))

    def stop(self):
        self._process.kill()
        self._process.wait()


class Installation:
    """convlab in processes of its own: on the embedded database, or with DATABASE_URL and REDIS_URL."""

    def __init__(self, home, **env):
        self.home = Path(home)
        self.home.mkdir(exist_ok=True)
        own = {
            "CONVLAB_HOME": str(home),
            "DJANGO_SETTINGS_MODULE": "convlab.settings",
            "PYTHONPATH": str(ROOT),
        }
        self.env = {**os.environ, **own, **env}
        self._started = []

    def run(self, *args, **env):
        """A `convlab` command, to its end."""
        command = [sys.executable, "-m", "convlab", *map(str, args)]
        return subprocess.run(command, env=self.env | env, capture_output=True, text=True, cwd=self.home)

    def call(self, function, *arguments):
        """What the function returns in a process of this installation. Both travel as JSON."""
        command = command_for(function, *arguments)
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, cwd=self.home)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def start(self, *args, ready="running", **env):
        """A `convlab` command in the background, once it has printed `ready`. Its `log` is a path."""
        log = self.home / f"{args[0]}-{len(self._started)}.log"
        with log.open("w") as output:
            command = [sys.executable, "-m", "convlab", *map(str, args)]
            process = subprocess.Popen(
                command, env=self.env | env, stdout=output, stderr=output, cwd=self.home
            )
        process.log = log
        self._started.append(process)
        wait_for(lambda: ready in log.read_text() or process.poll() is not None)
        assert ready in log.read_text(), log.read_text()
        return process

    def close(self):
        for process in self._started:
            process.send_signal(signal.SIGKILL)
            process.wait()

    def logs(self):
        return "".join(process.log.read_text() for process in self._started)


@cache
def migrated_sqlite():
    with tempfile.TemporaryDirectory() as home:
        Installation(home).run("migrate").check_returncode()
        return Path(home, "convlab.sqlite3").read_bytes()


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture
def redis():
    server = Redis()
    yield server
    server.stop()


@pytest.fixture
def installation(tmp_path):
    """Makes installations, each with its own home. An embedded database has its tables, unless `fresh`."""
    made = []

    def make(*, fresh=False, **env):
        made.append(Installation(tmp_path / f"home-{len(made)}", **env))
        if not fresh and not env.get("DATABASE_URL"):
            (made[-1].home / "convlab.sqlite3").write_bytes(migrated_sqlite())
        return made[-1]

    yield make
    for each in made:
        each.close()
        print(each.logs())  # Shown when the test fails.
