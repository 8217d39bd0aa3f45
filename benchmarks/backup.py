"""`convlab backup` from SQLite and `restore` into PostgreSQL at two sizes, each as a whole process.

python -m benchmarks.backup
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.process import run
from tests.support.services import Postgres

_SIZES = (10_000, 1_000_000)


def main() -> None:
    print("| turns | backup: CPU | memory | restore: CPU | memory |\n|---|---|---|---|---|")
    postgres = Postgres()
    try:
        for turns in _SIZES:
            with TemporaryDirectory() as folder:
                os.environ |= {"CONVLAB_HOME": folder, "DATABASE_URL": ""}
                run("tests.support.call", "tests.support.programs.fill_sqlite", [turns])
                costs = [run("convlab", "backup", Path(folder, "backup"))]
                os.environ["DATABASE_URL"] = postgres.new_database()
                costs.append(run("convlab", "restore", Path(folder, "backup")))
            cells = " | ".join(f"{cost.cpu:.1f} s | {cost.megabytes:.0f} MB" for cost in costs)
            print(f"| {turns:,} | {cells} |", flush=True)
    finally:
        postgres.close()


if __name__ == "__main__":
    main()
