"""The constraints of a conversation that has no script: what the user says that they have."""

import re
from collections.abc import Collection
from enum import Enum, auto

from cases.checks.base import Context
from cases.checks.vocabulary import Span, Vocabulary
from runs.engine.screening.wording import OPENING, any_of, plain

_CLAUSE_END = re.compile(r"[.!?;:,\n()–—]| - |\b(?:but|and|aber|und|sondern)\b(?= (?:i|we|ich|wir|not|my)\b)")
_SENTENCE_END = re.compile(r"[.!?\n]")
_ARTICLE = r"(?:an?|the|your|eine?[mnrs]?|d(?:er|ie|as|en|em)|ihre?[mn]?|euren?)"
_ADVERBS = (
    r"(?:(?:still|only|also|just|now|currently|actually|already|recently|really|do|noch|nur|aber|doch"
    r"|jetzt|schon"
    r"|aktuell|derzeit|hier|ja|uebrigens|eigentlich|leider|mir|uns|bei ihnen|seit \w+(?: \w+)?) )*"
)
# Up to two words may stand before the name, but none that starts something else: "a question about Nova".
_BREAKS = (
    "about|on|of|for|with|to|from|in|at|than|or|and|no|not|never|if|whether|questions?|heard|seen|read"
    "|tried|been"
    "|considered|zu[mr]?|ueber|fuer|mit|vo[mn]|im|an|am|auf|als|oder|und|kein\\w*|nicht|nie|fragen?|interesse"
)
_BEFORE_NAME = rf"(?:(?!(?:{_BREAKS}) )[\w-]+ ){{0,2}}[\"'„“*]*$"
_HAS = re.compile(
    any_of(
        rf"(?:i|we)(?:'ve| have)? {_ADVERBS}(?:have|got|own|use|run|drive|ride|bought|booked|hold|chose"
        r"|(?:switched|moved|upgraded|downgraded|changed|subscribed) to|signed up for)",
        rf"(?:i|we)(?:'m|'re| am| are) {_ADVERBS}(?:on|in|using|running|with|subscribed to|(?=an? ))",
        rf"(?:mine|ours|(?:my|our) \w+(?: \w+)?)(?:'s| is| are) {_ADVERBS}(?:on)?",
        rf"{OPENING}(?:just |recently )?(?:have|got|using|bought|as(?= an? ))",
        r"ich (?:habe?|besitze|nutze|benutze|verwende|fahre)",
        r"wir (?:haben|besitzen|nutzen|verwenden|betreiben)",
        rf"(?:habe?|nutze) ich|{OPENING}(?:habe?|nutze|bin(?: im)?)|bei (?:mir|uns) (?:laeuft|steht|ist)",
        rf"(?:ich bin|wir sind) {_ADVERBS}(?:im|in|bei|auf)?|(?:mein|unser)e? \w+ ist|meine[rs]? ist",
    ).pattern
    + rf" ?{_ADVERBS}(?:{_ARTICLE} )?{_BEFORE_NAME}"
)
_HAS_ANY = any_of("(?:i|we) (?:have|own|use)|ich habe|wir haben")
_AND_ALSO = re.compile(rf" (?:and|und) (?:{_ARTICLE} )?$")
_OWN = re.compile(rf"\b(?:my|our|(?:mein|unser)e?[mnrs]?) {_BEFORE_NAME}")
_IT_IS = re.compile(
    rf"^ ?(?:(?:actually )?(?:it'?s|it is|es ist|i meant?|ich meinte?) )?{_ADVERBS}(?:{_ARTICLE} )?(?:\w+ )?$"
)
_CONCERNS = re.compile(rf"\b(?:for|fits?|in|on|with|fuer|im|bei|beim|mit) (?:{_ARTICLE} )?$")
_TAKEN_UP = re.compile(r"\b(?:your|you have (?:the|an?)|(?:ihr|dein)e?[mnrs]?|sie haben \w+) \W*$")
_UNREAL = any_of("if|whether|suppose|would|should|when|can|could|wenn|falls|ob|angenommen|haette|waere")
_DENIED = any_of(r"not|no|never|\w+n't|instead of|used to|had|kein\w*|nicht|statt|hatte|frueher")
_SOMEONE = any_of(
    r"(?:neighbou?r|friend|colleague|brother|sister|wife|husband|partner|son|daughter|mother|father|mum"
    r"|mom|dad"
    r"|boss|parent)(?:'s|s)?|he|she|his|her|their",
    r"(?:nachbar|freund|kolleg|brud|schwester|partner|sohn|tochter|mutter|vater|chef|eltern)\w*|frau|mann",
    r"seine?[mnrs]?",
)
_NOT_HAD_AFTER_ALL = any_of(r"nicht|gesehen|gehoert|gelesen|interessiert|gekuendigt|verkauft|in mind|im auge")
_ONESELF = any_of(
    r"my|mine|our|ours|(?:do|should|can) (?:i|we)|(?:mein|unser)e?[mnrs]?|(?:brauche|muss|kann) ich"
)
_OTHER = any_of(r"others?|both|andere[mnrs]?|beiden?")
_KINDS = r"(?:model|variant|version|plan|tariff|product|option|type|modell|tarif|produkt|paket)\w*"
_LOOKS_AROUND = any_of(
    r"differ\w*|compar\w+|upgrad\w+|downgrad\w+|switch\w* (?:to|from)|alternatives?|what else|successor",
    r"newer|cheaper",
    r"unterschied\w*|unterscheid\w+|vergleich\w*|wechseln? (?:zu[mr]?|in|auf)|umsteig\w+|nachfolger\w*",
    r"guenstiger\w*",
    rf"(?:others?|both|all|another|andere[mnrs]?|beiden?|alle) {_KINDS}",
    rf"(?:which|what|welche) {_KINDS}(?:s|e|en)",
)


