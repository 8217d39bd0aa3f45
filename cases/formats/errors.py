"""How a reader refuses a file."""

from pydantic_core import ErrorDetails

from cases.i18n import gettext as _
from cases.messages import short


class FormatError(ValueError):
    """A file cannot be read. Its text names the file, the place and the cause."""

    def __init__(self, cause: str, file: str = "", place: str = "") -> None:
        super().__init__(cause)
        self.cause, self.file, self.place = cause, file, place

    def __str__(self) -> str:
        return located(self.cause, self.file, self.place)


class UnknownFormat(FormatError):
    """No reader takes the file. If it only came along in a folder, it is named and skipped."""


def located(text: str, file: str, place: str) -> str:
    where = ", ".join(filter(None, [file, place]))
    return f"{where}: {text}" if where else text


def at_line(number: int) -> str:
    return _("line %(number)s") % {"number": number}


def explain(error: ErrorDetails) -> str:
    """One of pydantic's findings in plain words."""
    key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "")
    context = error.get("ctx", {})
    values = {"key": short(key), "value": short(error["input"]), **context}
    match error["type"]:
        case "value_error":
            return f"{key}: {context['error']}" if key else str(context["error"])
        case "missing":
            return _("“%(key)s” is missing.") % values
        case "string_type":
            return _("“%(key)s” must be text. Put it in quotes if it holds a colon or brackets.") % values
        case "string_too_long" | "too_long":
            return _("“%(key)s” is too long: the limit is %(max_length)s.") % values
        case "literal_error" | "enum":
            return _("“%(key)s” must be %(expected)s, not “%(value)s”.") % values
        case "bool_parsing" | "bool_type":
            return _("“%(key)s” must be true or false, not “%(value)s”.") % values
        case "int_parsing" | "int_type":
            return _("“%(key)s” must be a whole number, not “%(value)s”.") % values
        case "model_type" | "dict_type":
            return _("“%(key)s” must hold keys with values, not “%(value)s”.") % values
    return f"{key}: {error['msg']}."
