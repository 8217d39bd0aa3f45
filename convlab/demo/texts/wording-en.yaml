# Model-written. Every `pattern` and cue is a regular expression that matches whole words in any letter case.
digits: ",."
for_pump: " for the {pump}"
pumps:
  Classic:
    also: [older variant, older pump, older model, older one, old pump]
    pattern: classics?|(?:old|older|previous|earlier) (?:variant|pump|model|version|one)
  Nova:
    also: [current variant, newer pump, current model, newer one, new pump]
    pattern: novas?|(?:current|newer|latest) (?:variant|pump|model|version|one)|new (?:variant|pump|model|version)
parts:
  shaft: {name: shaft seal, the: the shaft seal, pattern: shaft}
  housing: {name: housing seal, the: the housing seal, also: [O-ring], pattern: "housing|o.?rings?"}
  ball: {name: ball bearing, the: the ball bearing, pattern: ball}
  sleeve: {name: sleeve bearing, the: the sleeve bearing, also: [bushing], pattern: "sleeve|bushings?"}
  inlet: {name: inlet valve, the: the inlet valve, pattern: inlet|intake}
  outlet: {name: outlet valve, the: the outlet valve, pattern: outlet}
  coarse: {name: coarse strainer, the: the coarse strainer, pattern: coarse}
  fine: {name: fine strainer, the: the fine strainer, pattern: "fine (?:strainers?|filters?|one)"}
families:
  seal: {name: seal, plural: seals, other: the other one, it: it, pattern: "seals?|gaskets?"}
  bearing: {name: bearing, plural: bearings, other: the other one, it: it, pattern: "bearings?"}
  valve: {name: valve, plural: valves, other: the other one, it: it, pattern: "valves?"}
  strainer: {name: strainer, plural: strainers, other: the other one, it: it, pattern: "strainers?|filters?"}
facts:
  number:
    pattern: numbers?|part no|codes?|sku
    name: number
    value: "{}"
    answer: "{part} has the part number **{value}**."
    title: "Number of the {part}, {pump}"
    questions:
      - What is the number of {part}{pump}?
      - I need the part number of {part}{pump}.
      - Under which number do I order {part}{pump}?
      - Could you look up the order code of {part}{pump}?
  price:
    pattern: prices?|costs?|how much|expensive|charge|pay
    name: price
    value: "{:.2f}"
    answer: "{part} ({number}) costs **{value} euros**."
    title: "Price of the {part}, {pump}"
    questions:
      - How much is {part}{pump}?
      - What do you charge for {part}{pump}?
      - I need a price for {part}{pump}, please.
      - What would {part}{pump} cost me?
  delivery:
    pattern: deliver\w*|in stock|available|arrives?|lead time|how (?:soon|fast|quickly)|when (?:can|could|would) \w+ (?:get|have|ship)
    name: delivery time
    value: "{} working days"
    answer: "{part} ({number}) is {stock} and arrives in **{value}**."
    title: "Delivery time of the {part}, {pump}"
    questions:
      - How soon can you deliver {part}{pump}?
      - Is {part}{pump} in stock, and when would it arrive?
      - What is the lead time on {part}{pump}?
      - When could I have {part}{pump}?
  interval:
    pattern: how often|intervals?|lasts?(?= ?[?.]|$)|how long does|service life|lifetime|due
    name: interval
    value: "{:,} operating hours"
    answer: "{part} ({number}) should be replaced every **{value}**."
    title: "Service interval of the {part}, {pump}"
    questions:
      - How often should I replace {part}{pump}?
      - What is the service interval of {part}{pump}?
      - How long does {part}{pump} last?
      - After how many hours is {part}{pump} due?
  torque:
    pattern: torque|tighten\w*|how tight
    name: torque
    value: ""
    answer: "my catalogue has no tightening torque for {part} ({number}). Please see the workshop manual."
    title: "Tightening torque of the {part}, {pump}"
    questions:
      - What is the tightening torque of {part}{pump}?
      - How tight should {part}{pump} be?
