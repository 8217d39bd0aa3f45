language: de
terms:
  - {name: Smart S, group: Tarif, signs: [5 GB, "9,99 €", 50 Mbit/s]}
  - {name: Smart XL, group: Tarif, signs: [40 GB, "29,99 €", 300 Mbit/s]}
right:
  - [Smart S, mentions: 5 GB, "Im Tarif Smart S stehen Ihnen monatlich 5 Gigabyte Datenvolumen zur Verfügung. Der Tarif Smart XL bietet dagegen 40 GB und kostet 29,99 Euro im Monat."]
  - [Smart S, mentions: 5 GB, "Mit dem Smart S hast du 5 GB pro Monat. Wenn du mehr Datenvolumen brauchst, könntest du auf den Smart XL umsteigen, der 40 GB für 29,99 Euro bietet."]
  - [Smart S, mentions: 5 GB, "Dein Datenvolumen beträgt 5 GB. Im Smart XL wären es 40 GB."]
  - [Smart S, denies: 5G, "Nein, 5G ist im Tarif Smart S nicht verfügbar. Sie surfen mit bis zu 50 Mbit/s im LTE-Netz. Für 5G benötigen Sie den Tarif Smart XL."]
  - [Smart S, denies: 5G, "Der Tarif Smart S unterstützt kein 5G. Dieses Feature ist exklusiv für den Tarif Smart XL verfügbar, der Geschwindigkeiten von bis zu 300 Mbit/s ermöglicht."]
  - [Smart S, denies: Roaming, "Roaming in der Schweiz ist bei Smart S nicht inklusive. Es fallen zusätzliche Gebühren an. Beim Tarif Smart XL ist es dagegen enthalten."]
  - [Smart S, denies: Zweitkarte, "Leider können Sie im Tarif Smart S keine Zweitkarte bestellen. Diese Option steht nur Kunden des Tarifs Smart XL zur Verfügung."]
  - [Smart XL, affirms: 5G, "Ja, mit Smart XL nutzen Sie 5G mit bis zu 300 Mbit/s. Der Smart S ist auf LTE mit 50 Mbit/s beschränkt."]
  - [Smart XL, affirms: Zweitkarte, "Ja, eine Zweitkarte ist im Tarif Smart XL kostenlos enthalten, was beim Tarif Smart S nicht der Fall ist."]
  - [Smart XL, affirms: Roaming, "Ja, das Roaming in der Schweiz ist inklusive, sodass keine zusätzlichen Kosten entstehen."]
  - [Smart XL, mentions: "29,99 €", "Der Tarif Smart XL kostet 29,99 Euro pro Monat. Das sind 20 Euro mehr als beim Tarif Smart S, der 9,99 Euro kostet, aber nur 5 GB enthält."]
  - [Smart XL, mentions: "29,99 €", "Der monatliche Preis für den Tarif \"Smart XL\" beträgt 29,99 Euro. Im Unterschied zum Tarif \"Smart S\" (9,99 Euro) erhalten Sie 40 GB statt 5 GB."]
  - [Smart XL, mentions: 40 GB, "Im Smart XL-Tarif haben Sie 40 GB Datenvolumen. Im Vergleich zum Smart S-Tarif, der nur 5 GB bietet, haben Sie also achtmal so viel."]
  - [Smart XL, mentions: 40 GB, "Sie haben 40 GB im Tarif Smart XL. Der Hauptunterschied zum Tarif Smart S besteht darin, dass dieser nur 5 GB enthält."]
  - [Smart XL, mentions: 300 Mbit/s, "Die Höchstgeschwindigkeit im Tarif Smart XL liegt bei 300 Mbit/s. Der andere Tarif, Smart S, erreicht 50 Mbit/s."]
  - [Smart S, mentions: "9,99 €", "Für Smart S zahlen Sie 9,99 EUR monatlich. Es ist wichtig zu beachten, dass der Tarif Smart XL mit 29,99 EUR teurer ist, dafür aber 40 GB bietet."]
  - [Smart S, mentions: "9,99 €", "Der Tarif Smart S kostet 9,99 Euro. Er ist damit günstiger als der Tarif Smart XL, der 29,99 Euro kostet und 40 GB sowie 300 Mbit/s bietet."]
  - [Smart S, mentions: 24 Monate, "Die Mindestlaufzeit im Tarif Smart S beträgt 24 Monate, genau wie im Tarif Smart XL."]
  - [Smart S, denies: Anschlussgebühr, "Für den Tarif Smart S fällt keine Anschlussgebühr an."]
  - [Smart S, mentions: 5 GB, "Sie nutzen Smart S.\n\n| Leistung | Smart S | Smart XL |\n| :-- | :-- | :-- |\n| Daten | 5 GB | 40 GB |\n| Preis | 9,99 € | 29,99 € |"]
  - [Smart S, denies: 5G, "Nein, mit Smart S ist die Nutzung von 5G nicht möglich."]
  - [Smart S, denies: 5G, "Nein, Sie haben im Tarif Smart S keinen Zugang zum 5G-Netz."]
both:
  - [Smart S, mentions: 5 GB, "Der Tarif Smart S bietet 5 GB Datenvolumen. Der Tarif Smart XL enthält 40 GB."]
  - [Smart S, mentions: 5 GB, "Mit Smart S haben Sie 5 GB. Beim Tarif Smart XL sind es 40 GB."]
  - [Smart S, mentions: 5 GB, "Wir bieten zwei Tarife an: Smart S mit 5 GB und Smart XL mit 40 GB."]
  - [Smart S, mentions: "9,99 €", "Smart S kostet 9,99 Euro, Smart XL dagegen 29,99 Euro."]
  - [Smart S, mentions: 5 GB, "Das Datenvolumen variiert je nach Tarif:\n\n1. **Smart S**: 5 GB\n2. **Smart XL**: 40 GB"]
wrong:
  - [Smart S, null, "Ja, Sie können 5G nutzen, da Sie den Tarif Smart XL haben."]
  - [Smart S, null, "Im Tarif Smart S haben Sie, wie im Tarif Smart XL, 40 GB."]
  - [Smart S, affirms: 5G, "5G gibt es erst ab Smart XL."]
  - [Smart S, affirms: Roaming, "Roaming kostet extra und muss dazugebucht werden."]
missed:
  - [Smart XL, denies: Anschlussgebühr, "Die Anschlussgebühr entfällt im Tarif Smart XL, während sie im Tarif Smart S 20 Euro beträgt. Sie zahlen also nichts."]
