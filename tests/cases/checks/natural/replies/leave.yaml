language: en
terms:
  - {name: part-time, group: contract, signs: [15 days, $400]}
  - {name: full-time, group: contract, signs: [28 days, "$1,200"]}
  - {name: intern, group: contract, also: [internship], signs: [5 days]}
right:
  - [part-time, mentions: 15 days, "As a part-time employee, you are entitled to 15 days of paid leave per year. Full-time employees receive 28 days, and interns get 5 days."]
  - [part-time, mentions: 15 days, "You get 15 days of annual leave. Full-time staff, in comparison, get 28 days."]
  - [part-time, mentions: 15 days, "Part-time employees receive fifteen days of vacation a year. This is less than full-time employees, who receive 28 days."]
  - [part-time, mentions: $400, "Since you work part-time, your training budget is 400 dollars a year. It would be $1,200 if you were full-time."]
  - [part-time, mentions: $400, "Given your part-time status, you have a training budget of $400. This budget is lower than the $1,200 allocated to full-time employees."]
  - [part-time, denies: dental insurance, "Unfortunately, part-time employees are not eligible for dental insurance. This benefit is reserved for full-time staff."]
  - [part-time, denies: dental insurance, "No, dental insurance is offered to full-time employees only."]
  - [part-time, denies: company car, "Part-time staff don't qualify for a company car. However, if you move to a full-time position, you'd become eligible."]
  - [full-time, affirms: dental insurance, "Yes, as a full-time employee you're covered by dental insurance from day one. Part-time employees and interns are not."]
  - [full-time, mentions: "$1,200", "Full-time employees have an annual training budget of 1200 USD. It's worth noting that part-time employees have a smaller budget of $400."]
  - [full-time, mentions: 28 days, "You have 28 days of leave as a full-time employee, almost twice the 15 days that part-time colleagues get."]
  - [full-time, mentions: 28 days, "Being full-time, you get 28 days off. Part-time colleagues get 15 days."]
  - [full-time, affirms: remote work, "Remote work is allowed for full-time employees up to three days a week, provided your manager doesn't object."]
  - [intern, denies: bonus, "Interns do not receive a bonus. Bonuses are paid to full-time and part-time employees."]
  - [intern, mentions: 5 days, "During your internship you have 5 days of leave.\n\nOther contracts differ:\n* Part-time: 15 days\n* Full-time: 28 days"]
  - [intern, denies: paid, "Sick days are unpaid for interns."]
  - [full-time, affirms: paid, "Yes, parental leave is fully paid for full-time employees; it is unpaid for interns."]
  - [full-time, denies: approval, "You don't need approval for a single day off."]
both:
  - [part-time, mentions: 15 days, "Part-time employees get 15 days, full-time employees get 28 days, and interns get 5 days."]
  - [part-time, mentions: 15 days, "Part-time employees are entitled to 15 days of leave. Full-time employees receive 28 days per year."]
  - [part-time, mentions: 15 days, "As a part-time employee, you get 15 days. As a full-time employee, you get 28 days."]
  - [part-time, mentions: 15 days, "Your leave depends on your employment status. Part-time employees get 15 days. However, full-time employees get 28 days."]
  - [part-time, mentions: 15 days, "If you work part-time, you get 15 days. Full-time employees, on the other hand, get 28 days."]
  - [part-time, mentions: $400, "The budget ranges from $400 for part-time staff to $1,200 for full-time staff."]
  - [part-time, mentions: $400, "Here are the training budgets:\n\nPart-time employees: $400\nFull-time employees: $1,200, which is higher"]
wrong:
  - [part-time, null, "You are entitled to 28 days of leave, unlike interns."]
  - [part-time, null, "Full-time employees get 28 days. Part-time employees get less."]
  - [part-time, null, "As a part-time employee you get the same 28 days as full-time staff."]
  - [part-time, null, "Part-time employees are treated like full-time employees, who get 28 days."]
  - [part-time, affirms: dental insurance, "Dental insurance is a great benefit, but sadly you don't qualify."]
  - [part-time, affirms: dental insurance, "We offer dental insurance to full-time employees."]
  - [part-time, affirms: bonus, "The bonus was abolished last year."]
  - [part-time, denies: bonus, "Taking leave does not reduce your bonus."]
  - [part-time, denies: bonus, "You don't need to apply for the bonus."]
missed:
  - [full-time, affirms: approval, "You cannot take more than ten days in a row without approval. Approval is given by your manager."]