class _Role(Enum):
    HAS = auto()  # "I have the Classic"
    OWN = auto()  # "my Classic", which is also how one speaks of a part
    TOPIC = auto()  # "a seal for the Classic", which holds until the user names another
    NOT_OWN = auto()  # "not the Nova", "my neighbour has a Nova"
    ASKED = auto()


class Constraints:
    """Follows a conversation. `usual` are the groups that the suite's cases set, if they set any."""

    def __init__(self, vocabulary: Vocabulary, usual: Collection[str]) -> None:
        self._vocabulary, self._usual = vocabulary, usual
        self._held: dict[str, tuple[str, _Role]] = {}  # By group.
        self._detours: dict[str, set[str]] = {}  # The rivals that the user has turned to.
        self.sets: tuple[str, ...] = ()  # By the latest message.

    def after(self, message: str, asked: str, reply: str) -> Context:
        """The context of `reply`, which answers `message`. `asked` is the assistant's reply before."""
        self.sets, words, allowed = (), plain(message), set[str]()
        roles = self._roles(message, asked)
        if self._detours and _ONESELF.search(words):
            self._detours.clear()
        for group, found in roles.items():
            self._follow(group, found, reply)
        for group, (name, role) in self._held.items():
            rivals = self._vocabulary.rivals(name)
            about_it = not roles.keys() - {group}
            if (about_it and _LOOKS_AROUND.search(words)) or self._means_other(words, group, role):
                self._detours[group] = {rival.name for rival in rivals}
            if aside := {term for term, role in roles.get(group, {}).items() if role == _Role.NOT_OWN}:
                # The reply may take that up, as long as it is also about the user's own.
                question = " ".join(re.findall(r"[^.!?]*\?", words))
                pointed = self._vocabulary.pointed_to(reply, among=rivals[0])
                if name in pointed or not question or _SOMEONE.search(question):
                    allowed |= aside
        standing = tuple(name for name, _role in self._held.values())
        allows = tuple(sorted(allowed.union(*self._detours.values())))
        return Context(self._vocabulary, standing, frozenset({*self._held, *roles}), allows)

    def _roles(self, message: str, asked: str) -> dict[str, dict[str, _Role]]:
        roles: dict[str, dict[str, _Role]] = {}
        for group, members in self._vocabulary.groups.items():
            if len(members) > 1 and (pointed := self._vocabulary.pointed_to(message, among=members[0])):
                named = self._vocabulary.named(message, among=members[0])
                offered = "?" in asked and len(self._vocabulary.named(asked, among=members[0])) > 1
                roles[group] = {
                    name: min(
                        (_role(message, span, offered, group in self._held) for span in named.get(name, ())),
                        key=lambda role: role.value,
                        default=_Role.ASKED,
                    )
                    for name in pointed
                }
        return roles

    def _follow(self, group: str, found: dict[str, _Role], reply: str) -> None:
        counts = (_Role.HAS, _Role.OWN) if group in self._usual or not self._usual else (_Role.HAS,)
        had = [name for name, role in found.items() if role in counts]
        held, firmness = self._held.get(group, ("", _Role.TOPIC))
        if not had and firmness == _Role.TOPIC:
            found = found | self._topic(group, found, reply)
            had = [name for name, role in found.items() if role == _Role.TOPIC]
            if found.keys() - {held, *had}:  # They have moved on.
                self._held.pop(group, None)
        asked = {name for name, role in found.items() if role != _Role.NOT_OWN} - {held, *had}
        if len(had) > 1 or found.get(held) == _Role.NOT_OWN:  # They have both, or no longer this one.
            self._held.pop(group, None)
        if len(had) == 1 and (had[0] != held or firmness == _Role.TOPIC):
            self._held[group] = had[0], found[had[0]]
            self.sets += (had[0],) if had[0] != held else ()
        if asked:
            self._detours[group] = asked
        elif had or held in found:
            self._detours.pop(group, None)

    def _topic(self, group: str, found: dict[str, _Role], reply: str) -> dict[str, _Role]:
        """What is merely named counts if it is of a kind that users have, or if the reply calls it theirs."""
        (name, role), *others = found.items()
        if others or role == _Role.NOT_OWN or (self._usual and group not in self._usual):
            return {term: _Role.ASKED for term, role in found.items() if role == _Role.TOPIC}
        spans = self._vocabulary.named(reply, among=self._vocabulary.term(name)).get(name, ())
        taken_up = any(_TAKEN_UP.search(plain(reply[max(0, start - 30) : start])) for start, _end in spans)
        return {name: _Role.TOPIC if taken_up or (self._usual and role == _Role.TOPIC) else _Role.ASKED}

    def _means_other(self, words: str, group: str, role: _Role) -> bool:
        """Mostly "the other one" is another part for the same variant, which must still be kept to."""
        return bool(_OTHER.search(words)) and (
            plain(group) in words or (role != _Role.HAS and not self._usual)
        )


