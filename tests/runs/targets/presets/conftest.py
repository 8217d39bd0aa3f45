import os
import subprocess
from contextlib import contextmanager

import pytest

from tests.needs import ROOT, missing, program

PEERS = ROOT / ".tools/peers"


def installed(path):
    if not (PEERS / path).exists():
        missing("the frameworks that presets are tested against are not installed: run `make peers`")
    return PEERS / path


@contextmanager
def serving(*command, env=None):
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.kill()


@pytest.fixture(scope="session")
def node_env():
    return os.environ | {"NODE_PATH": str(installed("node_modules/ai").parent)}


@pytest.fixture(scope="session")
def python_peers():
    with serving(installed("bin/uvicorn").with_name("python"), "-m", "tests.peers") as url:
        yield url


@pytest.fixture(scope="session")
def node_peers(node_env):
    with serving(program("node"), "tests/peers/vercel.cjs", env=node_env) as url:
        yield url


@pytest.fixture
def peer(request, connect):
    """`peer("langserve", "/model")` opens that preset on the server that is built from the real package."""

    def start(preset, path="", **settings):
        url = request.getfixturevalue("node_peers" if preset == "vercel-ai" else "python_peers")
        if preset in ("anthropic", "openai-responses"):
            settings = {"model": "m", "key": "sesame"} | settings
        return connect(url + path, protocol="http", preset=preset, **settings)

    return start
