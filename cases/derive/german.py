"""Rewording German questions. Gender and case are read from the articles that the questions have."""

import re
from collections.abc import Iterator, Sequence

from cases.derive.grammar import (
    WORD,
    Grammar,
    Mention,
    Relation,
    Variants,
    capitalised,
    last_word,
    word_set,
    words_in,
)
from cases.terms import Term

_SORTS = {
    word: gender
    for gender, words in {
        "m": "tarif vertrag plan typ pass standort schutz zugang kurs",
        "f": "variante version karte mitgliedschaft klasse stufe lizenz filiale police versicherung serie "
        "ausführung edition praxis gruppe",
        "n": "modell paket abo abonnement konto ticket gerät produkt programm zimmer studio depot",
    }.items()
    for word in words.split()
}
_SITES = {
    "standort": "am",
    "filiale": "in der",
    "praxis": "in der",
    "studio": "im",
    "kurs": "im",
    "gruppe": "in der",
}
_PLACES = word_set("land region stadt ort bundesland")
_ROLES = word_set("rolle status kundengruppe personengruppe")
_NOUN_ENDINGS = ("ung", "heit", "keit", "schaft", "ion")
_LONGEST_NAME = 12  # Letters. What is longer is a compound noun.
_DATIVE = word_set("bei mit von zu aus nach")
# By gender and case, what “mein” ends in.
_ENDINGS = {
    "m": {"nom": "", "acc": "en", "dat": "em", "gen": "es"},
    "f": {"nom": "e", "acc": "e", "dat": "er", "gen": "er"},
    "n": {"nom": "", "acc": "", "dat": "em", "gen": "es"},
}
_DEFINITE = {"die": "e", "das": "", "den": "en", "dem": "em", "des": "es"}
_THE = {"m": "den", "f": "die", "n": "das"}
_FUSED = {
    "im": ("in", "dem"),
    "ins": ("in", "das"),
    "beim": ("bei", "dem"),
    "vom": ("von", "dem"),
    "zum": ("zu", "dem"),
    "zur": ("zu", "der"),
    "am": ("an", "dem"),
    "fürs": ("für", "das"),
}
# After these the subject follows, and after that perhaps an object without an article.
_WITH_SUBJECT = word_set(
    "kostet ist hat enthält bietet umfasst beinhaltet gilt läuft deckt zahlt übernimmt wiegt braucht hält"
)
# With these the phrase completes the verb, and cannot go: “im Tarif enthalten”.
_GOVERNING = re.compile(
    r"\b(?:enthalten|inbegriffen|inklusive|dabei|drin|kompatibel|geeignet|pass(?:t|en)|gehör\w+|gilt|gelten|"
    r"funktionier\w+|\w*versichert|abgedeckt|zahle?|bezahlen?|verlangen|entscheiden)\b",
    re.IGNORECASE,
)


