"""The reply that someone disagrees with, in its case as that is today."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from cases import script
from cases.analysis.corrections.answers import OVERALL, Answer
from cases.analysis.corrections.changes import CaseInSuite
from cases.checks.results import as_one_reply
from cases.models import Case
from cases.services.outdated_versions import written_today
from cases.transcript import variables_of
from cases.variables import filled
from runs.engine.played import Ended, Played
from runs.engine.scripted import ScriptedUser
from runs.models import Conversation, Run

WHOLE = 0  # In place of a turn's number.


class CannotCorrect(Exception):
    """The message is for the person who asked."""


@dataclass(frozen=True)
class Subject:
    conversation: Conversation
    number: int
    row: Case
    frozen: bool  # A gate's verdict is corrected in the frozen version, a trial's in the draft.
    case: CaseInSuite
    answers: dict[int, Answer]

    @property
    def original(self) -> tuple[int, int]:
        """The conversation and turn in which the reply was given. A replay has only a copy."""
        return self.conversation.replay_of_id or self.conversation.pk, self.number

    @property
    def answer(self) -> Answer:
        return self.answers[self.number]


def may_correct(conversation: Conversation) -> bool:
    held = conversation.run_case
    if not held or conversation.purged_at or conversation.state != Conversation.State.DONE:
        return False
    return not (held.case.archived_at or conversation.suite.archived_at)


def subject_of(conversation: Conversation, number: int) -> Subject:
    if not (may_correct(conversation) and conversation.run_case and conversation.run):
        raise CannotCorrect(_("Only a finished conversation of an active case can correct its checks."))
    row = conversation.run_case.case
    version = row.current if conversation.run.kind == Run.Kind.GATE else None
    case = CaseInSuite(written_today(row, version) if version else row.draft_value(), row.suite.defaults())
    answers = answers_in(conversation.played(), case.resolved)
    if number not in answers:
        raise CannotCorrect(
            _("This reply no longer fits the case as it is today. Play the case again first.")
        )
    return Subject(conversation, number, row, bool(version), case, answers)


def answers_in(played: Played, case: script.Case) -> dict[int, Answer]:
    """By the turn's number, as far as the script still says what they answered and takes their branch."""
    cues, variables = ScriptedUser(case).cues(played.turns), variables_of(played.turns)
    answers: dict[int, Answer] = {}
    path: list[tuple[str, str]] = []
    for turn, cue in zip(played.turns, cues, strict=False):
        wordings = [filled(words, variables) for words in (cue.turn.user, *cue.turn.also_said)]
        if not turn.reply or turn.user not in wordings:
            return answers
        path = [*path, (cue.place, turn.user)]
        answers[turn.number] = Answer(case, cue.place, path, turn.reply, turn.results, variables)
    if answers and len(answers) == len(cues) and played.ending.ended == Ended.SCRIPT_END:
        whole = as_one_reply([answer.reply for answer in answers.values()])
        answers[WHOLE] = Answer(case, OVERALL, path, whole, played.overall, variables)
    return answers
