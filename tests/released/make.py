"""`python -m tests.released.make` keeps what this release offers and stores, for later ones to be held to.

Write VERSION.cases.yaml and VERSION.target.yaml first. Run it once the migrations are final, and commit the
files. Never write one anew.
"""

import gzip
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import django

from tests.released.surface import surface
from tests.support.company import CLIENT_SECRET, Company
from tests.support.services import Installation

FOLDER = Path(__file__).parent
SECRET_KEY = "the secret key of the sample backups, which guards nothing"
PLAYABLE = ["--case", "own-tariff", "--case", "later-in-the-conversation", "--case", "excused"]


def write_backup_and_database(site, release):
    from tests.support import used

    used.call(site, used.use_everything)
    done = site.run("backup", FOLDER / f"{release}.backup")
    assert done.returncode == 0, done.stderr
    with closing(sqlite3.connect(site.home / "convlab.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(site.home / "copy")])
    (FOLDER / f"{release}.sqlite3.gz").write_bytes(gzip.compress((site.home / "copy").read_bytes()))


def write_report(site, release):
    company = Company(lifetime=600)
    files = [FOLDER / f"{release}.cases.yaml", "--target-file", FOLDER / f"{release}.target.yaml"]
    report = ["--json", FOLDER / f"{release}.report.json"]
    done = site.run("gate", *files, *PLAYABLE, *report, BOT_URL=company.url, BOT_SECRET=CLIENT_SECRET)
    company.close()
    assert done.returncode == 0, done.stdout + done.stderr


if __name__ == "__main__":
    release = version("convlab-app")
    if (FOLDER / f"{release}.backup").exists():
        sys.exit(f"{release} has its files. Raise the version in pyproject.toml first.")
    os.environ.pop("CONVLAB_TEST_DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # Which clears the variables of a real one.
    django.setup()
    with tempfile.TemporaryDirectory() as home:
        site = Installation(home, CONVLAB_SECRET_KEY=SECRET_KEY)
        write_report(site, release)
        write_backup_and_database(site, release)
    (FOLDER / f"{release}.surface").write_text("\n".join(surface()) + "\n", encoding="utf-8")
    print(f"Wrote the files of {release}.")
