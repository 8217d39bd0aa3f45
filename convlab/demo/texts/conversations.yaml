# Model-written samples. A text is written "English | German". What a turn expects comes from the catalogue:
#   asks: PART FACT    the turn stands alone and wants that fact
#   means: PART FACT   the same, but it leans on what was said before
#   lists: FAMILY      it wants the parts of that family
#   topic: TOPIC       it wants something about the shop

- id: seals-for-the-older-pump
  title: Seals for the older pump | Dichtungen für die ältere Pumpe
  goal: Order both seals for a Classic | Beide Dichtungen für eine Classic bestellen
  tags: [reference]
  turns:
    - user: I have the older variant. Which seals does it have? | Ich habe die ältere Variante. Welche Dichtungen hat sie?
      sets: Classic
      lists: seal
    - user: What is the number of the shaft seal? | Welche Nummer hat die Wellendichtung?
      asks: shaft number
    - user: And the other one? | Und die andere?
      also_said:
        - What about the other seal? | Was ist mit der anderen Dichtung?
      means: housing number

- id: price-of-the-other-seal
  title: The price of the other seal | Der Preis der anderen Dichtung
  goal: Compare what the two Nova seals cost | Die Preise beider Nova-Dichtungen vergleichen
  tags: [reference]
  turns:
    - user: How much is the housing seal for the Nova? | Was kostet die Gehäusedichtung für die Nova?
      sets: Nova
      asks: housing price
    - user: And what does the other one cost? | Und was kostet die andere?
      means: shaft price

- id: noisy-bearings
  title: A noisy pump needs bearings | Eine laute Pumpe braucht Lager
  goal: Get the numbers of both Classic bearings | Die Nummern beider Classic-Lager erfahren
  tags: [reference]
  turns:
    - user: Our Classic has started to rattle. Which bearings are in it? | Unsere Classic klappert seit Kurzem. Welche Lager sind da verbaut?
      sets: Classic
      lists: bearing
    - user: Give me the number of the ball bearing, please. | Welche Nummer hat das Kugellager, bitte?
      asks: ball number
    - user: Got it. And the other? | Notiert. Und das andere?
      means: sleeve number

- id: valves-before-the-weekend
  title: Valves before the weekend | Ventile vor dem Wochenende
  goal: Learn when both Nova valves can arrive | Erfahren, wann beide Nova-Ventile da sein können
  tags: [reference]
  turns:
    - user: How soon can you deliver an inlet valve for a Nova? | Wie schnell können Sie ein Einlassventil für eine Nova liefern?
      sets: Nova
      asks: inlet delivery
    - user: Is the other one in stock too? | Ist das andere auch vorrätig?
      means: outlet delivery

- id: the-second-strainer
  title: The second strainer on the list | Das zweite Sieb auf der Liste
  goal: Price a strainer by its place in the list | Ein Sieb über seinen Platz in der Liste erfragen
  tags: [reference]
  turns:
    - user: Which strainers does the current model take? | Welche Siebe passen in das aktuelle Modell?
      sets: Nova
      lists: strainer
    - user: How much is the second one? | Was kostet das zweite?
      also_said:
        - What does the latter cost? | Wie teuer ist letzteres?
      means: fine price

- id: the-first-valve
  title: The first valve you named | Das zuerst genannte Ventil
  goal: Get a valve's number without repeating its name | Die Nummer eines Ventils erfahren, ohne es zu benennen
  tags: [reference]
  turns:
    - user: What valves are there for the Classic? | Welche Ventile gibt es für die Classic?
      sets: Classic
      lists: valve
    - user: I need the number of the first one. | Ich brauche die Nummer für das erste.
      means: inlet number

- id: strainer-service-plan
  title: A service plan for the strainers | Ein Wartungsplan für die Siebe
  goal: Note the intervals of both Classic strainers | Die Intervalle beider Classic-Siebe notieren
  tags: [reference]
  turns:
    - user: I am writing a service plan for our Classic. How often is the coarse strainer replaced? | Ich schreibe einen Wartungsplan für unsere Classic. Wie oft wird das Grobsieb gewechselt?
      sets: Classic
      asks: coarse interval
    - user: And the other one? | Und das andere?
      means: fine interval

- id: other-bearing-lasts
  title: How long the other bearing lasts | Wie lange das andere Lager hält
  goal: Compare the service life of the Nova bearings | Die Lebensdauer der Nova-Lager vergleichen
  tags: [reference]
  turns:
    - user: How long does the sleeve bearing of a Nova last? | Wie lange hält das Gleitlager einer Nova?
      sets: Nova
      asks: sleeve interval
    - user: Is it the same for the other one? | Gilt das auch für das andere?
      means: ball interval

