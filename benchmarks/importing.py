"""`convlab import --freeze` into SQLite at growing sizes, each as a whole process.

python -m benchmarks.importing
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import workload
from benchmarks.process import Cost, run

_TIMES = (21, 42, 84)  # The usual suite: 2,520 to 10,080 cases.


def main() -> None:
    print("| file | cases | wall | CPU | CPU a case | memory a case | CPU, again |")
    print("|---" * 7 + "|")
    with TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        os.environ |= {"CONVLAB_HOME": folder, "PYTHONPYCACHEPREFIX": folder}
        _import(Path(folder, "warm.xlsx"), 1)
        for format in ("yaml", "xlsx"):
            start, _again = _import(Path(folder, f"start.{format}"), 0)
            for times in _TIMES:
                first, again = _import(Path(folder, f"{times}.{format}"), times)
                cases = workload.CASES * times
                print(
                    f"| {format} | {cases:,} | {first.wall:.1f} s | {first.cpu:.1f} s "
                    f"| {1000 * (first.cpu - start.cpu) / cases:.2f} ms "
                    f"| {1024 * (first.megabytes - start.megabytes) / cases:.0f} KB | {again.cpu:.1f} s |",
                    flush=True,
                )


def _import(file: Path, times: int) -> tuple[Cost, Cost]:
    """Into a new suite, and once more, which changes nothing."""
    run("benchmarks.importing", times, file)  # A child's peak memory starts at its parent's.
    command = ("convlab", "import", file, "--suite", file.name, "--freeze")
    return run(*command), run(*command)


def _write(times: int, file: Path) -> None:
    from cases.formats import casefile
    from cases.formats.sheets import export
    from cases.script import CaseFile

    suite = CaseFile.model_validate(workload.case_file(times))
    is_sheet = file.suffix == ".xlsx"
    file.write_bytes(export.to_xlsx(suite)[0] if is_sheet else casefile.write_yaml(suite).encode())


if __name__ == "__main__":
    _write(int(sys.argv[1]), Path(sys.argv[2])) if sys.argv[1:] else main()
