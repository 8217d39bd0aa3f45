"""`python -m tests.released.make` keeps this release's surface, and a backup of a fully used installation.

Run it for each release, once its migrations are final, and commit the files. Never write one anew.
"""

import os
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import django

from tests.released.surface import surface
from tests.support.services import Installation

FOLDER = Path(__file__).parent
SECRET_KEY = "the secret key of the sample backups, which guards nothing"


def write(path):
    from tests.support import used

    with tempfile.TemporaryDirectory() as home:
        site = Installation(home, CONVLAB_SECRET_KEY=SECRET_KEY)
        used.call(site, used.use_everything)
        done = site.run("backup", path)
        assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    fixture = FOLDER / f"{version('convlab-app')}.backup"
    if fixture.exists():
        sys.exit(f"{fixture} exists. Raise the version in pyproject.toml first.")
    os.environ.pop("CONVLAB_TEST_DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # Which clears the variables of a real one.
    django.setup()
    write(fixture)
    fixture.with_suffix(".surface").write_text("\n".join(surface()) + "\n", encoding="utf-8")
    print(f"Wrote {fixture} and its surface.")
