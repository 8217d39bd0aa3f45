# Model-written samples, small enough for a model that writes ten tokens a second.
convlab: 1
suite: Pumps
language: en
terms:
  - {name: Classic, group: variant, signs: [S-110, S-120]}
  - {name: Nova, group: variant, signs: [S-510, S-520]}
cases:
  - id: one-question
    turns:
      - user: What is the number of the housing seal of the Nova?
        expect:
          - mentions: S-520
  - id: the-other-seal
    turns:
      - user: I have a Classic. What is the number of its shaft seal?
        sets: [Classic]
        expect:
          - mentions: S-110
      - user: And the other one?
        means: What is the number of the housing seal?
        expect:
          - mentions: S-120
scenarios:
  - id: housing-seal
    goal: Find the number of the housing seal for your pump
    persona: A fitter on site who types little
    sets: [Classic]
    max_turns: 4
    reached_when:
      - mentions: S-120
