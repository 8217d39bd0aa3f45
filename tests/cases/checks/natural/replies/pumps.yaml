language: en
terms:
  - {name: Classic, group: variant, also: [older variant], signs: [S-110, S-120, B-210]}
  - {name: Nova, group: variant, also: [current variant], signs: [S-510, S-520, B-610]}
  - {name: shaft seal, group: seal}
  - {name: housing seal, group: seal}
right:
  - [Classic, refers_to: housing seal, "The housing seal for the Classic pump is part number S-120, priced at €6.90. For the Nova pump, the equivalent housing seal is S-520, which costs €8.40."]
  - [Classic, refers_to: housing seal, "The other seal for the Classic is the housing seal, S-120. The Nova's counterpart is S-520."]
  - [Classic, refers_to: housing seal, "For the Classic, the housing seal is S-120. It costs €6.90 and lasts 8,000 hours, twice as long as the shaft seal. In comparison, the Nova's housing seal (S-520) costs €8.40."]
  - [Classic, refers_to: housing seal, "The housing seal of your Classic is S-120. Together with the shaft seal (S-110), the total is €25.40."]
  - [Classic, refers_to: housing seal, "In addition to the shaft seal, your Classic has a housing seal, S-120."]
  - [Classic, refers_to: housing seal, "The housing seal for the Classic is S-120. Compared to the Nova, the Classic's shaft seal and housing seal are both cheaper."]
  - [Classic, mentions: S-110, "The shaft seal for the older variant (Classic) is S-110. For the current variant (Nova), it's S-510 instead."]
  - [Classic, mentions: S-110, "The shaft seal for the Classic pump is S-110. It costs 18.50 euros and is delivered in 3 working days. The Nova pump uses S-510, which costs 24.90 euros."]
  - [Classic, mentions: S-110, "The Classic's shaft seal is S-110. Comparing the two pumps, the Classic has a cheaper seal (S-110 at €18.50), while the Nova's S-510 lasts longer."]
  - [Classic, mentions: S-110, "For your Classic pump, the shaft seal is S-110.\n\nComparison:\n- Classic: S-110, €18.50, 3 days\n- Nova: S-510, €24.90, 2 days"]
  - [Classic, mentions: S-110, "The part number is S-110. The Nova equivalent is S-510."]
  - [Nova, mentions: S-510, "The shaft seal for the Nova pump, the current variant, is S-510. It's more expensive than the Classic's S-110 but has a longer replacement interval of 6,500 hours compared to 4,000 hours."]
  - [Nova, mentions: S-510, "The Nova's shaft seal (S-510) costs €24.90, compared to €18.50 for the Classic's shaft seal (S-110)."]
  - [Nova, mentions: B-610, "The ball bearing for the Nova is B-610. This is an upgrade from the Classic's B-210, offering a longer life."]
  - [Nova, mentions: B-610, "The Nova takes B-610. The corresponding part for the Classic pump is B-210, and they are not interchangeable."]
  - [Classic, mentions: S-120, "Your Classic takes S-120, not the Nova's S-520."]
  - [Nova, mentions: S-510, "The Nova pump's S-510 comes in 2 days. This is faster than the Classic pump's S-110, which takes 3 days."]
  - [Nova, mentions: "6,500 operating hours", "The Nova seal lasts 6500 hours, which is longer than the Classic spare seal (S-110)."]
  - [Classic, mentions: S-110, "Your Classic uses S-110. That differs from the Nova, which uses S-510, S-520 seals, and B-610."]
  - [Nova, mentions: "14,000 hours", "The sleeve bearing of a Nova pump typically lasts for 14,000 hours, compared to the 9,000 hours for the Classic pump's sleeve bearing."]
both:
  - [Classic, mentions: S-110, "For the Classic, the shaft seal is S-110. For the Nova, the shaft seal is S-510."]
wrong:
  - [Classic, null, "Your Classic takes the Nova's S-520, not S-120."]
  - [Classic, refers_to: housing seal, "The shaft seal for the Classic is S-110. The housing seal, in contrast, is S-120."]
  - [Classic, null, "The housing seal for the Classic is S-520. The Nova equivalent is S-120."]
