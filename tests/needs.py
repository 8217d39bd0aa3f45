"""What some tests need from the machine. Without it they skip and say why, but in CI they fail."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def missing(why):
    if os.environ.get("CI"):
        pytest.fail(f"CI must not skip this test: {why}", pytrace=False)
    pytest.skip(why)


def shared(relative):
    """A public test file. Call it inside a test or fixture, never at import."""
    path = Path(os.environ.get("CONVLAB_SHARED", ROOT.parent / "shared")) / relative
    if not path.exists():
        missing(f"the public test file {relative} is not in ../shared or CONVLAB_SHARED")
    return path


def program(*names, folders=()):
    search = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    for name in names:
        if found := shutil.which(name, path=search):
            return found
    return missing(f"{names[0]} is not installed")
