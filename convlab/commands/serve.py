"""`convlab serve`."""

import argparse
import logging
import signal
import sys
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress.server import create_server

from convlab.commands import UsageError
from convlab.home import address_file
from convlab.startup import say, start_django, warn_of_redis_without_postgres

_logger = logging.getLogger(__name__)
_EVERY_ADDRESS = ("0.0.0.0", "::")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="the address to listen on (127.0.0.1)"
    )
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="0 takes any free port (8000)")
    parser.add_argument(
        "--demo",
        nargs="?",
        const="en",
        choices=["en", "de"],
        help="add the sample suite, in English or German, and serve its rule-based stand-ins",
    )


def run(args: argparse.Namespace) -> int:
    start_django()
    warn_of_redis_without_postgres()
    server = _listen(args.host, args.port)
    with ExitStack() as running:
        running.callback(server.close)
        if args.demo:
            _start_demo(running, args.demo)
        if not settings.REDIS_URL:
            _start_worker(running)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        address = settings.PUBLIC_URL or _address(args.host, server)
        address_file().write_text(address)
        _greet(address)
        connection.close()
        server.run()  # Returns on Ctrl-C and SystemExit.
    return 0


def _listen(host: str, port: int) -> Any:
    if not 0 <= port <= 65535:
        raise UsageError("--port takes a number from 0 to 65535.")
    if host not in _EVERY_ADDRESS:
        settings.ALLOWED_HOSTS.append(_in_url(host))
    elif not settings.PUBLIC_URL:
        _logger.warning(
            "Other machines will be refused until CONVLAB_URL names the address that people open, "
            "such as http://convlab.example.com:%s.",
            port,
        )
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=8,
            ident="convlab",
            max_request_body_size=256 * 2**20,
            clear_untrusted_proxy_headers=False,  # The settings say which of them to believe.
        )
    except (OSError, ValueError) as error:
        raise UsageError(
            f"Cannot listen on {host}:{port} ({error}). Try another --host or --port."
        ) from error


def _start_demo(running: ExitStack, language: str) -> None:
    from convlab.demo.install import install, serve_stand_ins

    stand_ins = serve_stand_ins()
    running.callback(stand_ins.close)
    install(stand_ins.url, language)


def _start_worker(running: ExitStack) -> None:
    from runs.worker.worker import Worker

    worker = Worker()
    worker.start()
    running.callback(worker.stop, now=True)


def _greet(address: str) -> None:
    from convlab.accounts.links import first_admin_link

    link = first_admin_link()
    if settings.LOG_FORMAT == "json":  # Such logs are collected and kept, so the link stays out of them.
        way_in = " `convlab link admin` prints the first admin's sign-in link." if link else ""
        say(f"convlab is running at {address}/.{way_in}")
        return
    lines = [f"convlab is running at {address}/ (Ctrl-C stops it)."]
    if link:
        lines += [
            "",
            "Sign in as the first admin with this link. It works once:",
            "",
            f"  {address}{link}",
            "",
        ]
    print("\n".join(lines), flush=True)


def _address(host: str, server: Any) -> str:
    # A name with several addresses, such as localhost, gives a server with several sockets.
    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    return f"http://{'localhost' if host in _EVERY_ADDRESS else _in_url(host)}:{port}"


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
