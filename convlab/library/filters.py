"""Which of a suite's cases the library shows, as its address says."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from cases.analysis.coverage import CoveredFault
from cases.models import Case, Suite
from cases.script import Kind
from cases.services.derived_cases import derived_in, with_changed_questions
from convlab.library.coverage import cases_covering
from convlab.library.views.results import gate_results
from convlab.web import params

_MOST_WORDS = 20

KINDS = {Kind.CONVERSATION.value: _("Conversations"), Kind.QUESTION.value: _("Single questions")}
STATES = {
    "frozen": (_("Frozen"), Q(current__isnull=False)),
    "draft": (_("Draft, never frozen"), Q(current=None)),
    "changed": (_("Changed since frozen"), Q(current__isnull=False, changed=True)),
    "behind": (_("Behind the terms"), Q(behind=True)),
    "question_changed": (_("Question changed"), Q()),
    "known": (_("Known failure"), ~Q(known_failure="")),
    "archived": (_("Archived"), Q()),
}
RESULTS = {
    "pass": _("Passed"),
    "fail": _("Failed"),
    "flaky": _("Flaky"),
    "error": _("Could not test"),
    "none": _("Never run"),
}
ORDERS = {
    "": (_("Conversations first"), ["kind", "-id"]),
    "newest": (_("Newest first"), ["-id"]),
    "oldest": (_("Oldest first"), ["id"]),
    "edited": (_("Last edited"), ["-updated_at", "-id"]),
    "title": (_("By title"), ["title", "id"]),
}


@dataclass(frozen=True)
class CaseFilters:
    """A value that means nothing is dropped, so the page shows what it applies."""

    q: str
    tag: str
    kind: str
    state: str
    origin: str
    result: str
    target: int | None
    covers: str
    term: str
    order: str

    @classmethod
    def of(cls, query: Mapping[str, Any]) -> "CaseFilters":
        def one_of(name: str, known: Any) -> str:
            return value if (value := params.text(query, name)) in known else ""

        return cls(
            q=params.text(query, "q")[:500],
            tag=params.text(query, "tag"),
            kind=one_of("kind", KINDS),
            state=one_of("state", STATES),
            origin=one_of("origin", Case.Origin.values),
            result=one_of("result", RESULTS),
            target=params.number(query, "target"),
            covers=one_of("covers", list(CoveredFault)),
            term=params.text(query, "term"),
            order=one_of("order", ORDERS),
        )

    @property
    def narrows(self) -> bool:
        return any((self.q, self.tag, self.kind, self.state, self.origin, self.result, self.covers))

    def cases(self, suite: Suite) -> QuerySet[Case]:
        cases = suite.cases.filter(archived_at__isnull=self.state != "archived")
        for quoted, word in re.findall(r'["“„]([^"“”]+)["“”]|(\S+)', self.q.lower())[:_MOST_WORDS]:
            # A case gets its id at its first freeze, which leaves the draft and its search text as they are.
            sought = quoted or word
            cases = cases.filter(Q(search_text__contains=sought.casefold()) | Q(key__icontains=sought))
        wanted = {"tags__name": self.tag, "kind": self.kind, "origin": self.origin}
        cases = cases.filter(**{name: value for name, value in wanted.items() if value})
        if self.state:
            cases = cases.filter(STATES[self.state][1])
        if self.state == "question_changed":
            cases = cases.filter(pk__in=with_changed_questions(suite, derived_in(suite)))
        if self.result:
            last = Subquery(gate_results(self.target).filter(case=OuterRef("pk")).values("result")[:1])
            cases = cases.alias(last=last).filter(last=None if self.result == "none" else self.result)
        if self.covers:
            cases = cases.filter(pk__in=cases_covering(suite, CoveredFault(self.covers), self.term))
        return cases.order_by(*ORDERS[self.order][1])
