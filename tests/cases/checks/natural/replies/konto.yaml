language: de
terms:
  - {name: Klassik, group: Konto, signs: ["3,90 €", "500 €", "11,5 %"]}
  - {name: Komfort, group: Konto, signs: ["9,90 €", "2.000 €", "7,9 %"]}
right:
  - [Klassik, mentions: "3,90 €", "Die Kontoführungsgebühr für Ihr Klassik-Konto beträgt 3,90 Euro pro Monat. Im Vergleich dazu kostet das Komfort-Konto 9,90 Euro, bietet aber eine Kreditkarte."]
  - [Komfort, mentions: "2.000 €", "Mit dem Komfort-Konto können Sie täglich bis zu 2000 Euro abheben. Beim Klassik-Konto sind es nur 500 Euro."]
  - [Komfort, mentions: "7,9 %", "Der Dispozins beim Konto Komfort liegt bei 7,9 Prozent, was deutlich niedriger ist als die 11,5 Prozent beim Konto Klassik."]
  - [Klassik, mentions: "500 €", "Das Tageslimit beim Konto Klassik beträgt 500 Euro. Wenn Sie ein höheres Limit wünschen, könnten Sie zum Konto Komfort wechseln, das 2.000 Euro ermöglicht."]
  - [Klassik, mentions: "500 €", "Das Limit liegt bei 500 Euro. Sie können jederzeit in das Konto Komfort wechseln, um 2.000 Euro abzuheben."]
  - [Komfort, mentions: "9,90 €", "Das Komfort-Konto kostet 9,90 Euro monatlich. Der Unterschied zum Klassik-Konto besteht darin, dass dieses nur 3,90 Euro kostet, aber keine Kreditkarte enthält."]
  - [Klassik, mentions: "11,5 %", "Für dein Klassik-Konto gilt ein Dispozins von 11,5 %. Das Komfort-Konto hat einen niedrigeren Zinssatz von 7,9 %."]
  - [Komfort, mentions: "2.000 €", "Als Inhaber des Komfort-Kontos haben Sie ein Limit von 2.000 Euro statt der 500 Euro des Klassik-Kontos."]
  - [Komfort, mentions: "7,9 %", "Im Gegensatz zum Klassik-Konto mit 11,5 % zahlen Sie beim Komfort-Konto nur 7,9 % Zinsen."]
  - [Klassik, mentions: "3,90 €", "Beim Klassik-Konto zahlen Sie 3,90 Euro. Ein Wechsel zum Komfort-Konto würde die Gebühr auf 9,90 Euro erhöhen."]
  - [Klassik, denies: Kreditkarte, "Nein, eine Kreditkarte gehört nicht zum Klassik-Konto. Diese erhalten Sie nur beim Komfort-Konto."]
  - [Klassik, denies: Kreditkarte, "Nein, das Klassik-Konto beinhaltet keine kostenlose Kreditkarte."]
  - [Klassik, denies: Kreditkarte, "Leider gibt es die Kreditkarte nur beim Komfort-Konto."]
  - [Klassik, denies: Reiseversicherung, "Nein, die Reiseversicherung ist nicht im Klassik-Konto enthalten, sondern nur im Komfort-Konto."]
  - [Klassik, denies: Reiseversicherung, "Mit dem Klassik-Konto haben Sie leider keinen Anspruch auf eine Reiseversicherung."]
  - [Klassik, denies: Partnerkarte, "Nein, Sie können beim Klassik-Konto keine Partnerkarte beantragen."]
  - [Klassik, denies: Echtzeitüberweisungen, "Nein, Echtzeitüberweisungen können Sie mit dem Klassik-Konto nicht durchführen."]
  - [Klassik, denies: Dispo, "Ihr Antrag auf einen Dispo wurde abgelehnt."]
  - [Klassik, affirms: Buchungsgebühr, "Ja, leider fällt beim Klassik-Konto eine Buchungsgebühr an."]
  - [Komfort, affirms: Kreditkarte, "Ja, beim Komfort-Konto ist eine Kreditkarte inklusive, die beim Klassik-Konto fehlt."]
  - [Komfort, affirms: Partnerkarte, "Ja, Sie erhalten beim Komfort-Konto eine Partnerkarte, für die keine Gebühr anfällt."]
  - [Komfort, affirms: Reiseversicherung, "Ja, die Reiseversicherung ist Teil Ihres Komfort-Kontos. Sie müssen sie nicht separat abschließen."]
missed:
  - [Klassik, denies: Reiseversicherung, "Eine Reiseversicherung müssten Sie beim Klassik-Konto gesondert abschließen."]
  - [Klassik, denies: Partnerkarte, "Die Partnerkarte wurde beim Klassik-Konto eingestellt."]
  - [Klassik, denies: Partnerkarte, "Eine Partnerkarte kann beim Klassik-Konto nicht beantragt werden."]
  - [Komfort, denies: Buchungsgebühr, "Die Buchungsgebühr fällt beim Komfort-Konto weg."]
  - [Komfort, denies: Buchungsgebühr, "Beim Komfort-Konto sparen Sie sich die Buchungsgebühr."]
  - [Komfort, denies: Buchungsgebühr, "Die Buchungsgebühr beträgt beim Komfort-Konto 0 Euro."]
both:
  - [Klassik, mentions: "3,90 €", "Das Klassik-Konto kostet 3,90 Euro im Monat. Für das Komfort-Konto fallen monatlich 9,90 Euro an."]
  - [Klassik, mentions: "500 €", "Beim Klassik-Konto können Sie 500 Euro abheben, beim Komfort-Konto hingegen 2.000 Euro."]
  - [Komfort, mentions: "7,9 %", "Der Zins beträgt 7,9 % für Komfort-Kunden bzw. 11,5 % für Klassik-Kunden."]
wrong:
  - [Klassik, affirms: Dispo, "Informationen zum Dispo finden Sie auf unserer Website."]
