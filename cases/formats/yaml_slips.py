"""Valid YAML that would silently lose a part of what its author wrote."""

import re
from contextlib import suppress

import yaml

from cases.formats.errors import FormatError, at_line
from cases.formats.tree import NO_BREAK, Loader, no_break_space
from cases.i18n import gettext as _
from cases.messages import short

_NUMBER_SIGN = re.compile(r" +#\d")  # As in "order #12".
_DECIMAL_COMMA = re.compile(r"(?<=\d),\d+ ?[^\s\d,.\]}]")  # As in "[1,5 mm]", but not in "[1,5]".
_SUSPECT = re.compile(r" #\d|,(?<=\d,)\d|\xa0|\u202f")
_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")


def refuse(text: str) -> None:
    """Raise where YAML ends an unquoted text sooner than a person would."""
    if not _SUSPECT.search(text):
        return
    lines = _LINE_BREAK.split(text)
    with suppress(yaml.YAMLError):  # Then it was JSON, where all text is quoted.
        for token in yaml.scan(text, Loader):
            if isinstance(token, yaml.ScalarToken) and token.plain and (end := token.end_mark):
                start = token.start_mark
                if (spaces := NO_BREAK.match(lines[start.line])) and start.column < spaces.end():
                    raise no_break_space(start.line + 1)
                if _NUMBER_SIGN.match(lines[end.line], end.column):
                    cause = _("YAML takes the “#” after “%(text)s” as a comment. Put the text in quotes.")
                elif _DECIMAL_COMMA.match(lines[end.line], end.column):
                    cause = _("YAML ends the text at the comma after “%(text)s”. Put the text in quotes.")
                else:
                    continue
                raise FormatError(cause % {"text": short(token.value)}, place=at_line(end.line + 1))