topics:
  hours:
    pattern: open|opening|close|closing
    answer: The parts desk is open Monday to Friday from 8 to 17.
    question: When is your parts desk open?
    expect: Monday to Friday
  returns:
    pattern: 'returns?|send \w+(?: \w+){0,3} back|refund'
    answer: You can return unused parts within 30 days.
    question: Can I send an unused part back?
    expect: 30 days
  warranty:
    pattern: warranty|guarantee
    answer: All spare parts come with a warranty of 24 months.
    question: How long is the warranty on spare parts?
    expect: 24 months
  payment:
    pattern: invoice|payment|card|paypal|how (?:do|can) i pay
    answer: You can pay by invoice or by credit card.
    question: Which ways of payment do you accept?
    expect: invoice
  shipping:
    pattern: shipping|postage|abroad
    answer: We ship across Europe, and shipping is free on orders above 50 euros.
    expect: 50 euros
  ordering:
    pattern: (?:please|to|i'll|i will|you|(?<!number do )i) order|(?<!number do i )order (?:it|them|both|one|two)|buy
    answer: I cannot place orders myself. Give the part number to our parts desk and they will send it out.
  identify:
    pattern: difference|(?:which|what) (?:pump|variant|model)s? (?:do|is|are|have)|tell them apart
    answer: The type plate beside the motor names your pump. The two variants share no spare parts.
  self:
    pattern: who are you|are you (?:a|an|real|human)|your name
    answer: I am a rule-based sample assistant. I look up spare parts in a small catalogue.
pointers:
  other: other(?! (?:pump|variant|model|day|thing|question)s?)
  first: (?:the|that) (?:first|former)(?! time)
  second: (?:the|that) (?:second|latter)
cues:
  somebody_else: >-
    (?:neighbou?r|colleague|friend|brother|sister|boss|father|mother|someone|somebody)s?(?:'s)?
    (?:\w+ ){0,4}?(?:(?:has|have|had|owns?|runs?|uses?|got|bought|is|swears by|likes?) (?:the |an? )?)?(?:classic|nova|(?:older|old|current|newer|new) \w+)
  ruled_out: '(?:not|\w+n''t(?: have| mean)?|instead of|rather than|no longer have) (?:for )?(?:the|an?) \w+|not (?:classic|nova)'
  other_pump: other (?:pump|variant|model)
  several: seals|bearings|valves|strainers|filters|gaskets
  both: both|each|the two
  thanks: thanks?|cheers|bye|goodbye
  greeting: hi|hello|hey|good (?:morning|afternoon|evening)|help
  question: what|which|how|why|who|where|can you|could you|do you|tell me
replies:
  help: >-
    I can look up our pumps' seals, bearings, valves and strainers: part numbers, prices, delivery times and
    service intervals. Tell me which pump you have and which part you need.
  which_part: Which part do you mean? I have seals, bearings, valves and strainers.
  which_pump: Which pump do you have, the Classic or the Nova?
  pump_noted: Noted, you have the {pump}. Tell me which part you need.
  welcome: You are welcome.
  noted: All right. I am here when you need a part.
  still: All right. I will keep answering for your {pump}.
  listing: There are two {family}, {first} and {second}.
  for_pump: "For your {pump}: {answer}"
  you_mean: I take that to mean {part}. {answer}
  in_stock: in stock
  to_order: made to order
  not_an_assistant: I am the sample simulated user. Choose me as the user when you explore a scenario.
user:
  greeting: [Hello., Hi there., Good morning., ""]
  pump: ["I have the {pump}.", "Mine is the {pump}.", "This is about our {pump}.", "We run the {pump}."]
  listing: ["Which {family} does it have?", "What {family} do you carry for it?"]
  listing_terse: ["which {family}?"]
  other: ["And {other}?", "What about {other}?", "Okay, and {other}?"]
  other_terse: ["and {other}?", "{other}?"]
  instead: ["Sorry, forget that.", "Wait, that is the wrong part.", "No, I changed my mind."]
  digression:
    - When is your parts desk open, by the way?
    - My neighbour says these pumps run for ever.
    - It has been raining here all week.
    - Can I pay by invoice?
    - Is there a warranty, by the way?
    - Sorry, someone was at the door.
  farewell: ["Thanks, that is all I need.", "Great, thank you.", Thanks. Goodbye.]
  farewell_terse: [thanks]
