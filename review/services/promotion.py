"""Promoting a candidate to a case, and the draft that its conversation makes."""

from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten

from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import ValidationError

from cases import script
from cases.excuses import Excuse
from cases.models import Case, Comment
from cases.resolve import relative
from cases.services.archived_suites import require_active
from cases.services.drafts import DRAFT_FIELDS, create_case, free_key, put_draft
from cases.services.freezing import freeze_checked
from cases.services.metadata import set_known_failure
from cases.terms import Term
from cases.transcript import variables_of
from cases.variables import with_placeholders
from convlab.accounts import audit
from convlab.accounts.models import User
from review import events
from review.models import Decision, Fault, Promotion
from review.services import decisions
from review.services.rejection import no_reply
from runs.engine.played import PlayedTurn
from runs.engine.scripted import ScriptedUser
from runs.models import Conversation, Diagnosis
from runs.services.diagnoses.offered_drafts import candidate_under_review, shortened

_ORIGINS: dict[str, str] = {
    Conversation.Source.SIMULATED: Case.Origin.SIMULATED,
    Conversation.Source.IMPORTED: Case.Origin.ESCALATION,
    Conversation.Source.SCRIPTED: Case.Origin.DIAGNOSIS,
}


@transaction.atomic
def promote(conversation_id: int, by: User, turn: int | None, fault: str) -> Promotion:
    """Decide, and make the draft. Of two promotions the second raises `AlreadyDecided`."""
    conversation = decisions.record(conversation_id, by, Decision.Outcome.PROMOTED, turn, fault).conversation
    wrong = next(played for played in conversation.played_turns() if played.number == turn)
    if not wrong.user.strip():
        raise decisions.DecisionRefused(_("The user says nothing in this turn, so a case cannot replay it."))
    if wrong.reply is None:
        raise decisions.DecisionRefused(no_reply())
    try:
        draft = draft_of(conversation, wrong.number)
    except ValidationError:
        raise decisions.DecisionRefused(_("This conversation is too long to become a case.")) from None
    case = create_case(conversation.suite, draft, by, _ORIGINS[conversation.source])
    audit.record(by, events.PROMOTED(number=conversation_id, case=case.key), case)
    return Promotion.objects.create(conversation=conversation, case=case, turn=wrong.number, by=by)


@transaction.atomic
def promote_shortest(diagnosis: Diagnosis, by: User) -> Promotion:
    """Promote a candidate with only the turns that its shortest version keeps."""
    finding, candidate = diagnosis.finding_value(), candidate_under_review(diagnosis)
    if not (finding and candidate):
        raise decisions.DecisionRefused(_("This conversation is not in the queue."))
    fault = finding.cause if finding.cause in Fault.Usual.values else Fault.Usual.OTHER
    promotion = promote(candidate.pk, by, finding.kept[-1], fault)
    case = promotion.case
    # Part of making the draft, so no new revision: Undo must not take it for someone's work.
    put_draft(case, shortened(case.draft_value(), finding.kept), by)
    case.save(update_fields=DRAFT_FIELDS)
    return promotion


@transaction.atomic
def freeze_promoted(promotion: Promotion, by: User, *, known_failure: str, revision: int) -> None:
    """With no reason for a known failure, the case blocks releases from now on.

    With one, only the turn that went wrong is excused.
    """
    freeze_checked(promotion.case, by, "", revision=revision)
    turns = script.walk(promotion.case.draft_value().turns)
    at_fault = [Excuse(turn=place) for place, turn in turns if turn.examples.wrong]
    set_known_failure(promotion.case, known_failure, by, excuses=at_fault)


@transaction.atomic
def hand_over(promotion: Promotion, to: User, by: User, note: str) -> None:
    require_active(promotion.case.suite_id)
    promotion.handed_to = to
    promotion.save(update_fields=["handed_to"])
    if note:
        Comment.objects.create(case=promotion.case, author=by, text=note)
    audit.record(by, events.HANDED_OVER(case=promotion.case.key, person=str(to)), promotion.case)


