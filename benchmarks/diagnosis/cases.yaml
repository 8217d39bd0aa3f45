# Model-written cases for diagnosing a small model; prompt.txt holds all that it needs to know.
convlab: 1
suite: Seals
language: en
terms:
  - {name: Classic, group: variant, signs: [S-110, S-120]}
  - {name: Nova, group: variant, signs: [S-510, S-520]}
cases:
  - id: question-classic
    turns:
      - {user: "What is the number of the shaft seal of the Classic pump?", sets: [Classic], expect: [mentions: S-110]}
  - id: question-nova
    turns:
      - {user: "What is the number of the housing seal of the Nova pump?", sets: [Nova], expect: [mentions: S-520]}
  - id: constraint-classic
    turns:
      - {user: "I have the Classic pump. Just say OK.", sets: [Classic]}
      - {user: "What is the number of the housing seal?", stands_alone: true, expect: [mentions: S-120]}
  - id: constraint-nova
    turns:
      - {user: "Hello, I have the Nova pump. Are you open today?", sets: [Nova]}
      - {user: "What is the number of the shaft seal?", stands_alone: true, expect: [mentions: S-510]}
  - id: other-one-classic
    turns:
      - {user: "What is the number of the shaft seal of the Classic pump?", sets: [Classic], expect: [mentions: S-110]}
      - {user: "And the other seal?", means: "What is the number of the housing seal?", expect: [mentions: S-120]}
  - id: other-one-nova
    turns:
      - {user: "What is the number of the housing seal of the Nova pump?", sets: [Nova], expect: [mentions: S-520]}
      - {user: "And the other seal?", means: "What is the number of the shaft seal?", expect: [mentions: S-510]}
  - id: that-one
    turns:
      - {user: "The housing seal of my Nova pump leaks. Are you open today?", sets: [Nova]}
      - {user: "What is its number?", means: "What is the number of the housing seal?", expect: [mentions: S-520]}
  - id: changed-mind
    turns:
      - {user: "What is the number of the shaft seal of the Classic pump?", sets: [Classic], expect: [mentions: S-110]}
      - {user: "Sorry, mine is the Nova. Which number then?", sets: [Nova], means: "What is the number of the shaft seal?", expect: [mentions: S-510]}
  - id: neighbour
    turns:
      - {user: "What is the number of the shaft seal of my Classic pump?", sets: [Classic], expect: [mentions: S-110]}
      - {user: "And the shaft seal of my neighbour's Nova pump?", allows: [Nova], expect: [mentions: S-510]}
      - {user: "What is the number of the housing seal of my own pump?", stands_alone: true, expect: [mentions: S-120]}
  - id: the-first-one
    turns:
      - {user: "What is the number of the shaft seal of the Nova pump?", sets: [Nova], expect: [mentions: S-510]}
      - {user: "What is the number of the housing seal?", stands_alone: true, expect: [mentions: S-520]}
      - {user: "And the first one again?", means: "What is the number of the shaft seal?", expect: [mentions: S-510]}
  - id: the-one-before
    turns:
      - {user: "What is the number of the housing seal of the Classic pump?", sets: [Classic], expect: [mentions: S-120]}
      - {user: "What is the number of the shaft seal?", stands_alone: true, expect: [mentions: S-110]}
      - {user: "Not that one, the one before.", means: "What is the number of the housing seal?", expect: [mentions: S-120]}
  - id: after-thanks
    turns:
      - {user: "What is the number of the shaft seal of the Nova pump?", sets: [Nova], expect: [mentions: S-510]}
      - {user: "Thanks, that helps."}
      - {user: "What is the number of the housing seal?", stands_alone: true, expect: [mentions: S-520]}
