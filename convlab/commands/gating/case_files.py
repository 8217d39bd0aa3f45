"""Reading the files to gate, and refusing what could not be played."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cases.analysis.problems import problems, term_problems
from cases.formats import casefile
from cases.formats.errors import FormatError
from cases.formats.text import encoding_of, is_assumed
from cases.resolve import resolve
from cases.script import Case
from convlab.commands import UsageError
from convlab.commands.files import read_file
from runs.engine.selection import Selection

_MOST_PROBLEMS = 20


class Loaded(NamedTuple):
    suite: str
    cases: list[Case]  # Resolved.
    references: dict[str, str]  # What the judge may hold replies against, by the id of each case.
    warnings: list[str]


def load(paths: Sequence[Path], selection: Selection, variables: Mapping[str, str]) -> Loaded:
    """`variables` replace those at the top of each file."""
    suites, cases, references = [], [], {}
    homes: dict[str, Path] = {}
    found: list[str] = []
    warnings: list[str] = []
    for path in paths:
        data = read_file(path)
        try:
            file = casefile.read(data, str(path))
        except FormatError as error:
            raise UsageError(str(error)) from None
        suites.append(file.suite or path.stem)
        if trouble := term_problems(file.terms):
            raise UsageError("\n".join(f"{path}: {text}" for text in trouble[:_MOST_PROBLEMS]))
        if is_assumed(encoding := encoding_of(data)):
            warnings.append(f"{path} was read as {encoding}, which is a guess. Save it as UTF-8 to be sure.")
        if not file.cases:
            warnings.append(f"{path} has no case.")
        places, defaults = casefile.Places(data, file), file.defaults()
        defaults = defaults.model_copy(update={"variables": {**defaults.variables, **variables}})
        for written in file.cases:
            case = resolve(written, defaults)
            faults = [(problem.place, str(problem)) for problem in problems(case, file.terms)]
            if case.id in homes:
                faults.append(("", f"{homes[case.id]} has a case with the same id."))
            found += [
                f"{path}, {places.case(case.id, turn)}, case {case.id}: {text}" for turn, text in faults
            ]
            if len(found) >= _MOST_PROBLEMS:
                raise UsageError("\n".join([*found, "There may be more."]))
            homes[case.id] = path
            cases.append(case)
            if case.needs_judge or case.reading == "natural":
                references[case.id] = file.reference
    if found:
        raise UsageError("\n".join(found))
    try:
        picked = selection.pick({case.id: case.tags for case in cases})
    except ValueError as error:
        raise UsageError(str(error)) from None
    return Loaded(
        ", ".join(dict.fromkeys(suites)),
        [case for case in cases if case.id in picked],
        {id: reference for id, reference in references.items() if id in picked},
        warnings,
    )
