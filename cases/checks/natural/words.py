"""The classes of English and German words that the rules share, and patterns that are built from them.

A pattern is matched against lower-case words that are joined by single spaces. NAME and SIGN stand for the
words of a term, THING for what a check asks about, and <class> for any word of a class.
"""

import re

_CLASSES = {
    "article": """a an the our any its their der die das den dem des ein eine[mnrs]? unsere?[mnrs]?""",
    "your": """your ihre?[mnrs]? deine?[mnrs]? euer eure[mnrs]?""",
    "you": """you sie du dir dich ihnen euch""",
    # What the terms of a group are: "the Starter plan".
    "kind": r"""plans? tiers? packages? fares? tickets? models? variants? versions? editions? accounts? cards?
        polic(?:y|ies) subscriptions? memberships? options? tariffs? class level series range contract bundle
        rates? rooms? bookings? types?
        \w*(?:tarif|paket|modell|konto|karte|variante|version|vertrag|abo|klasse|police)e?[sn]?
        \w*mitgliedschaft(?:en)? \w*versicherung ausführung stufe serie baureihe""",
    "customer": r"""customers? users? members? subscribers? \w*holders? owners? passengers?
        travell?ers? guests? clients? employees? staff colleagues
        reisende\w? mitarbeite\w+ kund\w+ nutzer\w* mitglied\w* inhaber\w*""",
    "enrolled": """subscribed enrolled covered insured booked flying travell?ing staying""",
    "chosen": """got chose chosen booked bought purchased selected picked opted signed versichert gewählt
        gebucht gekauft abgeschlossen entschieden""",
    "besitzen": """haben hast nutzen nutzt besitzen besitzt verwenden verwendest""",
    "sich_befinden": """sind bist befinden befindest""",
    "only": """only exclusively solely nur ausschliesslich lediglich erst""",
    # Before a name, these say for whom something holds.
    "for": """on in with for under at to within im in bei beim mit für fürs unter zum zur am auf""",
    "preposition": """<for> of from by about as than via through per into after before von vom zu aus über
        nach vor als durch pro um bis ins""",
    "adverb": r"""\w{3,}ly still already also now just even yet then again always here there indeed actually
        however though therefore thus too longer derzeit aktuell momentan zurzeit leider bereits schon noch
        auch jetzt ja also jedoch aber allerdings hingegen dagegen daher deshalb somit dann hier dort da
        grundsätzlich generell standardmässig automatisch zusätzlich ausserdem zudem ebenfalls natürlich
        selbstverständlich weiterhin immer sogar bisher gar überhaupt""",
    "adding": """additionally addition also plus moreover furthermore ausserdem zudem zusätzlich darüber
        hinaus""",
    "be": """is are am was were be been being 's ist sind bist war waren wird werden sein""",
    "would": """would could würden? würdest hätten? hättest wären? wärst könnten? könntest müssten? müsstest
        bekämen? bekämst gäbe erhielten?""",
    "auxiliary": """<be> <would> do does did can will may might must should shall kann können kannst darf
        dürfen darfst muss müssen musst soll sollen sollten? solltest wirst lässt lassen""",
    "has": """has have had includes? offers? provides? supports? comes? covers? gets? receives? features?
        allows? permits? gives? grants? contains? enjoys? entitles? carry carries hat haben hast bieten?
        bietet enthält enthalten beinhaltet beinhalten umfasst umfassen gibt erhalten erhältst erhält bekommen
        bekommst bekommt besteht bestehen deckt decken unterstützt unterstützen verfügt verfügen
        geniess(?:en|t) gewährt erlaubt ermöglicht übernimmt übernehmen profitier(?:en|st) liefert besitzt""",
    "verb": r"""(?!<noun>\b)<finite>
        (?:(?<=you\s)|(?<=not\s)|(?<=\bwe\s)|(?<=ly\s)|(?<=plans\s)|(?<=they\s))<noun>""",
    "noun": """support cover feature offer cost grant""",  # Verbs only after their subject.
    "finite": """<auxiliary> <has> costs uses takes? needs? requires? keeps? pay pays charges lasts runs fits?
        appl(?:y|ies) lets? adds lacks? excludes? works? stays? remains? weighs holds starts goes makes means
        permits reaches manages serves ships gehör(?:t|en) schliesst zählt erreicht dauert endet
        earns allowed extends increases raises limits retains stores beträgt betragen kostet kosten gilt
        gelten läuft laufen liegt liegen zahlen zahlst zahlt bleibt bleiben fällt fallen passt passen
        benötig(?:t|en|st) brauch(?:t|en|st) fehlt fehlen entfällt entfallen steht stehen nutzt verwendet
        wiegt hält erfolgt verlängert garantiert kommt kommen""",
    "available": """included available offered provided supported covered possible allowed permitted enabled
        accessible present applicable eligible given granted part option charged active valid enthalten
        verfügbar inbegriffen inklusive möglich erhältlich vorgesehen vorhanden abgedeckt gedeckt
        (?:mit)?versichert eingeschlossen unterstützt angeboten erlaubt gestattet zulässig gewährt dabei
        inkludiert beinhaltet einbegriffen eingerechnet abgesichert buchbar freigeschaltet
        bestandteil teil nutzbar übernommen erstattet fällig erhoben berechnet""",
    "not": """not no never neither nor none without nicht keine?[mnrs]? nie niemals weder ohne keinerlei
        keinesfalls keineswegs mitnichten""",
    # These say by themselves that a thing is not there.
    "absent": """excluded missing waived unavailable absent unsupported discontinued disabled prohibited
        forbidden abolished withdrawn eliminated omitted banned barred disallowed
        impossible inaccessible fehl(?:t|en) entfäll?t entfallen ausgenommen ausgeschlossen verboten untersagt
        abgeschafft gestrichen aufgehoben weggefallen erlassen verwehrt verweigert
        unzulässig unmöglich abgelehnt declined denied refused rejected""",
    "if": """if unless whether assuming provided wenn falls sofern ob""",
    "relative": """which who whose where that deren dessen der die das dem den welche[rsmn]? was wo wobei""",
    "pronoun": """it they he this that these those there er es dies diese[mnrs]? das""",
}
_FUNCTION_WORDS = "<preposition>|<verb>|<not>|<you>|and|or|but|und|oder|aber|NAME|SIGN|THING"


