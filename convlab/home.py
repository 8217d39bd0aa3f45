"""The folder that holds an installation's own files."""

import codecs
import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def home() -> Path:
    folder = Path(os.environ.get("CONVLAB_HOME") or user_data_path("convlab", appauthor=False))
    folder = folder.expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key_file() -> Path:
    return home() / "secret-key"


def address_file() -> Path:
    """Where `convlab serve` notes its address, for the links that other commands print."""
    return home() / "address"


def secret_key() -> str:
    """The key that signs sessions and encrypts the targets' keys, made on first use."""
    path = secret_key_file()
    with FileLock(home() / "secret-key.lock"):  # Two processes that start at once must agree on one key.
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return key_in(path.read_bytes())


def key_in(data: bytes) -> str:
    """The key in a file, also after it went through a Windows editor or shell."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", "replace").strip()
