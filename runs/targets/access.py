"""The settings for getting to a server that is behind OAuth, a proxy or certificates."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.values import Text, Value, Words
from runs.targets.fields import Address, Group, Shown, checked_address


class OAuth(Value):
    """The client credentials grant. The client's secret is among the target's secrets."""

    token_url: Annotated[
        Address,
        Field(title=gettext_noop("Token address")),
        Shown(
            Group.OAUTH,
            gettext_noop("convlab fetches a token here, sends it with each request, and renews it in time."),
            example="https://login.example.com/oauth/token",
        ),
    ]
    client_id: Annotated[Words, Field(title=gettext_noop("Client id")), Shown(Group.OAUTH)]
    scope: Annotated[
        Text,
        Field(title=gettext_noop("Scope")),
        Shown(Group.OAUTH, gettext_noop("Only if the server asks for it.")),
    ] = ""
    audience: Annotated[
        Text,
        Field(title=gettext_noop("Audience")),
        Shown(Group.OAUTH, gettext_noop("Only if the server asks for it.")),
    ] = ""


def _proxy(url: str) -> str:
    if url and urlsplit(url := checked_address(url)).path.strip("/"):
        raise ValueError(_("Give only the proxy's host and port, such as http://proxy.example.com:3128."))
    return url


def _certificates(pem: str) -> str:
    if not pem.strip():
        return ""
    from cryptography import x509  # Slow to import, and seldom needed.

    if "PRIVATE KEY" in pem:
        raise ValueError(_("This holds a private key, which is a secret. Give only the certificate here."))
    try:
        x509.load_pem_x509_certificates(pem.encode())
    except ValueError:
        raise ValueError(
            _("This is not a certificate in PEM format, which starts with -----BEGIN CERTIFICATE-----.")
        ) from None
    return pem.encode("ascii", "ignore").decode().strip()  # Bundles name their authorities in comments.


Proxy = Annotated[str, AfterValidator(_proxy)]
Certificates = Annotated[Text, AfterValidator(_certificates)]
