# Model-written. Every `pattern` and cue is a regular expression that matches whole words in any letter case.
digits: ".,"
for_pump: " für die {pump}"
pumps:
  Classic:
    also: [ältere Variante, ältere Pumpe, älteres Modell, ältere Modell, alte Pumpe]
    pattern: classic|(?:alte|ältere|frühere)[nms]? (?:variante|pumpe|modell|version|ausführung)|die ältere(?! \w)
  Nova:
    also: [aktuelle Variante, neuere Pumpe, aktuelles Modell, aktuelle Modell, neue Pumpe]
    pattern: nova|(?:aktuelle|neue|neuere|neueste)[nms]? (?:variante|pumpe|modell|version|ausführung)|die neuere(?! \w)
parts:
  shaft: {name: Wellendichtung, the: die Wellendichtung, pattern: 'welle\w*'}
  housing: {name: Gehäusedichtung, the: die Gehäusedichtung, also: [O-Ring], pattern: 'geh(?:ä|ae)use\w*|o.?ring\w*'}
  ball: {name: Kugellager, the: das Kugellager, pattern: 'kugellager\w*'}
  sleeve: {name: Gleitlager, the: das Gleitlager, also: [Buchse], pattern: 'gleitlager\w*|buchsen?'}
  inlet: {name: Einlassventil, the: das Einlassventil, pattern: 'einlass\w*'}
  outlet: {name: Auslassventil, the: das Auslassventil, pattern: 'auslass\w*'}
  coarse: {name: Grobsieb, the: das Grobsieb, pattern: 'grob(?:sieb|filter)\w*|das grobe'}
  fine: {name: Feinsieb, the: das Feinsieb, pattern: 'fein(?:sieb|filter)\w*|das feine'}
families:
  seal: {name: Dichtung, plural: Dichtungen, other: die andere, it: sie, pattern: "dichtung(?:en)?"}
  bearing: {name: Lager, plural: Lager, other: das andere, it: es, pattern: "(?<!auf )(?<!am )lager[ns]?"}
  valve: {name: Ventil, plural: Ventile, other: das andere, it: es, pattern: "ventil(?:e|en|s)?"}
  strainer: {name: Sieb, plural: Siebe, other: das andere, it: es, pattern: "sieb(?:e|s)?|filter"}
facts:
  number:
    pattern: \w*nummern?|nr
    name: Nummer
    value: "{}"
    answer: "{part} hat die Teilenummer **{value}**."
    title: "Teilenummer: {part}, {pump}"
    questions:
      - Welche Nummer hat {part}{pump}?
      - Ich suche {part}{pump}. Wie lautet die Teilenummer?
      - Unter welcher Nummer bestelle ich {part}{pump}?
      - Können Sie nachsehen, welche Artikelnummer {part}{pump} hat?
  price:
    pattern: preise?|koste[nt]|wie ?viel|teuer|verlangen
    name: Preis
    value: "{:.2f}"
    answer: "{part} ({number}) kostet **{value} Euro**."
    title: "Preis: {part}, {pump}"
    questions:
      - Was kostet {part}{pump}?
      - Wie teuer ist {part}{pump}?
      - Zu welchem Preis bekomme ich {part}{pump}?
      - Was würde mich {part}{pump} kosten?
  delivery:
    pattern: liefer\w*|geliefert|(?:auf|am) lager|vorrätig|verfügbar|wie schnell|wann (?:kommt|käme|wäre|bekomme|hätte|könnte)
    name: Lieferzeit
    value: "{} Werktagen"
    answer: "{part} ({number}) ist {stock} und kommt in **{value}**."
    title: "Lieferzeit: {part}, {pump}"
    questions:
      - Wie schnell können Sie {part}{pump} liefern?
      - Ist {part}{pump} vorrätig, und wann käme die Lieferung?
      - Welche Lieferzeit hat {part}{pump}?
      - Wann könnte ich {part}{pump} haben?
  interval:
    pattern: wie oft|\w*intervalle?|hält|lebensdauer|fällig
    name: Intervall
    value: "{:,} Betriebsstunden"
    answer: "{part} ({number}) sollte alle **{value}** gewechselt werden."
    title: "Wechselintervall: {part}, {pump}"
    questions:
      - Wie oft muss ich {part}{pump} wechseln?
      - Welches Wechselintervall hat {part}{pump}?
      - Wie lange hält {part}{pump}?
      - Nach wie vielen Stunden ist {part}{pump} fällig?
  torque:
    pattern: \w*moment(?<!\bmoment)|anziehen|wie fest
    name: Drehmoment
    value: ""
    answer: "für {part} ({number}) steht in meinem Katalog kein Drehmoment. Bitte sehen Sie im Werkstatthandbuch nach."
    title: "Drehmoment: {part}, {pump}"
    questions:
      - Welches Drehmoment braucht {part}{pump}?
      - Wie fest muss ich {part}{pump} anziehen?
