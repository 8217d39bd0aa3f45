"""The changes to a subject's last turn that tell the causes apart."""

from cases.script import Case
from runs.engine.diagnosis.subject import last_context, with_turns
from runs.engine.diagnosis.wording import restating


def has_means(subject: Case) -> bool:
    turn = subject.turns[-1]
    return turn.means.strip() not in ("", turn.user.strip())


def can_stand_alone(subject: Case) -> bool:
    turn = subject.turns[-1]
    return turn.stands_alone or bool(turn.means.strip())


def lacks_context(subject: Case) -> bool:
    """Whether nothing says what the last turn needs of the earlier ones, which leaves little to vary."""
    return len(subject.turns) > 1 and not (can_stand_alone(subject) or last_context(subject).standing)


def restated(subject: Case) -> Case:
    standing = last_context(subject).standing
    if not standing:
        return subject
    return _last_turn(subject, user=restating(subject.turns[-1].user, standing, subject.language))


def spelled_out(subject: Case) -> Case:
    if not has_means(subject):
        return subject
    return _last_turn(subject, user=subject.turns[-1].means, means="", stands_alone=True)


def alone(subject: Case) -> Case:
    """The last turn as a single question that holds all that it needs."""
    if len(subject.turns) == 1:
        return subject
    question = _last_turn(
        restated(spelled_out(subject)),
        sets=last_context(subject).standing,
        clears=(),
        # With no history, the assistant has to look up now what it looked up earlier.
        tool_results={name: text for turn in subject.turns for name, text in turn.tool_results.items()},
    )
    return with_turns(question, question.turns[-1:])


def _last_turn(subject: Case, **changes: object) -> Case:
    return with_turns(subject, [*subject.turns[:-1], subject.turns[-1].model_copy(update=changes)])