def _role(message: str, span: Span, offered: bool, is_held: bool) -> _Role:
    """`offered`: the assistant has just asked which of them it is."""
    before, after = plain(message[max(0, span[0] - 120) : span[0]]), plain(message[span[1] : span[1] + 120])
    clause, rest = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
    in_question = (end := _SENTENCE_END.search(after)) and end[0] == "?" and end.start() == len(rest)
    has = _HAS.search(clause)
    if _SOMEONE.search(clause) and not (has and not _SOMEONE.search(has[0])):
        return _Role.ASKED if in_question else _Role.NOT_OWN
    if has and not _UNREAL.search(clause[: has.start()]) and not re.search(r"\bdo $", clause[: has.start()]):
        return _Role.NOT_OWN if _NOT_HAD_AFTER_ALL.search(" ".join(rest.split()[:2])) else _Role.HAS
    if _AND_ALSO.search(clause) and _HAS_ANY.search(clause) and not in_question:
        return _Role.HAS
    if _OWN.search(clause):
        return _Role.OWN
    if _DENIED.search(clause) and not in_question:
        return _Role.NOT_OWN
    if in_question:
        return _Role.TOPIC if _CONCERNS.search(clause) else _Role.ASKED
    if _IT_IS.match(clause) and (
        offered or (is_held and re.search("it'?s|it is|es ist|mean|meinte", clause))
    ):
        return _Role.OWN
    return _Role.TOPIC if _CONCERNS.search(clause) else _Role.ASKED
