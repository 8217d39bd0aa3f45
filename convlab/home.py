"""The folder that holds an installation's own files."""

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


def secret_key() -> str:
    """The key that signs sessions and encrypts the targets' keys, made on first use."""
    path = home() / "secret-key"
    with FileLock(home() / "secret-key.lock"):  # Two processes that start at once must agree on one key.
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
