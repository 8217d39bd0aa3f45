"""Two runs, case by case. Only a case that both tested in the same version can have changed its result."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import count
from re import findall
from typing import Any, NamedTuple

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cases.i18n import gettext as translate
from cases.values import Value, Verdict
from runs.analytics.figures import FAILING, KINDS
from runs.analytics.statistics import CHANCE, paired_exact
from runs.engine.played import PlayedTurn
from runs.models import Run, TargetSnapshot
from runs.reports.figures import Rate
from runs.targets.base import Settings
from runs.targets.fields import Shown

_WORDS_COMPARED = 4000  # Comparing word by word takes quadratic time.


class ResultChange(models.TextChoices):
    BROKEN = "broken", gettext_lazy("Broken")
    FIXED = "fixed", gettext_lazy("Fixed")
    FAILING = "failing", gettext_lazy("Still failing")
    NEW = "new", gettext_lazy("New")
    CHANGED = "changed", gettext_lazy("Changed since")
    UNTESTED = "untested", gettext_lazy("Could not test")
    GONE = "gone", gettext_lazy("Left out")
    PASSING = "passing", gettext_lazy("Still passing")


class Side(NamedTuple):
    version_id: int | None
    kind: str
    verdict: str


class Pair(NamedTuple):
    case_id: int
    kind: str
    change: ResultChange
    a: str | None  # The verdict; None where the run did not hold the case.
    b: str | None


def pairs_of(a: Run, b: Run) -> list[Pair]:
    before, after = _sides(a), _sides(b)
    pairs = []
    for case_id, latest in (before | after).items():
        one, other = before.get(case_id), after.get(case_id)
        verdicts = (one.verdict if one else None, other.verdict if other else None)
        pairs.append(Pair(case_id, latest.kind, _change(one, other), *verdicts))
    return sorted(pairs, key=lambda pair: (pair.kind, pair.case_id))


def _sides(run: Run) -> dict[int, Side]:
    rows = run.cases.with_standing().values_list("case_id", "version_id", "kind", "result")
    return {row[0]: Side(*row[1:]) for row in rows}


def _change(a: Side | None, b: Side | None) -> ResultChange:
    if not (a and b):
        return ResultChange.NEW if b else ResultChange.GONE
    if a.version_id != b.version_id:
        return ResultChange.CHANGED
    if not {a.verdict, b.verdict} <= {Verdict.PASS, *FAILING}:
        return ResultChange.UNTESTED
    if a.verdict == Verdict.PASS:
        return ResultChange.PASSING if b.verdict == Verdict.PASS else ResultChange.BROKEN
    return ResultChange.FIXED if b.verdict == Verdict.PASS else ResultChange.FAILING


@dataclass(frozen=True)
class RateDifference:
    """Between the two runs, in one kind of case."""

    kind: str
    counts: Counter[str]

    @property
    def label(self) -> str:
        return str(KINDS[self.kind])

    @property
    def paired(self) -> int:
        return sum(
            self.counts[change]
            for change in (
                ResultChange.BROKEN,
                ResultChange.FIXED,
                ResultChange.FAILING,
                ResultChange.PASSING,
            )
        )

    @property
    def rates(self) -> tuple[Rate, Rate]:
        both = self.counts[ResultChange.PASSING]
        a, b = both + self.counts[ResultChange.BROKEN], both + self.counts[ResultChange.FIXED]
        return Rate(a, self.paired), Rate(b, self.paired)

    @cached_property
    def p(self) -> float:
        return paired_exact(self.counts[ResultChange.FIXED], self.counts[ResultChange.BROKEN])

    @property
    def direction(self) -> str:
        gain = self.counts[ResultChange.FIXED] - self.counts[ResultChange.BROKEN]
        if not gain:
            return "level"
        return "unsure" if self.p >= CHANCE else "better" if gain > 0 else "worse"

    @property
    def sentence(self) -> str:
        if not self.paired:
            return _("No case of this kind was tested in both runs in the same version.")
        if self.direction == "level":
            if self.counts[ResultChange.FIXED]:
                return _("As many cases broke as were fixed.")
            if self.counts.total() > self.paired:
                return _(
                    "The cases that can be compared did the same in both runs. The others do not count here."
                )
            return _("Every case did the same in both runs.")
        if self.p < 0.01:
            return _("Very unlikely to be chance: luck gives such a difference less than once in 100 tries.")
        if self.p > 0.99:
            return _("This could be chance: the difference is too small to tell.")
        if self.direction == "unsure":
            sentence = _("This could be chance: luck gives such a difference in %(times)d of 100 tries.")
        else:
            sentence = _("Unlikely to be chance: luck gives such a difference in %(times)d of 100 tries.")
        return sentence % {"times": round(100 * self.p)}

    @property
    def parts(self) -> list[tuple[str, str, int]]:
        return [
            (change.value, str(change.label), self.counts[change])
            for change in ResultChange
            if self.counts[change]
        ]


def differences(pairs: Sequence[Pair]) -> list[RateDifference]:
    return [
        RateDifference(kind, Counter(pair.change for pair in pairs if pair.kind == kind)) for kind in KINDS
    ]


def parting(a: Sequence[PlayedTurn], b: Sequence[PlayedTurn]) -> int:
    """How many turns two transcripts share before they part."""

    def seen(turn: PlayedTurn) -> object:
        calls = [(call.name, call.arguments) for call in turn.reply.tool_calls] if turn.reply else None
        return turn.user, turn.reply and turn.reply.text, calls, turn.verdict

    return next(at for at in count() if at >= min(len(a), len(b)) or seen(a[at]) != seen(b[at]))


class Setting(NamedTuple):
    label: str
    a: str
    b: str

    @property
    def marked(self) -> list[list[tuple[str, bool]]]:
        """Each side in pieces, with whether the other side lacks the piece."""
        a, b = (findall(r"\s+|\S+", text) for text in (self.a, self.b))
        if max(len(a), len(b)) > _WORDS_COMPARED:
            return [[(self.a, False)], [(self.b, False)]]
        steps = SequenceMatcher(None, a, b).get_opcodes()
        return [
            [("".join(a[start:end]), tag != "equal") for tag, start, end, _from, _to in steps if end > start],
            [("".join(b[start:end]), tag != "equal") for tag, _from, _to, start, end in steps if end > start],
        ]


def settings_that_differ(a: Run, b: Run) -> list[Setting]:
    found = [
        *_settings(a.assistant, b.assistant, "%(setting)s"),
        Setting(_("Repeats"), str(a.repeats), str(b.repeats)),
        Setting(_("Repeats that must pass"), *(str(run.need or _("All")) for run in (a, b))),
        Setting(_("Variables"), _text(a.variables), _text(b.variables)),
    ]
    if not same_target(a.judge, b.judge):
        found.append(Setting(_("Judge"), str(a.judge or ""), str(b.judge or "")))
    if a.judge and b.judge:
        found += _settings(a.judge, b.judge, _("Judge: %(setting)s"))
        found.append(Setting(_("The judge’s reference text"), a.reference, b.reference))
    return [setting for setting in found if setting.a != setting.b]


def same_target(a: TargetSnapshot | None, b: TargetSnapshot | None) -> bool:
    """Whether it is set up alike. A new name changes nothing, nor does a setting that a release adds."""
    if not (a and b) or a == b:
        return a == b
    one, other = (snapshot.settings_value().model_dump_json() for snapshot in (a, b))
    return a.target_id == b.target_id and one == other


def _settings(a: TargetSnapshot, b: TargetSnapshot, pattern: str) -> Iterator[Setting]:
    one, other = _in_words(a.settings_value()), _in_words(b.settings_value())
    for name, (title, _value) in (one | other).items():
        texts = (side[name][1] if name in side else "" for side in (one, other))
        yield Setting(pattern % {"setting": title}, *texts)


def _in_words(settings: Settings) -> dict[str, tuple[str, str]]:
    """Each setting's title and value, as the target's form shows them."""
    return _fields_in_words(settings) | {"protocol": (_("Kind of target"), translate(settings.label))}


def _fields_in_words(settings: Value) -> dict[str, tuple[str, str]]:
    values, found = settings.model_dump(mode="json"), {}
    for name, field in type(settings).model_fields.items():
        value = values[name]
        choices = next((shown.choices for shown in field.metadata if isinstance(shown, Shown)), None)
        if isinstance(group := getattr(settings, name), Value):
            value = {title: text for title, text in _fields_in_words(group).values() if text}
        elif isinstance(value, bool):
            value = _("Yes") if value else _("No")
        elif choices and isinstance(value, str):
            value = translate(choices.get(value, value))
        found[name] = (translate(field.title) if field.title else name.capitalize(), _text(value))
    return found


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_text(item)}" for name, item in sorted(value.items()))
    if value is None or value == []:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)
