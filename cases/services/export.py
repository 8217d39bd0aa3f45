"""A suite as a file."""

from collections.abc import Callable
from typing import NamedTuple

from cases.formats import casefile
from cases.formats.found import ImportNote
from cases.formats.sheets import export
from cases.formats.sheets.table_writer import CSV_TYPE, XLSX_TYPE
from cases.models import Suite
from cases.resolve import relative
from cases.script import CaseFile
from cases.services.drafts import labelled


class Format(NamedTuple):
    content_type: str
    write: Callable[[CaseFile], tuple[bytes, list[ImportNote]]]  # The file, and what it could not hold.


FORMATS = {
    "yaml": Format("application/yaml", lambda file: (casefile.write_yaml(file).encode(), [])),
    "json": Format("application/json", lambda file: (casefile.write_json(file).encode(), [])),
    "csv": Format(CSV_TYPE, export.to_csv),
    "xlsx": Format(XLSX_TYPE, export.to_xlsx),
}


def case_file(suite: Suite, *, drafts: bool = False) -> CaseFile:
    """The frozen versions, or each case's newest state, in the order of their making."""
    defaults = suite.defaults()
    rows = (
        suite.cases.filter(archived_at=None).select_related("current").prefetch_related("tags").order_by("id")
    )
    cases = []
    for row in rows.iterator(2000):
        if drafts:
            cases.append(labelled(row, row.draft_value()))
        elif row.current:
            own = row.current.written.get("variables", ())
            cases.append(labelled(row, relative(row.current.value(), defaults, own)))
    scenarios = suite.scenarios.filter(archived_at=None).order_by("id")
    return CaseFile(
        convlab=1,
        suite=suite.name,
        reference=suite.reference,
        small_talk=suite.small_talk,
        **dict(defaults),
        cases=tuple(cases),
        scenarios=tuple(scenario.value().model_copy(update={"id": scenario.key}) for scenario in scenarios),
    )
