"""“This reply was fine”: why it fails, and the changes that would end each cause, the smallest first."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from zlib import crc32

from cases.analysis.corrections import wording
from cases.analysis.corrections.answers import Answer
from cases.analysis.corrections.changes import (
    CaseInSuite,
    Change,
    Option,
    allowing,
    from_suite,
    naming,
    parts_of,
    reading_naturally,
    replacing,
)
from cases.analysis.observed import observed
from cases.checks.about import About, Constraint, RefersTo
from cases.checks.base import Check, CheckInput
from cases.checks.calls import Calls, CallsInOrder
from cases.checks.limits import MaxSeconds, MaxWords, MinWords, count_words
from cases.checks.literal import Contains, Equals
from cases.checks.mentions import Avoids, Mentions, MentionsAny
from cases.checks.registry import AnyOf, Warn, parse_check
from cases.checks.results import Result, result_of
from cases.i18n import gettext as _
from cases.terms import Term
from cases.values import Verdict

GIVING_UP = ("warn", "remove")  # The keys of the options that end a check.
_MOST_POSSIBILITIES = 4


@dataclass(frozen=True)
class Fault:
    """One cause of a failure, such as one missing phrase of several."""

    result: Result  # Of that part alone.
    check: Check  # What the script has: the part itself, or the check that a rival fails.

    @property
    def key(self) -> str:
        return key_of(self.result.check)


def key_of(check: Check) -> str:
    return f"{crc32(json.dumps(check.written()).encode()):x}"


def faults_of(answer: Answer) -> dict[str, Fault]:
    failed = (result for result in answer.results if result.verdict == Verdict.FAIL)
    return {fault.key: fault for result in failed for fault in _causes(answer, result)}


def options_for(fault: Fault, case: CaseInSuite, answer: Answer) -> list[Option]:
    """Each is tried: it ends the fault and brings no other. Suggested words that do not are left empty."""
    others = faults_of(answer).keys() - {fault.key}

    def mends(option: Option) -> bool:
        try:
            changed = option.make(option.words or "")(case)
        except ValueError:
            return False
        return faults_of(answer.under(changed.resolved)).keys() <= others

    options = []
    for option in _Options(fault, case, answer):
        if option.words != "" and mends(option):
            options.append(option)
        elif option.words is not None:
            options.append(replace(option, words=""))
    return sorted(options, key=lambda option: (option.key in GIVING_UP, option.words == ""))


def _causes(answer: Answer, result: Result) -> list[Fault]:
    check = result.check
    if isinstance(check, About | RefersTo):
        rivals = tuple(rival.name for rival in answer.context.vocabulary.rivals(check.value))
        parts = [
            answer.result(Constraint(value=check.value)),
            result_of(check, answer.reply, replace(answer.context, allows=rivals)),
        ]
        found = [Fault(part, check) for part in parts if part.verdict == Verdict.FAIL]
    else:
        parts = [answer.result(part) for part in parts_of(check)]
        found = [Fault(part, part.check) for part in parts if part.verdict == Verdict.FAIL]
    return found or [Fault(result, check)]


class _Options:
    """What might mend one fault."""

    def __init__(self, fault: Fault, case: CaseInSuite, answer: Answer) -> None:
        self._fault, self._check, self._case, self._answer = fault, fault.check, case, answer
        self._text, self._vocabulary = answer.reply.text, answer.context.vocabulary
        self._shared = bool(answer.turn) and from_suite(case, fault.check)
        self._reach = _("It is the suite’s check, so this changes every case.") if self._shared else ""

    def __iter__(self) -> Iterator[Option]:
        if not self._vocabulary.natural:
            hint = _("Amounts and dates count in any usual spelling, and a rival may stand in contrast.")
            yield Option.of("natural", _("Read this case naturally"), reading_naturally, hint)
        if isinstance(self._fault.result.check, Constraint):
            yield from self._rivals()
        else:
            yield from self._other_names()
            yield from self._spellings()
            yield from self._possibilities()
            for check in self._looser():
                label = _("Change it to “%(check)s”") % {"check": check.describe()}
                yield Option.of(key_of(check), label, self._instead(check), self._reach)
            yield from self._fewer_arguments()
        if not isinstance(self._check, Constraint):
            yield Option.of("warn", _("Only warn"), self._instead(Warn(value=self._check)), self._reach)
            label = _("Exempt this case from the check") if self._shared else _("Remove the check")
            yield Option.of("remove", label, self._instead(None))

    def _instead(self, check: Check | None) -> Change:
        return replacing(self._answer.place, self._check, check)

    def _or_else(self, other: Check) -> Change:
        first = self._check.value if isinstance(self._check, AnyOf) else (self._check,)
        return self._instead(parse_check({"any_of": [check.written() for check in (*first, other)]}))

    def _rivals(self) -> Iterator[Option]:
        term = self._vocabulary.term(self._check.value)
        if term and self._answer.turn:
            pointed = self._vocabulary.pointed_to(self._text, among=term, wary=True)
            names = [name for name in pointed if name not in (term.name, *self._answer.context.allows)]
            label = _("Allow %(term)s in this reply") % {"term": ", ".join(names)}
            hint = _("This turn then no longer notices a reply that answers for it.")
            yield Option.of("allow", label, allowing(self._answer.place, names), hint)

    def _terms(self) -> Iterator[Term]:
        if isinstance(self._check, Avoids) or self._check.input in (CheckInput.CHECK, CheckInput.CHECKS):
            return
        for name in (*self._check.terms(), *self._check.phrases()):
            if (term := self._vocabulary.stands_for(name)) and not self._vocabulary.find(name, self._text):
                yield term

    def _other_names(self) -> Iterator[Option]:
        own = self._case.written.terms is not None
        for term in self._terms():
            yield Option(
                f"name-{crc32(term.name.encode()):x}",
                _("Add another name for %(term)s") % {"term": term.name},
                lambda words, name=term.name: naming(name, words),  # type: ignore[misc]
                "" if own else _("It then counts in every case of the suite."),
                self._nearest(*term.names),
            )

    def _nearest(self, *phrases: str) -> str:
        """Never words that point to a term: those mean something else."""
        found = wording.nearest(phrases, self._text)
        return next((words for words in found[:10] if not self._vocabulary.named(words)), "")

    def _spellings(self) -> Iterator[Option]:
        check = self._check
        if isinstance(check, Avoids) or check.input != CheckInput.PHRASES or not self._text:
            return
        if self._fault.result.evidence:
            return  # The phrase is there, so its spelling is not the cause.
        phrases = list(check.phrases())

        def spelled(words: str) -> Change:
            if isinstance(check, Mentions | MentionsAny):
                return self._instead(parse_check({MentionsAny.kind: [*phrases, words]}))
            return self._or_else(parse_check({check.kind: words}))

        label = _("Accept another way to say %(phrases)s") % {"phrases": ", ".join(phrases)}
        yield Option("spelling", label, spelled, self._reach, self._nearest(*phrases))

    def _looser(self) -> Iterator[Check]:
        check, reply = self._check, self._answer.reply
        if isinstance(check, MinWords | MaxWords):
            yield type(check)(value=count_words(reply.text))
        elif isinstance(check, MaxSeconds):
            yield MaxSeconds(value=math.ceil(reply.seconds))
        elif isinstance(check, RefersTo):
            yield About(value=check.value)
        elif isinstance(check, Equals):
            yield Contains(value=check.value.strip())
        elif isinstance(check, Calls) and check.call.times is not None:
            yield Calls(value=check.call.model_copy(update={"times": None}))

    def _possibilities(self) -> Iterator[Option]:
        checks = list({key_of(check): check for check in self._passed()}.values())
        for check in checks[:_MOST_POSSIBILITIES]:
            label = _("Accept a second possibility: “%(check)s”") % {"check": check.describe()}
            yield Option.of(f"or-{key_of(check)}", label, self._or_else(check), self._reach)
        if self._text and not isinstance(self._check, Mentions | MentionsAny | MinWords | MaxWords):
            yield Option(
                "or-words",
                _("Accept a second possibility: a reply with these words"),
                lambda words: self._or_else(parse_check({Mentions.kind: words})),
                self._reach,
                self._telling_words(),
            )

    def _passed(self) -> Iterator[Check]:
        """Checks like the failed one that this reply passes."""
        check, reply = self._check, self._answer.reply
        called = list(dict.fromkeys(call.name for call in reply.tool_calls))
        if isinstance(check, CallsInOrder) and set(check.value) <= set(called):
            yield CallsInOrder(value=[name for name in called if name in check.value])
        if isinstance(check, Calls) and check.call.times is not None:
            for times in range(1, len(reply.tool_calls) + 1):
                counted = Calls(value=check.call.model_copy(update={"times": times}))
                if self._answer.result(counted).verdict == Verdict.PASS:
                    yield counted
                    return
        kinds = {leaf.kind for leaf in check.leaves()} if isinstance(check, AnyOf) else {check.kind}
        alike = [other for other in observed(reply).values() if other.kind in kinds]
        tool = check.call.name if isinstance(check, Calls) else None
        yield from sorted(alike, key=lambda other: not (isinstance(other, Calls) and other.call.name == tool))

    def _fewer_arguments(self) -> Iterator[Option]:
        if not isinstance(self._check, Calls):
            return
        call = self._check.call
        for name in call.arguments:
            rest = {other: value for other, value in call.arguments.items() if other != name}
            label = _("Leave the argument %(name)s open") % {"name": name}
            looser = Calls(value=call.model_copy(update={"arguments": rest}))
            yield Option.of(key_of(looser), label, self._instead(looser), self._reach)

    def _telling_words(self) -> str:
        check, evidence = self._check, self._fault.result.evidence
        if isinstance(check, Contains | Equals):
            return self._nearest(check.value)
        if isinstance(check, Avoids) and evidence:
            words = wording.around(self._text, evidence[0])
            # The banned words alone would let every reply pass.
            return words if len(words) > evidence[0][1] - evidence[0][0] else ""
        return ""
