"""`convlab serve` as a real process."""

import json
import re
import signal
import socket

from tests.support.services import listening, wait_for
from tests.support.web import browser, follow_link, printed_link, static_files


def test_the_first_start_prints_a_link_that_works_once_and_ctrl_c_ends_it(installation):
    server = installation().start("serve", "--port", 0, ready="/sign-in/", CONVLAB_LOG_LEVEL="info")
    address, link = printed_link(server.log.read_text())

    with browser(address) as admin, browser(address) as stranger:
        assert stranger.get("/healthz").json() == {"status": "ok"}
        page = follow_link(admin, link)
        assert admin.get("/settings/targets/?q=customer").url.path == "/settings/targets/"
        assert stranger.get(link).status_code == 410
        files = [stranger.get(path) for path in static_files(page.text)]
        assert {(file.status_code, file.headers["Cache-Control"]) for file in files} == {
            (200, "max-age=31536000, public")
        }
    server.send_signal(signal.SIGINT)

    assert server.wait() == 0
    assert not listening(int(address.rpartition(":")[2]))
    log = server.log.read_text()
    assert re.search(
        r"INFO convlab.requests Request method=GET path=/settings/targets/ status=200 ms=\d+ user=1", log
    )
    assert (log.count(link), "customer" in log, "Traceback" in log) == (1, False, False)


def test_json_logs_hold_nothing_but_json_and_no_sign_in_link(installation):
    site = installation(fresh=True, CONVLAB_LOG_FORMAT="json")
    server = site.start("serve", "--port", 0)
    address = re.search(r"http://[\d.:]+", server.log.read_text())[0]
    linked_address, link = printed_link(site.run("link", "admin").stdout)
    assert linked_address == address

    with browser(address) as client:
        assert client.post(link).status_code == 403  # Django logs this with the path.
    wait_for(lambda: "Forbidden" in server.log.read_text())

    messages = [json.loads(line)["message"] for line in server.log.read_text().splitlines()]
    assert "convlab link admin" in messages[-2] and messages[-1].endswith("/sign-in/***/")


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = installation().run("serve", "--port", port)
    assert done.returncode == 2
    assert f"Cannot listen on 127.0.0.1:{port}" in done.stderr
