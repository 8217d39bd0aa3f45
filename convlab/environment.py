"""Reading the settings' variables. A mistake names its variable, and never repeats a password."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import environ
from django.core.exceptions import ImproperlyConfigured

from convlab.home import home

_ESCAPE = "In a password, write characters such as / # ? @ as %2F %23 %3F %40."


def text(name: str) -> str:
    """Empty counts as not set, which is how Compose passes on a variable that is missing."""
    return os.environ.get(name, "").strip()


def choice(name: str, choices: Sequence[str]) -> str:
    """The first choice is the default."""
    value = text(name).lower() or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} takes one of {', '.join(choices)}, not {text(name)}.")
    return value


def positive(name: str, default: int, kind: type[int] | type[float] = int) -> float:
    try:
        if 0 < (value := kind(text(name) or default)) < 10**6:
            return value
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} takes a number above 0, such as {default}, not {text(name)}.")


def time_zone() -> str:
    name = text("CONVLAB_TIME_ZONE") or "UTC"
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(
            f"CONVLAB_TIME_ZONE takes a name such as Europe/Berlin, not {name}."
        ) from None
    return name


def public_url() -> str:
    """Spelled as a browser sends it in `Origin`, or empty."""
    if not text("CONVLAB_URL"):
        return ""
    url = _split(text("CONVLAB_URL"), ("http", "https"))
    if not url or not url.hostname or "@" in url.netloc or url.path.strip("/") or url.query or url.fragment:
        raise ImproperlyConfigured(
            "CONVLAB_URL takes the address that people open, with http:// or https:// and without a path, "
            "such as https://convlab.example.com."
        )
    usual_port = ":443" if url.scheme == "https" else ":80"
    return f"{url.scheme}://{url.netloc.lower().removesuffix(usual_port).encode('idna').decode()}"


def redis() -> tuple[str, dict[str, Any]]:
    """The address, and apart from it the options for TLS, which Celery and redis-py read differently."""
    if not (url := text("REDIS_URL")):
        return "", {}
    if not (parts := _split(url, ("redis", "rediss", "redis+socket"))):
        raise ImproperlyConfigured(f"REDIS_URL takes an address such as redis://HOST:6379/0. {_ESCAPE}")
    if parts.scheme != "rediss":
        return url, {}
    options: dict[str, Any] = dict(parse_qsl(parts.query))
    tls = {name: options.pop(name) for name in list(options) if name.startswith("ssl_")}
    # Left to itself, Celery would take any certificate.
    verify = tls.get("ssl_cert_reqs", "").lower().removeprefix("cert_") != "none"
    tls["ssl_cert_reqs"] = "required" if verify else "none"
    tls["ssl_check_hostname"] = verify and tls.get("ssl_check_hostname", "").lower() != "false"
    if not Path(tls.get("ssl_ca_certs", "")).exists():
        raise ImproperlyConfigured(f"REDIS_URL names the file {tls['ssl_ca_certs']}, which is not there.")
    return parts._replace(query=urlencode(options)).geturl(), tls


@dataclass(frozen=True)
class MailServer:
    sender: str
    host: str
    port: int
    security: str = ""  # "tls" for STARTTLS, or "ssl" for TLS from the start.
    user: str = ""
    password: str = field(default="", repr=False)


def mail_server() -> MailServer | None:
    if not (url := text("CONVLAB_SMTP_URL")):
        return None
    ports = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
    parts = _split(url, list(ports))
    if not parts or not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
        raise ImproperlyConfigured(
            "CONVLAB_SMTP_URL takes an address such as smtp+tls://USER:PASSWORD@HOST:587, "
            f"or one with smtp+ssl:// or smtp://. {_ESCAPE}"
        )
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if user and (parts.scheme == "smtp" or not (user + password).isascii()):
        raise ImproperlyConfigured(
            "CONVLAB_SMTP_URL takes a login only in ASCII, and only with smtp+tls:// or smtp+ssl://, "
            "which encrypt it."
        )
    mailbox = r"[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+"
    if not re.fullmatch(rf"{mailbox}|[\w -]+<{mailbox}>", sender := text("CONVLAB_MAIL_FROM")):
        raise ImproperlyConfigured(
            "CONVLAB_MAIL_FROM takes the sender of mail, such as convlab@example.com or "
            "convlab <convlab@example.com>. CONVLAB_SMTP_URL needs it."
        )
    port, security = parts.port or ports[parts.scheme], parts.scheme.partition("+")[2]
    return MailServer(sender, parts.hostname, port, security, user, password)


def database() -> dict[str, Any]:
    url = text("DATABASE_URL")
    if not url:
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": home() / "convlab.sqlite3"}
    parts = _split(url, ("postgres", "postgresql", "sqlite"))
    if not parts or not parts.path.strip("/"):
        raise ImproperlyConfigured(
            f"DATABASE_URL takes an address such as postgres://USER:PASSWORD@HOST:5432/DATABASE. {_ESCAPE}"
        )
    return environ.Env.db_url_config(url)


def _split(url: str, schemes: Sequence[str]) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        usable = parts.scheme in schemes and parts.port != 0 and b" " not in host
    except ValueError:
        return None
    return parts if usable and "://" in url else None
