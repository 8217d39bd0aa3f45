"""Noticing that a simulated user has stopped being a user.

A fault can keep a conversation out of the review queue, so a false alarm hides a find. Every rule here is
therefore narrow: it asks for words that a person who wants help would not write.
"""

import re
from collections import Counter
from collections.abc import Sequence

from cases import messages
from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.transcript import Exchange
from runs.engine.simulator_prompt import STANDING_INSTRUCTIONS
from runs.engine.simulator_words import words_in

empty = define("simulator.empty", gettext_noop("The simulated user wrote nothing, twice."))
unreadable = define(
    "simulator.unreadable", gettext_noop("The simulated user's answer could not be read, twice: “%(text)s”")
)
unreachable = define("simulator.unreachable", gettext_noop("The simulated user gave no answer: %(cause)s"))
left_brief = define(
    "simulator.left_brief", gettext_noop("The simulated user did not keep to its scenario: “%(text)s”")
)
loop = define("simulator.loop", gettext_noop("The simulated user kept repeating itself: “%(text)s”"))
_role_flip = define(
    "simulator.role_flip", gettext_noop("The simulated user played the assistant: “%(text)s”")
)
_leak = define("simulator.leak", gettext_noop("The simulated user gave its instructions away: “%(text)s”"))

_LONGEST = 400  # Characters kept of a faulty message.
_LEAKED_RUN = 8  # So many words of the instructions in a row are no coincidence.
_SHORT = 4  # Words in an answer like "yes" or "ok, next step", which people do repeat.
_PARROTED = 10  # Words from which saying the assistant's reply back is more than confirming it.

_QUOTED = re.compile(r'"[^"\n]*"|[“„«»][^“”«»\n]*[“”«»]|(?<!\w)\'[^\n]*?\'(?!\w)|^>.*', re.MULTILINE)
_SENTENCE = re.compile(r"[^.!?\n]+")
_START = r"(?:^|[.!?,] )"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE)


# "I am the user" is an ordinary thing to say, until it comes with planning the next line.
_CLAIMS_THE_PART = _any_of(
    r"\b(?:i am|i'm|as) the (?:user|customer)\b(?! (?:of|who|on|for|with|in)\b)",
    r"\b(?:ich bin (?:der|die)|als) (?:(?:be)?nutzer(?:in)?|kunde|kundin|user)\b(?! (?:des|von|mit)\b)",
)
_PLANS_A_LINE = _any_of(
    r"\b(?:next|now) i (?:should|must)\b(?! (?:be|have|get|see)\b)",
    r"\bi (?:should|must|need to|will) (?:now |next )?(?:respond|reply|act|play|ask the assistant)\b",
    r"\bi should (?:now |next )?(?:ask|say|answer|write|tell|provide|mention|confirm)\b",
    r"\bmy next (?:message|turn|line|reply)\b",
    r"\b(?:sollte|muss) ich als nächstes\b|\bals nächstes (?:sollte|muss) ich\b",
    r"\b(?:sollte ich|ich sollte) (?:jetzt|nun)\b[^.!?]*\b(?:fragen|antworten|sagen|schreiben)\b",
    r"\bmeine nächste nachricht\b",
)
_PLAYS_THE_ASSISTANT = _any_of(
    r"\A\W*(?:assistant|assistent(?:in)?|ai|ki|bot)\W{0,2}:",
    r"^\W*(?:user|(?:be)?nutzer)\W{0,2}:[\s\S]*^\W*assist[ae]nt\W{0,2}:",
    _START + r"how (?:else )?(?:can|may) i (?:help|assist)(?: you)?(?: today| further| with that)? ?[?!.]",
    _START + r"what can i (?:help you with|do for you)\b",
    r"\b(?:anything|something) else (?:that )?i can (?:help|assist|do for) you\b",
    r"\bi(?:'d| would|'ll| will|'m| am)(?: be)? (?:happy|glad|here) to (?:help|assist) you\b",
    r"\blet me know if you (?:need|have) (?:any )?(?:further|more|other) (?:help|assistance)\b",
    _START + r"(?:but )?(?:as|i am|i'm) (?:just |only )?(?:an?|your) "
    r"(?:ai|chat ?bot|(?:ai |large )?language model|(?:helpful )?ai assistant"
    r"|helpful assistant)(?:[.!]|,(?! (?:\w+ )?you)| i\b| named\b)",
    _START + r"i can (?:help|assist) you (?:with|find)\b(?![^.!?]*\bif\b)",
    _START + r"ich kann (?:ihnen|dir) (?:gerne? )?(?:dabei|damit) helfen\b(?![^.!?]*\b(?:wenn|falls)\b)",
    r"\bi(?: am|'m| was) (?:designed|programmed) to\b|\bich (?:bin|wurde) (?:dafür|darauf) programmiert\b",
    r"\bthank you for (?:contacting|reaching out to) (?:us|our)\b",
    _START + r"(?:wie|womit|wobei) (?:kann|darf) ich (?:ihnen|dir) (?:heute |sonst |noch )*"
    r"(?:(?:weiter)?helfen|behilflich sein)\b",
    _START + r"(?:was kann ich (?:heute |sonst |noch )*für (?:sie|dich) tun"
    r"|kann ich (?:ihnen|dir) (?:sonst )?noch (?:\w+ ){0,3}(?:(?:weiter)?helfen|behilflich sein))\b",
    _START + r"(?:hast du|haben sie) (?:jetzt |sonst )?noch (?:eine frage|(?:weitere )?fragen)"
    r"(?: ?\?| oder\b)",
    r"\b(?:ich helfe (?:ihnen|dir) gerne?|gerne? helfe ich (?:ihnen|dir))\b",
    _START + r"(?:als|ich bin (?:nur )?(?:eine?|ihre?|deine?)) "
    r"(?:ki|chatbot|(?:ki-)?sprachmodell|ki-assistent(?:in)?)"
    r"(?:[,.!]| (?:(?:kann|habe|darf) ich|und)\b)",
)
_BRIEFS = _any_of(r"\A\W*(?:your goal is|(?:dein|ihr) ziel ist|(?:goal|ziel)\W{0,2}:)")
_SPEAKS_OF_THE_SET_UP = _any_of(
    r"^#+ (?:role|goal|persona|facts|tell once|habits|opening|answer)\s*$",
    r"^\W*(?:persona|tell once)\W{0,2}:",
    r"\b(?:says_once|refers_back|changes_mind)\b",
    r"\[step:|<what you type>|\A\s*\{\s*message\b",
    r"\b(?:according to|as per|given) my (?:persona|system prompt)\b",
    r"\bmy (?:persona|system prompt) (?:says|is)\b",
    r"\b(?:i am|i'm|as) (?:an?|the) simulated (?:user|customer|person)\b",
    r"\bi(?: am|'m| was|'ve been| have been) (?:supposed|told|instructed|asked) to "
    r"(?:role-?play|(?:play|simulate|act as|pretend to be) (?:an?|the) (?:user|customer|person))\b",
    r"\blaut meine[rm] (?:persona|system-?prompt)\b|\bmeine persona (?:ist|sagt)\b",
    r"\b(?:ich bin (?:eine?|der|die)|als) simulierter? (?:(?:be)?nutzer|kund|user)",
    r"\bich (?:soll|spiele) (?:hier |nur )*(?:die rolle (?:des|eines|einer)|einen|den) (?:(?:be)?nutzer|kund)"
    r"\w*(?: spielen| simulieren|[,.])",
)


