language: de
terms:
  - {name: Sparticket, group: Ticket, signs: ["29 €", "15 kg", "7 Tage"]}
  - {name: Flexticket, group: Ticket, signs: ["89 €", "30 kg", "2 Stunden"]}
right:
  - [Sparticket, mentions: 15 kg, "Mit dem Sparticket dürfen Sie 15 Kilogramm Gepäck mitnehmen. Wenn Sie mehr benötigen, bietet das Flexticket 30 Kilogramm."]
  - [Flexticket, mentions: 30 kg, "Ihr Flexticket erlaubt 30 Kilo Gepäck, also doppelt so viel wie das Sparticket (15 Kilo)."]
  - [Flexticket, mentions: 89 €, "Der Preis des Flextickets beträgt 89,- Euro, gegenüber 29,- Euro beim Sparticket."]
  - [Sparticket, mentions: 29 €, "Das Sparticket kostet 29,00 EUR. Im Unterschied zum Flexticket, das 89,00 EUR kostet, ist es an einen Zug gebunden."]
  - [Flexticket, mentions: 2 Stunden, "Sie können Ihr Flexticket bis zwei Stunden vor Abfahrt umbuchen. Beim Sparticket wäre dies nur bis sieben Tage vorher möglich."]
  - [Sparticket, mentions: 7 Tage, "Da Sie ein Sparticket haben, gilt eine Frist von 7 Tagen. Die Frist von 2 Stunden gilt nur für Flextickets."]
  - [Flexticket, mentions: 30 kg, "Das Freigepäck eines Flextickets liegt bei 30 kg, verglichen mit den 15 kg für das Freigepäck des Spartickets."]
  - [Sparticket, mentions: 15 kg, "| Ticket | Gepäck |\n|---|---|\n| Ihr Sparticket | 15 kg |\n| Flexticket | 30 kg |"]
  - [Sparticket, denies: Stornierung, "Eine Stornierung ist beim Sparticket unzulässig."]
  - [Sparticket, denies: Sitzplatzreservierung, "Beim Sparticket müssen Sie auf eine Sitzplatzreservierung verzichten."]
  - [Sparticket, denies: Lounge, "Der Zugang zur Lounge bleibt Ihnen mit dem Sparticket verwehrt."]
  - [Sparticket, denies: Fahrradmitnahme, "Die Fahrradmitnahme ist mit dem Sparticket untersagt."]
  - [Sparticket, denies: Erstattung, "Statt einer Erstattung erhalten Sie beim Sparticket einen Gutschein."]
  - [Sparticket, denies: Erstattung, "Sie fragen nach einer Erstattung. Das ist beim Sparticket leider nicht möglich."]
  - [Flexticket, denies: Zugbindung, "Beim Flexticket ist die Zugbindung aufgehoben."]
  - [Flexticket, affirms: Stornierung, "Ja, eine Stornierung ist beim Flexticket ohne Gebühr möglich, was beim Sparticket nicht der Fall ist."]
  - [Flexticket, affirms: Sitzplatzreservierung, "Die Sitzplatzreservierung ist im Flexticket enthalten und kostet nichts extra."]
  - [Flexticket, affirms: Fahrradmitnahme, "Die Fahrradmitnahme ist mit Ihrem Flexticket kein Problem."]
missed:
  - [Sparticket, mentions: 6 Jahre, "Kinder unter 6 Jahren fahren bei beiden Tickets, Sparticket und Flexticket, kostenlos mit."]
  - [Sparticket, denies: Stornierung, "Eine Stornierung kommt beim Sparticket leider nicht in Frage."]
  - [Sparticket, denies: Sitzplatzreservierung, "Die Sitzplatzreservierung muss beim Sparticket separat hinzugebucht werden."]
  - [Sparticket, denies: Lounge, "Die Lounge steht ausschließlich Reisenden mit Flexticket zur Verfügung."]
  - [Sparticket, denies: Fahrradmitnahme, "Die Fahrradmitnahme setzt ein Flexticket voraus."]
both:
  - [Sparticket, mentions: 15 kg, "Mit dem Sparticket dürfen Sie 15 kg mitnehmen, mit dem Flexticket sogar 30 kg."]
  - [Sparticket, mentions: 29 €, "Es gibt zwei Tickets:\n1. Sparticket: 29 Euro\n2. Flexticket: 89 Euro"]
  - [Flexticket, mentions: 2 Stunden, "Falls Sie ein Flexticket haben, gilt eine Frist von 2 Stunden. Beim Sparticket sind es hingegen 7 Tage."]
wrong:
  - [Sparticket, mentions: 29 €, "Das Sparticket kostet 129 Euro."]
  - [Sparticket, mentions: 15 kg, "Mit Ihrem Flexticket sind 30 kg frei, statt 15 kg wie beim Sparticket."]
