"""`rediss://` against a real Redis, whose certificate is self-signed and made out to localhost."""

import subprocess

import pytest
from celery import Celery
from django.urls import reverse
from kombu.exceptions import OperationalError

from convlab import celery, environment
from tests.needs import program
from tests.support import programs
from tests.support.services import Redis, wait_for

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    file = tmp_path_factory.mktemp("tls") / "redis.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"
    made = [program("openssl"), *request.split(), "-addext", "subjectAltName=DNS:localhost", "-keyout", "-"]
    file.write_bytes(subprocess.run(made, check=True, capture_output=True).stdout)
    server = Redis(file)
    yield lambda address: f"rediss://{address.format(port=server.port, file=file)}"
    server.stop()


@pytest.mark.parametrize(
    ("address", "trusted"),
    [
        ("localhost:{port}/0", False),
        ("localhost:{port}/0?ssl_ca_certs={file}", True),
        ("127.0.0.1:{port}/0?ssl_ca_certs={file}", False),
        ("127.0.0.1:{port}/0?ssl_ca_certs={file}&ssl_check_hostname=false", True),
        ("localhost:{port}/0?ssl_cert_reqs=CERT_NONE", True),
    ],
)
def test_celery_and_the_status_page_trust_the_same(
    tls_redis, monkeypatch, settings, client, db, sign_in, address, trusted
):
    monkeypatch.setenv("REDIS_URL", tls_redis(address))
    settings.REDIS_URL, settings.REDIS_TLS = environment.redis()
    options = {"broker_url": settings.REDIS_URL, "broker_use_ssl": settings.REDIS_TLS}
    monkeypatch.setattr(celery, "app", Celery(set_as_current=False, config_source=options))
    sign_in()
    assert ("Not reachable" not in client.get(reverse("status")).text) == trusted
    if trusted:
        celery.send("runs.play")
    else:
        with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
            celery.send("runs.play")


def test_a_worker_refuses_an_unknown_certificate_and_hears_through_a_known_one(tls_redis, installation):
    site = installation(REDIS_URL=tls_redis("localhost:{port}/0?ssl_ca_certs={file}"))
    site.start("worker", ready="CERTIFICATE_VERIFY_FAILED", REDIS_URL=tls_redis("localhost:{port}/0")).kill()
    worker = site.start("worker", ready=" ready.", CONVLAB_LOG_LEVEL="info")
    site.call(programs.start_import, 1)
    wait_for(lambda: "Task jobs.run" in worker.log.read_text())
