"""Whether a failed reply lacked the right passage, or had it and misused it."""

from collections.abc import Iterator, Sequence
from typing import Literal

from cases.checks.about import About, Constraint
from cases.checks.base import Check, CheckInput, Context
from cases.checks.mentions import Avoids, Mentions, MentionsAny, PhraseCheck
from cases.checks.outcomes import shortened
from cases.checks.results import Result
from cases.checks.sources import Cites
from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.transcript import Reply, Source
from cases.values import Value, Verdict

_nothing = define("retrieval.nothing", gettext_noop("Never retrieved: the reply came with no source at all."))
_not_cited = define(
    "retrieval.not_cited", gettext_noop("Never retrieved: %(source)s is not among the sources.")
)
_in_none = define("retrieval.in_none", gettext_noop("Never retrieved: no source has “%(words)s”."))
_in_one = define(
    "retrieval.in_one", gettext_noop("Retrieved but misused: “%(words)s” stands in the source %(source)s.")
)
_cited = define(
    "retrieval.cited", gettext_noop("Retrieved but misused: the reply had %(source)s, and is still wrong.")
)

_ON_CONTENT = {CheckInput.PHRASES, CheckInput.TERM, CheckInput.TEXT, CheckInput.NOTHING}


class Retrieval(Value):
    retrieved: bool
    reason: Reason

    @property
    def finding(self) -> Literal["misused", "never_retrieved"]:
        return "misused" if self.retrieved else "never_retrieved"

    def __str__(self) -> str:
        return str(self.reason)


def retrieval_of(results: Sequence[Result], reply: Reply, context: Context) -> Retrieval | None:
    """None where nothing failed for its content, or the checks do not tell which passage is the right one."""
    if reply.sources is None:
        return None
    failed = [result.check for result in results if result.verdict == Verdict.FAIL and not result.unsure]
    if uncited := next((check for check in failed if isinstance(check, Cites)), None):
        return Retrieval(retrieved=False, reason=_not_cited(source=shortened(uncited.value)))
    if not (wrong := [check for check in failed if check.input in _ON_CONTENT]):
        return None
    lacking = [wanted for check in wrong for wanted in _lacking(check, reply, context)]
    if not reply.sources:
        needed_one = lacking or any(check.input == CheckInput.NOTHING for check in wrong)
        return Retrieval(retrieved=False, reason=_nothing()) if needed_one else None
    if lacking and (found := _searched(lacking, reply.sources, context)):
        return found
    for check in (result.check for result in results if isinstance(result.check, Cites)):
        if cited := next(filter(check.is_met_by, reply.sources), None):
            return Retrieval(retrieved=True, reason=_cited(source=shortened(cited.label)))
    return None


def _lacking(check: Check, reply: Reply, context: Context) -> Iterator[Check]:
    """For each thing that a right reply would have said, a check that a passage with it passes."""
    if isinstance(check, MentionsAny) or check.kind in ("contains", "matches"):
        yield check
    elif isinstance(check, Mentions):
        each = (Mentions(value=phrase) for phrase in check.phrases())
        yield from (one for one in each if one.test(reply, context).verdict != Verdict.PASS)
    elif isinstance(check, PhraseCheck) and not isinstance(check, Avoids):
        yield from (Mentions(value=phrase) for phrase in check.phrases())
    elif isinstance(check, About | Constraint) and (term := context.vocabulary.term(check.value)):
        yield MentionsAny(value=(term.name, *term.signs))


def _searched(lacking: Sequence[Check], sources: Sequence[Source], context: Context) -> Retrieval | None:
    found = []
    for wanted in lacking:
        if not (place := next(_places(wanted, sources, context), None)):
            if not all(source.text.strip() for source in sources):
                return None  # It may stand in a text that the target does not show.
            words = next(wanted.phrases(), wanted.value)
            return Retrieval(retrieved=False, reason=_in_none(words=shortened(words)))
        found.append(place)
    words, source = found[0]
    return Retrieval(retrieved=True, reason=_in_one(words=shortened(words), source=shortened(source)))


def _places(wanted: Check, sources: Sequence[Source], context: Context) -> Iterator[tuple[str, str]]:
    """The matching words and the source's label, for each source that has them."""
    for number, source in enumerate(sources, 1):
        passage = Reply(text=f"{source.title}\n\n{source.text}" if source.text.strip() else "")
        tested = wanted.test(passage, context)
        if tested.verdict == Verdict.PASS and tested.evidence:
            yield passage.text[slice(*tested.evidence[0])], source.label or str(number)