def pattern(*alternatives: str) -> re.Pattern[str]:
    """Any of them, as whole words."""
    return re.compile(rf"(?<![^ ])(?:{_expanded('|'.join(alternatives))})(?:(?![^ ])|(?<= ))")


def ending(*alternatives: str) -> re.Pattern[str]:
    """Any of them at the end of `Sentence.before`, which is directly before the token."""
    return pattern(f"(?:{'|'.join(alternatives)}) $")


def _expanded(source: str) -> str:
    source = source.replace("<content>", rf"(?!(?:{_FUNCTION_WORDS})(?![^ ]))\w+")
    return re.sub(r"<(\w+)>", lambda found: f"(?:{_expanded('|'.join(_CLASSES[found[1]].split()))})", source)


ARTICLE = pattern("<article>")
CUSTOMER = pattern("<customer>")
KIND = pattern("<kind>")
NOT = pattern(
    "<not>|non|waives?|waived|lacks?|excludes?|excluded|unavailable|fehl(?:t|en)|entfällt|ausgeschlossen"
)
REGRET = pattern(
    r"unfortunately|sadly|regret(?:tably)?|sorry(?! for| about)|afraid|leider|bedauer\w+|tut (?:mir|uns) leid"
)
RELATIVE = pattern("<relative>|(?:<for>|of) (?:which|de[mr]|welche[mr])(?! NAME| SIGN)")
VERB = pattern("(?<!^zu )(?<! zu )(?<!^to )(?<! to )<verb>")
WOULD = pattern("<would>")
YOU = pattern("<you>|<your>")
YOUR_KIND = pattern("<your> (?:<content> )?<kind>")
JOINED_NAMES = pattern("NAME (?:and|or|und|oder|sowie|/|as well as|als auch|nor|noch) (?:<for> )?NAME")
DIRECTING = pattern(
    "^(?:please |<adverb> )*(?:use|order|take|install|fit|buy|replace|choose|get|follow|select|book)",
    "^(?:please |<adverb> )*(?:see|check|refer)|^(?:bitte )?(?!<auxiliary> )\\w+en sie",
    "you (?:will |<adverb> )?(?:need|should|must|have to)|sie (?:benötigen|brauchen|sollten|müssen)",
)
WISH = pattern(
    "(?:if|should|when) you (?:<adverb> |ever |are |would )*"
    "(?:need|want|require|prefer|like|looking|wish|interested|find|value|plan|expect|anticipate|seek)",
    "if (?:[^ ,]+ ){1,4}(?:important|matters|priority|enough|concern|essential|crucial)",
    "for (?:this|that|more)|to (?:get|use|access|have|enable|unlock|enjoy|benefit)|dafür|für mehr",
    r"(?:wenn|falls|sollten|solltest) (?:[^ ,]+ ){1,9}"
    r"(?:(?:möchte|benötig|brauch|wünsch|such|interess|bevorzug)\w*|wollen|willst|legen|legst|wichtig)",
)
