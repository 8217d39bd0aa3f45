"""What the typed values of scripts and transcripts share."""

import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict

from cases.i18n import gettext as _


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"
    FLAKY = "flaky"  # Cases only.
    INCOMPLETE = "incomplete"  # Runs only.


class Value(BaseModel):
    """Immutable, strict about keys, and the same in a file as in the database."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True, defer_build=True)

    def dump(self) -> dict[str, Any]:
        """The value as JSON data, without what is at its default."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def storable(text: str) -> str:
    """The text without NUL and lone surrogates, which PostgreSQL and UTF-8 cannot hold."""
    if text.isascii() and "\0" not in text:
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "\ufffd")


def storable_data(data: Any) -> Any:
    """JSON data with every key and text made storable."""
    if isinstance(data, dict):
        return {storable_data(key): storable_data(value) for key, value in data.items()}
    if isinstance(data, list):
        return [storable_data(item) for item in data]
    return storable(data) if isinstance(data, str) else data


def texts_in(data: object) -> Iterator[str]:
    """Every text in JSON data, without the keys."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from texts_in(item)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError(_("This must not be empty."))
    return text


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


Text = Annotated[str, AfterValidator(storable)]
Words = Annotated[Text, AfterValidator(_not_blank)]
# Terms and groups are looked up by name, so what the eye cannot see must not tell two names apart.
OptionalName = Annotated[Text, AfterValidator(tidy)]
Name = Annotated[OptionalName, AfterValidator(_not_blank)]
