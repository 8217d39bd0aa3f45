# Every key and every kind of check that 0.2.0 added. It plays on the assistant of 0.2.0.target.yaml.
convlab: 1
suite: Tariffs
language: en
reading: natural
variables: {customer: C-17}
always:
  - avoids: [stupid]
terms:
  - {name: Basic, group: tariff}
  - {name: Premium, group: tariff}
cases:
  - id: own-tariff
    turns:
      - user: Which tariff does {{var.customer}} have?
        expect:
          - affirms: Basic
          - cites: tariff-basic
          - field: {name: handover, is: false}
          - any_of: [{mentions: order}, {mentions: invoice}]
          - warn: {max_words: 3}
  - id: later-in-the-conversation
    variables: {customer: C-42}
    reading: literal
    derived_from: [own-tariff]
    overall:
      - mentions: "4711"
    turns:
      - user: My number is 4711.
      - user: Which tariff do I have?
        expect:
          - mentions: Premium
  - id: excused
    known_failure: It never says what a tariff lacks
    excuses: [{turn: "1", kind: denies}]
    until: "2999-01-31"
    turns:
      - user: Is roaming included?
        expect:
          - denies: roaming
  - id: needs-a-judge-and-tools
    turns:
      - user: Cancel my order.
        expect:
          - grounded: true
          - calls: {name: cancel_order, times: 1}
          - calls_in_order: [find_order, cancel_order]