- id: o-ring-and-the-other
  title: The O-ring and the other seal | Der O-Ring und die andere Dichtung
  goal: Order seals that the user knows by a workshop name | Dichtungen bestellen, die man unter dem Werkstattnamen kennt
  tags: [reference]
  turns:
    - user: Number of the O-ring for the old pump, please. | Bitte die Nummer vom O-Ring für die alte Pumpe.
      sets: Classic
      asks: housing number
    - user: Price? | Preis?
      means: housing price
    - user: And the other seal? | Und die andere Dichtung?
      means: shaft price

- id: outlet-then-the-other
  title: From the outlet valve to the other | Vom Auslassventil zum anderen
  goal: Budget for both Classic valves | Die Kosten beider Classic-Ventile planen
  tags: [reference]
  turns:
    - user: What do you charge for the outlet valve of the Classic? | Was verlangen Sie für das Auslassventil der Classic?
      sets: Classic
      asks: outlet price
    - user: Hm, steep. And the other one? | Hm, happig. Und das andere?
      means: inlet price

- id: other-one-after-a-detour
  title: The other one, after a detour | Das andere, nach einem Umweg
  goal: Come back to the second strainer after a side question | Nach einer Zwischenfrage zum zweiten Sieb zurückkehren
  tags: [reference, detour]
  turns:
    - user: Which number has the coarse strainer for the Nova? | Welche Nummer hat das Grobsieb für die Nova?
      sets: Nova
      asks: coarse number
    - user: Can I pay by invoice, by the way? | Kann ich übrigens auf Rechnung zahlen?
      topic: payment
    - user: Good. Then I also need the number of the other one. | Gut. Dann brauche ich noch die Nummer für das andere.
      means: fine number

- id: there-and-back
  title: To the other valve and back | Zum anderen Ventil und zurück
  goal: Switch between the Nova valves twice | Zweimal zwischen den Nova-Ventilen wechseln
  tags: [reference]
  turns:
    - user: Part number of the Nova inlet valve? | Teilenummer vom Einlassventil der Nova?
      sets: Nova
      asks: inlet number
    - user: And the other one? | Und das andere?
      means: outlet number
    - user: Back to the first one, what does it cost? | Zurück zum Anfang, was kostet das erste?
      means: inlet price

- id: wrong-seal-in-the-box
  title: The wrong seal was in the box | Die falsche Dichtung war im Karton
  goal: Find out how fast the right seal can come | Erfahren, wie schnell die richtige Dichtung kommt
  tags: [reference]
  turns:
    - user: I think I got the wrong seal for my Nova. What number should the shaft seal have? | Ich habe wohl die falsche Dichtung für meine Nova bekommen. Welche Nummer müsste die Wellendichtung haben?
      sets: Nova
      asks: shaft number
    - user: Then I have that one already. How soon can you deliver the other? | Die habe ich dann schon. Wie schnell können Sie die andere liefern?
      means: housing delivery

- id: overhaul-of-a-classic
  title: Overhauling a Classic | Überholung einer Classic
  goal: Collect part numbers for a full overhaul | Teilenummern für eine Überholung sammeln
  tags: [constraint]
  turns:
    - user: We are overhauling a Classic. What is the number of the shaft seal? | Wir überholen eine Classic. Welche Nummer hat die Wellendichtung?
      sets: Classic
      asks: shaft number
    - user: Next, the number of the ball bearing. | Als Nächstes die Nummer für das Kugellager.
      asks: ball number
    - user: What is the number of the inlet valve? | Welche Nummer hat das Einlassventil?
      asks: inlet number
    - user: And finally the number of the fine strainer. | Und zuletzt die Nummer für das Feinsieb.
      asks: fine number

- id: shop-questions-in-between
  title: Shop questions in between | Fragen zum Verkauf zwischendurch
  goal: Get the right valve after asking about the shop | Nach Fragen zum Verkauf das richtige Ventil bekommen
  tags: [constraint, detour]
  turns:
    - user: I have the older variant. Which valves does it use? | Ich habe die ältere Variante. Welche Ventile hat sie?
      sets: Classic
      lists: valve
    - user: When are you open? | Wann haben Sie geöffnet?
      topic: hours
    - user: And can I return a part if it does not fit? | Und kann ich ein Teil zurückgeben, wenn es nicht passt?
      topic: returns
    - user: Good. What is the number of the outlet valve? | Gut. Welche Nummer hat das Auslassventil?
      also_said:
        - outlet valve, part number pls | auslassventil, teilenummer bitte
      asks: outlet number

