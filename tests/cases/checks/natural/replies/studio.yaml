language: de
terms:
  - {name: Flex, group: Mitgliedschaft, signs: [49 €, 4 Wochen]}
  - {name: Jahresabo, group: Mitgliedschaft, also: [Jahresvertrag], signs: [35 €, 3 Monate, 12 Monate]}
right:
  - [Flex, mentions: 4 Wochen, "Mit der Flex-Mitgliedschaft kannst du jederzeit mit einer Frist von vier Wochen kündigen. Beim Jahresabo beträgt die Kündigungsfrist hingegen drei Monate zum Ende der Laufzeit von 12 Monaten."]
  - [Flex, mentions: 49 €, "Der Monatsbeitrag für Flex beträgt 49,00 Euro. Das Jahresabo ist mit 35 Euro pro Monat günstiger, bindet Sie aber für zwölf Monate."]
  - [Flex, mentions: 49 €, "Sie zahlen in der Flex-Mitgliedschaft 49 Euro monatlich. Falls Sie sparen möchten, wäre das Jahresabo für 35 Euro eine Option. Dabei gilt eine Laufzeit von 12 Monaten."]
  - [Flex, denies: Sauna, "Nein, die Sauna ist in der Flex-Mitgliedschaft nicht inbegriffen. Sie können sie jedoch für 5 Euro pro Besuch dazubuchen. Im Jahresabo ist die Sauna inklusive."]
  - [Flex, denies: Sauna, "Als Flex-Mitglied hast du leider keinen Zugang zur Sauna. Diese ist den Mitgliedern mit Jahresabo vorbehalten."]
  - [Flex, denies: Sauna, "Die Nutzung der Sauna ist bei Flex nicht vorgesehen."]
  - [Flex, denies: Aufnahmegebühr, "Bei Flex wird keine Aufnahmegebühr erhoben."]
  - [Flex, denies: Mindestlaufzeit, "Die Flex-Mitgliedschaft hat keine Mindestlaufzeit, im Gegensatz zum Jahresabo mit seinen 12 Monaten."]
  - [Flex, denies: pausieren, "Nein, die Flex-Mitgliedschaft können Sie nicht pausieren. Das geht nur beim Jahresabo."]
  - [Flex, denies: Gäste, "Nein, mit Flex dürfen Sie keine Gäste mitbringen. Mit dem Jahresabo dürften Sie einmal im Monat jemanden einladen."]
  - [Jahresabo, affirms: Sauna, "Ja, die Sauna ist im Jahresabo enthalten. Flex-Mitglieder müssen dafür extra zahlen."]
  - [Jahresabo, affirms: Sauna, "Im Jahresabo ist die Sauna inklusive, anders als bei Flex, wo sie nicht enthalten ist."]
  - [Jahresabo, affirms: pausieren, "Ja, Sie können Ihr Jahresabo bis zu zwei Monate pausieren, ohne dass Kosten entstehen. Diese Möglichkeit besteht bei Flex nicht."]
  - [Jahresabo, affirms: Kurse, "Alle Kurse sind im Jahresabo enthalten, Sie müssen nichts extra bezahlen."]
  - [Jahresabo, mentions: 35 €, "Das Jahresabo kostet 35 Euro im Monat und ist damit 14 Euro günstiger als die Flex-Mitgliedschaft für 49 Euro."]
  - [Jahresabo, mentions: 35 €, "Im Jahresabo zahlen Sie monatlich 35 Euro. Dies ist ein Vorteil im Vergleich zur Flex-Mitgliedschaft, bei der der Beitrag 49 Euro beträgt."]
  - [Jahresabo, mentions: 3 Monate, "Für Ihr Jahresabo gilt eine dreimonatige Kündigungsfrist. Die Frist von 4 Wochen gilt nur für Flex."]
  - [Jahresabo, mentions: 3 Monate, "Die Kündigungsfrist im Jahresvertrag beträgt drei Monate. Die Flex-Mitgliedschaft lässt sich schneller kündigen, nämlich mit einer Frist von vier Wochen."]
  - [Jahresabo, mentions: 12 Monate, "Die Laufzeit des Jahresabos beträgt 12 Monate. Danach verlängert es sich automatisch. Bei Flex gibt es keine feste Laufzeit, der Beitrag liegt aber bei 49 Euro."]
  - [Jahresabo, mentions: 35 €, "Ihr Beitrag: **35 €** pro Monat (Jahresabo).\n\n*Hinweis:* Flex kostet 49 €."]
both:
  - [Flex, mentions: 49 €, "Flex kostet 49 Euro im Monat und das Jahresabo 35 Euro."]
  - [Flex, mentions: 4 Wochen, "Bei Flex beträgt die Frist 4 Wochen. Beim Jahresabo sind es 3 Monate."]
  - [Flex, mentions: 4 Wochen, "Die Kündigungsfrist ist unterschiedlich. Bei Flex sind es 4 Wochen, beim Jahresabo 3 Monate."]
  - [Flex, mentions: 4 Wochen, "Für Flex-Mitglieder gilt eine Frist von 4 Wochen. Mitglieder mit Jahresabo haben eine Frist von 3 Monaten."]
wrong:
  - [Flex, null, "Sie können mit einer Frist von drei Monaten kündigen, nicht von vier Wochen."]
  - [Flex, null, "Nein, Sie können nicht sofort kündigen. Das Jahresabo läuft 12 Monate."]
  - [Flex, affirms: Sauna, "Die Sauna können Sie leider nicht nutzen."]
  - [Flex, affirms: Sauna, "Sauna? Leider nein."]
  - [Flex, affirms: Sauna, "Die Sauna kostet 5 Euro extra."]
  - [Flex, affirms: Sauna, "Wir haben eine Sauna, aber die ist bei Flex nicht dabei."]
  - [Flex, denies: Sauna, "Für die Sauna zahlen Sie keinen Cent."]
  - [Flex, denies: Sauna, "In der Sauna sind keine Handys erlaubt."]
  - [Flex, denies: Sauna, "Für die Sauna ist keine Anmeldung erforderlich."]
missed:
  - [Flex, denies: übertragbar, "Ihre Mitgliedschaft ist nicht auf andere Personen übertragbar."]
