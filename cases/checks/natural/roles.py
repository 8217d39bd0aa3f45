"""What a sentence does with a term's name or sign: gives it as the user's, offers it, denies it."""

from enum import Enum, auto

from cases.checks.natural.sentences import NAME, Sentence
from cases.checks.natural.words import CUSTOMER, WISH, WOULD, ending, pattern


class Role(Enum):
    PLAIN = auto()
    HELD = auto()  # "your Starter plan"
    SUPPOSED = auto()  # "if you are on Starter"
    OFFERED = auto()  # "upgrade to Business"
    REQUIRED = auto()  # "only available with Business"
    DENIED = auto()  # "not S-520"


_YOURS = ending("<your>(?: <content>){0,2}")
_HAVING = ending(
    "<your> (?:<content> ){0,2}<kind> (?:[,(:–]|(?:, )?which is|is|ist|lautet|heisst)(?: <adverb>)?",
    "<your> <content> (?:<adverb> )?(?:is on|is using|uses|runs on)",
    "you (?:<adverb> )*(?:are|have been)(?: <adverb>)*(?: on| in| using| <enrolled>(?: <preposition>)?)?",
    "you (?:<adverb> |do )*(?:have|own|hold|use|mentioned)(?: <content>)?",
    "you (?:<adverb> |have )*<chosen>(?: for| up for)?(?: <content>)?",
    "(?:upgraded|switched|moved|subscribed|changed|downgraded)(?: from NAME)? to",
    r"thanks? (?:you )?for \w+ing(?: to)?",
    r"(?<!\ban )(?<!\ba )(?:upgrad|switch|mov|chang|downgrad)\w* from",
    r"(?:wechsel|umstieg|upgrade)\w* (?:sie )?vo[mn]",
    "(?:(?:sie|du) <besitzen>|<besitzen> (?:sie|du))(?: <adverb>)*",
    "(?:(?:sie|du) <sich_befinden>|<sich_befinden> (?:sie|du))(?: sich| dich| <adverb>)*(?: im| in| bei)?",
)
# German puts the verb last: "da Sie im Basis-Tarif sind".
_YOU_BEFORE = ending("(?:sie|du)(?: haben| hast)?(?: <adverb>| sich| dich)*(?: im| in| für| bei)?")
_HAVING_AFTER = pattern(
    "(?:kunde |kundin )?(?:<besitzen>|<sich_befinden>|<chosen>)(?: haben| hast| sind| bist)?(?: [,;]|$)"
)
_AS = ending("as", "als")
_HELD_AFTER = pattern(
    "(?:[,(] )?(?:which |that )?you (?:<adverb> )*(?:have|use|<chosen>|are (?:<adverb> )?(?:on|using))"
    "(?: [,)]| is|$)",
    "(?:[(,]|is|ist|, which is|, also) <your> (?:<content> )?<kind>(?: [,)]|$)",
    "[(] (?:yours|current|aktuell)",
    ", (?:den|die|das|in dem) (?:sie|du) (?:<adverb> |sich )*(?:<besitzen>|<sich_befinden>|<chosen>)",
    "(?:, )?you (?:are |have )?(?:currently|already|presently)",
    r"\w+ (?:sie|du) (?:derzeit|aktuell|momentan|zurzeit|bereits)",
)
_CONDITION = pattern(
    "(?:<if>|in case|when|sollten|solltest) (?:[^ ,;]+ )*$", "^(?:haben|hast|nutzen|sind|bist) (?:sie|du)"
)
_IF_YOU = ending("(?:if|wenn|falls) (?:you|sie|du)(?: [a-zäöü]+)?(?: <for>)?")
_SINCE_YOU = ending("(?:since|because|as|given that) you <content>(?: <for>)?", "^being")
_UNREAL = pattern(
    "(?:if|wenn|falls) (?:you|sie|du) (?:had|were|upgraded|switched|moved|chose|took)",
    "had you|were you|hätten sie|hättest du",
)
_MOVING = ending(
    "(?:(?:upgrad|downgrad|mov|chang|migrat)(?:e|ing)|switch(?:ing)?|step(?:ping)? up)"
    "(?: (?!SIGN)[^ ,;]+){0,4}? to(?: <content>){0,2}",
    "(?:opt|opting|go|going|sign up|signing up) for",
    r"\w*(?:wechsel(?:n|st)?|wechsle|umstieg|upgrade|umstellung|steigen)"
    "(?: (?!SIGN)[^ ,;]+){0,4}? (?:zu[mr]?|in|ins|auf)(?: <article>)?(?: <content>)?",
)
_MOVED = pattern(
    r"(?:<your>|after|since|nach|seit) (?:<article> |<your> )?(?:upgrad|switch|wechsel|umstieg)\w*"
)
_TOWARDS = ending("(?:zu[mr]?|in|ins|auf)(?: <article>)?(?: <content>)?")
_MOVING_AFTER = pattern(
    "(?:<content> |zu ){0,2}(?:wechseln|wechselst|upgraden|um(?:zu)?steigen|um(?:zu)?stellen|hochstufen)"
)
# Anything else after the name makes it the name of a thing: "switch to the Nova seal".
_ENDS_THERE = pattern(
    "$|[,;:()–]|<preposition>|<verb>|<relative>|<if>|<adverb>", r"and|or|und|oder|instead|\w+ing|\w+el?n"
)
_ONLY = ending(
    "(?:<be>|<available>|es|besteht|gilt) (?:<adverb> )?<only> (?:<available> )?(?:<for>|ab|as part of)",
    "<only> (?:comes?|<available>) <for>",
    "(?:gibt|erhalten|erhältst|bekommen|bekommst) (?:[^ ,;]+ ){1,4}nur (?:<for>|ab)",
    "(?:bietet|hat|unterstützt|kann) <only>",
    "(?:^|(?:[,;]|but|aber|sondern) )(?:only|nur)(?: <for>)?",
    "<only> (?:<for> )?<customer>(?: <for>| of| von)?",
    "(?:exclusive|reserved|restricted|unique|specific) (?:to|for)",
)
_ONLY_AFTER = pattern("(?:<customer> )?(?:only(?: feature| [,;)]|$)|exclusive|vorbehalten)|(?:feature|perk)$")
_NEEDING = ending(
    "need|requires?|require upgrading to",
    "(?:sie|du) (?:benötig|brauch|bräucht)(?:en|e?st)",
    "(?:benötig|brauch|bräucht)(?:en|e?st) (?:sie|du)",
)
_PURPOSE = pattern("for|to|if|THING|requires?|für|dafür|dazu|hierfür|um|wenn")
_DENIED = ending(
    "not|no|never|nor|nicht|keine?[mnrs]?|weder",
    "not (?:<adverb> |to )?(?:use|order|take|install|buy|need|get|have|require|be)",
    r"not (?:to )?(?:be )?(?:confus|mix)\w* (?:it |this |them )?(?:up )?with",
    r"verwechs\w+ (?:\w+ ){0,3}nicht mit|nicht zu verwechseln mit",
    "you are not (?:on|in)|(?:sind|bist) nicht (?:im|in)",
)
_DENIED_SIGN = ending(
    "(?:no|keine?[mnrs]?) <content> (?:of|von|für|über)",
    "not (?:<adverb> )?(?:fit|include|offer|accept|come with|compatible with)",
    "not (?:have to |need to )?(?:pay|incur|be charged)",
)
_LEFT_OVER = pattern(
    "left|in stock|yet|anymore|available|remaining|free", "mehr|übrig|vorrätig|auf lager|überschreiten"
)
_UNFIT = pattern(
    "(?:<adverb> )?(?:does|do|will|would) not (?:fit|work|apply)",
    "(?:<adverb> )?(?:is|are) not (?:compatible|suitable|(?:the )?(?:right|correct)|for you)",
    "(?:<adverb> )?(?:is|are) (?:incompatible|unsuitable|(?:the )?wrong)",
    "(?:passt|passen|gilt|gelten) (?:[^ ,;]+ ){0,3}nicht",
    "(?:ist|sind) (?:[^ ,;]+ ){0,3}(?:nicht (?:kompatibel|geeignet)|falsch)",
    "(?:<adverb> )?nicht(?: verwenden| einbauen| bestellen)?$",
)