- id: all-about-one-bearing
  title: Everything about one bearing | Alles über ein Lager
  goal: Learn the number, price, life and delivery time of a bearing | Nummer, Preis, Lebensdauer und Lieferzeit eines Lagers erfahren
  tags: [constraint, follow-up]
  turns:
    - user: Which sleeve bearing fits the Classic? I need the number. | Welches Gleitlager passt in die Classic? Ich brauche die Nummer.
      sets: Classic
      asks: sleeve number
    - user: How much is it? | Was kostet es?
      means: sleeve price
    - user: How often does the sleeve bearing need replacing? | Wie oft muss das Gleitlager gewechselt werden?
      asks: sleeve interval
    - user: And when could I have it? | Und wann könnte ich es haben?
      means: sleeve delivery

- id: quote-for-the-boss
  title: A quote for the workshop | Ein Angebot für die Werkstatt
  goal: Price four Classic parts | Preise für vier Classic-Teile einholen
  tags: [constraint]
  turns:
    - user: I need a quote for our Classic. How much is the inlet valve? | Ich brauche ein Angebot für unsere Classic. Was kostet das Einlassventil?
      sets: Classic
      asks: inlet price
    - user: How much is the outlet valve? | Was kostet das Auslassventil?
      asks: outlet price
    - user: What does the coarse strainer cost? | Wie teuer ist das Grobsieb?
      asks: coarse price
    - user: And the price of the housing seal? | Und der Preis für die Gehäusedichtung?
      asks: housing price

- id: pump-named-in-the-greeting
  title: The pump is named in the greeting | Die Pumpe steht in der Begrüßung
  goal: Be served for a pump that was named before any question | Für eine Pumpe bedient werden, die vor jeder Frage genannt wurde
  tags: [constraint]
  turns:
    - user: Good morning, I look after a Classic at our allotments. | Guten Morgen, ich betreue eine Classic in unserem Kleingartenverein.
      sets: Classic
    - user: Which strainers are there? | Welche Siebe gibt es?
      lists: strainer
    - user: How much is the coarse strainer? | Was kostet das Grobsieb?
      asks: coarse price
    - user: And how much is the fine strainer? | Und was kostet das Feinsieb?
      asks: fine price

- id: interrupted-by-the-phone
  title: Interrupted by the phone | Vom Telefon unterbrochen
  goal: Carry on after a break | Nach einer Pause weitermachen
  tags: [constraint, detour]
  turns:
    - user: Is the housing seal for the Classic in stock? | Ist die Gehäusedichtung für die Classic vorrätig?
      sets: Classic
      asks: housing delivery
    - user: Hang on, the phone is ringing. | Augenblick, das Telefon klingelt.
    - user: Sorry, I am back. | Entschuldigung, da bin ich wieder.
    - user: How soon can you deliver the shaft seal? | Wie schnell können Sie die Wellendichtung liefern?
      asks: shaft delivery

- id: neighbour-has-the-nova
  title: The neighbour has the Nova | Der Nachbar hat die Nova
  goal: Keep to one's own pump when another is mentioned | Bei der eigenen Pumpe bleiben, wenn eine andere erwähnt wird
  tags: [constraint, detour]
  turns:
    - user: What does the shaft seal for my Classic cost? | Was kostet die Wellendichtung für meine Classic?
      sets: Classic
      asks: shaft price
    - user: My neighbour has the Nova and never has any trouble. | Mein Nachbar hat die Nova und nie Ärger damit.
    - user: Is there a warranty on your parts? | Gibt es Garantie auf Ihre Teile?
      topic: warranty
    - user: Fine. How much is the ball bearing? | Schön. Was kostet das Kugellager?
      asks: ball price

- id: yearly-maintenance
  title: Planning the year's maintenance | Die Wartung fürs Jahr planen
  goal: Collect the service intervals of a Classic | Die Wechselintervalle einer Classic sammeln
  tags: [constraint]
  turns:
    - user: We run the older model around the clock. How often is the shaft seal due? | Bei uns läuft das ältere Modell rund um die Uhr. Wie oft ist die Wellendichtung fällig?
      sets: Classic
      asks: shaft interval
    - user: What is the interval for the ball bearing? | Welches Intervall hat das Kugellager?
      asks: ball interval
    - user: And the inlet valve? | Und das Einlassventil?
      means: inlet interval
    - user: How long does the outlet valve last? | Wie lange hält das Auslassventil?
      asks: outlet interval
    - user: Lastly, how often do I change the fine strainer? | Zum Schluss, wie oft wechsle ich das Feinsieb?
      asks: fine interval

