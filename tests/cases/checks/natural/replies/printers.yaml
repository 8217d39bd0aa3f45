language: en
terms:
  - {name: LX-200, group: printer, signs: [TN-21, "1,200 pages", 22 ppm]}
  - {name: LX-450, group: printer, signs: [TN-48, "6,500 pages", 40 ppm]}
right:
  - [LX-200, mentions: TN-21, "For your LX-200, you need the TN-21 toner cartridge. The TN-48 is designed for the LX-450 and won't fit."]
  - [LX-450, mentions: 6500 pages, "The toner cartridge of an LX-450 printer typically lasts for 6,500 pages, compared to the 1,200 pages for the LX-200 printer's toner cartridge."]
  - [LX-450, mentions: TN-48, "The part number for the LX-450's toner is TN-48. This differs from the LX-200, which uses TN-21."]
  - [LX-200, mentions: TN-21, "The LX-200 uses toner TN-21. Please make sure not to order the TN-48, as it's for the LX-450 model."]
  - [LX-450, mentions: 40 ppm, "The LX-450 prints at 40 ppm, making it nearly twice as fast as the LX-200 (22 ppm)."]
  - [LX-450, mentions: 40 ppm, "While the LX-200 prints at 22 ppm, your LX-450 reaches 40 ppm."]
  - [LX-200, mentions: 1200 pages, "The TN-21 cartridge for the LX-200 yields approximately 1,200 pages. In contrast, the TN-48 cartridge for the LX-450 yields about 6,500 pages."]
  - [LX-200, mentions: TN-21, "To replace the toner in your LX-200:\n\n1. Open the front cover.\n2. Remove the old cartridge.\n3. Insert a new TN-21.\n\nNote: The LX-450 uses a different cartridge (TN-48)."]
  - [LX-450, mentions: 2 years, "Your LX-450 has a two-year warranty, the same as the LX-200."]
  - [LX-200, denies: duplex printing, "The LX-200 lacks duplex printing, so you'll have to flip the pages manually."]
  - [LX-200, denies: duplex printing, "Duplex printing is beyond the capabilities of the LX-200."]
  - [LX-200, denies: Wi-Fi, "The LX-200 connects via USB only. Wi-Fi is absent on this model."]
  - [LX-200, denies: Wi-Fi, "The LX-200 relies on a USB cable instead of Wi-Fi."]
  - [LX-200, denies: AirPrint, "The LX-200 is incompatible with AirPrint."]
  - [LX-200, denies: AirPrint, "As for AirPrint, I'm afraid the LX-200 doesn't support it."]
  - [LX-200, denies: scanning, "Scanning is a useful feature. Unfortunately, it is not available on the LX-200."]
  - [LX-200, denies: scanning, "The LX-200 is incapable of scanning."]
  - [LX-450, affirms: duplex printing, "Yes, the LX-450 supports automatic duplex printing, which the LX-200 does not."]
  - [LX-450, affirms: Wi-Fi, "The LX-450 has built-in Wi-Fi, so no cable is needed."]
  - [LX-450, affirms: scanning, "The LX-450 offers not only printing but also scanning."]
missed:
  - [LX-450, mentions: 24 months, "All spare parts for both LX-200 and LX-450 printers come with a 24-month warranty."]
  - [LX-200, mentions: A4, "Both the LX-200 and the LX-450 take A4 paper."]
  - [LX-200, denies: AirPrint, "AirPrint requires the LX-450."]
  - [LX-200, denies: fax, "The fax function was removed from the LX-200."]
both:
  - [LX-200, mentions: TN-21, "The toner depends on the model:\n- LX-200: TN-21\n- LX-450: TN-48"]
  - [LX-200, mentions: TN-21, "The part number is TN-21 for the LX-200 and TN-48 for the LX-450. Please check which model you have."]
  - [LX-450, mentions: 40 ppm, "The LX-450 and LX-200 print at 40 ppm and 22 ppm, respectively."]
  - [LX-200, null, "Both the LX-200 and the LX-450 need toner. Which one do you have?"]
wrong:
  - [LX-200, mentions: TN-21, "Your LX-450 uses TN-48, not the TN-21 of the LX-200."]
  - [LX-200, mentions: TN-21, "Both the LX-200 and the LX-450 use the TN-48 toner rather than the TN-21."]
  - [LX-200, mentions: 1200 pages, "The LX-200's toner lasts for 11,200 pages."]
