"""An OpenID Connect provider on loopback, which knows its clients and insists on their secrets."""

import json
import subprocess
from contextlib import contextmanager
from urllib.request import Request, urlopen

from tests.needs import ROOT, program
from tests.support.services import free_port, listening, wait_for


class Provider:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"

    def register(self, site, method="client_secret_basic"):
        """The variables of a new client."""
        asked = {"redirect_uris": [f"{site}/sso/callback/"], "token_endpoint_auth_method": method}
        client = json.loads(self._send("POST", "/oauth2/clients", asked))
        return {
            "CONVLAB_OIDC_ISSUER": self.url,
            "CONVLAB_OIDC_CLIENT_ID": client["client_id"],
            "CONVLAB_OIDC_CLIENT_SECRET": client["client_secret"],
        }

    def knows(self, subject, **claims):
        self._send("PUT", f"/users/{subject}", claims)

    def _send(self, method, path, body):
        headers = {"Content-Type": "application/json"}
        with urlopen(Request(self.url + path, json.dumps(body).encode(), headers, method=method)) as answer:
            return answer.read()


@contextmanager
def running():
    """`make peers` installs it."""
    mock, port = program("oidc-provider-mock", folders=[ROOT / ".tools/peers/bin"]), free_port()
    command = [mock, "--port", str(port), "--require-registration", "true", "--require-nonce", "true"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: listening(port) or process.poll() is not None)
            yield Provider(port)
        finally:
            process.kill()
