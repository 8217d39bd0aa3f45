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
        \w*(?:tarif|paket|modell|konto|karte|variante|version|vertrag|abo|klasse|police)e?[sn]?
        \w*mitgliedschaft(?:en)? \w*versicherung ausführung stufe serie baureihe""",
    # Before a name, these say for whom something holds.
    "for": """on in with for under at to within im in bei beim mit für fürs unter zum zur am auf""",
    "preposition": """<for> of from by about as than via through per into after before von vom zu aus über
        nach vor als durch pro um bis ins""",
    "adverb": r"""\w{3,}ly still already also now just even yet then again always here there indeed actually
        however though therefore thus too longer derzeit aktuell momentan zurzeit leider bereits schon noch
        auch jetzt ja also jedoch aber allerdings hingegen dagegen daher deshalb somit dann hier dort da
        grundsätzlich generell standardmässig automatisch zusätzlich ausserdem zudem ebenfalls natürlich
        selbstverständlich weiterhin immer sogar bisher gar überhaupt""",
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
        earns allowed extends increases raises limits retains stores beträgt betragen kostet kosten gilt
        gelten läuft laufen liegt liegen zahlen zahlst zahlt bleibt bleiben fällt fallen passt passen
        benötig(?:t|en|st) brauch(?:t|en|st) fehlt fehlen entfällt entfallen steht stehen nutzt verwendet
        wiegt hält erfolgt verlängert garantiert kommt kommen""",
    "available": """included available offered provided supported covered possible allowed permitted enabled
        accessible present applicable eligible given granted part option charged active valid enthalten
        verfügbar inbegriffen inklusive möglich erhältlich vorgesehen vorhanden abgedeckt gedeckt
        (?:mit)?versichert eingeschlossen unterstützt angeboten erlaubt gestattet zulässig gewährt dabei
        bestandteil teil nutzbar übernommen erstattet fällig erhoben berechnet""",
    "not": """not no never neither nor none without nicht keine?[mnrs]? nie niemals weder ohne keinerlei""",
    "if": """if unless whether assuming provided wenn falls sofern ob""",
    "relative": """which who where that der die das dem den welche[rsmn]? was wo wobei""",
    "pronoun": """it they he this that these those there er es dies diese[mnrs]? das""",
}
_FUNCTION_WORDS = "<preposition>|<verb>|<not>|<you>|and|or|but|und|oder|aber|NAME|SIGN|THING"


def pattern(source: str) -> re.Pattern[str]:
    """It matches whole words only. Line breaks in the source, and the indentation after them, are nothing."""
    joined = re.sub(r"\n *", "", source)
    return re.compile(rf"(?<![^ ])(?:{_expanded(joined)})(?:(?![^ ])|(?<= ))")


def _expanded(source: str) -> str:
    source = source.replace("<content>", rf"(?!(?:{_FUNCTION_WORDS})(?![^ ]))\w+")
    return re.sub(r"<(\w+)>", lambda found: f"(?:{_expanded('|'.join(_CLASSES[found[1]].split()))})", source)


ARTICLE = pattern("<article>")
KIND = pattern("<kind>")
NOT = pattern("<not>|lacks?|excludes?|excluded|unavailable|fehl(?:t|en)|entfällt|ausgeschlossen")
RELATIVE = pattern("<relative>")
VERB = pattern("(?<!^zu )(?<! zu )(?<!^to )(?<! to )<verb>")
WOULD = pattern("<would>")
YOU = pattern("<you>|<your>")
