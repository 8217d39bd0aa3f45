"""What a sentence does with a term's name or sign: gives it as the user's, offers it, denies it."""

from enum import Enum, auto

from cases.checks.natural.sentences import NAME, Sentence
from cases.checks.natural.words import WOULD, pattern


class Role(Enum):
    PLAIN = auto()
    HELD = auto()  # "your Starter plan"
    SUPPOSED = auto()  # "if you are on Starter"
    OFFERED = auto()  # "upgrade to Business"
    REQUIRED = auto()  # "only available with Business"
    DENIED = auto()  # "not S-520"


_YOURS = pattern("<your> (?:<content> ){0,2}$")
_HAVING = pattern(
    """(?:<your> (?:<content> ){0,2}<kind> (?:[,(:–] |(?:, )?which is |is |ist |lautet |heisst )(?:<adverb> )?
    |you (?:<adverb> )*(?:are|have been) (?:<adverb> )*
        (?:on |in |using |flying |travell?ing (?:on |with )?|(?:subscribed|enrolled|covered|insured
    |booked) \\w+ )?
    |you (?:<adverb> |do )*(?:have|own|hold|use|mentioned|(?:have )?(?:got|chose|chosen|booked|bought
    |purchased
        |selected|picked|opted for|signed up for))(?: <content>)??[ ]
    |<your> <content> (?:<adverb> )?(?:is on|is using|uses|runs on)[ ]
    |(?:upgraded|switched|moved|subscribed|changed|downgraded) to |thanks? (?:you )?for \\w+ing (?:to )?
    |(?:upgrad|switch|mov|chang|downgrad)\\w* from |(?:wechsel|umstieg|upgrade)\\w* (?:sie )?vo[mn][ ]
    |(?:sie|du) (?:haben|hast|nutzen|nutzt|besitzen|besitzt|verwenden|verwendest) (?:<adverb> )*
    |(?:haben|hast|nutzen|nutzt|besitzen) (?:sie|du) (?:<adverb> )*
    |(?:(?:sie|du) (?:sind|bist|befinden sich|befindest dich)|(?:sind|bist|befinden) (?:sie|du)(?: sich)?)[ ]
        (?:<adverb> )*(?:im |in |bei )?)$"""
)
# German puts the verb last: "da Sie im Basis-Tarif sind".
_YOU_BEFORE = pattern("(?:sie|du) (?:haben |hast )?(?:<adverb> |sich |dich )*(?:im |in |für |bei )?$")
_HAVING_AFTER = pattern(
    """(?:kunde |kundin )?(?:haben|hast|sind|bist|nutzen|nutzt|besitzen|befinden|versichert|gewählt|gebucht
    |abgeschlossen|entschieden)(?: haben| hast| sind| bist)?(?: [,;]|$)"""
)
_AS = pattern("(?:as|als) $")
_CUSTOMER = pattern(
    "customer|user|member|subscriber|\\w*holder|owner|passenger|kund\\w+|nutzer\\w*|mitglied|inhaber\\w*"
)
_HELD_AFTER = pattern(
    """(?:[,(] )?(?:which |that )?you (?:<adverb> )*(?:have|are (?:<adverb> )?(?:on|using)|use|chose
    |booked)(?: [,)]| is|$)
    |(?:[(,] |is |ist )<your> (?:<content> )?<kind>(?: [,)]|$)|[(] (?:yours|current|aktuell)
    |, (?:den|die|das|in dem) (?:sie|du) (?:<adverb> |sich )*(?:haben|hast|nutzen|nutzt|sind|befinden
    |gebucht|gewählt)
    |(?:, )?you (?:are |have )?(?:currently|already|presently)|\\w+ (?:sie|du) (?:derzeit|aktuell
    |momentan|zurzeit|bereits)"""
)
_CONDITION = pattern(
    "(?:<if>|in case|when|sollten|solltest) (?:[^ ,;]+ )*$|^(?:haben|hast|nutzen|sind|bist) (?:sie|du)"
)
_UNREAL = pattern(
    "(?:if|wenn|falls) (?:you|sie|du) (?:had|were|upgraded|switched|moved|chose|took)|had you|were you"
)
_MOVING = pattern(
    """(?:upgrade|upgrading|switch|switching|move|moving|change|changing|downgrade|downgrading|migrate
    |migrating
        |step up|stepping up)(?: (?!SIGN)[^ ,;]+){0,4}? to (?:<content> ){0,2}$
    |(?:opt|opting|go|going|sign up|signing up) for $
    |\\w*(?:wechsel|wechseln|wechselst|wechsle|umstieg|upgrade|umstellung
    |steigen)(?: (?!SIGN)[^ ,;]+){0,4}?[ ]
        (?:zu[mr]?|in|ins|auf) (?:<article> )?(?:<content> )?$"""
)
_MOVED = pattern(
    "(?:<your>|after|since|nach|seit) (?:<article> |<your> )?(?:upgrad|switch|wechsel|umstieg)\\w*"
)
_TOWARDS = pattern("(?:zu[mr]?|in|ins|auf) (?:<article> )?(?:<content> )?$")
_MOVING_AFTER = pattern(
    "(?:<content> |zu ){0,2}(?:wechseln|wechselst|upgraden|um(?:zu)?steigen|um(?:zu)?stellen|hochstufen)"
)
# Anything else after the name makes it the name of a thing: "switch to the Nova seal".
_ENDS_THERE = pattern(
    "$|[,;:()–]|<preposition>|<verb>|<relative>|<if>|<adverb>|and|or|und|oder|instead|\\w+ing|\\w+en"
)
_ONLY = pattern(
    """(?:(?:<be>|<available>|es|besteht|gilt) (?:<adverb> )?(?:only|exclusively|solely|nur
    |ausschliesslich|erst)[ ]
        (?:<available> )?(?:<for>|ab|as part of)[ ]
    |(?:only|exclusively) (?:comes?|<available>) <for> |(?:^|[,;] |but |aber |sondern )(?:only
    |nur) (?:<for> )?
    |(?:exclusive|reserved|restricted|unique) (?:to|for) )$"""
)
_ONLY_AFTER = pattern("(?:customers |users |kunden )?(?:only(?: feature| [,;)]|$)|exclusive|vorbehalten)")
_NEEDING = pattern(
    "(?:need|requires?|require upgrading to|(?:benötigen|brauchen|bräuchten|benötigst|brauchst) (?:sie|du)"
    "|(?:sie|du) (?:benötigen|brauchen|bräuchten|benötigst|brauchst)) $"
)
_PURPOSE = pattern("for|to|if|THING|requires?|für|dafür|dazu|hierfür|um|wenn")
_DENIED = pattern(
    """(?:not|no|never|nor|nicht|keine?[mnrs]?|weder
    |not (?:<adverb> )?(?:use|order|take|install|fit|buy|need|get|have|include|offer|come with|accept
    |require|be)
    |not (?:to )?(?:be )?(?:confus|mix)\\w+ (?:it |this |them )?(?:up )?with|you are not (?:on|in)
    |(?:sind|bist) nicht (?:im|in)) $"""
)
_DENIED_SIGN = pattern("(?:no|keine?[mnrs]?) <content> (?:of|von|für|über) $")
_LEFT_OVER = pattern(
    "left|in stock|yet|anymore|available|remaining|free|mehr|übrig|vorrätig|auf lager|überschreiten"
)
_ELLIPSIS = pattern("(?:,|but|and|aber|und|[(–]) (?:<adverb> )?(?:not|nicht) <for> $")
_UNFIT = pattern(
    """(?:<adverb> )?(?:(?:does|do|will|would) not (?:fit|work|apply)|(?:is|are) (?:not (?:compatible
    |suitable|the right
        |right|correct|for you)|incompatible|unsuitable|wrong|the wrong)
    |(?:passt|passen|gilt|gelten) (?:[^ ,;]+ ){0,3}nicht|(?:ist
    |sind) (?:[^ ,;]+ ){0,3}(?:nicht (?:kompatibel|geeignet)|falsch)
    |nicht(?: verwenden| einbauen| bestellen)?$)"""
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
    if _DENIED.search(before) or _ELLIPSIS.search(before):
        return True
    return not is_name and bool(_DENIED_SIGN.search(before) or _UNFIT.match(after))


def _having(sentence: Sentence, before: str, after: str) -> Role | None:
    if _HELD_AFTER.match(after) and not sentence.question:
        return Role.SUPPOSED if _CONDITION.search(before) else Role.HELD
    if _UNREAL.search(before.rpartition(", ")[2]):
        return Role.OFFERED
    if _AS.search(before) and _CUSTOMER.match(after):
        return Role.PLAIN if WOULD.search(after) or WOULD.search(before) else Role.HELD
    if _HAVING.search(before) or (_YOU_BEFORE.search(before) and _HAVING_AFTER.match(after)):
        return Role.SUPPOSED if sentence.question or _CONDITION.search(before) else Role.HELD
    return None


def _is_offered(before: str, after: str) -> bool:
    if _MOVED.search(before) or not _ENDS_THERE.match(after):
        return False
    return bool(_MOVING.search(before) or (_TOWARDS.search(before) and _MOVING_AFTER.match(after)))
