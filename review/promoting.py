"""Making a case of a candidate."""

from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import ValidationError

from cases.editor.freeze_checks import freeze_checked
from cases.models import Case, Comment
from cases.services.drafts import create_case
from cases.services.metadata import set_known_failure
from convlab.accounts import audit
from convlab.accounts.models import User
from review import deciding, events
from review.drafting import draft_of
from review.models import Decision, Promotion
from runs.models import Conversation

_ORIGINS: dict[str, str] = {
    Conversation.Source.SIMULATED: Case.Origin.SIMULATED,
    Conversation.Source.IMPORTED: Case.Origin.ESCALATION,
    Conversation.Source.SCRIPTED: Case.Origin.DIAGNOSIS,
}


@transaction.atomic
def promote(conversation_id: int, by: User, turn: int | None, fault: str) -> Promotion:
    """Decide, and make the draft. Of two promotions the second raises `AlreadyDecided`."""
    conversation = deciding.record(conversation_id, by, Decision.Outcome.PROMOTED, turn, fault).conversation
    wrong = next(it for it in conversation.played_turns() if it.number == turn)
    if not wrong.user.strip():
        raise deciding.Refused(_("The user says nothing in this turn, so a case cannot replay it."))
    try:
        draft = draft_of(conversation, wrong.number)
    except ValidationError:
        raise deciding.Refused(_("This conversation is too long to become a case.")) from None
    case = create_case(conversation.suite, draft, by, _ORIGINS[conversation.source])
    audit.record(by, events.PROMOTED(number=conversation_id, case=case.key), case)
    return Promotion.objects.create(conversation=conversation, case=case, turn=wrong.number, by=by)


@transaction.atomic
def freeze_promoted(promotion: Promotion, by: User, *, known_failure: str, revision: int) -> None:
    """With no reason for a known failure, the case blocks releases from now on."""
    freeze_checked(promotion.case, by, "", revision=revision)
    set_known_failure(promotion.case, known_failure, by)


@transaction.atomic
def hand_over(promotion: Promotion, to: User, by: User, note: str) -> None:
    promotion.handed_to = to
    promotion.save(update_fields=["handed_to"])
    if note:
        Comment.objects.create(case=promotion.case, author=by, text=note)
    audit.record(by, events.HANDED_OVER(case=promotion.case.key, person=str(to)), promotion.case)
