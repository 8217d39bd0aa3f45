"""What each release so far has stored or offered still works."""

import pytest
import yaml

from cases.formats import casefile
from tests.released.make import FOLDER, SECRET_KEY
from tests.released.surface import surface
from tests.support import used


@pytest.mark.parametrize("backup", sorted(FOLDER.glob("*.backup")), ids=lambda path: path.name)
def test_a_backup_of_a_release_is_restored_and_opened(backup, installation):
    site = installation()

    done = site.run("restore", backup, CONVLAB_OLD_SECRET_KEY=SECRET_KEY)

    assert done.returncode == 0, done.stderr
    assert {"overview", "cases", "runs", "review", "candidate", "targets"} <= set(
        used.call(site, used.open_everything)
    )


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.surface")), ids=lambda path: path.name)
def test_every_option_route_key_and_reason_of_a_release_is_still_there(path):
    assert set(path.read_text(encoding="utf-8").splitlines()) - set(surface()) == set()


def test_a_case_file_of_format_1_is_read_whole():
    written = (FOLDER / "format-1.yaml").read_bytes()
    assert casefile.read(written, "format-1.yaml").dump() == yaml.safe_load(written)