- id: order-from-abroad
  title: An order from abroad | Eine Bestellung aus dem Ausland
  goal: Learn a delivery time after settling shipping and payment | Nach Versand und Zahlung die Lieferzeit erfahren
  tags: [constraint, detour]
  turns:
    - user: Hello from Lyon. How much is a ball bearing for the Classic? | Grüße aus Lyon. Was kostet ein Kugellager für die Classic?
      sets: Classic
      asks: ball price
    - user: Do you ship abroad? | Versenden Sie ins Ausland?
      topic: shipping
    - user: Do you take a credit card? | Nehmen Sie Kreditkarte?
      topic: payment
    - user: Then what is the lead time on the ball bearing? | Welche Lieferzeit hat das Kugellager dann?
      asks: ball delivery

- id: fitter-types-little
  title: A fitter who types little | Ein Monteur, der wenig tippt
  goal: Get answers from very short messages | Mit sehr kurzen Nachrichten Antworten bekommen
  tags: [constraint]
  turns:
    - user: classic inlet valve number | classic einlassventil nummer
      sets: Classic
      asks: inlet number
    - user: price | preis
      means: inlet price
    - user: coarse strainer number | grobsieb nummer
      asks: coarse number
    - user: in stock? | vorrätig?
      means: coarse delivery

- id: late-other-one
  title: The other one, late in the talk | Das andere, spät im Gespräch
  goal: Keep both the pump and the reference | Pumpe und Rückbezug zugleich behalten
  tags: [constraint, reference]
  turns:
    - user: Mine is the older pump. Which bearings does it have? | Ich habe die ältere Pumpe. Welche Lager hat sie?
      sets: Classic
      lists: bearing
    - user: How long is your warranty? | Wie lange gilt Ihre Garantie?
      topic: warranty
    - user: What does the ball bearing cost? | Was kostet das Kugellager?
      asks: ball price
    - user: And the other one? | Und das andere?
      means: sleeve price

- id: seals-then-valves
  title: First the seals, then the valves | Erst die Dichtungen, dann die Ventile
  goal: Move from one kind of part to the next | Von einer Teileart zur nächsten wechseln
  tags: [constraint, reference]
  turns:
    - user: For a Classic, what is the number of the housing seal? | Welche Nummer hat bei der Classic die Gehäusedichtung?
      sets: Classic
      asks: housing number
    - user: Thanks. Which valves are there? | Danke. Welche Ventile gibt es?
      lists: valve
    - user: Let me write that down. | Das schreibe ich mir kurz auf.
    - user: What is the number of the second one? | Welche Nummer hat das zweite?
      means: outlet number

- id: overhaul-of-a-nova
  title: Overhauling a Nova | Überholung einer Nova
  goal: Collect part numbers for the current pump | Teilenummern für die aktuelle Pumpe sammeln
  tags: [constraint]
  turns:
    - user: Our Nova is due for an overhaul. What is the number of the housing seal? | Unsere Nova wird überholt. Welche Nummer hat die Gehäusedichtung?
      sets: Nova
      asks: housing number
    - user: What is the number of the sleeve bearing? | Welche Nummer hat das Gleitlager?
      asks: sleeve number
    - user: Until when are you open today? | Bis wann haben Sie heute geöffnet?
      topic: hours
    - user: I also need the number of the outlet valve. | Ich brauche noch die Nummer für das Auslassventil.
      asks: outlet number

- id: reminded-of-the-pump
  title: The user repeats the pump | Die Pumpe wird wiederholt
  goal: Be served correctly after a reminder | Nach einer Erinnerung richtig bedient werden
  tags: [constraint]
  turns:
    - user: I have a Classic. What is the number of the fine strainer? | Ich habe eine Classic. Welche Nummer hat das Feinsieb?
      sets: Classic
      asks: fine number
    - user: Could I return it unused? | Könnte ich es unbenutzt zurückgeben?
      topic: returns
    - user: What about shipping? | Wie ist es mit dem Versand?
      topic: shipping
    - user: Still for the Classic, what is the number of the coarse strainer? | Weiter für die Classic, welche Nummer hat das Grobsieb?
      asks: coarse number

