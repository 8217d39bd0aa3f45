"""The sentences that the terminal, JUnit, HTML and Markdown reports share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from math import floor, log10

from cases.excuses import OVERALL, Excuse, at_place
from cases.i18n import gettext as _
from cases.i18n import gettext_noop, ngettext, numeral
from cases.messages import short
from cases.values import Verdict
from runs.engine.judge_trust import JudgeStanding
from runs.engine.verdicts import CaseStanding
from runs.reports import standings
from runs.reports.report import Report
from runs.reports.values import About, CaseReport, CheckReport, ConversationReport, DiagnosisReport

_MOST_WARNINGS = 10

VERDICTS = {
    Verdict.PASS: gettext_noop("Passed"),
    Verdict.FAIL: gettext_noop("Failed"),
    Verdict.FLAKY: gettext_noop("Flaky"),
    Verdict.ERROR: gettext_noop("Error"),
    Verdict.INCOMPLETE: gettext_noop("Incomplete"),
}
TOLERATED = gettext_noop("Passed with failed tries")
_EXCUSED = {"known_failure": gettext_noop("known failure"), "baseline": gettext_noop("as in the baseline")}
_CAUSES = (
    gettext_noop("constraint"),
    gettext_noop("reference"),
    gettext_noop("both"),
    gettext_noop("history"),
    gettext_noop("knowledge"),
    gettext_noop("unstable"),
    gettext_noop("unknown"),
)


def conclusion(counts: Counter[str], unmatched_paths: Sequence[str] = ()) -> str:
    """Why a run with so many cases of each standing has its verdict."""
    return " ".join(filter(None, [_counted(counts), unmatched(unmatched_paths)]))


def unmatched(paths: Sequence[str]) -> str:
    if not paths:
        return ""
    return ngettext(
        "The target’s path %(paths)s found nothing in any answer. Correct it, or remove it. If answers may "
        "rightly lack it, end it with || `[]` for sources, or with || `false` for a field.",
        "The target’s paths %(paths)s found nothing in any answer. Correct them, or remove them. If answers "
        "may rightly lack one, end it with || `[]` for sources, or with || `false` for a field.",
        len(paths),
    ) % {"paths": ", ".join(_("“%(phrase)s”") % {"phrase": path} for path in paths)}


def _counted(counts: Counter[str]) -> str:
    failed, flaky, erred = counts[CaseStanding.FAIL], counts[CaseStanding.FLAKY], counts[CaseStanding.ERROR]
    known, still = counts[CaseStanding.KNOWN], counts[CaseStanding.STILL_FAILING]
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
            still,
            ngettext(
                "%(count)d case is still failing, as in the baseline.",
                "%(count)d cases are still failing, as in the baseline.",
                still,
            ),
        ),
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
    yield from allowances(report.about.repeats, report.about.need, report.about.baseline_from)
    if report.tolerated:
        yield tolerated(len(report.tolerated))
    if report.expired:
        yield expired(report.expired)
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
    if count := report.unsure:
        yield ngettext(
            "The rules were unsure of %(count)d reply and no judge decided, so it counts as failed. Read it.",
            "The rules were unsure of %(count)d replies and no judge decided, so they count as failed. "
            "Read them.",
            count,
        ) % {"count": count}
    if report.about.partial:
        yield _("This is a partial run: it says nothing about the cases that were left out.")
    if mended := report.counts()[CaseStanding.MENDED]:
        yield ngettext(
            "%(count)d known failure now passes. Remove its mark, so that it guards the release.",
            "%(count)d known failures now pass. Remove their marks, so that they guard the release.",
            mended,
        ) % {"count": mended}
    yield from _first_of(report.warned, _("Warning in case %(id)s. %(text)s"))
    yield from _first_of(
        report.warnings, _("Case %(id)s passed, but not all of it tested something. %(text)s")
    )
    for note, count in report.notes.most_common():
        sentence = ngettext("On %(count)d turn: %(note)s", "On %(count)d turns: %(note)s", count)
        yield sentence % {"count": count, "note": note}


def _first_of(warnings: Sequence[tuple[int, str, str]], sentence: str) -> Iterator[str]:
    for _position, id, text in sorted(warnings)[:_MOST_WARNINGS]:
        yield sentence % {"id": id, "text": text}
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        yield ngettext(
            "The JSON report has %(count)d more such warning.",
            "The JSON report has %(count)d more such warnings.",
            more,
        ) % {"count": more}


def allowances(repeats: int, need: int | None, baseline_from: datetime | None) -> Iterator[str]:
    """In what a run was more lenient than a plain gate."""
    if need:
        yield _("A wording needed to pass only %(need)d of its %(repeats)d repeats.") % {
            "need": need,
            "repeats": repeats,
        }
    if baseline_from:
        yield _("Checks that also failed in the baseline from %(when)s do not block.") % {
            "when": moment(baseline_from)
        }


def tolerated(count: int) -> str:
    return ngettext(
        "%(count)d case passed with failed tries.", "%(count)d cases passed with failed tries.", count
    ) % {"count": count}


def expired(count: int) -> str:
    return ngettext(
        "%(count)d known failure blocks again, since its excuse has ended.",
        "%(count)d known failures block again, since their excuses have ended.",
        count,
    ) % {"count": count}


def moment(when: datetime) -> str:
    return when.strftime(_("%Y-%m-%d %H:%M %Z"))


def verdict_marks(about: About) -> list[str]:
    """What stands beside the verdict, so that it is not taken for that of a plain gate."""
    marks = (
        (_("partial"), about.partial),
        (_("replayed"), about.replayed),
        (_("need %(need)s of %(repeats)s") % {"need": about.need, "repeats": about.repeats}, about.need),
        (_("against a baseline"), about.baseline_from),
    )
    return [mark for mark, holds in marks if holds]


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
        parts.append(_("cost %(cost)s") % {"cost": spent(usage.cost, report.about.unpriced)})
    return parts


def spent(cost: float, unpriced: Sequence[str]) -> str:
    """`unpriced` names the run's targets that have no prices."""
    if not cost:
        return _("unknown")
    amount = numeral(cost, max(4, -floor(log10(cost))))
    if unpriced:
        return _("%(cost)s without %(names)s (no prices)") % {"cost": amount, "names": ", ".join(unpriced)}
    return amount


