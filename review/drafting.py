"""The draft that a conversation makes: the user's turns up to the wrong one, and the bad reply."""

from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten

from django.utils.translation import gettext as _

from cases import script
from cases.services.drafts import free_key
from cases.terms import Term
from runs.engine.played import PlayedTurn
from runs.engine.scripted import ScriptedUser
from runs.models import Conversation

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


def goal_of(conversation: Conversation) -> str:
    return conversation.goal or (conversation.script or {}).get("goal", "")


def _of_transcript(
    conversation: Conversation, played: Sequence[PlayedTurn], suite_terms: Sequence[Term]
) -> script.Case:
    scenario = script.Scenario.model_validate(conversation.script) if conversation.script else None
    turns = [
        script.Turn(
            user=turn.user,
            sets=turn.sets,
            tool_results={**(scenario.tool_results if scenario else {}), **_tool_results(turn)},
        )
        for turn in played
        if turn.user.strip()  # An assistant that spoke first has no turn in a script.
    ]
    goal = goal_of(conversation)
    title = _title(turns[0].user)
    return script.Case(
        id=free_key((), shorten(goal if scenario else title, 50, placeholder="")),
        title=title,
        goal=goal,
        terms=_own_terms(scenario.terms if scenario else None, suite_terms),
        turns=tuple(turns),
    )


def _of_script(
    conversation: Conversation, played: Sequence[PlayedTurn], suite_terms: Sequence[Term]
) -> script.Case:
    """A probe already has its checks. It keeps the path and the wording that were played."""
    case = conversation.case_value()
    cues = ScriptedUser(case, conversation.wording).cues(played)[: len(played)]
    language = None if case.language == conversation.suite.language else case.language
    return case.model_copy(
        update={
            "id": free_key((), case.id),
            "title": _("%(title)s (stretched)") % {"title": _title(case.title or case.turns[0].user)},
            "known_failure": "",
            "language": language,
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
