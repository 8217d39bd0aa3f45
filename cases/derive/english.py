"""Rewording English questions."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from cases.derive.grammar import (
    WORD,
    Grammar,
    Mention,
    Relation,
    Variants,
    capitalised,
    next_word,
    word_set,
    words_in,
)
from cases.terms import Term

_SORTS = word_set(
    """plan tariff tier package bundle subscription membership contract policy cover account card model
    variant version edition series generation fare ticket pass class rate licence license programme program
    scheme level branch store office campus site clinic room device product app group course"""
)
_SITES = word_set("branch store office campus site clinic programme program class group course")
_PLACES = _SITES | word_set("country region city state location town market")
_ROLES = word_set(
    "role status member customer user holder subscriber employee student resident patient passenger"
)
_DO = word_set("do does did don't doesn't can can't could will won't would should must may might")
_BE = word_set("is are was were isn't aren't what's what're where's when's how's whats has have")
_ASKING = word_set("what which when where why who how many much long often soon far")
_ADJECTIVES = word_set(
    """due free safe open ready valid worth good better cheaper compatible able still also really already
    only ever even usually normally actually currently exactly again now today tomorrow please online
    abroad monthly yearly annually outdoors indoors myself anymore too yet early so"""
)
_ADJECTIVE_ENDING = re.compile(r"\w{3,}(?:ed|able|ible|proof|ly)$|.+-(?:free|safe|friendly|resistant)$")
# After these the phrase completes the word, and cannot go: “compatible with”, “included in”.
_GOVERNING = re.compile(
    r"(?:\w{3,}(?:ed|able|ible)|comes?|works?|go(?:es)?|fits?|pay|charge|apply|up|get|gets|use|do|is|are|"
    r"be|what's|there|need|included?|wrong|problems?|issues?|help|stay|live|park|it|them|this|that|about)$"
)
_DROPPED = word_set("for on with in under at as")
_BEFORE_IT = {"", "of", "for", "with", "about"}
_CONJUNCTIONS = word_set("and or but if when while because so than that before after without per vs")


class English(Grammar):
    articles = word_set("the a an my our your")
    prepositions = word_set("for on with in under at of from to as about into")
    filler_words = articles | word_set(
        """is are do does i me we you please hi hello hey thanks could can would tell know what what's whats
        which of for on with in at there have has get need want like to"""
    )
    verbs = word_set(
        """cost last take come have include cover offer support work need weigh fit hold use run get go give
        allow charge open close start end expire renew arrive ship require provide contain apply pay earn
        make be stay look mean let accept carry sleep seat deliver replace cancel add bring keep return book
        change connect clean reset install freeze pause travel drive wash feed water grow"""
    )
    pronouns = word_set("it its they them their that this those these one there")
    indefinite = word_set("a an any some another")
    small_words = (
        articles | prepositions | pronouns | indefinite | _DO | _BE | _ASKING | _CONJUNCTIONS | _ADJECTIVES
    ) | word_set("i i'm i've me we you by not no am during within over every each all out up off")
    price = re.compile(r"\bhow much(?= (?:is|are|does|do|would|will|for)\b)|\b(?:prices?|costs?|pricing)\b")
    statement = re.compile(
        r"\b(?:i|we)(?: have| own| use| am| are|['’]m|['’]re|['’]ve got| have got| bought| booked| live)\s+$",
        re.IGNORECASE,
    )
    acquiring = re.compile(
        r"\b(?:(?:upgrad|downgrad|switch|chang|mov|subscrib|convert)\w*(?: \w+){0,2} (?:to|from|into)|"
        r"(?:sign\w* up|apply\w*|eligible|qualify|register) for|"
        r"buy|order|choose|join|book|get|open|try|recommend|take out)\s+…",
        re.IGNORECASE,
    )
    including = re.compile(r"\b(?:includes?|supports?|covers?|offers?|have|has|comes?|needs?|takes?)\b")
    openings = {
        "owner": ("I have {own}.", "Hi, I've got {own}.", "Hello, I have {own} and a few questions."),
        "place": (
            "I'm in {own}.",
            "Hi, I'm in {own}.",
            "Hello, I'm in {own} and have a few questions.",
        ),
        "role": ("I'm {own}.", "Hi, I'm {own}.", "Hello, I'm {own} and have a few questions."),
    }
    corrections = {
        "owner": ("Sorry, I have {own}, not {other}.", "Wait, I just checked. It's actually {own}."),
        "place": ("Sorry, I meant {own}, not {other}.", "Wait, my mistake. I'm actually in {own}."),
        "role": ("Sorry, I'm {own}, not {other}.", "Wait, my mistake. I'm actually {own}."),
    }
    distractions = {
        "owner": ("My brother has {other}, by the way.", "A friend of mine has {other} and likes it."),
        "place": ("My brother is in {other}, by the way.", "A friend of mine just moved to {other}."),
        "role": ("My brother is {other}, by the way.", "A friend of mine is {other}."),
    }

    def sort_in(self, word: str) -> str:
        # Some are as often verbs or what is asked for, so they count only as a group's name.
        singular = word.lower() if word.lower() in _SORTS else word.lower().removesuffix("s")
        return word if singular in (_SORTS | _ROLES) - {"cover", "store", "rate", "level"} else ""

    def stem(self, word: str) -> str:
        return re.sub(r"(?<=\w{3})(?:'s|s)$", "", word)

    def is_whole(self, mention: Mention) -> bool:
        previous, following = mention.previous, mention.following.lower()
        if not (mention.article or mention.preposition or not previous or self._is_known(previous)):
            return False
        if mention.name.endswith(("'s", "’s")):
            return False
        if not previous and not (mention.opens_sentence or mention.before.rstrip()[-1] in ",:("):
            return False
        if not following:
            return not re.match(r"[-'’/]\w", mention.after)
        if following in self.verbs:  # In “What is the Nova charge time?” it is no verb.
            return not _DO.isdisjoint(words_in(mention.before))
        if following.removesuffix("s") in self.verbs:
            return _BE.isdisjoint(words_in(mention.before))
        if following in self.small_words or _ADJECTIVE_ENDING.match(following):
            return True
        # After “Does the Nova” a verb must come. It is the next word if the one after that cannot be it.
        second = next_word(mention.after.lstrip()[len(following) :])
        no_verb = not second.islower() or second in self.small_words or second.endswith(("s", "ed"))
        return previous in _DO and not mention.preposition and no_verb and second not in self.verbs

    def is_person(self, mention: Mention) -> bool:
        return self.stem(mention.head.lower()) in _ROLES

    def _is_known(self, word: str) -> bool:
        return word in self.small_words or self.stem(word) in self.verbs

    def relation(self, mentions: Sequence[Mention]) -> Relation | None:
        group = mentions[0].term.group.lower()
        heads = {self.stem(mention.head.lower()) for mention in mentions if mention.head}
        if (
            group in _ROLES
            or all(map(self.is_person, mentions))
            or any(m.preposition == "as" for m in mentions)
        ):
            return "role"
        if (heads and heads <= _SITES) or group in _SITES:
            return "place"
        if heads or group in _SORTS:
            return "owner"
        named = all(mention.term.name != mention.term.name.lower() for mention in mentions)
        if group in _PLACES or (named and all(m.preposition == "in" for m in mentions)):
            return "place"
        # “To Paris” is where something goes, and nothing that a user has.
        return "owner" if named and not any(m.preposition == "to" for m in mentions) else None

    def can_drop(self, mention: Mention) -> bool:
        if mention.following.lower() in ("and", "or") or mention.preposition not in _DROPPED:
            return False
        if mention.preposition == "in" and mention.article:  # “Can you put a cot in the Deluxe room?”
            return False
        return mention.preposition == "as" or not _GOVERNING.fullmatch(mention.previous)

    def without_modifier(self, mention: Mention, others: Sequence[Mention]) -> str | None:
        if mention.article != "the" or not mention.following:
            return None
        if any(other.after.strip() == mention.after.replace(other.noun, "", 1).strip() for other in others):
            return mention.replaced(f"{mention.preposition} the".strip())
        if re.search(r"\bwhat(?:['’]?s| is| are) $", mention.before, re.IGNORECASE):
            return mention.replaced(f"{mention.preposition} my".strip())
        return None

    def as_mine(self, mention: Mention, variants: Variants) -> str | None:
        if variants.relation == "place" and not mention.head:
            return mention.replaced("here") if mention.preposition == "in" else None
        head = mention.head or variants.head
        if variants.relation == "role" or self.is_person(mention):
            if mention.preposition == "for":
                return mention.replaced("for me")
            subject = re.search(r"\b(?:can|do|does|could|will|must)(?= $)", mention.before, re.IGNORECASE)
            if not subject or mention.preposition or re.search(r"\b(?:their|they|his|her)\b", mention.after):
                return None
            return f"{mention.before[: subject.start()]}{subject[0].removesuffix('es')} I{mention.after}"
        if mention.previous in ("there", "have") or (head != self.stem(head) and head.lower() not in _SORTS):
            return None
        return mention.replaced(f"{mention.preposition} {f'my {head.lower()}' if head else 'mine'}".strip())

    def label(self, term: Term, variants: Variants) -> str | None:
        usual, noun = variants.usual(term), variants.noun(term)
        if variants.relation == "role":
            noun = self.stem(noun)
            return f"{'an' if noun[0].lower() in 'aeio' else 'a'} {noun}"
        if usual.article in ("a", "an"):
            return f"{'an' if noun[0].lower() in 'aeio' else 'a'} {noun}"
        return f"the {noun}" if usual.article else noun

    def ellipses(self, mention: Mention) -> Sequence[str]:
        if not self.is_whole(mention):
            return [f"What about {mention.name}?"] if mention.name != mention.name.lower() else []
        noun = f"{mention.article} {mention.noun}".strip()
        led = noun if mention.preposition in ("", "of", "about") else f"{mention.preposition} {noun}"
        if mention.preposition in ("to", "from", "into", "as"):
            return [f"And {led}?"]
        return [f"And {led}?", f"What about {noun}?", f"And {led}?", f"How about {noun}?"]

    def with_pronoun(self, mention: Mention) -> str | None:
        if not self.is_whole(mention) or mention.following.lower() in ("of", "and", "or"):
            return None
        after_verb = mention.previous in _DO | _BE or self.stem(mention.previous) in self.verbs
        if self.is_person(mention) or not (after_verb or mention.preposition):
            return None
        if mention.preposition not in _BEFORE_IT:
            return None
        if mention.preposition == "with" and self.can_drop(mention):  # “What is the excess with it?”
            return None
        plural = bool(re.search(r"[a-z][^su]s$", mention.noun)) and mention.noun.split()[-1].islower()
        if mention.preposition == "of":
            owned = re.search(r"\b[Tt]he ((?:[\w-]+ ){1,2})$", mention.before)
            if not owned or not self.small_words.isdisjoint(words_in(owned[1])):
                return None
            its = f"{'their' if plural else 'its'} {owned[1].strip()}"
            return capitalised(mention.before[: owned.start()] + its + mention.after)
        subject = not mention.preposition and (mention.previous in _DO | _BE or mention.opens_sentence)
        if subject and mention.previous.endswith("'s"):  # “What's it?”
            return None
        pronoun = ("they" if subject else "them") if plural else "it"
        return mention.replaced(f"{mention.preposition} {pronoun}".strip())

    def noun_phrases(self, text: str) -> Iterator[str]:
        for found in WORD.finditer(text):
            word = found[0].lower()
            if word not in self.articles and word not in self.prepositions and word not in _DO | _BE:
                continue
            run = re.match(rf"(?: {WORD.pattern}){{1,4}}", text[found.end() :])
            words = list(takewhile(self._is_in_a_name, run[0].split())) if run else []
            if run and run[0].split()[len(words) :][:1] == ["of"]:
                continue  # “The number of” is what is asked, not what it is asked about.
            name = list(takewhile(lambda part: not part.islower(), words))
            if name:  # What follows a name is its head, or a verb.
                head = words[len(name) : len(name) + 1]
                yield " ".join(name + [part for part in head if self.sort_in(part)])
            elif 0 < len(words) <= 3 and (word in self.articles or word in self.prepositions - {"to"}):
                yield " ".join(words)

    def _is_in_a_name(self, word: str) -> bool:
        if not word.islower():
            return word.lower() not in ("i", "i'm", "i’m")
        return word in ("monthly", "yearly", "free") or not (
            self._is_known(word) or re.search(r"\w{3}(?:ed|able|proof)$", word)
        )
