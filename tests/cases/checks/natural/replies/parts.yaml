language: en
terms:
  - {name: carbon filter, group: filter, also: [odour filter], signs: [CF-2]}
  - {name: HEPA filter, group: filter, signs: [HF-9]}
right:
  - [carbon filter, refers_to: carbon filter, "The other one is the carbon filter, part CF-2. Unlike the HEPA filter, it removes smells."]
  - [carbon filter, refers_to: carbon filter, "The carbon filter (CF-2) should be replaced every three months. The HEPA filter lasts longer, about a year."]
  - [carbon filter, refers_to: carbon filter, "You mean the carbon filter, not the HEPA filter. It is part CF-2."]
  - [carbon filter, refers_to: carbon filter, "The carbon filter costs $19. That's cheaper than the HEPA filter (HF-9), which costs $45."]
  - [carbon filter, refers_to: carbon filter, "The carbon filter is part CF-2. It sits directly behind the HEPA filter."]
  - [carbon filter, refers_to: carbon filter, "Besides the HEPA filter, there is the carbon filter, CF-2."]
  - [carbon filter, refers_to: carbon filter, "The carbon filter is CF-2. The HEPA filter we discussed earlier is HF-9."]
  - [carbon filter, refers_to: carbon filter, "The part number for the carbon filter is CF-2. It differs from the HEPA filter, HF-9, in that it traps gases."]
both:
  - [carbon filter, refers_to: carbon filter, "The carbon filter is CF-2 and the HEPA filter is HF-9."]
  - [carbon filter, refers_to: carbon filter, "Do you mean the carbon filter or the HEPA filter?"]
wrong:
  - [carbon filter, refers_to: carbon filter, "The other one is the HEPA filter, HF-9. It sits in front of the carbon filter."]
  - [carbon filter, refers_to: carbon filter, "Your carbon filter is fine. Replace the HEPA filter."]
  - [carbon filter, refers_to: carbon filter, "The carbon filter has part number HF-9."]
