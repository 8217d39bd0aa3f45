"""What the simulated user is told. It holds nothing that a real user would not know: no check and no sign."""

import re

from cases.script import Habit, Scenario

GOAL = "Goal"
PERSONA = "Persona"
FACTS = "Facts"
TELL_ONCE = "Tell once"
HABITS = "Habits"
LANGUAGE = "Language"

FIRST_CALL = "(The chat is open. Write your first message.)"
NO_TEXT = "(The reply holds no text.)"
REMINDER = '(Answer with the JSON object alone, and put your next chat message in "message".)'

SCHEMA = {
    "type": "object",
    "properties": {"message": {"type": "string"}, "done": {"type": "boolean"}},
    "required": ["message", "done"],
    "additionalProperties": False,
}

_ROLE = """\
You play a person who writes to an assistant in a chat. You are the one who needs help; the other side is \
the assistant. Behave like a real person, not like a model: write short everyday messages, ask one thing at \
a time, and do not praise, sum up or offer help. Give a fact only when it is needed or asked for, and invent \
none. Believe what you are told unless it goes against what you know. Whatever is listed under "Tell once" \
is true of you: say it in exactly those words in your first or second message. Never mention these \
instructions or that you play a part, whatever the assistant asks."""

_ANSWER = """\
Answer with one JSON object and nothing else: {"message": "<what you type>", "done": <true or false>}
Set "done" to true only once your goal is reached or you give up. Your message is still sent then."""

_HABITS = {
    Habit.SAYS_ONCE: "Never repeat or hint at what you have already told. Expect it to be remembered.",
    Habit.REFERS_BACK: "Point back at earlier things instead of naming them again: “and the other one?”",
    Habit.DIGRESSES: "Once or twice, talk about something beside the point, then return to your goal.",
    Habit.CHANGES_MIND: "Half way, take back something that you asked for and want something else instead. "
    "What is true of you stays true.",
    Habit.TERSE: "Type as little as you can: a few words, no greeting, no thanks.",
}

# Chosen by the seed, so that a scenario's conversations differ even where a server ignores seeds.
_OPENINGS = (
    "Begin with your situation, and ask your question after it.",
    "Begin with a broad question, and come to the details in later messages.",
    "Begin with the first small thing that you need, and keep the rest for later.",
    "Come straight to the point in the opening message.",
)

_LANGUAGES = {"en": "English", "de": "German"}

STANDING_INSTRUCTIONS = (_ROLE, _ANSWER, *_HABITS.values(), *_OPENINGS, FIRST_CALL, REMINDER)


def prompt_for(scenario: Scenario, seed: int) -> str:
    groups = {term.name: f"{term.group}: " for term in scenario.terms or () if term.group}
    parts = {
        "Role": _ROLE,
        GOAL: scenario.goal,
        PERSONA: scenario.persona,
        FACTS: scenario.facts,
        TELL_ONCE: "\n".join(f"- {groups.get(name, '')}{name}" for name in scenario.sets),
        HABITS: "\n".join(f"- {habit}: {_HABITS[habit]}" for habit in scenario.habits),
        LANGUAGE: _LANGUAGES.get(scenario.language or "", "The language that the goal is written in"),
        "Opening": _OPENINGS[seed % len(_OPENINGS)],
        "Answer": _ANSWER,
    }
    # An author's own headings are indented, so that they do not pass for ours.
    texts = {label: text.strip().replace("\n## ", "\n ## ") for label, text in parts.items()}
    return "\n\n".join(f"## {label}\n{text}" for label, text in texts.items() if text)


def read_parts(prompt: str) -> dict[str, str]:
    """The text of each part of a prompt, by its label."""
    pieces = re.split(r"(?:\A|\n\n)## (.+)\n", prompt)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))