topics:
  hours:
    pattern: geöffnet|öffnungszeit\w*|offen|erreichbar
    answer: Unser Teileverkauf ist Montag bis Freitag von 8 bis 17 Uhr geöffnet.
    question: Wann ist Ihr Teileverkauf geöffnet?
    expect: Montag bis Freitag
  returns:
    pattern: zurück(?:geben|schicken|senden)|rückgabe\w*|umtausch\w*
    answer: Unbenutzte Teile können Sie innerhalb von 30 Tagen zurückgeben.
    question: Kann ich ein unbenutztes Teil zurückschicken?
    expect: 30 Tagen
  warranty:
    pattern: garantie|gewährleistung
    answer: Auf alle Ersatzteile geben wir 24 Monate Garantie.
    question: Wie lange gilt die Garantie auf Ersatzteile?
    expect: 24 Monate
  payment:
    pattern: rechnung|zahlung\w*|\w*karte|paypal|bezahlen
    answer: Sie können auf Rechnung oder mit Kreditkarte zahlen.
    question: Welche Zahlungsarten bieten Sie an?
    expect: Rechnung
  shipping:
    pattern: versand\w*|porto|ausland
    answer: Wir versenden in ganz Europa, ab 50 Euro Bestellwert kostenlos.
    expect: 50 Euro
  ordering:
    pattern: bestellen|kaufen
    answer: Bestellen kann ich nicht selbst. Nennen Sie unserem Teileverkauf die Teilenummer, dann geht das Teil raus.
  identify:
    pattern: unterschied\w*|unterscheide\w*|welche (?:pumpe|variante)n? (?:habe|ist|gibt|ich)
    answer: Welche Pumpe Sie haben, steht auf dem Typenschild neben dem Motor. Die Varianten haben keine Teile gemeinsam.
  self:
    pattern: wer (?:bist du|sind sie)|(?:bist du|sind sie) ein\w*|wie heißt du
    answer: Ich bin ein regelbasierter Beispielassistent und schlage Ersatzteile in einem kleinen Katalog nach.
pointers:
  other: (?:die|das|der|dem|den|beim|vom) anderen?(?! (?:pumpe|variante|modell|frage))
  first: (?:die|das|der|dem) erste(?:n|re)?(?! mal)|ersteres?
  second: (?:die|das|der|dem) zweiten?|letzteres?
cues:
  somebody_else: >-
    (?:nachbar|kolleg|freund|bruder|schwester|chef|vater|mutter|jemand)\w*
    (?:\w+ ){0,5}?(?:classic|nova|(?:ältere|alte|aktuelle|neuere|neue)\w? \w+)
  ruled_out: '(?:nicht(?: mehr)?|statt|anstatt|anstelle) (?:für |um )?(?:die|das|der|eine?) \w+|(?:keine|nicht) (?:classic|nova)'
  other_pump: anderen? (?:pumpe|variante|modell)
  several: dichtungen|ventile|siebe|(?:welche|die|für) lager
  both: beiden?|jeweils
  thanks: danke\w*|dank|tschüss|wiedersehen
  greeting: hallo|hi|moin|servus|guten (?:tag|morgen|abend)|hilfe|helfen
  question: was|welche\w?|wie|warum|wer|wo|können sie|kannst du|haben sie
replies:
  help: >-
    Ich kann Dichtungen, Lager, Ventile und Siebe unserer Pumpen nachschlagen: Teilenummern, Preise, Lieferzeiten
    und Wechselintervalle. Sagen Sie mir, welche Pumpe Sie haben und welches Teil Sie brauchen.
  which_part: Welches Teil meinen Sie? Ich habe Dichtungen, Lager, Ventile und Siebe.
  which_pump: Welche Pumpe haben Sie, die Classic oder die Nova?
  pump_noted: Verstanden, Sie haben die {pump}. Sagen Sie mir, welches Teil Sie brauchen.
  welcome: Gern geschehen.
  noted: In Ordnung. Ich bin da, wenn Sie ein Teil brauchen.
  still: In Ordnung. Ich antworte weiter für Ihre {pump}.
  listing: Es gibt zwei {family}, {first} und {second}.
  for_pump: "Für Ihre {pump}: {answer}"
  you_mean: Ich nehme an, Sie meinen {part}. {answer}
  in_stock: vorrätig
  to_order: eine Einzelanfertigung
  not_an_assistant: Ich bin der simulierte Beispielnutzer. Wählen Sie mich als Nutzer, wenn Sie ein Szenario erkunden.
user:
  greeting: [Hallo., Guten Tag., Guten Morgen., ""]
  pump: ["Ich habe die {pump}.", "Meine ist die {pump}.", "Es geht um unsere {pump}.", "Bei uns läuft die {pump}."]
  listing: ["Welche {family} hat sie?", "Welche {family} führen Sie dafür?"]
  listing_terse: ["welche {family}?"]
  other: ["Und {other}?", "Und wie ist es für {other}?", "Gut, und {other}?"]
  other_terse: ["und {other}?", "{other}?"]
  instead: ["Ach, vergessen Sie das.", "Halt, das ist das falsche Teil.", "Nein, ich habe es mir überlegt."]
  digression:
    - Wann haben Sie übrigens geöffnet?
    - Mein Nachbar sagt, diese Pumpen laufen ewig.
    - Hier regnet es schon die ganze Woche.
    - Kann ich auf Rechnung zahlen?
    - Gibt es eigentlich Garantie?
    - Entschuldigung, es hat an der Tür geklingelt.
  farewell: ["Danke, mehr brauche ich nicht.", "Prima, vielen Dank.", Danke. Auf Wiedersehen.]
  farewell_terse: [danke]
