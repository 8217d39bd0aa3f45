"""The sentences that the terminal, JUnit and HTML reports share."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from cases.i18n import gettext as _
from cases.i18n import gettext_noop, ngettext, numeral
from cases.messages import short
from cases.values import Verdict
from runs.engine.judge_trust import JudgeStanding
from runs.engine.verdicts import CaseStanding
from runs.reports import standings
from runs.reports.report import Report
from runs.reports.values import About, CaseReport, ConversationReport, DiagnosisReport

_MOST_WARNINGS = 10

VERDICTS = {
    Verdict.PASS: gettext_noop("Passed"),
    Verdict.FAIL: gettext_noop("Failed"),
    Verdict.FLAKY: gettext_noop("Flaky"),
    Verdict.ERROR: gettext_noop("Error"),
    Verdict.INCOMPLETE: gettext_noop("Incomplete"),
}
_CAUSES = (
    gettext_noop("constraint"),
    gettext_noop("reference"),
    gettext_noop("both"),
    gettext_noop("history"),
    gettext_noop("knowledge"),
    gettext_noop("unstable"),
    gettext_noop("unknown"),
)


def conclusion(counts: Counter[str]) -> str:
    """Why a run with so many cases of each standing has its verdict."""
    failed, flaky, erred = counts[CaseStanding.FAIL], counts[CaseStanding.FLAKY], counts[CaseStanding.ERROR]
    known = counts[CaseStanding.KNOWN]
    passed = 0 if failed or flaky or erred else counts[CaseStanding.PASS] + counts[CaseStanding.MENDED]
    if not counts.total():
        return _("There was no case to play.")
    if counts.total() == known + counts[CaseStanding.MENDED]:
        return _("There was no case beside known failures.")
    sentences = [
        (failed, ngettext("%(count)d case failed.", "%(count)d cases failed.", failed)),
        (flaky, ngettext("%(count)d case is flaky.", "%(count)d cases are flaky.", flaky)),
        (
            erred,
            ngettext("%(count)d case could not be tested.", "%(count)d cases could not be tested.", erred),
        ),
        (passed, ngettext("%(count)d case passed.", "%(count)d cases passed.", passed)),
        (
            known,
            ngettext("%(count)d known failure still fails.", "%(count)d known failures still fail.", known),
        ),
    ]
    return " ".join(sentence % {"count": count} for count, sentence in sentences if count)


def notes(report: Report) -> Iterator[str]:
    """What a reader should know before trusting the verdict."""
    if when := report.about.replies_from:
        yield _(
            "This run was replayed: %(reused)d of %(total)d conversations reuse replies from %(when)s, "
            "and say nothing about the assistant as it is today."
        ) % {"reused": report.reused, "total": report.conversations, "when": moment(when)}
    if report.about.stopped:
        yield _("The run ended early: %(reason)s") % {"reason": report.about.stopped}
    if report.about.judge_standing == JudgeStanding.TRUSTED:
        yield report.about.judge_note
    yield from report.about.warnings
    if count := report.unclosed:
        yield ngettext(
            "Warning on %(count)d conversation: %(warning)s",
            "Warning on %(count)d conversations: %(warning)s",
            count,
        ) % {"count": count, "warning": report.unclosed_warning}
    if report.about.partial:
        yield _("This is a partial run: it says nothing about the cases that were left out.")
    if mended := report.counts()[CaseStanding.MENDED]:
        yield ngettext(
            "%(count)d known failure now passes. Remove its mark, so that it guards the release.",
            "%(count)d known failures now pass. Remove their marks, so that they guard the release.",
            mended,
        ) % {"count": mended}
    for _position, id, text in sorted(report.warnings)[:_MOST_WARNINGS]:
        yield _("Case %(id)s passed, but not all of it tested something. %(text)s") % {"id": id, "text": text}
    if (more := len(report.warnings) - _MOST_WARNINGS) > 0:
        yield ngettext(
            "The JSON report has %(count)d more such warning.",
            "The JSON report has %(count)d more such warnings.",
            more,
        ) % {"count": more}
    for note, count in report.notes.most_common():
        sentence = ngettext("On %(count)d turn: %(note)s", "On %(count)d turns: %(note)s", count)
        yield sentence % {"count": count, "note": note}


def moment(when: datetime) -> str:
    return when.strftime(_("%Y-%m-%d %H:%M %Z"))


def verdict_marks(about: About) -> list[str]:
    """What stands beside the verdict, so that it is not taken for that of a plain gate."""
    return [mark for mark, holds in ((_("partial"), about.partial), (_("replayed"), about.replayed)) if holds]


def effort(report: Report) -> list[str]:
    usage = report.usage + report.about.diagnosis_usage
    tokens = usage.tokens_in + usage.tokens_out
    parts = [
        ngettext("%(count)s reply", "%(count)s replies", report.replies) % {"count": numeral(report.replies)},
        _("%(seconds)s s") % {"seconds": numeral(report.about.seconds, 1)},
    ]
    if tokens:
        parts.append(ngettext("%(count)s token", "%(count)s tokens", tokens) % {"count": numeral(tokens)})
    if usage.cost:
        parts.append(_("cost %(cost)s") % {"cost": numeral(usage.cost, 4)})
    return parts


def telling(case: CaseReport) -> ConversationReport | None:
    return standings.telling(case.conversations, case.standing)


def why(case: CaseReport) -> str:
    """Why the case stands as it does, in a line."""
    if not (conversation := telling(case)):
        return ""
    return conversation.error or "" if case.standing == CaseStanding.ERROR else trouble(conversation)


def trouble(conversation: ConversationReport) -> str:
    """The first thing that went wrong, in a line."""
    if turn := conversation.failure:
        reason = next(check.reason for check in turn.checks if check.verdict == Verdict.FAIL)
        return _("Turn %(number)d: %(reason)s") % {"number": turn.number, "reason": reason}
    if failed := [check.reason for check in conversation.overall if check.verdict == Verdict.FAIL]:
        return _("The whole conversation: %(reason)s") % {"reason": failed[0]}
    return conversation.error or ""


def untold_error(conversation: ConversationReport) -> bool:
    """Whether the conversation has an error that none of its turns shows."""
    told = {turn.error for turn in conversation.turns}
    told |= {check.reason for turn in conversation.turns for check in turn.checks}
    return bool(conversation.error) and conversation.error not in told


def how_often(case: CaseReport) -> str:
    """Empty for a case that was played once."""
    failed, total = len(case.having(Verdict.FAIL)), len(case.conversations)
    if total < 2 or not failed:
        return ""
    return _("Failed in %(failed)d of %(total)d conversations.") % {"failed": failed, "total": total}


def which(case: CaseReport, conversation: ConversationReport) -> str:
    """What tells a conversation from the others of its case."""
    parts = []
    if conversation.unsaid:
        parts.append(
            _("As written (wording %(number)d was never said)") % {"number": conversation.wording + 1}
        )
    elif any(conversation.wording for conversation in case.conversations):
        parts.append(_("Wording %(number)d") % {"number": conversation.wording + 1})
    if any(conversation.repeat > 1 for conversation in case.conversations):
        parts.append(_("Repeat %(number)d") % {"number": conversation.repeat})
    return " · ".join(parts)


def played_with(conversation: ConversationReport) -> str:
    pairs = ", ".join(f"{name} = {short(value, 200)}" for name, value in conversation.variables.items())
    return pairs and _("Played with %(variables)s") % {"variables": pairs}


def known(case: CaseReport) -> str:
    return _("Known failure: %(reason)s") % {"reason": case.known_failure}


def cause(diagnosis: DiagnosisReport) -> str:
    code = _(diagnosis.cause) if diagnosis.cause in _CAUSES else diagnosis.cause
    return _("Cause (%(cause)s): %(sentence)s") % {"cause": code, "sentence": diagnosis.sentence}
