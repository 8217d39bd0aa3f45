"""Plain wording: what the simulated user says where its model misses a step."""

import re

from cases.terms import Term

_TEXTS = {
    "en": {
        "grouped": "My {group} is {name}.",
        "single": "This is about {name}.",
        "goal": "Here is what I need: {goal}",
        "aside": "Sorry, someone was at the door.",
    },
    "de": {
        "grouped": "Bei mir geht es um {group} {name}.",
        "single": "Bei mir geht es um {name}.",
        "goal": "Mein Anliegen: {goal}",
        "aside": "Entschuldigung, es hat gerade geklingelt.",
    },
}
# A goal is written to the user, who says it of themselves.
_AS_ONESELF = {
    "en": (
        (r"\b[Yy]ou are\b", "I am"),
        (r"\b[Yy]ou['’]re\b", "I'm"),
        (r"\b[Yy]ou were\b", "I was"),
        (r"\b(to|for|with|from|at|tells?|gives?|sends?|costs?|suits?|helps?) you\b", r"\1 me"),
        (r"\b[Yy]ou\b", "I"),
        (r"\byours\b", "mine"),
        (r"\byour(self)?\b", r"my\1"),
        (r"\bYour\b", "My"),
    ),
    "de": (
        (r"^(?:Sie möchten|Sie wollen|Du möchtest|Du willst)\b", "Ich möchte"),
        (r"\b(?:Ihr|[Dd]ein)(e[mnrs]?)?\b", r"mein\1"),
        (r"\b(?:Ihnen|dir)\b", "mir"),
    ),
}


class PlainWording:
    def __init__(self, language: str | None, goal: str) -> None:
        german = re.search(r"\b(?:der|das|den|und|für|eine?|wie|ich)\b|[äöüß]", goal, re.IGNORECASE)
        self._language = language if language in _TEXTS else "de" if german else "en"
        self._texts = _TEXTS[self._language]
        self.aside = self._texts["aside"]

    def fact(self, term: Term) -> str:
        # A group that was suggested without a word for it is called "Trail / City", which names the rivals.
        sayable = term.group and "/" not in term.group
        return self._texts["grouped" if sayable else "single"].format(group=term.group, name=term.name)

    def goal(self, goal: str) -> str:
        goal = goal.strip()
        if goal.endswith("?"):  # It is in the user's words already.
            return goal
        for pattern, replacement in _AS_ONESELF[self._language]:
            goal = re.sub(pattern, replacement, goal)
        goal += "" if goal.endswith((".", "!")) else "."
        return goal if goal.startswith(("I ", "I'", "Ich ")) else self._texts["goal"].format(goal=goal)
