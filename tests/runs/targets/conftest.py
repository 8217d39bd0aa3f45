import pytest

from runs.targets import retries
from runs.targets.base import Secrets
from runs.targets.registry import open_client, parse_settings


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_PAUSE", 0.001)


@pytest.fixture
async def connect():
    """Open clients from settings as data; they close with the test."""
    clients = []

    def start(url, *, key="", secret_headers=None, pace=None, **settings):
        if settings.setdefault("protocol", "openai") == "openai":
            settings.setdefault("model", "m")
        secrets = Secrets(key=key, headers=secret_headers or {})
        clients.append(open_client(parse_settings({"url": url, **settings}), secrets, pace=pace))
        return clients[-1]

    yield start
    for client in clients:
        await client.close()
