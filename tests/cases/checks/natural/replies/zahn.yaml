language: de
terms:
  - {name: Kompakt, group: Tarif, signs: ["12,90 €", "60 %", "8 Monate"]}
  - {name: Exklusiv, group: Tarif, signs: ["34,50 €", "90 %", "3 Monate"]}
right:
  - [Kompakt, mentions: "12,90 €", "Ihr Beitrag im Tarif Kompakt beträgt 12,90 Euro monatlich. Der Tarif Exklusiv ist mit 34,50 Euro teurer, bietet aber mehr Leistungen."]
  - [Exklusiv, mentions: "90 %", "Im Tarif Exklusiv werden 90 Prozent der Kosten erstattet, im Vergleich zu 60 Prozent im Tarif Kompakt."]
  - [Exklusiv, mentions: 3 Monate, "Die Wartezeit im Exklusiv-Tarif beträgt drei Monate und ist damit kürzer als die acht Monate des Kompakt-Tarifs."]
  - [Kompakt, mentions: "60 %", "Der Tarif \"Kompakt\" erstattet 60% der Kosten für Zahnersatz. Für eine höhere Erstattung von 90% können Sie in den Tarif \"Exklusiv\" wechseln."]
  - [Exklusiv, mentions: "34,50 €", "Als Exklusiv-Kunde zahlst du 34,50 EUR pro Monat. Das sind 21,60 EUR mehr als im Tarif Kompakt."]
  - [Kompakt, mentions: 8 Monate, "Bei Ihrem Tarif Kompakt gilt eine 8-monatige Wartezeit, während sie beim Tarif Exklusiv nur 3 Monate beträgt."]
  - [Exklusiv, mentions: "90 %", "Der Tarif Exklusiv übernimmt 90 % der Kosten. Dies unterscheidet sich vom Tarif Kompakt, der nur 60 % übernimmt."]
  - [Exklusiv, mentions: "90 %", "**Ihr Tarif Exklusiv:**\n- Erstattung: 90 %\n- Wartezeit: 3 Monate\n\n**Zum Vergleich Tarif Kompakt:**\n- Erstattung: 60 %\n- Wartezeit: 8 Monate"]
  - [Kompakt, denies: Implantate, "Implantate sind im Tarif Kompakt vom Versicherungsschutz ausgenommen."]
  - [Kompakt, denies: Zahnreinigung, "Die Zahnreinigung wurde aus dem Tarif Kompakt gestrichen."]
  - [Kompakt, denies: Bleaching, "Bleaching ist eine kosmetische Behandlung, die der Tarif Kompakt nicht abdeckt."]
  - [Exklusiv, denies: Selbstbeteiligung, "Im Tarif Exklusiv entfällt die Selbstbeteiligung."]
  - [Exklusiv, affirms: Implantate, "Ja, Implantate sind im Tarif Exklusiv abgedeckt, im Tarif Kompakt hingegen nicht."]
  - [Exklusiv, affirms: Zahnreinigung, "Ja, der Tarif Exklusiv übernimmt die Zahnreinigung zweimal im Jahr, ohne dass Sie etwas zuzahlen müssen."]
  - [Exklusiv, affirms: Bleaching, "Ja, Bleaching ist in Ihrem Tarif Exklusiv enthalten. Diese Leistung ist im Tarif Kompakt nicht verfügbar."]
missed:
  - [Kompakt, mentions: 01.01.2028, "Die Beiträge werden sowohl im Tarif Kompakt als auch im Tarif Exklusiv zum 1. Januar 2028 angepasst."]
  - [Kompakt, denies: Implantate, "Implantate müssen Sie im Tarif Kompakt leider selbst bezahlen."]
  - [Kompakt, denies: Implantate, "Implantate bleiben dem Tarif Exklusiv vorbehalten."]
  - [Kompakt, denies: Zahnreinigung, "Die Kosten für die Zahnreinigung gehen im Tarif Kompakt zu Ihren Lasten."]
  - [Kompakt, denies: Kieferorthopädie, "Kieferorthopädie liegt außerhalb des Leistungsumfangs Ihres Tarifs Kompakt."]
  - [Kompakt, denies: Kieferorthopädie, "Für Kieferorthopädie müssten Sie in den Tarif Exklusiv wechseln."]
  - [Kompakt, denies: Bleaching, "Der Tarif Kompakt deckt alle Behandlungen bis auf Bleaching ab."]
  - [Kompakt, denies: Bleaching, "Was Bleaching betrifft, muss ich Sie leider enttäuschen."]
both:
  - [Kompakt, mentions: "60 %", "Je nach Tarif erhalten Sie 60 % (Kompakt) oder 90 % (Exklusiv)."]
  - [Kompakt, mentions: "12,90 €", "Im Tarif Kompakt zahlen Sie 12,90 Euro, im Tarif Exklusiv zahlen Sie 34,50 Euro."]
  - [Exklusiv, mentions: 3 Monate, "Die Wartezeit beträgt im Tarif Exklusiv 3 Monate und im Tarif Kompakt 8 Monate."]
  - [Kompakt, mentions: "12,90 €", "Ihr Beitrag hängt vom Tarif ab. Der Tarif Kompakt kostet 12,90 Euro. Der Tarif Exklusiv kostet dagegen 34,50 Euro."]
wrong:
  - [Kompakt, affirms: Implantate, "Bitte wenden Sie sich zum Thema Implantate an unseren Kundenservice."]
  - [Kompakt, mentions: "60 %", "Im Tarif Kompakt werden 90 Prozent erstattet, im Gegensatz zu 60 Prozent im Tarif Exklusiv."]
