"""Mistakes in the settings get a sentence that names the cause."""

import sqlite3
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection

from convlab import cli, environment
from convlab.assets import static_url
from tests.support import programs
from tests.support.services import free_port

READERS = {
    "CONVLAB_URL": environment.public_url,
    "DATABASE_URL": environment.database,
    "REDIS_URL": environment.redis,
    "CONVLAB_SMTP_URL": environment.mail_server,
    "CONVLAB_TIME_ZONE": environment.time_zone,
    "CONVLAB_WORKER_SLOTS": lambda: environment.positive("CONVLAB_WORKER_SLOTS", 256),
    "CONVLAB_LOG_FORMAT": lambda: environment.choice("CONVLAB_LOG_FORMAT", ["text", "json"]),
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CONVLAB_URL", "convlab.example.com"),
        ("CONVLAB_URL", "localhost:8000"),
        ("CONVLAB_URL", "https://example.com/convlab"),
        ("CONVLAB_URL", "https://example.com:port"),
        ("CONVLAB_URL", "https://convlab..example.com"),
        ("CONVLAB_URL", "https://me:hunter2@example.com"),
        ("DATABASE_URL", "mysql://me:hunter2@db/convlab"),
        ("DATABASE_URL", "postgres://me:hunter2@db"),
        ("DATABASE_URL", "postgres://me:hunter2#x@db/convlab"),
        ("DATABASE_URL", "postgres://me:hunter2/x@db/convlab"),
        ("REDIS_URL", "redis:6379"),
        ("REDIS_URL", "rediss://localhost/0?ssl_ca_certs=/nowhere.pem"),
        ("CONVLAB_SMTP_URL", "mail.example.com:587"),
        ("CONVLAB_SMTP_URL", "smtp://me:hunter2@mail.example.com"),
        ("CONVLAB_SMTP_URL", "smtp+tls://me:hunter2/x@mail.example.com"),
        ("CONVLAB_TIME_ZONE", "Berlin"),
        ("CONVLAB_WORKER_SLOTS", "0"),
        ("CONVLAB_WORKER_SLOTS", "many"),
        ("CONVLAB_LOG_FORMAT", "xml"),
    ],
)
def test_a_bad_value_names_its_variable_and_no_password(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name} (takes|names)") as refused:
        READERS[name]()
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Convlab.Example.com:443/ ", "https://convlab.example.com"),
        ("http://prüfung.example:8000", "http://xn--prfung-4ya.example:8000"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_public_address_is_spelled_as_browsers_send_it(monkeypatch, typed, origin):
    monkeypatch.setenv("CONVLAB_URL", typed)
    assert environment.public_url() == origin


def test_a_command_stops_at_a_bad_setting_or_a_database_that_is_away(installation):
    site = installation()
    bad = site.run("serve", CONVLAB_URL="example.com")
    assert (bad.returncode, bad.stderr.startswith("convlab serve: CONVLAB_URL takes")) == (2, True)
    away = site.run("serve", DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{free_port()}/convlab")
    assert (away.returncode, "DATABASE_URL" in away.stderr, "hunter2" in away.stderr) == (2, True, False)


def test_another_secret_key_and_a_newer_database_are_refused(installation):
    site = installation()
    site.call(programs.suite_names)

    other_key = site.run("serve", CONVLAB_SECRET_KEY="another")
    assert (other_key.returncode, "another secret key" in other_key.stderr) == (2, True)

    with closing(sqlite3.connect(site.home / "convlab.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'runs', '9999_later', '2030-01-01')")
    newer = site.run("serve")
    assert (newer.returncode, "A newer release" in newer.stderr) == (2, True)


def test_serve_warns_of_redis_without_postgres_and_of_every_address_without_a_name(
    transactional_db, settings, monkeypatch, caplog
):
    def no_socket(*args, **options):
        raise OSError("a test listens on loopback only")

    monkeypatch.setattr("convlab.commands.serve.create_server", no_socket)
    monkeypatch.setattr("django.setup", lambda **options: None)  # It would take caplog's handler away.
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}"

    cli.main(["serve", "--host", "0.0.0.0"])

    assert "until CONVLAB_URL names" in caplog.text
    assert ("Set DATABASE_URL too" in caplog.text) == (connection.vendor == "sqlite")


def test_an_unknown_host_is_told_what_to_set_but_may_ask_for_health(db, client):
    page = client.get("/", headers={"host": "convlab.example.com"})
    assert page.status_code == 400
    assert "convlab.example.com" in page.text and "CONVLAB_URL" in page.text
    assert client.get("/healthz", headers={"host": "pod-7.example"}).status_code == 200


def test_health_fails_while_the_database_is_away(db, client):
    def away(*args):
        raise OperationalError

    with connection.execute_wrapper(away):
        assert client.get("/healthz").status_code == 503


def test_the_address_of_static_files_changes_with_any_of_them(tmp_path):
    (script := tmp_path / "imported.js").write_text("one")
    before = static_url(tmp_path)
    script.write_text("one")
    assert static_url(tmp_path) == before
    script.write_text("two")
    assert static_url(tmp_path) != before
