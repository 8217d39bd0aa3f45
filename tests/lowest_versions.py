"""`python -m tests.lowest_versions UV` runs the tests on the oldest releases that pyproject.toml allows.

It needs the package index, so CI runs it and `make test` does not.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.needs import ROOT

if __name__ == "__main__":
    uv, *options = sys.argv[1:]
    run = partial(subprocess.run, check=True, cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        python, pins = Path(folder, "venv/bin/python"), Path(folder, "lowest.txt")
        run([uv, "venv", "--quiet", "--python", sys.executable, Path(folder, "venv")])
        pip = ["--quiet", "--python", python]
        run([uv, "pip", "compile", *pip, "--resolution", "lowest-direct", "pyproject.toml", "-o", pins])
        run([uv, "pip", "install", *pip, "--constraints", pins, "--editable", ".", "--group", "dev"])
        # A browser adds nothing here: the scripts that it runs are no dependencies.
        chosen = ["-m", "not browser and not model", *options]
        tests = [python, "-m", "pytest", "-q", "-n2", "--dist", "worksteal", *chosen]
        sys.exit(run(tests, check=False).returncode)
