"""The blanks that manuals and scripts leave in an example: $TOKEN, {{token}}, <token>, YOUR_TOKEN."""

import re

BLANK = re.compile(
    r"\$\{\w+\}|\$[A-Z_a-z]\w*|%[A-Z][A-Z_]{2,}\w*%|\{\{ *\$?[\w.-]+ *\}\}|\{[\w-]+\}|<[\w -]+>"
    r"|(?i:your[_-][\w-]+)|[A-Z]+(?:_[A-Z]+)*_(?:ID|KEY|TOKEN|SECRET|HERE)\b"
)
_STRING_OR_BLANK = re.compile(rf'"(?:[^"\\]|\\.)*"|({BLANK.pattern})')
_HIDDEN = re.compile(r".{0,8}(?:[•*]{3,}|\.{3}|…).*|\$\(.*\)")  # A secret starred out, or a command.


def is_blank(text: str) -> bool:
    return bool(BLANK.fullmatch(text) or _HIDDEN.fullmatch(text))


def is_an_id(step: str) -> bool:
    """Of a step in a path, as against a word or a version."""
    return is_blank(step) or bool(re.search(r"\d", step) and not re.fullmatch(r"v\d\w*", step))


def snake_case(name: str) -> str:
    """`sessionId`, `X-Session-Id` and `<SESSION_ID>` are all `session_id`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", name))
    return re.sub(r"^(x|your|var)_", "", "_".join(words).lower())


def quoted_blanks(body: str) -> str:
    """JSON in which a blank stands for a number is none until the blank has quotes."""
    return _STRING_OR_BLANK.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], body)
