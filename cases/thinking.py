"""A model's thinking, such as a `<think>` part, is kept, but it is not the reply."""

import re

_NAMES = "think|thinking|thought|thoughts|reasoning|scratchpad|seed:think"
_OTHER_MARKS = {
    "[THINK]": "[/THINK]",  # Mistral
    "◁think▷": "◁/think▷",  # Kimi
    "<|begin_of_thought|>": "<|end_of_thought|>",
    '<details type="reasoning"': "</details>",  # Open WebUI
}
_FIRST_CHARACTERS = {"<", *(mark[0] for mark in _OTHER_MARKS)}
_MARK = re.compile(
    rf"(?i:<(?P<closes>/?)(?P<name>{_NAMES})(?: +\w+=[^<>\n]{{1,200}})?>)"
    rf"|(?P<other>{'|'.join(map(re.escape, _OTHER_MARKS))})(?:(?<=\")[^<>]{{0,200}}>)?"
    r"|(?P<fence>```)"
)


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking and the reply. A text without thinking is returned untouched.

    A part that is never closed runs to the end. One that is never opened runs from the start, since some
    chat templates put the opening tag into the prompt. The other tags are also words and XML, so they are
    left alone in a block of code, and where one is opened in mid-reply and never closed.
    """
    if not any(start in text for start in _FIRST_CHARACTERS):  # Far quicker than the pattern.
        return "", text
    thoughts: list[str] = []
    said: list[str] = []
    position, in_code = 0, False
    never_closed: set[str] = set()
    for mark in _MARK.finditer(text):
        if mark.start() < position:
            continue
        in_code ^= bool(mark["fence"])
        name = (mark["name"] or "").lower()
        if mark["fence"] or _is_quoted(mark) or (in_code and name != "think"):
            continue
        if mark["closes"]:
            (said if position else thoughts).append(text[position : mark.start()])
            position, in_code = mark.end(), False
            continue
        closing = f"</{name}>" if name else _OTHER_MARKS[mark["other"]]
        end = None if closing in never_closed else _find(closing, text, mark.end())
        if not end and name != "think" and (never_closed or text[: mark.start()].strip()):
            never_closed.add(closing)
            continue
        said.append(text[position : mark.start()])
        thoughts.append(text[mark.end() : end.start() if end else None])
        position = end.end() if end else len(text)
    if position == 0:
        return "", text
    return "\n\n".join(filter(None, map(str.strip, thoughts))), "".join([*said, text[position:]]).strip()


def _find(closing: str, text: str, start: int) -> re.Match[str] | None:
    marks = re.compile(re.escape(closing), re.IGNORECASE).finditer(text, start)
    return next((mark for mark in marks if not _is_quoted(mark)), None)


def _is_quoted(mark: re.Match[str]) -> bool:
    """A tag in backticks is one that the reply talks about."""
    return mark.string[mark.start() - 1 : mark.start()] == mark.string[mark.end() : mark.end() + 1] == "`"
