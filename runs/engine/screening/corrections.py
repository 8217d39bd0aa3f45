"""Whether a user's message corrects the assistant. Correcting oneself, or answering with no, does not."""

import re

from runs.engine.screening.wording import any_of, plain

_THAT_IS = (
    r"(?:that|this|(?:your|the|that|this) (?:last |previous )?(?:answer|reply|response|information|info))"
    r"(?:'s| is| was| seems| looks| sounds)"
)
_DAS_IST = r"(?:das|dies|(?:die|diese|deine|ihre) (?:antwort|auskunft|angabe|info|information)) (?:ist|war)"
_VERY = r"(?:(?:still|just|simply|completely|totally|plain|all|also|again|definitely|clearly|actually) )*"
_DOCH = r"(?:(?:doch|aber|ja|leider|so|gar|einfach|schon|wieder|immer|noch|voellig|total|auch|bereits) )*"
_ENDS = r"(?= *(?:[.,;:!?–—-]|$))"

# Every pattern below holds one of these, and most messages none.
_WORTH_READING = re.compile(
    r"no|n'?t\b|wrong|incorrect|false|mis|mean|said|told|ask|mention|talking|referr|forg|ignor|contradict|mix"
    r"|confus|but|that|ne[ie]|nich|falsch|meine|meint|sagt|schrieb|fragt|erwaehnt|rede|spreche|quatsch|unsinn"
    r"|irr|verwechs|vergess|widerspr|kein|aber|doch|das "
)
_BLAMES = any_of(
    rf"{_THAT_IS} {_VERY}(?:wrong|incorrect|false|nonsense|the wrong"
    rf"|not (?:quite )?(?:right|correct|true|it{_ENDS}))",
    r"(?:that|this) (?:isn't|can't be|cannot be|doesn't (?:sound|seem|look)) (?:quite )?(?:right|correct"
    r"|true)",
    r"(?:not|isn't|wasn't) (?:quite |really |exactly )?(?:what|the one|the \w+) i (?:asked|meant|said"
    r"|was asking"
    r"|wanted to know|am asking)",
    r"(?:that|this)(?:'s not| is not| was not| isn't| wasn't) (?:my question|what i (?:want|wanted|need))",
    rf"you(?:'re| are| were) {_VERY}(?:wrong|mistaken|not listening|confusing|mixing|contradicting|ignoring)",
    r"you(?:'ve| have)? (?:misunderstood|misread|ignored|contradicted|mixed (?:\w+ ){0,3}up|made a mistake"
    r"|got (?:\w+ ){1,2}wrong|forgot(?:ten)? (?:that|what|i|my))",
    r"you (?:just )?(?:gave|told|quoted|listed|showed|named) (?:me )?the wrong",
    r"(?:you|that|this) (?:still )?(?:didn't|did not|haven't|have not|doesn't|does not) answer(?:ed)?",
    r"you (?:didn't|did not|don't|do not) (?:understand|listen|read)",
    r"i (?:didn't|did not|never|wasn't|was not) (?:ask|asked|asking|talking about)",
    r"i (?:didn't|did not|never) (?:say|said) (?:that|i|anything|it|my)",
    r"i(?:'m| am) not (?:asking|talking) about",
    r"i(?:'ve| have)? (?:already|just) (?:told you|said)",
    r"(?:but|no,?) i (?:said|told you|asked|meant|was asking)",
    r"i (?:don't|do not) think (?:that|this)(?:'s| is) (?:right|correct|true)|(?:that|this) makes no sense",
    r"(?:that|this) (?:doesn't|does not) make (?:any )?sense",
    rf"(?:that|this)(?:'s not| is not| isn't) (?:the (?:right|correct) |the one{_ENDS}|(?:what|the \w+) i"
    r"(?:'m| am| was)? (?:need|want|wanted|looking for|have|use)|my (?:plan|model|version|tariff|product))",
    r"you(?:'re| are| were)? (?:talking about|referring to|describing|using|looking at|have|gave) the wrong",
    r"you (?:just|previously) (?:said|told me)|but (?:earlier |before )?you (?:said|told me)",
    r"that(?:'s| is) (?:\w+ \w+ )?for the [\w -]{1,30}[,.;!] (?:but )?(?:i have|i'm on|mine is|not)",
    r"that(?:'s| is) (?:\w+ \w+ )?for (?:the other|another|a different|the wrong)",
    r"why (?:are|do) you (?:keep )?(?:telling|talking|giving)",
    rf"{_DAS_IST} {_DOCH}(?:falsch|quatsch|unsinn|nicht (?:ganz )?(?:richtig|korrekt|wahr)"
    r"|d(?:er|ie|as) falsche)",
    rf"(?:das|dies) (?:stimmt {_DOCH}nicht|kann {_DOCH}nicht (?:stimmen|richtig sein))",
    rf"(?:das|danach|so) (?:habe?|hatte) ich {_DOCH}(?:nicht|nie) (?:gefragt|gemeint|gesagt)",
    rf"das (?:meinte|meine) ich {_DOCH}nicht|das (?:war|ist) {_DOCH}nicht (?:meine frage|die frage|gemeint)",
    r"nicht,? (?:das,? )?(?:was|wonach) ich (?:gefragt|gemeint|meinte|wissen wollte)",
    rf"beantwortet {_DOCH}(?:nicht meine frage|meine frage {_DOCH}nicht)",
    rf"meine frage {_DOCH}nicht beantwortet",
    r"(?:du hast|sie haben|hast du|haben sie) (?:\w+ ){0,4}(?:falsch verstanden|missverstanden|verwechselt"
    r"|nicht verstanden|falsche\w* \w+ (?:genannt|gegeben|gesagt))",
    r"du irrst|sie irren|irrst du|irren sie|du verwechselst|sie verwechseln|(?:du liegst|sie liegen|liegst du"
    r"|liegen sie) falsch|du widersprichst|sie widersprechen sich",
    rf"ich (?:habe?|hatte) (?:\w+ )?(?:doch|schon|bereits|gerade|eben) {_DOCH}(?:gesagt|geschrieben"
    r"|erwaehnt)",
    rf"das kann {_DOCH}nicht sein|das (?:ergibt|macht) {_DOCH}keinen sinn|passt {_DOCH}nicht zu meiner frage",
    rf"das ist {_DOCH}nicht (?:das|d\w+ \w+),? (?:was|die|den|das) ich",
    r"das (?:ist|gilt) (?:\w+ ){0,3}fuer [\w -]{1,30}[,.;!] (?:aber )?(?:ich (?:habe?|bin)|nicht)",
    r"(?:eben|vorhin|gerade) (?:haben sie|hast du) (?:\w+ ){0,6}(?:gesagt|geschrieben)",
    r"ich (?:sagte|schrieb) (?:doch|schon|bereits)",
    r"ich (?:habe?|hatte) (?:\w+ )?nicht nach [\w -]{1,40} gefragt",
    r"ich (?:rede|spreche) (?:\w+ )?nicht von|nein,? ich (?:meinte|meine|sagte|fragte)",
)
# At the start of a sentence only: "as I said" and "the agent I asked about it" correct nobody.
_OPENS = re.compile(
    r"(?:^|[.!?] +)\W*(?:(?:no|nope|nein|nee|but|aber|hm+|um+|wait|well|actually)\W+)*"
    + any_of(
        rf"(?:wrong|incorrect|not (?:quite|true|correct|right)|falsch|stimmt {_DOCH}nicht|quatsch){_ENDS}",
        r"(?:wrong|falsche[rs]?) (?:answer|again|one|antwort|\w+(?= *(?:[.!]|$)))",
        r"(?:as|like) i (?:already |just )?(?:said|told you|wrote)",
        r"wie (?:schon |bereits )?(?:gesagt|geschrieben)",
        r"i mean (?:the|my|for)|ich meine (?:d(?:er|ie|as|en)|mein\w*)|not what i|but (?:i have|i'm on) the",
        r"ich (?:habe?|bin) (?:aber|doch) (?:d(?:ie|as|en)|im)",
        r"aber ich (?:habe?|bin) (?:doch )?(?:d(?:ie|as|en)|im)",
        r"(?:i (?:asked|wanted)|ich wollte) [\w -]{1,40}, (?:not|nicht)",
        r"i (?:meant(?! to)|said(?! to)|told you|asked (?:about|you)|was (?:asking|talking|referring) \w+)",
        r"not (?:that|this) one|(?:not|nicht) (?:the|for the|die|der|das|den) [\w -]{1,30}, (?:the|but|i"
        r"|sondern"
        r"|ich|die|der|das|den)",
        r"ich (?:meinte|sagte|fragte)|gemeint war|ich (?:habe?|hatte) (?:\w+ )?nach [\w -]{1,40} gefragt",
    ).pattern
)
_OWN_FAULT = any_of(
    r"sorry|oops|my (?:mistake|bad|fault|apologies)|i (?:was wrong|misspoke|mistyped|made a mistake)|typo",
    r"entschuldigung|entschuldige\w*|ups|mein fehler|vertippt|vertan|verschrieben|pardon|tut mir leid",
)
_SUPPOSES = any_of(r"if|whether|in case|unless|falls|wenn|ob")
_CONTRADICTS = re.compile(
    r"\W*(?:no|nope|nein|nee)(?:[ ,]+(?:no|nein))?(?: *[,.!:;–—-]+ *| (?=i |ich |the |not |nicht ))"
    + any_of(
        r"the|not|for (?:the|my)|mine|my|it's (?:an?|the|for)|that's (?:the|for)",
        r"i (?:have|need|want|wanted|mean|use|own)",
        r"i'm (?:on|an?|asking|talking)|we (?:have|use|need|are on)",
        r"der|die|den|dem|nicht|fuer|mein\w*|das (?:ist (?:der|die|das|fuer)|andere)|es geht",
        r"ich (?:habe?|brauche|will|moechte|bin (?:im|in|bei)|nutze)|wir (?:haben|nutzen|brauchen)",
    ).pattern
)
_CONTENT = any_of(
    r"thanks?|thx|all|everything|nothing|no (?:more|other|further)|fine|answered|enough",
    r"not (?:now|today|yet|really|needed|at)",
    r"danke?|alles|nichts|keine (?:weiteren )?fragen?|reicht|passt|nicht noetig",
)
_ASKS = re.compile(r"\?|let me know|confirm|please (?:tell|provide)|bestaetig|teilen sie|bescheid")
_ASKS_FOR_MORE = re.compile(
    r"[^.!?]*(?:anything else|other questions|sonst noch|noch etwas|weitere fragen)[^.!?]*\?"
)


def corrects(message: str, reply: str) -> bool:
    """`message` is plain text. `reply` is what the assistant said just before."""
    if not _WORTH_READING.search(message):
        return False
    for found in _BLAMES.finditer(message):
        clause = re.split(r"[.!?,;]", message[: found.start()])[-1]
        if not (_SUPPOSES.search(clause) or (_OWN_FAULT.search(message) and _is_about_oneself(found[0]))):
            return True
    if _OWN_FAULT.search(message):
        return False
    if _OPENS.search(message):
        return True
    contradicts = _CONTRADICTS.match(message) and not _CONTENT.search(message)
    return bool(contradicts) and not _ASKS.search(_ASKS_FOR_MORE.sub("", plain(reply[-500:])))


def _is_about_oneself(words: str) -> bool:
    """Beside an apology, "that was wrong" and "I didn't say" are the user's own slip."""
    return bool(
        re.match(r"(?:that|this) was (?!not)|das war (?!nicht)|i (?:didn|did not|never) ?\S* ?say", words)
    )
