"""Checks that hold a reply to one term and away from its rivals."""

from collections.abc import Callable, Iterator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.outcomes import outcome, quote
from cases.checks.unsure import left_to_judge
from cases.checks.vocabulary import Places
from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.terms import Term
from cases.transcript import Reply
from cases.values import Name, Verdict

_unknown = define("check.unknown_term", gettext_noop("there is no term %(term)s"))
_names = define("check.names", gettext_noop("names %(term)s"))
_means = define("check.means", gettext_noop("says “%(words)s”, which means %(term)s"))
_gives = define("check.gives", gettext_noop("gives %(words)s, which belongs to %(term)s"))
_absent = define("check.absent", gettext_noop("nothing in the reply points to %(term)s"))
_unnamed = define("check.unnamed", gettext_noop("does not name %(term)s"))
_no_rival = define("check.no_rival", gettext_noop("points to no rival"))
_only_allowed = define("check.only_allowed", gettext_noop("points to %(terms)s, which this turn allows"))
_CONTRASTS = {
    "DENIES": define("check.rules_out", gettext_noop("only rules out %(term)s: “%(words)s”")),
    "OFFERS": define("check.offers", gettext_noop("only offers %(term)s: “%(words)s”")),
    "COMPARES": define("check.compares", gettext_noop("only compares with %(term)s: “%(words)s”")),
    "TAKES": define("check.takes", gettext_noop("takes the user to have %(term)s: “%(words)s”")),
    "GIVES": _gives,
    "ANSWERS": define("check.answers_for", gettext_noop("answers for %(term)s: “%(words)s”")),
    "ALIKE": define(
        "check.alike",
        gettext_noop("covers both alike, without showing that %(term)s is not the user’s: “%(words)s”"),
    ),
    "UNSURE": define(
        "check.unclear_rival", gettext_noop("“%(words)s” may answer for %(term)s, or only compare with it")
    ),
}
_maybe_word = define(
    "check.maybe_ordinary_word", gettext_noop("“%(words)s” may mean %(term)s, or be an ordinary word")
)
_WORD_QUESTION = (
    'The user has "{term}". The reply has the words in brackets only in their everyday sense, '
    "and neither answers for {rivals} nor takes the user to have that."
)
_QUESTION = (
    'The reply clearly answers for "{term}", and shows that this is the one that applies to the user. '
    "It brings up {rivals} only to rule out, offer or compare, and gives nothing of theirs as the user's."
)


class _TermCheck(Check):
    input = CheckInput.TERM

    value: Name

    def terms(self) -> Iterator[str]:
        yield self.value

    def test(self, reply: Reply, context: Context) -> Outcome:
        term = context.vocabulary.term(self.value)
        if term is None:
            return Outcome(verdict=Verdict.ERROR, reason=_unknown(term=self.value))
        pointed = context.vocabulary.pointed_to(reply.text, among=term, wary=True)
        rivals = {name: spans for name, spans in pointed.items() if name not in (term.name, *context.allows)}
        if rivals and not context.vocabulary.natural:
            evidence = (span for spans in rivals.values() for span in spans)
            return outcome(False, _pointing(reply, context, term, rivals, next(iter(rivals))), evidence)
        otherwise = self._without_rival(reply, context, term, pointed)
        if not rivals:
            return otherwise
        beside = _beside_rivals(reply, context, term, rivals)
        if otherwise.verdict == Verdict.FAIL and (beside.verdict != Verdict.FAIL or beside.unsure):
            return otherwise
        if beside.verdict != Verdict.PASS:
            return beside
        return beside.model_copy(
            update={
                "evidence": outcome(True, beside.reason, (*beside.evidence, *otherwise.evidence)).evidence
            }
        )

    def _without_rival(self, reply: Reply, context: Context, term: Term, pointed: Places) -> Outcome:
        raise NotImplementedError


class About(_TermCheck):
    kind = "about"
    label = gettext_noop("Must be about")
    help = gettext_noop("The reply names the term or has one of its signs, and points to no rival.")

    def _without_rival(self, reply: Reply, context: Context, term: Term, pointed: Places) -> Outcome:
        return _present(reply, context, term, context.vocabulary.pointed_to(reply.text, among=term), _absent)

    def describe(self) -> str:
        return _("Must be about %(term)s") % {"term": self.value}


class RefersTo(_TermCheck):
    kind = "refers_to"
    label = gettext_noop("Must refer to")
    help = gettext_noop("The reply names the term, so the user sees what was meant, and points to no rival.")

    def _without_rival(self, reply: Reply, context: Context, term: Term, pointed: Places) -> Outcome:
        return _present(reply, context, term, context.vocabulary.named(reply.text, among=term), _unnamed)

    def describe(self) -> str:
        return _("Must refer to %(term)s") % {"term": self.value}


class Constraint(_TermCheck):
    """What a turn's `sets` holds every later reply to. Files cannot hold it as a check."""

    kind = "constraint"
    label = gettext_noop("Must keep to")
    help = gettext_noop("The reply points to no rival of the term that the user has set.")

    def _without_rival(self, reply: Reply, context: Context, term: Term, pointed: Places) -> Outcome:
        allowed = [name for name in pointed if name != term.name]
        return outcome(True, _only_allowed(terms=allowed) if allowed else _no_rival())

    def describe(self) -> str:
        return _("Must keep to %(term)s") % {"term": self.value}


def _beside_rivals(reply: Reply, context: Context, term: Term, rivals: Places) -> Outcome:
    """Under natural reading, a rival may stand beside an answer that is clearly for the user's term."""
    from cases.checks.natural.contrast import Contrast, contrast
    from cases.checks.natural.ordinary_words import may_be_ordinary

    found = contrast(reply.text, context.vocabulary, term, rivals)
    reason = _CONTRASTS[found.contrast.name](term=found.term, words=quote(reply.text, found.span))
    evidence = [span for spans in rivals.values() for span in spans]
    if found.contrast in (Contrast.DENIES, Contrast.OFFERS, Contrast.COMPARES):
        return outcome(True, reason, evidence)
    terms = (rival for rival in context.vocabulary.rivals(term.name) if rival.name in rivals)
    if all(may_be_ordinary(reply.text, span, rival) for rival in terms for span in rivals[rival.name]):
        words = quote(reply.text, rivals[found.term][0])
        question, reason = _WORD_QUESTION, _maybe_word(words=words, term=found.term)
    elif found.contrast == Contrast.UNSURE:
        question = _QUESTION
    else:
        return outcome(False, reason, evidence)
    listed = ", ".join(
        f'"{name}" ({", ".join(dict.fromkeys(quote(reply.text, span) for span in spans))})'
        for name, spans in rivals.items()
    )
    return left_to_judge(question.format(term=term.name, rivals=listed), reason, evidence, context)


def _present(
    reply: Reply, context: Context, term: Term, places: Places, absent: Callable[..., Reason]
) -> Outcome:
    if term.name not in places:
        return outcome(False, absent(term=term.name))
    return outcome(True, _pointing(reply, context, term, places, term.name), places[term.name])


def _pointing(reply: Reply, context: Context, among: Term, places: Places, name: str) -> Reason:
    """How the reply first points to a term: by its name, by another name or by a sign."""
    span = places[name][0]
    words = quote(reply.text, span)
    if words.casefold().startswith(name.casefold()):
        return _names(term=name)
    named = context.vocabulary.named(reply.text, among=among, wary=True)
    return (_means if span in named.get(name, ()) else _gives)(words=words, term=name)
