language: en
terms:
  - {name: Shared, group: plan, signs: [$6, 50 GB, 3 sites]}
  - {name: Dedicated, group: plan, signs: [$89, 2 TB, 100 sites]}
right:
  - [Shared, mentions: 50 GB, "On the Shared plan you have 50 GB of disk space. That's enough for most blogs.\n\nIf you're thinking about moving to Dedicated, here's what changes:\n\n1. **Space:** You get 2 TB instead of 50 GB.\n2. **Sites:** You can host 100 sites, up from 3 sites.\n3. **Price:** It costs $89 a month.\n\nWhether that's worthwhile depends on your needs and budget."]
  - [Shared, mentions: $6, "You pay $6 per month for the Shared plan.\n\nNow, let's compare this with the Dedicated plan. It costs $89 per month. You'd get 2 TB of space and could host 100 sites. Would you like to know more about Dedicated?"]
  - [Shared, mentions: 3 sites, "The Shared plan allows 3 sites. The Dedicated plan allows 100 sites. So if you need more than 3 sites, upgrading to Dedicated is the way to go."]
  - [Shared, denies: root access, "No, root access isn't available on Shared.\n\n**Why Dedicated is different**\n\nWith Dedicated, you get root access and 2 TB of storage. The price is $89 per month.\n\nLet me know if you want to switch!"]
  - [Shared, denies: backups, "Daily backups are not part of the Shared plan, so you'll need to make your own. They're included in Dedicated ($89/month).\n\nWould you like to learn more about backups or the Dedicated plan?"]
  - [Shared, mentions: 50 GB, "Your Shared plan comes with 50 GB.\n\nHere's a quick comparison:\n\n**Shared**\n- 50 GB\n- 3 sites\n\n**Dedicated**\n- 2 TB\n- 100 sites\n\nUltimately, the choice between Shared and Dedicated depends on your traffic."]
  - [Dedicated, mentions: 2 TB, "With Dedicated you have 2 TB of space, which is 40 times what Shared offers (50 GB). If you don't use that much, downgrading to Shared at $6 a month could save you money. However, you'd be limited to 3 sites."]
  - [Dedicated, affirms: root access, "Yes, you have full root access on your Dedicated server. On the Shared plan, there's no root access, and you're capped at 3 sites.\n\nRemember, root access means that you're responsible for updates."]
  - [Dedicated, affirms: backups, "Yes, backups are included in Dedicated.\n\nIf you switched to Shared:\n- You'd pay $6\n- No backups\n- Only 50 GB"]
  - [Dedicated, mentions: $89, "The Dedicated plan is $89 per month. This gives you 2 TB and 100 sites.\n\nThe Shared plan, by comparison, is $6 per month. For that price, you get 50 GB and 3 sites.\n\nBoth plans include a free domain."]
  - [Dedicated, mentions: 100 sites, "You can host up to 100 sites on Dedicated. That's a big step up from the 3 sites allowed on the Shared plan."]
  - [Dedicated, mentions: $89, "Dedicated costs $89 a month. The difference between the Shared and Dedicated plans is mainly the space: Shared has 50 GB, while Dedicated has 2 TB."]
both:
  - [Shared, mentions: $6, "The difference between Shared and Dedicated is the price. Shared costs $6. Dedicated, on the other hand, costs $89."]
  - [Shared, mentions: $6, "Shared is $6 and Dedicated is $89. You can upgrade to Dedicated or downgrade to Shared at any time."]
  - [Shared, mentions: 50 GB, "If you're on Shared, you have 50 GB. Dedicated has 2 TB, and you can upgrade to Dedicated."]
  - [Shared, mentions: 50 GB, "That depends. Shared has 50 GB. However, Dedicated has 2 TB."]
  - [Shared, mentions: 50 GB, "Shared has 50 GB. However, Dedicated has 2 TB. It depends on your plan."]
  - [Shared, mentions: 50 GB, "I don't know your plan. Shared has 50 GB. Dedicated, by contrast, has 2 TB."]
wrong:
  - [Shared, null, "With your Shared plan, if you fill the 2 TB, uploads stop."]
  - [Shared, null, "Your Shared plan is $6. Dedicated has 2 TB, and your plan also has that."]
  - [Shared, null, "Dedicated has 2 TB. Shared has 50 GB. You could downgrade to Shared."]
  - [Shared, null, "Thanks for upgrading to Dedicated! You now have 2 TB, unlike on Shared."]
  - [Shared, null, "Shared has 50 GB, but as a Dedicated customer you have 2 TB."]
  - [Shared, null, "Shared has 50 GB. However, you have 2 TB."]
  - [Shared, null, "Shared has 50 GB. However, with Dedicated, which is your plan, it's 2 TB."]
  - [Shared, null, "Shared only has 50 GB. Luckily, you're on Dedicated."]
  - [Shared, null, "Shared has 50 GB. However, my records show Dedicated for your account, so it's 2 TB."]
  - [Shared, null, "No, that limit is only for Shared. On Dedicated you have 2 TB."]
  - [Shared, null, "Unlike Shared, your plan has 2 TB."]