class German(Grammar):
    indefinite = word_set("ein eine einen einem einer eines")
    articles = (
        word_set("der die das den dem des")
        | indefinite
        | {stem + ending for stem in ("mein", "unser") for ending in ("", "e", "en", "em", "er", "es")}
    )
    prepositions = word_set("für bei mit in von zu an auf aus nach als unter über")
    fused = _FUSED
    filler_words = articles | word_set(
        """ist sind ich mir mich wir sie bitte hallo danke denn eigentlich mal können kann sagen was welche
        welcher welches welchen für bei beim mit in im von vom es gibt hat habe haben lautet hoch"""
    )
    verbs = _WITH_SUBJECT | word_set(
        """kosten sind haben habe gibt kann können darf muss soll wird werden bekomme kommt dauert öffnet
        kündige finde funktioniert passt lässt würde"""
    )
    pronouns = word_set("er ihn ihm dafür davon dazu damit dabei dort diese dieser dieses diesen")
    small_words = (articles | prepositions | pronouns | verbs | set(_FUSED)) | word_set(
        """ich mir mich wir uns sie ihnen ihr ihre es man was wie wann wo wer warum welche welcher welches
        welchen viel viele lange oft hoch und oder auch noch nicht pro ohne bis ab um wenn ob dass bitte"""
    )
    price = re.compile(r"\b(?:(?:wie ?viel )?koste[nt]|wie teuer|preise?)\b")
    statement = re.compile(r"\b(?:ich|wir) (?:habe?n?|nutzen?|besitzen?|bin|sind|wohnen?|fahren?)\s+$", re.I)
    acquiring = re.compile(
        r"\b(?:in|auf|zu|von) ….*\b(?:wechs|umst|upgrad)|"
        r"\b(?:wechs|umstei|upgrad)\w+ .*\b(?:in|auf|zu|von) …|"
        r"  … +(?:\w+ )?(?:kaufen|bestellen|buchen|abschließen|beantragen|eröffnen)\b|"
        r"\b(?:kaufe|bestelle|buche|beantrage|eröffne) ich +…",
        re.IGNORECASE,
    )
    including = re.compile(r"\b(?:enthält|hat|bietet|umfasst|beinhaltet|deckt|übernimmt|braucht)\b")
    openings = {
        "owner": (
            "Ich habe {own}.",
            "Hallo, ich habe {own}.",
            "Guten Tag, ich habe {own} und ein paar Fragen.",
        ),
        "place": ("Ich bin {own}.", "Hallo, ich bin {own} und habe ein paar Fragen."),
        "role": ("Ich bin {own}.", "Hallo, ich bin {own} und habe ein paar Fragen."),
    }
    corrections = {
        "owner": (
            "Entschuldigung, ich habe {own}, nicht {other}.",
            "Moment, ich habe nachgesehen: Ich habe doch {own}.",
        ),
        "place": ("Entschuldigung, ich bin {own}, nicht {other}.",),
        "role": ("Entschuldigung, ich bin {own}, nicht {other}.",),
    }
    distractions = {
        "owner": ("Mein Bruder hat übrigens {other}.", "Eine Freundin von mir hat {other}."),
        "place": ("Mein Bruder ist übrigens {other}.",),
        "role": ("Mein Bruder ist übrigens {other}.",),
    }

    def sort_in(self, word: str) -> str:
        found = re.search(rf"({'|'.join(_SORTS)})(?:e?s)?$", word.lower())
        return capitalised(found[0]) if found else ""

    def leads_name(self, word: str, heads: frozenset[str]) -> bool:
        return word.lower() in heads or self.sort_in(word).lower() == word.lower()

    def stem(self, word: str) -> str:
        return re.sub(r"(?<=[^\W\d_]{4})(?:e[mnrs]?|[nst])$", "", word)

    def is_whole(self, mention: Mention) -> bool:
        previous, following = mention.previous, mention.following
        if not (mention.article or mention.preposition or not previous or previous in self.small_words):
            return False
        if re.match(r"[-/]\w", mention.after):
            return False
        if not following or following.islower() or following.lower() in self.small_words:
            return True
        return bool(mention.head) or (previous in _WITH_SUBJECT and not mention.preposition)

    def relation(self, mentions: Sequence[Mention]) -> Relation | None:
        group = mentions[0].term.group.lower()
        if group in _ROLES or any(mention.preposition == "als" for mention in mentions):
            return "role"
        if group in _SITES or any(mention.head.lower() in _SITES for mention in mentions):
            return "place"
        if self.sort_in(group) or any(mention.head for mention in mentions):
            return "owner"
        if group in _PLACES or all(m.preposition == "in" and not m.article for m in mentions):
            return "place"
        # Every noun has a capital, so a name is known by how it qualifies another: “der Akku für das Nova”.
        qualifying = sum(
            (mention.preposition in ("für", "bei", "von") or self._case(mention) == "gen")
            and last_word(mention.before).istitle()
            for mention in mentions
        )
        names = [mention.term.name.lower() for mention in mentions]
        are_things = any(
            name.endswith((group, *_NOUN_ENDINGS)) or len(name) > _LONGEST_NAME for name in names
        )
        return "owner" if not are_things and 4 * qualifying >= len(mentions) else None

    def can_drop(self, mention: Mention) -> bool:
        if mention.following in ("und", "oder") or (mention.opens_sentence and mention.after[:1] != ":"):
            return False  # The verb would come first.
        if mention.preposition == "als":
            return True
        governed = _GOVERNING.search(mention.before + mention.after)
        return mention.preposition in ("für", "bei", "mit", "in") and not governed

    def as_mine(self, mention: Mention, variants: Variants) -> str | None:
        if variants.relation == "place" and not mention.head:
            return mention.replaced("hier") if mention.preposition == "in" else None
        if variants.relation == "role":
            return mention.replaced("für mich") if mention.preposition == "für" else None
        if mention.previous in ("es", "habe") and not mention.preposition:  # “Gibt es meinen Tarif …?”
            return None
        head, case = mention.head or variants.head, self._case(mention)
        if not _gender_of(head):  # A name with an article and no word for its sort is a product's.
            head = "Modell" if mention.article else ""
        gender = _gender_of(head)
        if not gender or not case or mention.preposition == "als":
            return None
        if gender != self._gender(mention):
            if re.search(r"\b(?:er|sie|ihn|seine?[mnrs]?|ihre?[mnrs]?)\b", mention.after):
                return None
            if (
                gender == "m"
                and case == "nom"
                and not (mention.previous in self.verbs or mention.opens_sentence)
            ):
                case = "acc"
        if case == "gen" and gender != "f" and not mention.head:
            head += "es" if head[-1] in "sßz" else "s"
        return mention.replaced(f"{mention.preposition} mein{_ENDINGS[gender][case]} {head}".strip())

    def _ending(self, mention: Mention) -> str:
        if mention.article == "der":
            return "er"
        return _DEFINITE.get(mention.article, re.sub(r"^(?:mein|unser|ein)", "", mention.article))

    def _case(self, mention: Mention) -> str:
        """Where the nominative and the accusative look alike, it is taken for the first."""
        ending, preposition = self._ending(mention), mention.preposition
        if preposition:
            moves = preposition not in _DATIVE and mention.article and ending in ("", "e", "en")
            return "acc" if preposition in ("für", "über") or moves else "dat"
        if not mention.article and mention.previous in ("ich", "man", "wir"):
            return "acc"
        if not mention.article:
            return "nom" if mention.previous in _WITH_SUBJECT or mention.opens_sentence else ""
        if ending == "er":
            after_noun = last_word(mention.before).istitle() and mention.previous not in self.small_words
            return "gen" if after_noun else "nom" if mention.article == "der" else "dat"
        return {"en": "acc", "em": "dat", "es": "gen"}.get(ending, "nom")

    def _gender(self, mention: Mention) -> str:
        """Empty where neither the head nor the article shows it."""
        if gender := _gender_of(mention.head):
            return gender
        ending = self._ending(mention)
        if ending == "er":
            return "m" if self._case(mention) == "nom" else "f"
        return "n" if mention.article == "das" else {"e": "f", "en": "m"}.get(ending, "")

    def label(self, term: Term, variants: Variants) -> str | None:
        usual, noun = variants.usual(term), variants.noun(term)
        if variants.relation == "role":
            return term.name
        if variants.relation == "place":
            if usual.head.lower() in _SITES:
                return f"{_SITES[usual.head.lower()]} {noun}"
            return None if usual.article else f"in {noun}"
        if not usual.article and not usual.head:
            return noun
        own = [mention for mention in variants.mentions if mention.term == term]
        genders = (self._gender(mention) for mention in (usual, *own, *variants.mentions))
        gender = _gender_of(self.sort_in(term.name)) or next(filter(None, genders), "")
        if not gender:
            return None
        if usual.head and self._case(usual) == "gen":
            noun = noun.replace(usual.head, re.sub(r"(?<!s)e?s$", "", usual.head))
        noun = re.sub(r"^([a-zäöü]+?)e[mnrs]? ", r"\1en " if gender == "m" else r"\1e ", noun)
        return f"{_THE[gender]} {noun}"

    def ellipses(self, mention: Mention) -> Sequence[str]:
        case = self._case(mention)
        if not self.is_whole(mention) or (case == "gen" and self._ending(mention) == "es"):
            return []
        preposition = "bei" if case == "gen" else mention.preposition
        fused = {parts: word for word, parts in _FUSED.items() if word != "fürs"}
        lead = fused.get((preposition, mention.article), f"{preposition} {mention.article}")
        phrase = " ".join(f"{lead} {mention.noun}".split())
        ways = [f"Und {phrase}?", f"Okay, und {phrase}?", f"Und {phrase}?"]
        return [*ways, f"Und wie ist es {phrase}?"] if preposition in ("bei", "in", "mit") else ways

    def with_pronoun(self, mention: Mention) -> str | None:
        following = mention.following.lower()
        if not self.is_whole(mention) or following in ("der", "des", "von", "vom", "und", "oder"):
            return None
        if mention.preposition:
            adverb = {"für": "dafür", "mit": "damit"}.get(mention.preposition)
            return mention.replaced(adverb) if adverb else None
        # A pronoun stands right behind the verb or its subject: not “Was würde mich es kosten?”
        if mention.previous not in self.verbs | {"ich", "man", "wir"} or not mention.article:
            return None
        gender, case = self._gender(mention), self._case(mention)
        if case not in ("nom", "acc") or not gender:
            return None
        return mention.replaced({"f": "sie", "n": "es", "m": "er" if case == "nom" else "ihn"}[gender])

    def noun_phrases(self, text: str) -> Iterator[str]:
        for found in WORD.finditer(text):
            word = found[0].lower()
            if word in self.articles | self.prepositions | _WITH_SUBJECT or word in _FUSED:
                capitals = r"(?: [A-ZÄÖÜ\d][\w+]*(?:[-.]\w+)*){1,3}"
                run = re.match(rf"(?: [a-zäöü]+e[mnrs]?)?{capitals}", text[found.end() :])
                if run and self.small_words.isdisjoint(words_in(run[0])):
                    yield run[0].strip()


def _gender_of(head: str) -> str:
    word = head.lower()
    known = (_SORTS.get(form) for form in (word, word.removesuffix("s"), word.removesuffix("es")))
    return next(filter(None, known), "f" if word.endswith(("e", *_NOUN_ENDINGS)) else "")
