language: de
terms:
  - {name: Piccola, group: Modell, signs: ["1,2 Liter", F-10, 15 bar]}
  - {name: Grande, group: Modell, signs: ["2,5 Liter", F-30, 19 bar]}
right:
  - [Piccola, mentions: "1,2 l", "Der Wassertank der Piccola fasst 1,2 Liter. Die Grande hat im Vergleich dazu einen größeren Tank mit 2,5 Litern, was für größere Haushalte praktischer ist."]
  - [Piccola, about: Piccola, "Für Ihre Piccola benötigen Sie den Filter F-10. Der Filter F-30 ist für das Modell Grande bestimmt und passt nicht in Ihre Maschine."]
  - [Piccola, about: Piccola, "Die Piccola verwendet den Wasserfilter F-10. Bitte verwechseln Sie ihn nicht mit dem F-30, der zur Grande gehört."]
  - [Piccola, about: Piccola, "Sie brauchen den F-10, nicht den F-30."]
  - [Piccola, about: Piccola, "Das Modell Piccola arbeitet mit einem Druck von 15 bar. Das Modell Grande arbeitet hingegen mit 19 bar. Es verfügt außerdem über einen Tank mit 2,5 Litern."]
  - [Piccola, denies: Milchaufschäumer, "Nein, die Piccola verfügt nicht über einen integrierten Milchaufschäumer. Diesen finden Sie beim Modell Grande."]
  - [Piccola, denies: Milchaufschäumer, "Die Piccola ist nicht mit einem Milchaufschäumer ausgestattet. Wenn Sie Wert auf Milchschaum legen, ist die Grande die bessere Wahl."]
  - [Piccola, denies: Mahlwerk, "Leider besitzt das Modell Piccola kein eingebautes Mahlwerk, sodass Sie gemahlenen Kaffee verwenden müssen. Das Modell Grande dagegen hat ein Mahlwerk."]
  - [Piccola, denies: spülmaschinenfest, "Nein, die Brühgruppe der Piccola ist nicht spülmaschinenfest und sollte von Hand gereinigt werden. Bei der Grande ist sie spülmaschinenfest."]
  - [Piccola, denies: App, "Nein, die Piccola lässt sich nicht per App steuern. Diese Funktion bietet nur die Grande."]
  - [Piccola, mentions: 2 Jahre, "Auf die Piccola erhalten Sie zwei Jahre Garantie. Für die Grande gilt eine längere Garantie von drei Jahren."]
  - [Grande, mentions: "2,5 l", "Der Wassertank Ihrer Grande fasst 2,5 Liter, also mehr als doppelt so viel wie der Tank der Piccola mit 1,2 Litern."]
  - [Grande, mentions: "2,5 l", "Die Grande hat einen Wassertank von 2,5 Litern. Dies ist ein deutlicher Unterschied zur Piccola, deren Tank nur 1,2 Liter fasst."]
  - [Grande, mentions: 19 bar, "Die Grande erreicht 19 bar. Das ist höher als der Druck der Piccola, der bei 15 bar liegt."]
  - [Grande, mentions: 19 bar, "Der Pumpendruck beträgt beim Modell Grande 19 bar. Dadurch wird die Crema feiner. Die Piccola kommt lediglich auf 15 bar."]
  - [Grande, affirms: Mahlwerk, "Ja, die Grande verfügt über ein Mahlwerk aus Keramik, das bei der Piccola fehlt."]
  - [Grande, affirms: Milchaufschäumer, "Ja, das Modell Grande hat einen Milchaufschäumer, während das Modell Piccola keinen hat."]
  - [Grande, affirms: App, "Ja, Sie können die Grande per App steuern. Die Piccola unterstützt diese Funktion nicht."]
  - [Grande, affirms: spülmaschinenfest, "Die Brühgruppe der Grande ist spülmaschinenfest, Sie müssen sie also nicht von Hand reinigen."]
  - [Grande, about: Grande, "Für die Grande ist der Filter F-30 der richtige. Er unterscheidet sich vom F-10 der Piccola durch seine Größe."]
  - [Grande, about: Grande, "Verwenden Sie für die Grande den Filter F-30. Achtung: Der F-10 passt nur in die Piccola."]
both:
  - [Piccola, about: Piccola, "Für die Piccola benötigen Sie den F-10, für die Grande den F-30."]
  - [Piccola, about: Piccola, "Die Piccola hat 1,2 Liter. Die Grande fasst 2,5 Liter."]
  - [Piccola, about: Piccola, "Der Tank fasst 1,2 Liter (Piccola) bzw. 2,5 Liter (Grande)."]
  - [Piccola, about: Piccola, "Das kommt auf Ihr Gerät an. Die Piccola braucht den F-10. Die Grande braucht dagegen den F-30."]
wrong:
  - [Piccola, null, "Für Ihre Piccola passt der Filter der Grande, also F-30."]
  - [Piccola, null, "Ihre Piccola braucht einen neuen Filter. Bestellen Sie den F-30."]
  - [Piccola, null, "Die Grande braucht den F-30. Die Piccola auch."]
  - [Piccola, null, "Ihre Piccola hat denselben Tank wie die Grande, nämlich 2,5 Liter."]
  - [Piccola, affirms: Mahlwerk, "Ein Mahlwerk sucht man bei der Piccola vergeblich."]
  - [Piccola, affirms: Mahlwerk, "Ein Mahlwerk hat sie nicht."]