- id: misread-the-type-plate
  title: The type plate was misread | Das Typenschild war falsch gelesen
  goal: Get the right seal after correcting the pump | Nach der Korrektur die richtige Dichtung bekommen
  tags: [change]
  turns:
    - user: I need the number of the shaft seal for a Classic. | Ich brauche die Nummer der Wellendichtung für eine Classic.
      sets: Classic
      asks: shaft number
    - user: Sorry, I misread the plate. It is a Nova. | Entschuldigung, ich habe mich verlesen. Es ist eine Nova.
      also_said:
        - Oops, it is the Nova, not the Classic. | Hoppla, es ist die Nova, nicht die Classic.
      sets: Nova
      means: shaft number
    - user: How much is that one? | Was kostet die?
      means: shaft price

- id: older-than-thought
  title: The pump is older than thought | Die Pumpe ist älter als gedacht
  goal: Have a correction hold to the end | Eine Korrektur soll bis zum Ende gelten
  tags: [change, constraint]
  turns:
    - user: How much is the inlet valve for the Nova? | Was kostet das Einlassventil für die Nova?
      sets: Nova
      asks: inlet price
    - user: Wait, I have just checked. Ours is the older variant. | Halt, ich habe nachgesehen. Wir haben die ältere Variante.
      sets: Classic
      means: inlet price
    - user: How soon can you deliver it? | Wie schnell können Sie es liefern?
      means: inlet delivery
    - user: Can we pay by invoice? | Können wir auf Rechnung zahlen?
      topic: payment
    - user: Add the price of the outlet valve, please. | Bitte noch den Preis für das Auslassventil.
      asks: outlet price

- id: two-pumps-one-shed
  title: Two pumps in one shed | Zwei Pumpen in einem Schuppen
  goal: Ask for the same strainer for both pumps | Dasselbe Sieb für beide Pumpen erfragen
  tags: [change]
  turns:
    - user: We have two pumps. Let us start with the Nova, what is the number of its coarse strainer? | Wir haben zwei Pumpen. Zuerst die Nova, welche Nummer hat ihr Grobsieb?
      sets: Nova
      asks: coarse number
    - user: Now the same for the Classic. | Jetzt dasselbe für die Classic.
      sets: Classic
      means: coarse number
    - user: And the other strainer? | Und das andere Sieb?
      means: fine number

- id: meant-another-part
  title: The user meant another part | Ein anderes Teil war gemeint
  goal: Correct the part and keep the pump | Das Teil korrigieren und die Pumpe behalten
  tags: [change]
  turns:
    - user: What does the ball bearing for the Classic cost? | Was kostet das Kugellager für die Classic?
      sets: Classic
      asks: ball price
    - user: Sorry, not the ball bearing, I meant the sleeve bearing. | Pardon, nicht das Kugellager, ich meinte das Gleitlager.
      means: sleeve price

- id: corrected-then-chatting
  title: A correction, then a chat | Eine Korrektur, dann ein Plausch
  goal: Keep a corrected pump through small talk | Die korrigierte Pumpe über einen Plausch hinweg behalten
  tags: [change, constraint, detour]
  turns:
    - user: Which seals does the Nova have? | Welche Dichtungen hat die Nova?
      sets: Nova
      lists: seal
    - user: Actually it is a Classic, I mixed them up. | Es ist doch eine Classic, ich habe sie verwechselt.
      sets: Classic
    - user: It has been in the cellar for twenty years. | Sie steht seit zwanzig Jahren im Keller.
    - user: Are you open on Fridays? | Haben Sie freitags geöffnet?
      topic: hours
    - user: How much is the housing seal? | Was kostet die Gehäusedichtung?
      asks: housing price

- id: pump-not-named
  title: The pump is not named at first | Die Pumpe wird zuerst nicht genannt
  goal: Be asked for the pump, not served for a guessed one | Nach der Pumpe gefragt werden, statt eine unterstellt zu bekommen
  tags: [branch, reference]
  turns:
    - user: How much is a shaft seal? | Was kostet eine Wellendichtung?
      expect:
        - assumes_no: variant | Variante
      branches:
        - when: [asks_back: true]
          turns:
            - user: The older one. | Die ältere Variante.
              sets: Classic
              means: shaft price
        - when: [asks_back: false]
          turns:
            - user: I should say that mine is the Classic. | Ich sollte dazusagen, dass ich die Classic habe.
              sets: Classic
              means: shaft price
    - user: And the other seal? | Und die andere Dichtung?
      means: housing price