def telling(case: CaseReport) -> ConversationReport | None:
    return standings.telling(case.conversations, case.standing)


def why(case: CaseReport) -> str:
    """Why the case stands as it does, in a line."""
    if not (conversation := telling(case)):
        return ""
    return conversation.error or "" if case.standing == CaseStanding.ERROR else trouble(conversation)


def trouble(conversation: ConversationReport) -> str:
    """What went wrong, in a line."""
    if not (failure := conversation.main_failure()):
        return conversation.error or ""
    turn, check = failure
    return at_place(str(turn.number) if turn else OVERALL, check.reason)


def finding(check: CheckReport) -> str:
    """A check's result, with why it does not block."""
    return f"{check.reason} ({_(_EXCUSED[check.excused])})" if check.excused in _EXCUSED else check.reason


def untold_error(conversation: ConversationReport) -> bool:
    """Whether the conversation has an error that none of its turns or checks shows."""
    told = {turn.error for turn in conversation.turns}
    told |= {check.reason for turn in conversation.turns for check in turn.checks}
    told |= {check.reason for check in conversation.overall}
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


def limits(excuses: Sequence[Excuse], until: date | None, has_ended: bool) -> Iterator[str]:
    if excuses:
        yield _("Only these may fail: %(checks)s") % {"checks": "; ".join(map(str, excuses))}
    if until and has_ended:
        yield _("It was excused until %(day)s, and blocks again.") % {"day": until}
    elif until:
        yield _("It is excused until %(day)s.") % {"day": until}


def asides(case: CaseReport) -> list[str]:
    """What is said of a case beside its failure."""
    lines = [known(case), *limits(case.excuses, case.until, case.expired)] if case.known_failure else []
    if case.standing == CaseStanding.STILL_FAILING:
        lines.append(_("It is still failing, as in the baseline."))
    elif case.standing.blocks:
        failures = (failure for conversation in case.conversations for failure in conversation.failures())
        if (case.excuses and not case.expired) or any(check.excused for _turn, check in failures):
            lines.append(_("It has a failure that is not excused."))
    return list(filter(None, [*lines, how_often(case)]))


def cause(diagnosis: DiagnosisReport) -> str:
    code = _(diagnosis.cause) if diagnosis.cause in _CAUSES else diagnosis.cause
    return _("Cause (%(cause)s): %(sentence)s") % {"cause": code, "sentence": diagnosis.sentence}
