"""A model's `<think>` part is kept, but it is not the reply."""

import re

# A tag in backticks is one that the reply talks about.
_TAG = re.compile(r"(?<!`)<(/?)think>|<(/?)think>(?!`)", re.IGNORECASE)


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking and the reply. A text without a tag is returned untouched.

    A part that is never closed runs to the end. One that is never opened runs from the start, since some
    chat templates put the opening tag into the prompt.
    """
    thoughts: list[str] = []
    said: list[str] = []
    position, inside = 0, False
    for tag in _TAG.finditer(text):
        closes = bool(tag[1] or tag[2])
        if inside and not closes:
            continue
        is_thought = inside or (closes and position == 0)
        (thoughts if is_thought else said).append(text[position : tag.start()])
        position, inside = tag.end(), not closes
    if position == 0:
        return "", text
    (thoughts if inside else said).append(text[position:])
    return "\n\n".join(filter(None, map(str.strip, thoughts))), "".join(said).strip()