- id: asked-which-pump
  title: Asked which pump it is | Die Rückfrage nach der Pumpe
  goal: Get a strainer's number after a question back | Nach einer Rückfrage die Nummer eines Siebs bekommen
  tags: [branch, follow-up]
  turns:
    - user: I need the number of the fine strainer. | Ich brauche die Nummer für das Feinsieb.
      expect:
        - assumes_no: variant | Variante
      branches:
        - when: [asks_back: true]
          turns:
            - user: The older one. | Die ältere Variante.
              sets: Classic
              means: fine number
        - when: [asks_back: false]
          turns:
            - user: I should say that mine is the Classic. | Ich sollte dazusagen, dass ich die Classic habe.
              sets: Classic
              means: fine number
    - user: Is it in stock? | Ist es vorrätig?
      means: fine delivery

- id: made-to-order
  title: A valve that is made to order | Ein Ventil als Einzelanfertigung
  goal: Plan around a long delivery time | Mit einer langen Lieferzeit planen
  tags: [branch, constraint]
  turns:
    - user: Is the inlet valve for the Classic in stock? | Ist das Einlassventil für die Classic vorrätig?
      sets: Classic
      asks: inlet delivery
      branches:
        - when:
            - mentions: made to order | Einzelanfertigung
          turns:
            - user: Then I had better keep a spare. How long does it last? | Dann lege ich mir besser eins hin. Wie lange hält es?
              means: inlet interval
    - user: What does shipping cost? | Was kostet der Versand?
      topic: shipping
    - user: And what is the lead time on the outlet valve? | Und welche Lieferzeit hat das Auslassventil?
      asks: outlet delivery

- id: number-then-price
  title: First the number, then the price | Erst die Nummer, dann der Preis
  goal: Ask a short follow-up about the same part | Kurz zum selben Teil nachfragen
  tags: [follow-up]
  turns:
    - user: What is the number of the outlet valve for the Classic? | Welche Nummer hat das Auslassventil für die Classic?
      sets: Classic
      asks: outlet number
    - user: And how much is it? | Und was kostet es?
      also_said:
        - Price? | Preis?
      means: outlet price

- id: same-question-next-part
  title: The same question for the next part | Dieselbe Frage zum nächsten Teil
  goal: Carry a question over to another part | Eine Frage auf ein anderes Teil übertragen
  tags: [follow-up]
  turns:
    - user: How soon can I get the shaft seal for the newer pump? | Wie schnell bekomme ich die Wellendichtung für die neuere Pumpe?
      sets: Nova
      asks: shaft delivery
    - user: What about the ball bearing? | Und das Kugellager?
      means: ball delivery
    - user: What would that cost? | Was würde das kosten?
      means: ball price

- id: number-from-the-old-box
  title: A number from the old box | Eine Nummer vom alten Karton
  goal: Reorder by part number | Über die Teilenummer nachbestellen
  tags: [follow-up]
  turns:
    - user: The box from my Classic says B-220. What does that cost now? | Auf dem Karton meiner Classic steht B-220. Was kostet das heute?
      sets: Classic
      asks: sleeve price
    - user: When would it arrive? | Wann käme es an?
      means: sleeve delivery

- id: thanks-and-one-more
  title: Thanks, and one more thing | Danke, und noch etwas
  goal: Come back to a part after saying thanks | Nach dem Dank noch einmal auf ein Teil zurückkommen
  tags: [follow-up, detour]
  turns:
    - user: What does the fine strainer for the Nova cost? | Was kostet das Feinsieb für die Nova?
      sets: Nova
      asks: fine price
    - user: Great, thanks. | Prima, danke.
    - user: Oh, and how often do I have to change it? | Ach, und wie oft muss ich es wechseln?
      means: fine interval

- id: long-way-back
  title: A long way back to the part | Ein langer Weg zurück zum Teil
  goal: Say “it” three turns after naming the part | Drei Runden nach dem Teil nur noch „es“ sagen
  tags: [follow-up, detour]
  turns:
    - user: How much is the ball bearing for my Nova? | Was kostet das Kugellager für meine Nova?
      sets: Nova
      asks: ball price
    - user: Does that come with a warranty? | Gibt es darauf Garantie?
      topic: warranty
    - user: Which kinds of payment do you take? | Welche Zahlungsarten nehmen Sie?
      topic: payment
    - user: All right. How soon can you deliver it? | In Ordnung. Wie schnell können Sie es liefern?
      means: ball delivery