_LONGEST_TITLE = 90


def draft_of(conversation: Conversation, wrong_turn: int) -> script.Case:
    """Later turns are left out, since they answered a wrong reply."""
    played = conversation.played_turns()[:wrong_turn]
    suite_terms = conversation.suite.term_values()
    if conversation.source == Conversation.Source.SCRIPTED:
        draft = _of_script(conversation, played, suite_terms)
    else:
        draft = _of_transcript(conversation, played, suite_terms)
    *earlier, last = draft.turns
    bad = played[-1].reply.text if played[-1].reply else ""
    if bad.strip() and bad not in last.examples.wrong:
        examples = script.Examples(right=last.examples.right, wrong=(*last.examples.wrong, bad))
        last = last.model_copy(update={"examples": examples})
    return draft.model_copy(update={"turns": (*earlier, last)})


def key_for(conversation_id: int) -> str:
    """An id goes into reports, logs and file names, where no purge reaches. So it has no customer's words."""
    return f"conversation-{conversation_id}"


def goal_of(conversation: Conversation) -> str:
    return conversation.goal or (conversation.script or {}).get("goal", "")


def _of_transcript(
    conversation: Conversation, played: Sequence[PlayedTurn], suite_terms: Sequence[Term]
) -> script.Case:
    scenario = script.Scenario.model_validate(conversation.script) if conversation.script else None
    given = scenario.variables if scenario else {}
    # What the assistant's server added, such as an order's number, is another in each session.
    added = dict(variables_of(played).items() - given.items())
    turns = [
        script.Turn(
            user=with_placeholders(turn.user, added),
            sets=turn.sets,
            tool_results={**(scenario.tool_results if scenario else {}), **_tool_results(turn)},
        )
        for turn in played
        if turn.user.strip()  # An assistant that spoke first has no turn in a script.
    ]
    goal = goal_of(conversation)
    title = _title(turns[0].user)
    return script.Case(
        id=free_key((), shorten(goal, 50, placeholder="")) if scenario else key_for(conversation.pk),
        title=title,
        goal=goal,
        variables=dict(given.items() - conversation.suite.variables.items()),
        terms=_own_terms(scenario.terms if scenario else None, suite_terms),
        turns=tuple(turns),
    )


def _of_script(
    conversation: Conversation, played: Sequence[PlayedTurn], suite_terms: Sequence[Term]
) -> script.Case:
    """A probe already has its checks. It keeps the path and the wording that were played."""
    case = conversation.case_value()
    cues = ScriptedUser(case, conversation.wording).cues(played)[: len(played)]
    return relative(case, conversation.suite.defaults(tuple(suite_terms))).model_copy(
        update={
            "id": free_key((), case.id),
            "title": _("%(title)s (stretched)") % {"title": _title(case.title or case.turns[0].user)},
            **script.UNMARKED,
            "terms": _own_terms(case.terms, suite_terms),
            "turns": tuple(cue.turn.model_copy(update={"branches": (), "also_said": ()}) for cue in cues),
        }
    )


def _tool_results(turn: PlayedTurn) -> dict[str, str]:
    """A script holds one result for each tool, so a tool that gave several answers gives them together."""
    results: dict[str, list[str]] = defaultdict(list)
    for call in turn.reply.tool_calls if turn.reply else ():
        if call.name.strip() and call.result is not None and call.result not in results[call.name]:
            results[call.name].append(call.result)
    return {name: "\n".join(texts) for name, texts in results.items()}


def _own_terms(played_with: Sequence[Term] | None, suite_terms: Sequence[Term]) -> tuple[Term, ...] | None:
    """None, so that the draft follows the suite, unless it was played with terms that the suite lacks."""
    names = {term.name for term in suite_terms}
    lacking = [term for term in played_with or () if term.name not in names]
    return (*suite_terms, *lacking) if lacking else None


def _title(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TITLE else line[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"
