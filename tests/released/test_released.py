"""A backup of every release so far restores into this one, and what it holds can be opened."""

import pytest

from tests.released.make import FOLDER, SECRET_KEY, write
from tests.support import used


@pytest.mark.parametrize("name", [*sorted(path.name for path in FOLDER.glob("*.backup")), "unreleased"])
def test_a_backup_of_a_release_is_restored_and_opened(name, installation, tmp_path):
    backup = FOLDER / name
    if name == "unreleased":
        write(backup := tmp_path / "today.backup")
    site = installation()

    done = site.run("restore", backup, CONVLAB_OLD_SECRET_KEY=SECRET_KEY)

    assert done.returncode == 0, done.stderr
    assert {"overview", "cases", "runs", "review", "candidate", "targets"} <= set(
        used.call(site, used.open_everything)
    )
