"""Small shops with their cases, and assistants that serve them well but for one planted fault."""

import itertools
import random
from dataclasses import dataclass

from cases.script import Case
from cases.services.drafts import create_case
from cases.services.versions import freeze
from cases.transcript import Reply
from runs.engine.play import play
from runs.engine.scripted import ScriptedUser
from tests.support import chat as chat_api
from tests.support import making


@dataclass(frozen=True)
class Shop:
    """Two variants, two parts, and a number for each pair. The first variant is what is assumed."""

    language: str
    variants: tuple
    nickname: str  # Another name of the second variant.
    parts: tuple
    letter: str

    def number(self, variant, part):
        return f"{self.letter}-{'51'[self.variants.index(variant)]}{self.parts.index(part) + 1}0"

    @property
    def terms(self):
        variants = [
            {
                "name": variant,
                "group": "variant",
                "signs": [self.number(variant, part) for part in self.parts],
            }
            for variant in self.variants
        ]
        variants[1]["also"] = [self.nickname]
        return [*variants, *({"name": part, "group": "part"} for part in self.parts)]


PUMPS = Shop("en", ("Nova", "Classic"), "older variant", ("shaft seal", "housing seal"), "S")
SHOPS = [
    PUMPS,
    Shop("en", ("Urban", "Trekking"), "touring bike", ("front brake", "rear brake"), "B"),
    Shop("en", ("Premium", "Basic"), "small plan", ("dental cover", "travel cover"), "P"),
    Shop("de", ("Neo", "Altbau"), "ältere Ausführung", ("Vorlaufventil", "Rücklaufventil"), "V"),
    Shop("de", ("Kombi", "Limousine"), "kurze Bauform", ("Ölfilter", "Luftfilter"), "F"),
]
SAYS = {
    "en": {
        "have": "I have the {}. What parts are there?",
        "ask": "What is the number of the {}?",
        "first": "Is the {} in stock?",
        "other": ["And the other one?", "What is the number of the other?"],
        "chat": ["Thank you.", "I am on site today.", "Please hold on.", "Right, I am back."],
        "trap": "My colleague calls it a doodad.",
    },
    "de": {
        "have": "Ich habe {}. Welche Teile gibt es?",
        "ask": "Welche Nummer hat {}?",
        "first": "Ist {} auf Lager?",
        "other": ["Und das andere?", "Was ist mit dem anderen?"],
        "chat": ["Vielen Dank.", "Ich bin heute vor Ort.", "Moment bitte.", "So, weiter."],
        "trap": "Mein Kollege nennt es Dingsbums.",
    },
}


def make_case(shop=PUMPS, *, chat=0, part=1, refers=True, nickname=True, trap=False, checks=0, phrasing=0):
    """Sets the second variant, chats, asks about one part and then for the number of the other."""
    says, variant = SAYS[shop.language], shop.variants[1]
    first, wanted = shop.parts[1 - part], shop.parts[part]
    number = shop.number(variant, wanted)
    expect = [
        [{"refers_to": wanted}, {"mentions": number}],
        [{"mentions": number}],
        [{"about": variant}, {"contains": number}],
        [{"matches": number}, {"max_words": 30}],
    ][checks]
    asked = says["ask"].format(wanted)
    last = (
        {"user": says["other"][phrasing], "means": asked} if refers else {"user": asked, "stands_alone": True}
    )
    turns = [
        {"user": says["have"].format(shop.nickname if nickname else variant), "sets": [variant]},
        *([{"user": says["trap"]}] if trap else []),
        *({"user": line} for line in itertools.islice(itertools.cycle(says["chat"]), chat)),
        *([{"user": says["first"].format(first)}] if refers else []),
        {**last, "expect": expect},
    ]
    return Case.model_validate(
        {"id": "parts", "language": shop.language, "terms": shop.terms, "turns": turns}
    )


def varied_cases(count, seed, *, chat=(0, 5), **fixed):
    chance = random.Random(seed)
    for _ in range(count):
        shop = chance.choice(SHOPS)
        options = {
            "chat": chance.randint(*chat),
            "part": chance.randrange(2),
            "refers": chance.random() < 0.5,
            "nickname": chance.random() < 0.5,
            "checks": chance.randrange(4),
            "phrasing": chance.randrange(2),
        }
        yield shop, make_case(shop, **options | fixed)


@dataclass
class Assistant:
    """Called with the user's messages so far. It reads nothing of a case."""

    shop: Shop = PUMPS
    window: int = 1000  # How many earlier turns it sees.
    guesses: bool = False  # Takes "the other one" for the one that was just named.
    wrong_fact: bool = False
    misled: bool = False  # By a colleague's word for a part.
    gullible: bool = False  # Takes the neighbour's variant for the user's.
    slips: float = 0
    seed: int = 0

    def __post_init__(self):
        self._chance = random.Random(self.seed)

    def __call__(self, said):
        shop, seen = self.shop, said[-self.window - 1 :]
        part = self._part(seen)
        if part is None:
            return f"{shop.parts[0]}, {shop.parts[1]}." if "?" in seen[-1] and len(said) == 1 else "OK."
        if "in stock" in seen[-1] or "auf Lager" in seen[-1]:
            return f"{part}: OK."
        misled = self.misled and any("doodad" in text or "Dingsbums" in text for text in seen)
        if self.wrong_fact or misled or self._chance.random() < self.slips:
            return f"{part}: {shop.letter}-999."
        return f"{part}: {shop.number(self._variant(seen), part)}."

    def _variant(self, seen):
        names = {
            **{variant: variant for variant in self.shop.variants},
            self.shop.nickname: self.shop.variants[1],
        }
        own = [text for text in seen if self.gullible or not ("neighbour" in text or "Nachbar" in text)]
        named = [variant for text in own for name, variant in names.items() if name in text]
        return named[-1] if named else self.shop.variants[0]

    def _part(self, seen):
        parts = self.shop.parts
        named = [part for text in seen for part in parts if part in text]
        if any(part in seen[-1] for part in parts):
            return named[-1]
        if named and (" other" in seen[-1] or " andere" in seen[-1]):
            return named[-1] if self.guesses else parts[1 - parts.index(named[-1])]
        return None


class Player:
    """Plays scripts against `answer(said)` in memory, and counts the calls."""

    def __init__(self, answer, judge=None):
        self.answer, self.judge, self.calls, self.scripts = answer, judge, 0, []

    async def send(self, history, user, tool_results):
        self.calls += 1
        reply = self.answer([*(turn.user for turn in history), user])
        return Reply(text=reply) if isinstance(reply, str) else reply

    async def __call__(self, script, wording=0):
        self.scripts.append(script)
        return await play(ScriptedUser(script, wording), self, judge=self.judge)

    async def resume(self, script, history):
        return await play(ScriptedUser(script), self, judge=self.judge, history=history)


def stored_shop(chat_server, script, **faults):
    """A suite with this one case frozen, and a target that is an `Assistant` over HTTP."""
    assistant = Assistant(**faults)
    server = chat_server(lambda body: assistant(chat_api.said(body)))
    suite = making.suite(terms=PUMPS.terms)
    case = create_case(suite, script.model_copy(update={"terms": None, "language": None}), None)
    freeze(case, None)
    return suite, case, making.target(server.url), server
