"""From played conversations to the parts of a report, with every reason put into words."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence

from cases.analysis.advice import idle_parts
from cases.analysis.problems import Problem
from cases.checks.base import Check, Context
from cases.checks.calls import Calls, CallsInOrder
from cases.checks.registry import AnyOf
from cases.checks.results import Result
from cases.excuses import OVERALL, at_place
from cases.filling import variables_in
from cases.i18n import gettext as _
from cases.resolve import vocabulary_of
from cases.script import Case
from cases.transcript import Reply, variables_of
from cases.values import Verdict
from runs.engine.diagnosis.finding import Finding
from runs.engine.played import Ended, Played, PlayedTurn
from runs.engine.replay import inputs_of
from runs.engine.scripted import ScriptedUser, wordings
from runs.engine.verdicts import conversation_verdict
from runs.reports.baseline import Baseline
from runs.reports.recordings import exchanges_of
from runs.reports.standings import Allowance, settle
from runs.reports.values import (
    About,
    CaseReport,
    CheckReport,
    ConversationReport,
    DiagnosisReport,
    RetrievalReport,
    TurnReport,
)
from runs.targets.base import Settings


def allowance_for(case: Case, about: About, baseline: Baseline | None = None) -> Allowance:
    """In a gate on files."""
    return Allowance(
        **case.mark,
        day=about.started_at.astimezone().date(),
        repeats=about.repeats,
        need=about.need,
        failed_before=baseline.failures.get(case.id, ()) if baseline else (),
    )


def case_report(
    case: Case, conversations: Iterable[ConversationReport], target: Settings, allowance: Allowance
) -> CaseReport:
    in_order = sorted(conversations, key=lambda conversation: (conversation.wording, conversation.repeat))
    ordered = tuple(map(allowance.applied_to, in_order))
    verdict, standing = settle(ordered, allowance)
    warned = tuple(dict.fromkeys(_warned(ordered)))
    untested = _untested(case, ordered, target) if verdict == Verdict.PASS else ()
    return CaseReport(
        id=case.id,
        verdict=verdict,
        kind=case.kind,
        title=case.title,
        goal=case.goal,
        tags=case.tags,
        known_failure=allowance.known_failure,
        excuses=tuple(allowance.excuses),
        until=allowance.until,
        expired=allowance.expired,
        warnings=(*dict.fromkeys(map(str, untested)), *warned),
        warned=warned,
        inputs=inputs_of(case),
        conversations=ordered,
        standing=standing,
    )


def _warned(conversations: Sequence[ConversationReport]) -> Iterator[str]:
    for conversation in conversations:
        for turn in conversation.turns:
            yield from (at_place(str(turn.number), check.reason) for check in turn.checks if check.warning)
        yield from (at_place(OVERALL, check.reason) for check in conversation.overall if check.warning)


def _untested(case: Case, conversations: Sequence[ConversationReport], target: Settings) -> Iterator[Problem]:
    context, checks = Context(vocabulary_of(case)), list(case.checks())
    for advice in idle_parts(case, context.vocabulary):
        yield Problem(advice.place, advice.text)
    said = {conversation.wording for conversation in conversations if not conversation.unsaid}
    for number, wording in enumerate(wordings(case)):
        for place, words in () if number in said else wording.items():
            text = _("The wording “%(words)s” was never said, since its branch was not taken.")
            yield Problem(place, text % {"words": words})
    for conversation in conversations if any(turn.branches for turn in case.turns) else ():
        user = ScriptedUser(case, conversation.wording)
        for place, condition in user.open_conditions(exchanges_of(conversation)):
            text = _("A branch was not taken, since the rules were unsure of “%(check)s”.")
            yield Problem(place, text % {"check": condition.check.describe()})
    turns = [turn for conversation in conversations for turn in conversation.turns]
    known = {name for conversation in conversations for name in conversation.variables}
    for check in checks:
        if undefined := [name for name in variables_in(check.written()) if name not in known]:
            text = _("Nothing defines the variable “%(name)s”, so “%(check)s” was tested as typed.")
            yield Problem("", text % {"name": undefined[0], "check": check.describe()})
    if not (target.shows_tool_calls or any(turn.tool_calls for turn in turns)):
        for check in checks:
            if _passes_without_calls(check, context):
                text = _("The target is not set up for tool calls, so “%(check)s” cannot fail.")
                yield Problem("", text % {"check": check.describe()})


def _passes_without_calls(check: Check, context: Context) -> bool:
    """Whether it passes every reply that shows no tool call."""
    if isinstance(check, AnyOf):
        return any(_passes_without_calls(choice, context) for choice in check.value)
    if not all(isinstance(leaf, Calls | CallsInOrder) for leaf in check.leaves()):
        return False
    found = check.test(Reply(text=""), context)
    return found.verdict == Verdict.PASS and not found.warning


def conversation_report(
    played: Played, wording: int, repeat: int, *, unsaid: bool = False, replayed: bool = False
) -> ConversationReport:
    verdict = conversation_verdict(played)
    return ConversationReport(
        verdict=verdict,
        wording=wording,
        unsaid=unsaid,
        repeat=repeat,
        replayed=replayed and played.ending.ended != Ended.NOT_RECORDED,
        first_failed_turn=played.first_failed_turn,
        error=_error(played, verdict),
        warning=str(played.warning) if played.warning else None,
        variables=variables_of(played.turns),
        usage=sum((turn.spent for turn in played.turns), played.ending.usage),
        turns=tuple(map(_turn_report, played.turns)),
        overall=tuple(map(_check_report, played.overall)),
    )


def diagnosis_of(finding: Finding) -> DiagnosisReport:
    return DiagnosisReport(cause=finding.cause, sentence=str(finding.reason))


def _turn_report(turn: PlayedTurn) -> TurnReport:
    reply, retrieval = turn.reply, turn.retrieval
    judges_notes = next((result.notes for result in turn.results if result.notes), ())
    return TurnReport(
        number=turn.number,
        place="" if turn.place == str(turn.number) else turn.place,
        user=turn.user,
        reply=reply.text if reply else None,
        tool_calls=reply.tool_calls if reply else (),
        sources=(reply and reply.sources) or (),
        sources_seen=bool(reply and reply.sources is not None),
        fields=reply.fields if reply else {},
        unmatched_paths=reply.unmatched_paths if reply else (),
        retrieval=retrieval and RetrievalReport(finding=retrieval.finding, sentence=str(retrieval)),
        standing=turn.standing,
        verdict=turn.verdict,
        error=str(turn.error) if turn.error else None,
        checks=tuple(map(_check_report, turn.results)),
        seconds=round(reply.seconds, 3) if reply else None,
        notes=tuple(map(str, [*reply.notes, *judges_notes])) if reply else (),
    )


def _check_report(result: Result) -> CheckReport:
    return CheckReport(
        kind=result.kind,
        verdict=result.verdict,
        reason=str(result),
        evidence=result.evidence,
        warning=result.warning,
        unsure=result.unsure,
        by_judge=result.by_judge,
        passages=result.passages,
        digest=_digest(result) if result.verdict == Verdict.FAIL else "",
    )


def _digest(result: Result) -> str:
    return hashlib.sha256(json.dumps(result.check.written(), sort_keys=True).encode()).hexdigest()[:16]


def _error(played: Played, verdict: Verdict) -> str | None:
    if played.ending.ended != Ended.SCRIPT_END:
        return str(played.ending.reason or _("The conversation was not played to its end."))
    for result in played.results():
        if result.verdict == Verdict.ERROR:
            return str(result)
    return _("No check ran on the path that this conversation took.") if verdict == Verdict.ERROR else None
