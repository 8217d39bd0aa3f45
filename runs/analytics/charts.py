"""The one chart component: `{% include "runs/parts.html#chart" %}`, drawn by static/js/charts.js."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from runs.analytics.tables import Cell, Table


@dataclass(frozen=True)
class Series:
    label: str
    cells: Sequence[Cell]  # One for each label. The text is its tooltip, and a click follows its address.
    ranges: Sequence[tuple[float, float] | None] = ()  # Intervals, in the unit of the values.
    colour: int | None = None  # One of the palette, where its place among the series should not decide.


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    kind: Literal["line", "bar"]
    x_title: str
    y_title: str
    labels: Sequence[str]
    series: Sequence[Series]
    percent: bool = False
    marks: Sequence[str] = ()  # For each label, what changed just before it; most are empty.
    details: Table | None = None  # Where the table behind it has more to say than the chart.

    @property
    def table(self) -> Table:
        columns = [self.x_title, *(series.label for series in self.series)]
        rows = [
            [Cell(label), *(series.cells[at] for series in self.series)]
            for at, label in enumerate(self.labels)
        ]
        return self.details or Table(self.name, self.title, columns, rows)

    @property
    def json(self) -> str:
        series = [
            {
                "label": series.label,
                "colour": index if series.colour is None else series.colour,
                "values": [cell.value for cell in series.cells],
                "texts": [str(cell) for cell in series.cells],
                "urls": [cell.url for cell in series.cells],
                "ranges": series.ranges,
            }
            for index, series in enumerate(self.series)
        ]
        axes = {"x": self.x_title, "y": self.y_title, "percent": self.percent}
        return json.dumps(
            {"kind": self.kind, "labels": self.labels, "marks": self.marks, "series": series, **axes}
        )
