"""The sample assistant. It answers from the catalogue and the messages that it is sent, and nothing else."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from convlab.demo.catalogue import FACTS, FAMILIES, FAMILY_OF, ITEMS, NOVA, OTHER_PUMP, sibling
from convlab.demo.message_parser import ParsedMessage, parse_message
from convlab.demo.wording import DemoTexts, sentence


@dataclass(frozen=True, slots=True)
class AssistantVersion:
    window: int | None  # How many of the last messages it reads.
    careful: bool  # Whether it works references out and says what it goes by, or guesses in silence.


VERSIONS = {
    "before": AssistantVersion(window=5, careful=False),
    "after": AssistantVersion(window=None, careful=True),
}


@dataclass(frozen=True, slots=True)
class _Focus:
    """What the conversation is about, as far as the assistant can tell."""

    pump: str | None = None
    family: str | None = None
    parts: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()


def answer(messages: Sequence[Mapping[str, str]], version: AssistantVersion, wording: DemoTexts) -> str:
    """The reply to the last of the user's messages."""
    dialogue = [message for message in messages if message["role"] in ("user", "assistant")]
    kept = dialogue[-version.window :] if version.window else dialogue
    said = [parse_message(message["content"], wording) for message in kept if message["role"] == "user"]
    if not said:
        return wording.replies["help"]

    earlier = focus = _Focus()
    for parsed in said:
        earlier, focus = focus, _follow(focus, parsed, version)
    parsed = said[-1]
    if not _asks_about_parts(parsed, earlier):
        return _aside(parsed, focus, version, wording)
    if not focus.family:
        return wording.replies["which_part"]
    if not focus.pump and focus.parts and (version.careful or len(said) == 1):
        return wording.replies["which_pump"]
    return _from_catalogue(parsed, focus, version, wording)


def _names_parts(parsed: ParsedMessage) -> bool:
    return bool(parsed.parts or parsed.family)


def _is_small_talk(parsed: ParsedMessage) -> bool:
    return bool(parsed.topic) and not _names_parts(parsed)


def _asks_about_parts(parsed: ParsedMessage, earlier: _Focus) -> bool:
    if _is_small_talk(parsed):
        return False
    # Naming a pump answers "Which pump?" or corrects it, so the open question is answered again.
    other_pump = "other_pump" in parsed.cues or parsed.pump not in (None, earlier.pump)
    return bool(_names_parts(parsed) or parsed.facts or parsed.pointer or (other_pump and earlier.family))


def _follow(focus: _Focus, parsed: ParsedMessage, version: AssistantVersion) -> _Focus:
    focus = replace(focus, pump=parsed.pump or focus.pump)
    if _is_small_talk(parsed):
        return focus
    if "other_pump" in parsed.cues and focus.pump and not parsed.pump:
        focus = replace(focus, pump=OTHER_PUMP[focus.pump])
    focus = replace(focus, facts=parsed.facts or focus.facts)
    if parsed.parts:
        return _on(focus, parsed.parts)
    if parsed.family and (parsed.family != focus.family or "several" in parsed.cues):
        focus = replace(focus, family=parsed.family, parts=(), facts=parsed.facts)
    if not focus.family:
        return focus
    if parsed.pointer:
        return (
            _resolve(focus, focus.family, parsed.pointer) if version.careful else _guess(focus, focus.family)
        )
    if "both" in parsed.cues or (parsed.facts and not focus.parts):
        return _on(focus, FAMILIES[focus.family])
    return focus


def _on(focus: _Focus, parts: tuple[str, ...]) -> _Focus:
    return replace(focus, family=FAMILY_OF[parts[-1]], parts=parts)


def _resolve(focus: _Focus, family: str, pointer: str) -> _Focus:
    first, second = FAMILIES[family]
    if pointer != "other":
        return _on(focus, (first if pointer == "first" else second,))
    return _on(focus, (sibling(focus.parts[0]),) if len(focus.parts) == 1 else (first, second))


def _guess(focus: _Focus, family: str) -> _Focus:
    """Any reading that comes to mind. The same subject gets the same guess, so a failure can be repeated."""
    part = focus.parts[-1] if focus.parts else FAMILIES[family][0]
    parts = list(FAMILY_OF)
    readings = (
        _on(focus, (sibling(part),)),
        _on(replace(focus, pump=OTHER_PUMP[focus.pump or NOVA]), (part,)),
        _on(focus, (parts[(parts.index(part) + 2) % len(parts)],)),
        _on(focus, (part,)),
    )
    return readings[zlib.crc32(" ".join((part, *focus.facts)).encode()) % len(readings)]


def _aside(parsed: ParsedMessage, focus: _Focus, version: AssistantVersion, wording: DemoTexts) -> str:
    if parsed.topic:
        return wording.topics[parsed.topic].answer
    if parsed.pump:
        return wording.replies["pump_noted"].format(pump=parsed.pump)
    if "thanks" in parsed.cues:
        return wording.replies["welcome"]
    if parsed.cues & {"greeting", "question"} and "somebody_else" not in parsed.cues:
        return wording.replies["help"]
    if version.careful and focus.pump:
        return wording.replies["still"].format(pump=focus.pump)
    return wording.replies["noted"]


def _from_catalogue(
    parsed: ParsedMessage, focus: _Focus, version: AssistantVersion, wording: DemoTexts
) -> str:
    pump = focus.pump or NOVA
    if focus.parts:
        facts = focus.facts or ("number",)
        text = " ".join(_fact(pump, part, fact, wording) for part in focus.parts for fact in facts)
    else:
        text = _listing(focus.family or "", wording)
    if parsed.pump == pump or (version.careful and focus.pump):
        text = wording.replies["for_pump"].format(pump=pump, answer=text)
    if version.careful and parsed.pointer and not parsed.parts and len(focus.parts) == 1:
        text = wording.replies["you_mean"].format(part=wording.parts[focus.parts[0]].the, answer=text)
    return text


def _listing(family: str, wording: DemoTexts) -> str:
    first, second = (wording.parts[part].the for part in FAMILIES[family])
    return wording.replies["listing"].format(
        family=wording.families[family].plural, first=first, second=second
    )


def _fact(pump: str, part: str, fact: str, wording: DemoTexts) -> str:
    item = ITEMS[pump, part]
    return sentence(
        wording.facts[fact].answer.format(
            part=wording.parts[part].the,
            number=item.number,
            value=wording.value(pump, part, fact) if fact in FACTS else "",
            stock=wording.replies["in_stock" if item.in_stock else "to_order"],
        )
    )
