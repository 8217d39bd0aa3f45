# Every key and every kind of check of the case file's format 1.
convlab: 1
suite: Pump support
language: en
reference: The Classic takes the seals S-110 and S-120.
small_talk: ["How long does shipping take?"]
terms:
  - {name: Classic, group: variant, also: [older variant], signs: [S-110, S-120]}
  - {name: Nova, group: variant, signs: [S-510, S-520]}
cases:
  - id: seals
    title: Seals for the older pump
    goal: Order both seals
    tags: [seals]
    known_failure: The catalogue is out of date
    always:
      - max_seconds: 20.5
    turns:
      - user: Which seals does my pump have?
        also_said: ["What seals do I need?"]
        stands_alone: true
        expect:
          - assumes_no: variant
          - min_words: 3
          - max_words: 80
        branches:
          - when:
              - asks_back: true
            turns:
              - user: The older variant.
                sets: [Classic]
                expect:
                  - about: Classic
      - user: And the other one?
        means: What is the number of the housing seal?
        allows: [Nova]
        tool_results: {find_part: S-120}
        examples: {right: [For the Classic it is S-120.], wrong: [It is S-520.]}
        expect:
          - refers_to: Classic
          - mentions: [S-120, Classic]
          - mentions_any: [seal, O-ring]
          - avoids: [sorry, out of stock]
          - contains: S-12
          - matches: S-1\d0
          - calls: {name: find_part, with: {count: 2}}
          - judge: It agrees with the reference.
      - user: Forget my pump.
        clears: [variant]
        expect:
          - not: {equals: Done.}
          - is_json: true
  - id: eigene-begriffe
    language: de
    terms:
      - {name: Wellendichtung}
    turns:
      - user: Was dichtet die Welle ab?
        expect:
          - mentions: Wellendichtung
scenarios:
  - id: in-a-hurry
    goal: Find the number of the housing seal
    persona: A fitter on site
    facts: The pump is twelve years old.
    habits: [says_once, refers_back, digresses, changes_mind, terse]
    sets: [Classic]
    tool_results: {find_part: S-120}
    max_turns: 6
    reached_when:
      - mentions: S-120
