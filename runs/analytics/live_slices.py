"""The slices of a run that is still played. The database counts them, and only a page's ids are fetched."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any, cast

from django.db.models import Case, Count, Q, When

from runs.analytics.figures import STANDINGS
from runs.models import Run

_ALIKE_IN = ("kind", "verdict", "counts_as", "first_failed_turn", "failed_tries")


class LiveSlices:
    def __init__(self, run: Run, keys_of: Callable[[Any], Iterable[str]]) -> None:
        """`keys_of` names the slices of a case. It is asked once for all cases that stand alike."""
        self._run = run
        self._groups: dict[str, list[Any]] = defaultdict(list)
        counted = run.cases.values(*_ALIKE_IN).annotate(size=Count("id")).with_standing()
        for group in counted.values_list(*_ALIKE_IN, "size", "standing", "result", named=True):
            for key in keys_of(group):
                self._groups[key].append(group)
        self.sizes = {key: sum(group.size for group in held) for key, held in self._groups.items()}

    def ids(self, key: str) -> Sequence[int]:
        """The most urgent first, as in a finished run. Nothing is fetched until they are used."""
        if key not in self.sizes:
            return []
        cases = self._run.cases.with_standing()
        if key != "all":
            alike = (Q(**{name: getattr(group, name) for name in _ALIKE_IN}) for group in self._groups[key])
            cases = cases.filter(reduce(or_, alike))
        present = (standing for standing in STANDINGS if standing in self.sizes)
        urgency = Case(*(When(standing=standing, then=rank) for rank, standing in enumerate(present)))
        return cast(Sequence[int], cases.order_by(urgency, "kind", "id").values_list("id", flat=True))
