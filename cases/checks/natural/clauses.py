"""Sentences cut into parts at commas, conjunctions and comparisons."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from cases.checks.folding import Span
from cases.checks.natural.roles import Role, role_of
from cases.checks.natural.sentences import NAME, SIGN, Sentence, Token
from cases.checks.natural.words import NOT, RELATIVE, VERB, pattern

_PUNCTUATION = {",", ":", "(", ")", "–"}
JOINING = {"and", "or", "nor", "und", "oder", "sowie"}
CONCEDING = {"while", "whilst", "whereas", "although", "während", "wohingegen", "wogegen", "obwohl"}
_NEW_CLAUSE = {";", "but", "because", "sondern", "weil"} | CONCEDING - {"während", "obwohl"}
# Inside a part, these are adverbs or prepositions.
_NEW_CLAUSE_AFTER_COMMA = CONCEDING | {
    "so",
    "yet",
    "aber",
    "doch",
    "denn",
    "sodass",
    "daher",
    "deshalb",
    "dafür",
}
_SUBORDINATE = {"if", "unless", "whether", "which", "wenn", "falls", "sofern"}

_COMPARING = pattern(
    "unlike|(?:as )?(?:compared|opposed) (?:to|with)|in (?:contrast|comparison) (?:to|with)|contrasts with",
    "instead of|rather than|versus|vs|differ(?:s|ent|ence|ences)? (?:from|to|with)",
    "(?:advantages?|improvement|upgrade|benefits?|step up|increase) (?:over|from(?= SIGN| NAME 's))",
    "(?:up|down) from",
    "(?:distinguishes|sets) (?:it|this) (?:apart )?from",
    "(?:an)?statt|anstelle(?: von)?|gegenüber|anders als|verglichen mit",
    r"(?:im )?(?:gegensatz|vergleich|\w*unterschiede?) zu[mr]?|unterscheidet sich (?:\w+ )?vo[mn]",
)
# These take a name only, since "more than 250 GB" gives 250 GB as the user's.
_NAME_AHEAD = (
    "(?= (?:that of |those of |SIGN (?:<content> ){0,2})?(?:<for> |of |des )?(?:<your> (?:<content> )?)?NAME)"
)
_EXCEEDING = pattern(
    f"(?:than|besides|apart from|in addition to|next to|behind|in front of|neben|hinter){_NAME_AHEAD}",
    rf"(?:twice|double|half|\w+ times) (?:what|as \w+ as){_NAME_AHEAD}",
    rf"(?:doppelt|halb|\w+mal) so \w+ wie{_NAME_AHEAD}",
    f"als{_NAME_AHEAD}(?! NAME <customer>)",
    "(?:than|als)(?= <article> (?:<content> ){1,2}(?:(?:of|von|SIGN|<for>) ){0,3}NAME)",
    r"(?:than|twice|double|triple|half|\w+ times|sav(?:e|ing)|avoid(?:ing)?|not (?:have to |need to )?pay)"
    "(?= SIGN (?:[^ ,;]+ ){0,4}NAME| NAME 's)",
)
_LIKENING = pattern(
    f"as (?:there is |is the case |it is )?with{_NAME_AHEAD}",
    f"(?:(?:just )?like|similar to|same (?:<content> )?as){_NAME_AHEAD}",
    f"(?:genau |ebenso )?wie(?: auch)?{_NAME_AHEAD}",
)
_ALSO_BEFORE = pattern("(?:sowohl|such|plans|tarifen?) (?:[^ ]+ ){0,3}$")
_COMPARED = pattern(
    "(?:(?:that|which) <verb> |(?!<verb> )[^ ,;:()–]+ ){0,6}?NAME(?: <customer>| <content>(?= 's))?"
    "(?: 's(?: <content>){0,2}(?: SIGN)?(?: of SIGN)?)?"
    "(?: (?:with|at|mit|zu|für)(?: <content>| <article>){0,3}(?: von| of)? SIGN)?",
    "(?:<content> |<article> ){0,3}SIGN",
)
_REST_OF_NAME = pattern("(?:(?:<content> )?<content>|<has>)(?= [,(]|$)")  # "than the Nova seal, which"
_JOINT = pattern("(?:and|or|und|oder|sowie|/|as well as|als auch|nor|noch) (?:<for> |<your> )?NAME")


@dataclass(eq=False)
class Part:
    """The words of a sentence from `start` to `end`, and whom they speak of; see `subjects`."""

    sentence: Sentence
    start: int
    end: int
    opener: str = ""  # The comma or conjunction before it.
    clause: int = 0  # Its number in the sentence. "but" starts a new one, a comma or "and" does not.
    compared: bool = False  # "unlike Business"
    likened: bool = False  # "like Business", which is compared too.
    subject: str = ""
    sure: bool = True
    roles: dict[int, Role] = field(default_factory=dict)  # Of its names and signs, by their place.

    @cached_property
    def text(self) -> str:
        return self.sentence.text(self.start, self.end)

    @cached_property
    def has_verb(self) -> bool:
        return bool(VERB.search(self.text))

    @cached_property
    def negated(self) -> bool:
        return bool(NOT.search(self.text))

    @property
    def relative(self) -> bool:
        return self.start > 0 and self.opener in (",", "(", "") and bool(RELATIVE.match(self.text))

    @property
    def is_label(self) -> bool:
        return self.sentence.words[self.end : self.end + 1] == [":"]

    @property
    def span(self) -> Span:
        spans = [token.span for token in self.sentence.tokens[self.start : self.end]]
        return spans[0][0], max(spans[0][1], spans[-1][1])

    def go_with(self, comparison: "Part") -> None:
        self.subject, self.compared, self.likened = comparison.subject, True, comparison.likened

    def in_clause_of(self, other: "Part") -> bool:
        return (self.sentence, self.clause) == (other.sentence, other.clause)

    def mentions(self, word: str = "") -> list[tuple[Token, Role]]:
        """Its names and signs, or only those that are NAME or SIGN."""
        tokens = self.sentence.tokens
        return [
            (tokens[index], role) for index, role in self.roles.items() if word in ("", tokens[index].word)
        ]


def parts_of(sentence: Sentence) -> list[Part]:
    roles = {
        index: role_of(sentence, index) for index, word in enumerate(sentence.words) if word in (NAME, SIGN)
    }
    parts = list(_cut(sentence, roles))
    for part in parts:
        part.roles = {index: roles[index] for index in range(part.start, part.end) if index in roles}
    return parts


def _cut(sentence: Sentence, roles: dict[int, Role]) -> Iterator[Part]:
    words = sentence.words
    start, opener, clause, index = 0, "", 0, 0
    while index < len(words):
        word = words[index]
        new_clause = word in _NEW_CLAUSE or (index == start and word in _NEW_CLAUSE_AFTER_COMMA)
        compared = _end_of_comparison(sentence, index) if roles else 0
        dropped = not compared and (new_clause or word in _PUNCTUATION or _joins(sentence, start, index))
        offered = roles.get(index) in (Role.OFFERED, Role.REQUIRED) and NAME in words[start:index]
        if not (compared or dropped or offered or word in _SUBORDINATE):
            index += 1
            continue
        if index > start:
            yield Part(sentence, start, index, opener, clause)
            opener = ""
        if compared:
            likened = bool(_LIKENING.match(sentence.after(index - 1)))
            yield Part(sentence, index, compared, opener, clause, compared=True, likened=likened)
            start, opener, index = compared, "", compared
            continue
        if dropped and not (word == "," and opener not in ("", ")")):
            opener, clause = word, clause + new_clause
        start, index = index + dropped, index + 1
    if start < len(words):
        yield Part(sentence, start, len(words), opener, clause)


def _joins(sentence: Sentence, start: int, index: int) -> bool:
    """Whether "and" joins two statements or items here, and not the two names of "Starter and Business"."""
    if sentence.words[index] not in JOINING:
        return False
    names = index > start and sentence.words[index - 1] == NAME and _JOINT.match(sentence.after(index - 1))
    return not names or SIGN in sentence.words[start:index]


def _end_of_comparison(sentence: Sentence, index: int) -> int:
    """Where a comparison with a term that starts here ends, or 0."""
    ahead = sentence.after(index - 1)
    if not (opening := _COMPARING.match(ahead)):
        opening = _EXCEEDING.match(ahead) or _LIKENING.match(ahead)
        if not opening or _ALSO_BEFORE.search(sentence.before(index)):
            return 0
    first = index + len(opening[0].split())
    compared = _COMPARED.match(sentence.after(first - 1))
    if not compared:
        return 0
    end = first + len(compared[0].split())
    rest = _REST_OF_NAME.match(sentence.after(end - 1))
    return end + len(rest[0].split()) if rest else end
