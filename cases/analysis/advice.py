"""What an author should know about a case that can be played but may not test what they meant."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cases.analysis.contradictions import contradictions
from cases.analysis.steps import Step, reads_text, steps
from cases.checks.about import RefersTo
from cases.checks.base import Check, Context
from cases.checks.claims import Affirms, Denies
from cases.checks.clarification import AssumesNo
from cases.checks.limits import MinWords
from cases.checks.matches import Matches
from cases.checks.mentions import Avoids, Mentions, MentionsAny
from cases.checks.vocabulary import Vocabulary
from cases.i18n import gettext as _
from cases.messages import looks_like_a_list
from cases.script import Case, Turn
from cases.transcript import Reply
from cases.values import Verdict

BLANK = "[…]"  # What a starter leaves for the author to fill in, where the suite has no rival terms.
_SMALL_WORD = 3  # Letters, as in “of the” and “mit dem”.
_YES_OR_NO = re.compile(r"\W*(?:yes|no|ja|nein)\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Advice:
    place: str  # A turn's place, or "" for the whole case.
    code: str
    text: str
    hint: bool = False  # Worth knowing, where the rest are warnings.


def advise(case: Case, vocabulary: Vocabulary) -> list[Advice]:
    """Advice on the whole case, then turn by turn. None of it stops a case from being frozen."""
    every = list(steps(case, vocabulary).values())
    found = list(_on_strength(case, every)) if every else []
    for step in every:
        for adviser in (
            _on_blanks,
            _on_checks,
            _on_idleness,
            _on_giveaways,
            _on_constraints,
            _on_meaning,
            _on_branches,
        ):
            found += adviser(step)
    return list(dict.fromkeys(found))


def idle_parts(case: Case, vocabulary: Vocabulary) -> list[Advice]:
    """Only the checks and constraints that no reply would fail. This is quick enough for every gate."""
    return [advice for step in steps(case, vocabulary).values() for advice in _on_idleness(step)]


def _on_strength(case: Case, every: Sequence[Step]) -> Iterator[Advice]:
    checked = [(check, step.context) for step in every for check in step.checks if check.decides]
    checked += [(check, every[-1].context) for check in case.overall if check.decides]
    guarded = any(step.context.vocabulary.rivals(name) for step in every for name in step.context.standing)
    if not checked:
        yield Advice("", "no_check", _("This case has no check yet, so it proves nothing."))
    elif not guarded and all(_always_passes(*pair) for pair in checked):
        yield Advice("", "cannot_fail", _("This case cannot fail: every reply passes its checks."))
    elif not (case.always or case.overall) and not any(turn.expect for turn in case.turns):
        text = _("Only branches have checks. A conversation that takes none of them counts as an error.")
        yield Advice("", "unchecked_path", text)
    elif all(reads_text(check) and _passes(check, "I do not know.", context) for check, context in checked):
        text = _("“I do not know” would pass this case. Add a check for what a good reply says.")
        yield Advice("", "shrug_passes", text, hint=True)


def _always_passes(check: Check, context: Context) -> bool:
    if isinstance(check, AssumesNo):
        return check.value in context.settled
    if isinstance(check, Matches):  # What matches no text at all, and unrelated texts too, is like `.*`.
        return all(_passes(check, text, context) for text in ("", "x", "Ä 1,\n?", check.value))
    return isinstance(check, MinWords) and check.value == 0


def _on_blanks(step: Step) -> Iterator[Advice]:
    if BLANK in step.turn.user or BLANK in step.turn.means:
        yield Advice(step.place, "blank", _("Replace %(blank)s with your own words.") % {"blank": BLANK})


def _on_checks(step: Step) -> Iterator[Advice]:
    for one, other in contradictions(step.checks, step.context):
        text = _("No reply can pass both “%(one)s” and “%(other)s”.")
        yield Advice(step.place, "contradiction", text % {"one": one.describe(), "other": other.describe()})
    for words in _lists(step, Mentions, MentionsAny, Affirms, Denies):
        text = _("“%(phrase)s” counts only as one whole phrase. If it is several, list each apart.")
        yield Advice(step.place, "one_phrase", text % {"phrase": words})
    for text in bare_answers(step.turn):
        yield Advice(step.place, "bare_answer", text)


def bare_answers(turn: Turn) -> Iterator[str]:
    """A warning if all that a reply must say is “yes” or “no”, which either answer may have or lack."""
    phrases = [phrase for check in turn.expect if isinstance(check, Mentions) for phrase in check.phrases()]
    if len(turn.expect) == len(phrases) == 1 and _YES_OR_NO.fullmatch(phrases[0]):
        yield _(
            "The word “%(word)s” alone proves little: a wrong reply may have it, and a right one may not. "
            "Look for the fact itself, or ask the judge."
        ) % {"word": phrases[0]}


def _lists(step: Step, *kinds: type[Check]) -> Iterator[str]:
    """The phrases of such checks that were probably meant as several."""
    for check in step.turn.expect if step.earlier else step.checks:  # Those of `always` only once.
        if isinstance(check, kinds):
            yield from (" ".join(phrase.split()) for phrase in check.phrases() if looks_like_a_list(phrase))


def _on_idleness(step: Step) -> Iterator[Advice]:
    vocabulary = step.context.vocabulary
    for check in step.turn.expect:
        if _always_passes(check, step.context):
            text = _("Every reply to this turn passes “%(check)s”.")
            yield Advice(step.place, "idle_check", text % {"check": check.describe()})
    for words in _lists(step, Avoids):
        text = _("“%(phrase)s” is avoided only as one whole phrase. If it is several, list each apart.")
        yield Advice(step.place, "one_phrase", text % {"phrase": words})
    for name in filter(vocabulary.term, step.turn.sets):
        if not vocabulary.rivals(name):
            text = _("%(term)s has no rival, so no reply can break this constraint. Add one to its group.")
            yield Advice(step.place, "no_rival", text % {"term": name})
        for rival in vocabulary.rivals(name):
            for sign in filter(looks_like_a_list, rival.signs):
                text = _("“%(sign)s” is one single sign of %(term)s. If it is several, list each apart.")
                yield Advice(step.place, "one_phrase", text % {"sign": sign, "term": rival.name})


def _on_giveaways(step: Step) -> Iterator[Advice]:
    if not step.earlier:
        return
    for wording in (step.turn.user, *step.turn.also_said):
        pointed = step.context.vocabulary.pointed_to(wording)
        for name in step.inherited:
            if name in pointed:
                text = _("The user points to %(term)s again, so the assistant need not remember it.")
                yield Advice(step.place, "giveaway", text % {"term": name})
        if step.turn.stands_alone or step.turn.sets:
            continue  # It is no follow-up, and a reply that repeats it may be just what is wanted.
        asked = [check for check in step.turn.expect if isinstance(check, RefersTo | Mentions | MentionsAny)]
        given = [check for check in asked if _passes(check, wording, step.context)]
        for check in given:
            text = _("The user’s own words give the answer away: repeating them passes “%(check)s”.")
            # "And the O-ring?" still tests something if the reply must give its number too.
            yield Advice(step.place, "giveaway", text % {"check": check.describe()}, hint=given != asked)


def _on_constraints(step: Step) -> Iterator[Advice]:
    vocabulary = step.context.vocabulary
    for name in filter(vocabulary.rivals, step.turn.sets):
        if step.turn.user.strip() and name not in vocabulary.pointed_to(step.turn.user):
            text = _("This turn sets %(term)s, but has none of its names or signs. Can the assistant know?")
            yield Advice(step.place, "unsaid_constraint", text % {"term": name}, hint=True)


def _on_meaning(step: Step) -> Iterator[Advice]:
    turn, vocabulary = step.turn, step.context.vocabulary
    added = vocabulary.pointed_to(turn.means).keys() - vocabulary.pointed_to(turn.user).keys()
    for name in step.inherited:
        if name in added and not _is_all_that_it_means(step, name):
            text = _(
                "Leave %(term)s out of what this turn means. "
                "Otherwise a diagnosis cannot tell a lost constraint from a lost reference."
            )
            yield Advice(step.place, "means_restates", text % {"term": name})
    if step.earlier and turn.user.strip() and not (turn.means.strip() or turn.stands_alone):
        text = _("Say what this turn means, or that it stands alone, so that a failure can be diagnosed.")
        yield Advice(step.place, "no_meaning", text, hint=True)


def _is_all_that_it_means(step: Step, name: str) -> bool:
    """Whether a pronoun stands for the term itself, as in “Is it waterproof?” It cannot be left out then."""
    term = step.context.vocabulary.term(name)
    assert term
    said, meant = _words(step.turn.user), _words(step.turn.means)
    added = meant - said - _words(" ".join([term.group, *term.names]))
    return bool(said - meant) and all(len(word) <= _SMALL_WORD for word in added)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _on_branches(step: Step) -> Iterator[Advice]:
    branches = step.turn.branches
    for index, branch in enumerate(branches):
        shadowed = any(all(check in branch.when for check in other.when) for other in branches[:index])
        if shadowed:
            text = _("Branch %(number)s is never taken: an earlier branch fits whenever it does.")
            yield Advice(step.place, "dead_branch", text % {"number": index + 1})


def _passes(check: Check, text: str, context: Context) -> bool:
    return check.test(Reply(text=text), context).verdict == Verdict.PASS
