"""Running `convlab gate` in the test's own process."""

import json
from typing import NamedTuple

import yaml

from convlab.cli import main
from tests.support import making
from tests.support.chat import said


def case(id, *said, expect=({"mentions": "right"},), **more):
    """A case whose last turn has the checks. Its only turn is its id, unless others are given."""
    turns = [{"user": text} for text in said or [id]]
    turns[-1]["expect"] = list(expect)
    return {"id": id, "turns": turns, **more}


def write_cases(path, *cases, **more):
    data = {"convlab": 1, "suite": "Pumps", "terms": making.TERMS, "cases": list(cases), **more}
    path.write_text(yaml.safe_dump(data, sort_keys=False), encoding="utf-8")
    return path


class Gated(NamedTuple):
    code: int
    out: str
    err: str
    report: dict | None

    @property
    def verdicts(self):
        return {case["id"]: case["verdict"] for case in self.report["cases"]}

    def conversation(self, case=0, number=0):
        return self.report["cases"][case]["conversations"][number]


def run_gate(capsys, folder, *arguments):
    path = folder / "report.json"
    path.unlink(missing_ok=True)
    capsys.readouterr()
    try:
        code = main(["gate", "--json", str(path), *map(str, arguments)])
    except SystemExit as exit:
        code = exit.code
    return Gated(code, *capsys.readouterr(), json.loads(path.read_bytes()) if path.exists() else None)


def store_cases(*cases):
    """The same cases, frozen in the suite Pumps."""
    suite = making.suite("Pumps")
    for case in cases:
        fields = {name: value for name, value in case.items() if name not in ("id", "turns")}
        making.case(suite, case["id"], *case["turns"], **fields)
    return suite


def right_unless_asked(body):
    return "wrong" if "bad" in said(body)[-1] else "right"


def forgetful(body):
    return "It is S-110." if "Classic" in said(body)[-1] else "It is S-510."


def forgotten():
    """A case that `forgetful` fails by losing the constraint."""
    script = case("seal", "I have a Classic.", "Which shaft seal?", expect=[{"mentions": "S-110"}])
    script["turns"][0]["sets"] = ["Classic"]
    return script
