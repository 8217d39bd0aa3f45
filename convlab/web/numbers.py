"""Numbers as people type them in their language.

A browser's own number input goes by the browser's language, not the page's, and takes 10.000 for ten.
"""

import re
from typing import Any

from django import forms
from django.utils.formats import get_format


def plain(typed: str) -> str:
    """The number as Python reads it. A mark that does not group thousands is the decimal one."""
    typed, mark = typed.strip(), get_format("THOUSAND_SEPARATOR")
    if re.fullmatch(rf"[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+((?!{re.escape(mark)})[.,]\d*)?", typed):
        typed = typed.replace(mark, "")
    return typed.replace(",", ".")


class _Typed(forms.Field):
    keyboard: str

    def __init__(self, **options: Any) -> None:
        super().__init__(localize=True, **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"inputmode": self.keyboard, "autocomplete": "off"}

    def to_python(self, value: Any) -> Any:
        return super().to_python(plain(value) if isinstance(value, str) else value)


class WholeNumberField(_Typed, forms.IntegerField):
    keyboard = "numeric"


class NumberField(_Typed, forms.FloatField):
    keyboard = "decimal"
