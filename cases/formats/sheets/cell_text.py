"""A workbook's cell as the text that Excel shows to someone who writes the suite's language."""

import re
from datetime import date, datetime, time

_FIXED = r'(?:"[^"]*"|\\.|[ \xa0$€£¥-])*'
_SHAPE = re.compile(rf"({_FIXED})([#,]*)(0+)(?:\.(0+))?( ?%)?({_FIXED})")
# A currency with its locale, as in [$€-407]; then colours and padding, which show no text.
_DECORATION = re.compile(r'("[^"]*"|\\.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_GERMAN_MARKS = str.maketrans(",.", ".,")


def shown(value: object, style: str | None, language: str) -> str:
    german = language == "de"
    if isinstance(value, str):
        text = re.sub(r"_x(00[01][0-9A-F])_", lambda match: chr(int(match[1], 16)), value)
        return re.sub(r"\r\n?", "\n", text).strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(value, (style or "").split(";")[0], _GERMAN_MARKS if german else {})
    if isinstance(value, datetime) and value.time() != time():
        return f"{value:%d.%m.%Y %H:%M:%S}".removesuffix(":00") if german else str(value)
    if isinstance(value, date):
        return f"{value:%d.%m.%Y}" if german else f"{value:%Y-%m-%d}"
    return str(value)


def _number(value: float, style: str, marks: dict[int, int]) -> str:
    """With the zeros, groups, percent sign and fixed text of its format: 007, 1,200.50, 15%, S-110."""
    style = _DECORATION.sub(lambda match: match[1] or (f'"{match[2]}"' if match[2] else ""), style)
    if not (shape := _SHAPE.fullmatch(style)):
        # A long part number is meant as digits, even where Excel shows 4.01E+15.
        return str(int(value)) if 1e15 <= abs(value) < 1e21 else f"{value:.15g}".translate(marks)
    before, groups, digits, decimals, percent, after = (
        re.sub(r'["\\]', "", part) for part in shape.groups("")
    )
    width = len(digits) + (len(decimals) + 1 if decimals else 0)
    number = f"{abs(value) * (100 if percent else 1):0{width}{',' * (',' in groups)}.{len(decimals)}f}"
    return f"{'-' * (value < 0)}{before.lstrip()}{number.translate(marks)}{percent}{after}".strip()
