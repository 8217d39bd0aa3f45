"""`python -m tests.on_postgres` runs the tests that use the database once more, on PostgreSQL."""

import os
import subprocess
import sys

from tests.support.services import Postgres

if __name__ == "__main__":
    server = Postgres()
    try:
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-n2",
            "--dist=worksteal",
            "-m",
            "database and not browser and not model",
        ]
        env = {**os.environ, "CONVLAB_TEST_DATABASE_URL": server.url("convlab")}
        sys.exit(subprocess.run([*command, *sys.argv[1:]], env=env).returncode)
    finally:
        server.close()