def role_of(sentence: Sentence, index: int) -> Role:
    before, after = sentence.before(index), sentence.after(index)
    is_name = sentence.words[index] == NAME
    if _is_denied(before, after, is_name):
        return Role.DENIED
    if not is_name:
        return Role.PLAIN
    if _YOURS.search(before):
        return Role.HELD
    if having := _having(sentence, before, after):
        return having
    if _is_offered(before, after):
        return Role.OFFERED
    needed = _NEEDING.search(before) and _ENDS_THERE.match(after) and _PURPOSE.search(sentence.text())
    return Role.REQUIRED if needed or _ONLY.search(before) or _ONLY_AFTER.match(after) else Role.PLAIN


def _is_denied(before: str, after: str, is_name: bool) -> bool:
    if _LEFT_OVER.match(after):
        return False
    if not is_name:
        before = before.removesuffix("'s ").removesuffix(f"{NAME} ")  # "not the Nova's S-520"
    if _DENIED.search(before):
        return True
    return not is_name and bool(_DENIED_SIGN.search(before) or _UNFIT.match(after))


def _having(sentence: Sentence, before: str, after: str) -> Role | None:
    if _HELD_AFTER.match(after) and not sentence.question:
        return Role.SUPPOSED if _CONDITION.search(before) else Role.HELD
    if _UNREAL.search(before.rpartition(", ")[2]):
        return Role.OFFERED
    if _AS.search(before) and CUSTOMER.match(after):
        return Role.PLAIN if WOULD.search(after) or WOULD.search(before) else Role.HELD
    if _HAVING.search(before) or (_YOU_BEFORE.search(before) and _HAVING_AFTER.match(after)):
        return Role.SUPPOSED if sentence.question or _CONDITION.search(before) else Role.HELD
    wished = WISH.search(f"{before}{NAME} {after}") or _MOVING.search(before) or _MOVING_AFTER.match(after)
    if _IF_YOU.search(before) and not wished:
        return Role.SUPPOSED
    return Role.HELD if _SINCE_YOU.search(before) else None


def _is_offered(before: str, after: str) -> bool:
    if _MOVED.search(before) or not _ENDS_THERE.match(after):
        return False
    return bool(_MOVING.search(before) or (_TOWARDS.search(before) and _MOVING_AFTER.match(after)))
