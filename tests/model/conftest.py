"""A real language model: the one at CONVLAB_MODEL_URL, or else a small local one that is started here."""

import os
import signal
import subprocess
import urllib.request
from contextlib import suppress

import pytest

from tests.needs import shared
from tests.support.services import free_port, wait_for


def _answers(url):
    with suppress(OSError), urllib.request.urlopen(f"{url}/models", timeout=5):
        return True
    return False


@pytest.fixture(scope="session")
def model_url(tmp_path_factory):
    if url := os.environ.get("CONVLAB_MODEL_URL"):
        yield url
        return
    port, log = free_port(), tmp_path_factory.mktemp("model") / "log"
    url = f"http://127.0.0.1:{port}/v1"
    with log.open("w") as output:
        command = [shared("tools/local-model"), str(port)]
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
    try:
        wait_for(lambda: process.poll() is not None or _answers(url), seconds=900)  # It may have to download.
        assert process.poll() is None, log.read_text()
        yield url
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
