import pytest
from django.db.models import Q
from hypothesis import HealthCheck, settings

from convlab.demo.server import serve
from convlab.jobs.announce import listeners
from convlab.jobs.runner import due_jobs, run_now
from runs.worker.worker import Worker
from tests.support import audit_watch, making
from tests.support.chat import ChatServer

pytest_plugins = ["tests.support.company", "tests.support.services", "tests.support.shop"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark tests by what they use, so that `-m` can pick them."""
    uses = {"browser": {"browser"}, "services": {"postgres", "redis"}, "database": {"db", "transactional_db"}}
    for item in items:
        for mark, fixtures in uses.items():
            if fixtures & set(item.fixturenames):
                item.add_marker(mark)
        if item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.fixture
def chat_server():
    """Start any number of `ChatServer`s; they stop with the test."""
    servers = []

    def start(answer):
        servers.append(ChatServer(answer))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture(scope="module")
def stand_ins():
    """The demo's sample assistant and sample user."""
    server = serve(delay=0)
    yield server
    server.close()


@pytest.fixture
def sign_in(client):
    """`sign_in("author")` signs the test client in with these roles, and returns the person."""

    def as_roles(*roles):
        person = making.person(*roles)
        client.force_login(person, backend="django.contrib.auth.backends.ModelBackend")
        return person

    return as_roles


@pytest.fixture(autouse=True)
def jobs_at_once():
    """Without a `worker`, a job that a person waits for runs as soon as it is committed."""
    awaited = Q(by__isnull=False) | Q(task="runs.test_webhook")
    listeners["jobs.run"] = lambda: run_now(due_jobs().filter(awaited))
    yield
    listeners.clear()


@pytest.fixture(autouse=True)
def changes_are_audited():
    audit_watch.unaudited.clear()
    yield
    missed = set(audit_watch.unaudited)
    assert not missed, f"{missed}: record an audit event, or give a reason in audit_watch.EXEMPT."


@pytest.fixture
def worker(transactional_db):
    """A worker in this process, as `convlab serve` has."""
    running = Worker()
    running.start()
    yield running
    running.stop(now=True)
