"""Keys and secret headers at rest."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac


class Unreadable(Exception):
    """The text was encrypted under another secret key."""


def encrypt(text: str, secret_key: str | None = None) -> str:
    return _fernet(secret_key).encrypt(text.encode()).decode()


def decrypt(sealed: str, secret_key: str | None = None) -> str:
    try:
        return _fernet(secret_key).decrypt(sealed).decode()
    except InvalidToken as error:
        raise Unreadable from error


def _fernet(secret_key: str | None) -> Fernet:
    key = salted_hmac("convlab.secrets", "", secret_key or settings.SECRET_KEY, algorithm="sha256")
    return Fernet(base64.urlsafe_b64encode(key.digest()))
