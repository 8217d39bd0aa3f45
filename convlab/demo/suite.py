"""The sample suite. Its wordings are model-written; what a reply must hold comes from the catalogue."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from cases.script import CASE_FILE_VERSION, CaseFile
from convlab.demo.catalogue import FACTS, FAMILIES, FAMILY_OF, ITEMS
from convlab.demo.wording import LANGUAGES, load, sentence, wording_for

_Data = dict[str, Any]


@cache
def sample_suite(language: str) -> CaseFile:
    return CaseFile.model_validate(_Writer(language).suite())


@cache
def suite_texts(language: str) -> _Data:
    """What the suite has beside its cases, such as its personas and the names of its targets."""
    return _texts("suite", language)


def _texts(name: str, language: str) -> Any:
    """A file whose texts are written "English | German", in one language."""

    def chosen(data: Any) -> Any:
        if isinstance(data, dict):
            return {key: chosen(value) for key, value in data.items()}
        if isinstance(data, list):
            return [chosen(value) for value in data]
        if isinstance(data, str) and " | " in data:
            return data.split(" | ")[LANGUAGES.index(language)]
        return data

    return chosen(load(name))


class _Writer:
    def __init__(self, language: str) -> None:
        self.language = language
        self.wording = wording_for(language)
        self.texts = suite_texts(language)

    def suite(self) -> _Data:
        conversations = [self._conversation(case) for case in _texts("conversations", self.language)]
        questions = [*self._fact_questions(), *self._general_questions(), *self._torque_questions()]
        return {
            "convlab": CASE_FILE_VERSION,
            "suite": self.texts["name"],
            "language": self.language,
            "reading": "natural",
            "small_talk": self.texts["small_talk"],
            "terms": list(self._terms()),
            "cases": conversations + questions,
            "scenarios": [self._scenario(scenario) for scenario in self.texts["scenarios"]],
        }

    def _terms(self) -> Iterator[_Data]:
        for name, pump in self.wording.pumps.items():
            signs = [item.number for (owner, _), item in ITEMS.items() if owner == name]
            yield {"name": name, "group": self.texts["pump_group"], "also": pump.also, "signs": signs}
        for key, part in self.wording.parts.items():
            yield {"name": part.name, "group": self.wording.families[FAMILY_OF[key]].name, "also": part.also}

    def _tags(self, *keys: str) -> list[str]:
        return [self.texts["tags"][key] for key in keys]

    def _conversation(self, case: _Data) -> _Data:
        turns, _ = self._turns(case["turns"], "")
        turns[0].pop("stands_alone", None)
        return {**case, "tags": self._tags(*case["tags"]), "turns": turns}

    def _turns(self, outlines: Sequence[_Data], pump: str) -> tuple[list[_Data], str]:
        """The turns in full, and the pump that stands after them."""
        turns = []
        for outline in outlines:
            pump = outline.get("sets", pump)
            turn = self._turn(outline, pump)
            for branch in outline.get("branches", ()):
                inner, pump = self._turns(branch["turns"], pump)
                turn.setdefault("branches", []).append({**branch, "turns": inner})
            turns.append(turn)
        return turns, pump

    def _turn(self, outline: _Data, pump: str) -> _Data:
        turn = {"user": outline["user"], "also_said": outline.get("also_said", ())}
        if "sets" in outline:
            turn["sets"] = [pump]
        if "means" in outline:
            part, fact = outline["means"].split()
            names = self.wording.parts[part]
            return turn | {
                "means": self.wording.facts[fact].questions[0].format(part=names.the, pump=""),
                "expect": [{"refers_to": names.name}, {"mentions": self.wording.value(pump, part, fact)}],
            }
        return turn | {"stands_alone": True, "expect": self._expected(outline, pump)}

    def _expected(self, outline: _Data, pump: str) -> list[_Data]:
        if "asks" in outline:
            return [{"mentions": self.wording.value(pump, *outline["asks"].split())}]
        if "lists" in outline:
            return [{"mentions": [self.wording.parts[part].name for part in FAMILIES[outline["lists"]]]}]
        if "topic" in outline:
            return [{"mentions": self.wording.topics[outline["topic"]].expect}]
        return list(outline.get("expect", ()))

    def _question(self, key: str, title: str, tag: str, user: str, expect: list[_Data]) -> _Data:
        return {
            "id": key.lower(),
            "title": sentence(title),
            "goal": self.texts["question_goal"],
            "tags": self._tags(tag),
            "turns": [{"user": sentence(user), "expect": expect}],
        }

    def _part_question(self, pump: str, part: str, fact: str, value: str, variation: int) -> _Data:
        words, names = self.wording.facts[fact], self.wording.parts[part]
        called = (pump, *self.wording.pumps[pump].also[:2])[variation % 3]
        user = words.questions[variation % len(words.questions)].format(
            part=names.the, pump=self.wording.for_pump.format(pump=called)
        )
        title = words.title.format(part=names.name, pump=pump)
        return self._question(
            f"{pump}-{part}-{fact}", title, fact, user, [{"about": pump}, {"mentions": value}]
        )

    def _fact_questions(self) -> Iterator[_Data]:
        for row, (pump, part) in enumerate(ITEMS):
            for column, fact in enumerate(FACTS):
                yield self._part_question(
                    pump, part, fact, self.wording.value(pump, part, fact), row + column
                )

    def _general_questions(self) -> Iterator[_Data]:
        listings = self.texts["listings"]
        for row, pump in enumerate(self.wording.pumps):
            for column, (key, family) in enumerate(self.wording.families.items()):
                user = listings[(row + column) % len(listings)].format(family=family.plural, pump=pump)
                expect = self._expected({"lists": key}, pump)
                yield self._question(f"{pump}-{key}s", f"{family.plural}, {pump}", "range", user, expect)
        for key, topic in self.wording.topics.items():
            if topic.question:
                title = self.texts["topic_titles"][key]
                yield self._question(
                    f"shop-{key}", title, "shop", topic.question, [{"mentions": topic.expect}]
                )

    def _torque_questions(self) -> Iterator[_Data]:
        for variation, (pump, part, value) in enumerate(self.texts["torques"]):
            question = self._part_question(pump, part, "torque", value, variation)
            yield question | {"known_failure": self.texts["torque_gap"]}

    def _scenario(self, outline: _Data) -> _Data:
        persona, pump = self.texts["personas"][outline["persona"]], outline["sets"]
        wanted = [self.wording.value(pump, *need.split()) for need in outline["needs"]]
        return {
            "id": outline["id"],
            "goal": outline["goal"],
            "persona": persona["description"],
            "habits": persona["habits"],
            "sets": [pump],
            "reached_when": [{"mentions": value} for value in wanted],
        }
