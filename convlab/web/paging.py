"""Pages of a list, without counting it: the first page of a million rows costs what that of fifty does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest

from convlab.web import params

Row = TypeVar("Row")

_LAST_PAGE = 1_000_000


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    previous: int | None
    next: int | None

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def page_of(request: HttpRequest, rows: QuerySet[Any, Row] | Sequence[Row], size: int = 50) -> Page[Row]:
    number = min(params.number(request.GET, "page") or 1, _LAST_PAGE)
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(found[:size], number - 1 or None, number + 1 if len(found) > size else None)
