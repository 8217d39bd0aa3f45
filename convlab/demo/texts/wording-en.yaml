# Model-written. Every `heard` is a regular expression that matches whole words in any letter case.
digits: ",."
for_pump: " for the {pump}"
pumps:
  Classic:
    also: [older variant, older pump, older model, older one, old pump]
    heard: classics?|(?:old|older|previous|earlier) (?:variant|pump|model|version|one)
  Nova:
    also: [current variant, newer pump, current model, newer one, new pump]
    heard: novas?|(?:current|newer|latest) (?:variant|pump|model|version|one)|new (?:variant|pump|model|version)
parts:
  shaft: {name: shaft seal, the: the shaft seal, heard: shaft}
  housing: {name: housing seal, the: the housing seal, also: [O-ring], heard: "housing|o.?rings?"}
  ball: {name: ball bearing, the: the ball bearing, heard: ball}
  sleeve: {name: sleeve bearing, the: the sleeve bearing, also: [bushing], heard: "sleeve|bushings?"}
  inlet: {name: inlet valve, the: the inlet valve, heard: inlet|intake}
  outlet: {name: outlet valve, the: the outlet valve, heard: outlet}
  coarse: {name: coarse strainer, the: the coarse strainer, heard: coarse}
  fine: {name: fine strainer, the: the fine strainer, heard: "fine (?:strainers?|filters?|one)"}
families:
  seal: {name: seal, plural: seals, other: the other one, it: it, heard: "seals?|gaskets?"}
  bearing: {name: bearing, plural: bearings, other: the other one, it: it, heard: "bearings?"}
  valve: {name: valve, plural: valves, other: the other one, it: it, heard: "valves?"}
  strainer: {name: strainer, plural: strainers, other: the other one, it: it, heard: "strainers?|filters?"}
facts:
  number:
    heard: numbers?|part no|codes?|sku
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
    heard: prices?|costs?|how much|expensive|charge|pay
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
    heard: deliver\w*|in stock|available|arrives?|lead time|how (?:soon|fast|quickly)|when (?:can|could|would) \w+ (?:get|have|ship)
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
    heard: how often|intervals?|lasts?(?= ?[?.]|$)|how long does|service life|lifetime|due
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
    heard: torque|tighten\w*|how tight
    name: torque
    value: ""
    answer: "my catalogue has no tightening torque for {part} ({number}). Please see the workshop manual."
    title: "Tightening torque of the {part}, {pump}"
    questions:
      - What is the tightening torque of {part}{pump}?
      - How tight should {part}{pump} be?
topics:
  hours:
    heard: open|opening|close|closing
    answer: The parts desk is open Monday to Friday from 8 to 17.
    question: When is your parts desk open?
    expect: Monday to Friday
  returns:
    heard: 'returns?|send \w+(?: \w+){0,3} back|refund'
    answer: You can return unused parts within 30 days.
    question: Can I send an unused part back?
    expect: 30 days
  warranty:
    heard: warranty|guarantee
    answer: All spare parts come with a warranty of 24 months.
    question: How long is the warranty on spare parts?
    expect: 24 months
  payment:
    heard: invoice|payment|card|paypal|how (?:do|can) i pay
    answer: You can pay by invoice or by credit card.
    question: Which ways of payment do you accept?
    expect: invoice
  shipping:
    heard: shipping|postage|abroad
    answer: We ship across Europe, and shipping is free on orders above 50 euros.
    expect: 50 euros
  ordering:
    heard: (?:please|to|i'll|i will|you|i) order|order (?:it|them|both|one|two)|buy
    answer: I cannot place orders myself. Give the part number to our parts desk and they will send it out.
  identify:
    heard: difference|(?:which|what) (?:pump|variant|model)s? (?:do|is|are|have)|tell them apart
    answer: The type plate beside the motor names your pump. The two variants share no spare parts.
  self:
    heard: who are you|are you (?:a|an|real|human)|your name
    answer: I am a rule-based sample assistant. I look up spare parts in a small catalogue.
pointers:
  other: other(?! (?:pump|variant|model|day|thing|question)s?)
  first: (?:the|that) (?:first|former)(?! time)
  second: (?:the|that) (?:second|latter)
heard:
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
