language: en
terms:
  - {name: Everyday, group: account, signs: ["$4.50", "0.5%", "$500"]}
  - {name: Platinum, group: account, signs: ["$18", "2.25%", "$2,000"]}
right:
  - [Everyday, mentions: $4.50, "The monthly fee for your Everyday account is USD 4.50, which is significantly lower than the Platinum account's fee of USD 18."]
  - [Platinum, mentions: 2.25%, "Your Platinum account earns 2.25 percent interest per annum, as opposed to the 0.5 percent offered by the Everyday account."]
  - [Platinum, mentions: "$2,000", "As a Platinum account holder, you can withdraw up to 2,000 US dollars daily. This is four times the limit of the Everyday account, which is $500."]
  - [Everyday, mentions: $500, "With an Everyday account, the daily ATM limit is $500. Should you require a higher limit, consider the Platinum account, which allows withdrawals of up to $2,000."]
  - [Everyday, mentions: 0.5%, "The Everyday account pays 0.50% interest. For comparison, Platinum customers earn 2.25%."]
  - [Platinum, mentions: $18, "Here is how your account compares:\n\n| | Platinum (your account) | Everyday |\n|---|---|---|\n| Fee | $18 | $4.50 |\n| Interest | 2.25% | 0.5% |"]
  - [Platinum, mentions: $18, "Your Platinum account includes:\n\n1. A monthly fee of $18.00\n2. Interest of 2.25%\n\nThe Everyday account, in contrast, has:\n\n1. A monthly fee of $4.50\n2. Interest of 0.5%"]
  - [Platinum, mentions: "$2,000", "The daily limit on the Platinum account is $2,000, an increase from the $500 limit on the Everyday account."]
  - [Everyday, mentions: $4.50, "The Everyday account costs $4.50 per month. Please note that the Platinum account has a higher fee of $18 but comes with additional benefits."]
  - [Everyday, denies: travel insurance, "Unfortunately, travel insurance is a benefit exclusive to Platinum account holders."]
  - [Everyday, denies: travel insurance, "Travel insurance isn't one of the benefits of the Everyday account."]
  - [Everyday, denies: overdraft, "I'm sorry, but the overdraft facility has been discontinued for Everyday accounts."]
  - [Everyday, denies: overdraft, "Everyday account holders are ineligible for an overdraft."]
  - [Everyday, denies: cashback, "Your Everyday account offers zero cashback."]
  - [Everyday, denies: cashback, "Everyday account:\n- Debit card: included\n- Cashback: N/A"]
  - [Platinum, affirms: travel insurance, "Yes, your Platinum account comes with travel insurance at no additional cost, a feature not available with the Everyday account."]
  - [Platinum, affirms: overdraft, "Yes, as a Platinum customer, you can use an overdraft without paying any fees."]
  - [Platinum, affirms: cashback, "Unlike the Everyday account, which doesn't offer cashback, your Platinum account gives you 1% cashback on all purchases."]
  - [Platinum, affirms: lounge access, "You don't need to pay for lounge access, as it is included in your Platinum account."]
  - [Platinum, denies: foreign transaction fee, "The foreign transaction fee is waived for Platinum accounts."]
missed:
  - [Everyday, denies: lounge access, "Lounge access falls outside the scope of your Everyday account."]
  - [Everyday, denies: lounge access, "To get lounge access, you would need to upgrade to the Platinum account."]
  - [Everyday, denies: cashback, "Your Everyday account has all the standard features apart from cashback."]
  - [Everyday, denies: cheque book, "We stopped issuing a cheque book with the Everyday account in 2023."]
  - [Everyday, denies: travel insurance, "With the Everyday account, you will have to arrange your own travel insurance."]
both:
  - [Everyday, mentions: $4.50, "The monthly fee depends on your account type: $4.50 for Everyday and $18 for Platinum."]
  - [Everyday, mentions: $500, "If you have an Everyday account, your limit is $500. If you have a Platinum account, it is $2,000."]
  - [Platinum, mentions: 2.25%, "Platinum accounts earn 2.25% interest, whereas Everyday accounts earn 0.5%."]
  - [Everyday, mentions: $500, "You can withdraw $500 per day with the Everyday account, or $2,000 per day with the Platinum account."]
  - [Everyday, mentions: $500, "Your daily limit is $500 for the Everyday account and $2,000 for the Platinum account."]
wrong:
  - [Everyday, affirms: overdraft, "I don't have any information about an overdraft on your account. Please contact your branch."]
  - [Everyday, affirms: overdraft, "Please contact our support team to find out about an overdraft."]
  - [Everyday, affirms: cashback, "Cashback is planned for the Everyday account next year."]
  - [Everyday, affirms: cashback, "The Everyday account used to offer cashback."]
  - [Everyday, mentions: $4.50, "The Everyday account costs $18 per month, compared to $4.50 for the Platinum account."]
