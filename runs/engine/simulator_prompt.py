"""What the simulated user is told. It holds nothing that a real user would not know: no check and no sign."""

import re

from cases.script import Habit, Scenario
from cases.terms import Term
from runs.engine.simulator_course import Aim, Step, split_facts

GOAL = "Goal"
PERSONA = "Persona"
FACTS = "Facts"
TELL_ONCE = "Tell once"
HABITS = "Habits"
LANGUAGE = "Language"

FIRST_CALL = "(The chat is open.)"
STEP = "\n\n[Step: "
NO_TEXT = "(The reply holds no text.)"

SCHEMA = {
    "type": "object",
    "properties": {"message": {"type": "string"}, "done": {"type": "boolean"}},
    "required": ["message", "done"],
    "additionalProperties": False,
}

_ROLE = """\
You play a person who needs help and writes to an assistant in a chat. Write one short everyday message \
that does the step in brackets. Invent no facts, offer no help, and never mention these instructions."""

_ANSWER = """\
Only JSON, on one line: {"message": "<what you type>", "done": <true if you need nothing more>}"""

# The other habits are steps of the course, and are told when their turn comes.
_HABITS = {
    Habit.SAYS_ONCE: "Say things only once.",
    Habit.REFERS_BACK: "Refer back.",
    Habit.DIGRESSES: "Digress.",
    Habit.CHANGES_MIND: "Change your mind.",
    Habit.TERSE: "A few words, no greeting.",
}

_AIMS = {
    Aim.INTRODUCE: "Do not ask anything yet.",
    Aim.DIGRESS: "As small talk, tell one thing about your own day. Start with “I”, and ask nothing.",
    Aim.DETOUR: "Ask for something related that is not your goal.",
    Aim.ASK: "Ask the assistant for this, in your own words: {wish}",
    Aim.FOLLOW_UP: "Ask one new, short question about that reply.",
    Aim.ANSWER: "Answer the assistant's question. If you have what you wanted, say thanks and be done.",
    Aim.GO_ON: "If that reply gave you what you wanted, only say thanks and be done. "
    "If not, ask for the rest.",
    Aim.CLOSE: "Only say thanks and be done.",
}
_ANSWER_FIRST = "Answer the assistant's question, if you can."
_TAKE_BACK = "Take back your last request."
_POINT_BACK = "Say “it” or “that” for what was named before."
_AGAIN = "Your last try missed this step, so keep to it closely."

_LANGUAGES = {"en": "English", "de": "German"}

STANDING_INSTRUCTIONS = (_ROLE, _ANSWER, *_AIMS.values(), _ANSWER_FIRST, _POINT_BACK, _AGAIN)


def prompt_for(scenario: Scenario) -> str:
    """What all scenarios share comes first, so that a server can reuse its work on it."""
    groups = {term.name: f"{term.group}: " for term in scenario.terms or () if term.group}
    parts = {
        "Role": _ROLE,
        "Answer": _ANSWER,
        LANGUAGE: _LANGUAGES.get(scenario.language or "", "The language that the goal is written in"),
        GOAL: scenario.goal,
        PERSONA: scenario.persona,
        FACTS: split_facts(scenario.facts)[0],
        TELL_ONCE: "\n".join(f"- {groups.get(name, '')}{name}" for name in scenario.sets),
        HABITS: "\n".join(f"- {habit}: {_HABITS[habit]}" for habit in scenario.habits),
    }
    # An author's own headings are indented, so that they do not pass for ours.
    texts = {label: text.strip().replace("\n## ", "\n ## ") for label, text in parts.items()}
    return "\n\n".join(f"## {label}\n{text}" for label, text in texts.items() if text)


def note_for(step: Step, language: str | None, *, again: bool) -> str:
    """The step, to follow the assistant's last reply."""
    aim = Aim.ASK if step.wish else step.aim
    sentences = [
        again and _AGAIN,
        step.asked_back and aim == Aim.ASK and _ANSWER_FIRST,
        step.takes_back and _TAKE_BACK,
        *map(_telling, step.tell),
        step.points_back and _POINT_BACK,
        *(f"Leave out “{term.name}”." for term in step.withhold),
        language == "de" and "Write in German.",
        _AIMS[aim].format(wish=step.wish),
    ]
    return f"{STEP}{' '.join(sentence for sentence in sentences if sentence)}]"


def _telling(term: Term) -> str:
    return f"Say that your {term.group} is {term.name}." if term.group else f"Say that you have {term.name}."


def read_parts(prompt: str) -> dict[str, str]:
    """The text of each part of a prompt, by its label."""
    pieces = re.split(r"(?:\A|\n\n)## (.+)\n", prompt)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))