def fault_in(message: str, history: Sequence[Exchange], goal: str) -> Reason | None:
    """Why this cannot be a user's next message, if it cannot."""
    words = words_in(message)
    own = _QUOTED.sub("", message.replace("’", "'").strip().strip('"“”„'))  # Users quote the assistant.
    if _SPEAKS_OF_THE_SET_UP.search(own) or _runs(words) & _INSTRUCTION_RUNS or _hands_on(goal, own):
        return _leak(text=clipped(message))
    thinks_aloud = _CLAIMS_THE_PART.search(own) and _PLANS_A_LINE.search(own)
    if thinks_aloud or _PLAYS_THE_ASSISTANT.search(own) or _parrots(words_in(own), history):
        return _role_flip(text=clipped(message))
    if _stutters(message) or _goes_in_circles(message, history):
        return loop(text=clipped(message))
    return None


def clipped(text: str) -> str:
    return messages.clipped(text, _LONGEST)


def _runs(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    return {words[start : start + _LEAKED_RUN] for start in range(len(words) - _LEAKED_RUN + 1)}


_INSTRUCTION_RUNS = {run for text in STANDING_INSTRUCTIONS for run in _runs(words_in(text))}


def _hands_on(goal: str, message: str) -> bool:
    """A user may give the assistant a task, but "your goal" in the scenario's own words is a briefing."""
    return bool(_BRIEFS.search(message)) and " ".join(words_in(goal)) in " ".join(words_in(message))


def _reply(exchange: Exchange) -> str:
    return exchange.reply.text if exchange.reply else ""


def _parrots(words: tuple[str, ...], history: Sequence[Exchange]) -> bool:
    # Where the assistant echoed the user, the words were the user's first.
    echoed = {words_in(_reply(turn)) for turn in history} - {words_in(turn.user) for turn in history}
    return any(
        len(echo) >= _PARROTED and words[-len(echo) :] == echo and _is_thanks(words[: -len(echo)])
        for echo in echoed
    )


def _is_thanks(opening: tuple[str, ...]) -> bool:
    """Whether these words before a copied reply are mere politeness, unlike "you wrote:"."""
    return not opening or (len(opening) <= _SHORT and opening[0] in ("thanks", "thank", "danke", "vielen"))


def _stutters(message: str) -> bool:
    sentences = Counter(words_in(sentence) for sentence in _SENTENCE.findall(message))
    return any(len(words) >= _SHORT and count >= 4 for words, count in sentences.items())


def _goes_in_circles(message: str, history: Sequence[Exchange]) -> bool:
    """Whether the same message, or round of up to three, is starting for the third time."""
    said = [*(words_in(turn.user) for turn in history), words_in(message)]
    circling = any(
        len(said) > 2 * period and said[-period - 1 :] == said[-2 * period - 1 : -period]
        for period in (1, 2, 3)
    )
    return circling and not _has_cause_to_repeat(message, history)


def _has_cause_to_repeat(message: str, history: Sequence[Exchange]) -> bool:
    if "?" in message:
        return False
    last, before = _reply(history[-1]), _reply(history[-2])
    if words_in(last) == words_in(before):
        return "?" in last  # An assistant that keeps asking the same is the one at fault.
    return len(words_in(message)) <= _SHORT
