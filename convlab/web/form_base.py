"""Forms that are left open while someone else saves.

A form names its base: a digest of each value that it showed. What the sender left alone takes the value that
is stored now, lists are merged item by item, and a field that both have changed comes back with a choice.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

Form = TypeVar("Form", bound=forms.BaseForm)
View = TypeVar("View", bound=Callable[..., HttpResponseBase])

_INPUT = "based_on"


def merged_form(
    make: Callable[[QueryDict | None], Form], sent: QueryDict | None, **write_only: object
) -> Form:
    """`make(None)` must show what is stored now, see `locking`. The page renders `form.based_on`."""
    stored = make(None)
    base = FormBase(stored, sent, write_only)
    return base.attach(stored if sent is None else make(base.data))


def locking(rows: Callable[..., QuerySet[Any]]) -> Callable[[View], View]:
    """Nobody saves these rows while the view merges and saves a POST. `rows` gets the path's ids."""

    def decorate(view: View) -> View:
        @wraps(view)
        def locked(request: HttpRequest, **ids: int) -> HttpResponseBase:
            if request.method != "POST":
                return view(request, **ids)
            with transaction.atomic():
                list(rows(**ids).select_for_update(no_key=True).order_by("pk").values_list("pk"))
                return view(request, **ids)

        return cast(View, locked)

    return decorate


def digest(value: object) -> str:
    """Keyed, since the value may be a secret."""
    return salted_hmac(__name__, ascii(value), algorithm="sha256").hexdigest()[:12]


def read_digests(text: str) -> dict[str, Any]:
    try:
        digests = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return digests if isinstance(digests, dict) else {}


@dataclass(frozen=True)
class FieldClash:
    name: str
    label: str
    mine: str
    theirs: str
    seen: str  # Choosing one's own holds only against the value that was shown.


class FormBase:
    """`data` is what was sent, merged with what is stored. A request that names no base is taken as it is.

    A field that is never shown is judged by its entry in `write_only`, which changes when its value does.
    A field may say `is_list`, to be merged by lines or ticks, and have `describe(item)`.
    """

    def __init__(
        self, stored: forms.BaseForm, sent: QueryDict | None, write_only: Mapping[str, object] | None = None
    ) -> None:
        self.data = (sent or QueryDict()).copy()
        self.clashes: list[FieldClash] = []
        self._write_only = write_only or {}
        self._digests: dict[str, list[str]] = {}
        base = read_digests(self.data.get(_INPUT, ""))
        for field in stored:
            name = field.html_name
            theirs = _items(field, field.value())
            basis = [self._write_only[name]] if name in self._write_only else theirs
            self._digests[name] = [*map(digest, basis)]
            if isinstance(was := base.get(name), list) and was != self._digests[name]:
                self._merge(field, was, theirs)

    def attach(self, form: Form) -> Form:
        form.based_on = self  # type: ignore[attr-defined]
        if self.clashes and form.is_bound:
            form.add_error(None, _("Nothing was saved yet. Choose what to keep, and save again."))
        return form

    def __str__(self) -> str:
        context = {"name": _INPUT, "digests": json.dumps(self._digests), "clashes": self.clashes}
        return render_to_string("ui/form_base.html", context)

    def _merge(self, field: forms.BoundField, was: list[str], theirs: list[str]) -> None:
        name = field.html_name
        mine = _items(field, field.field.widget.value_from_datadict(self.data, {}, name))
        choice, seen = self.data.get(f"keep-{name}"), digest(self._digests[name])
        if mine == theirs or choice == seen:
            return
        if choice == "theirs" or [*map(digest, mine)] == was:
            _put(self.data, field, theirs)
        elif _is_list(field) and (both := _merged_list(was, mine, theirs)) is not None:
            _put(self.data, field, both)
        else:
            secret = name in self._write_only
            shown = [_words(field, side, secret=secret) for side in (mine, theirs)]
            self.clashes.append(FieldClash(name, str(field.label), shown[0], shown[1], seen))
            self._digests[name] = was


def _merged_list(was: list[str], mine: list[str], theirs: list[str]) -> list[str] | None:
    """None where an item is gone on both sides and only one has replaced it, or each in their own way."""
    my_new, their_new = ([item for item in side if digest(item) not in was] for side in (mine, theirs))
    left = {digest(item) for item in mine + theirs}
    if my_new != their_new and any(item not in left for item in was):
        return None
    return list(dict.fromkeys([*(item for item in mine if item in theirs or item in my_new), *their_new]))


def _is_list(field: forms.BoundField) -> bool:
    return getattr(field.field, "is_list", isinstance(field.field, forms.MultipleChoiceField))


def _items(field: forms.BoundField, value: Any) -> list[str]:
    """A value as a browser sends it, apart from line ends and outer space."""
    widget = field.field.widget
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    if isinstance(widget, forms.Textarea) and _is_list(field):
        value = (value or "").splitlines()
    elif isinstance(widget, forms.TextInput):
        value = [widget.format_value(value)]  # German writes 0,5.
    elif not isinstance(value, list | tuple):
        value = [value]
    texts = (str(item).replace("\r\n", "\n").strip() for item in value if item is not None)
    items = [text for text in texts if text]
    return items if _is_list(field) else sorted(items)


def _put(data: QueryDict, field: forms.BoundField, items: list[str]) -> None:
    if isinstance(field.field.widget, forms.Textarea):
        items = ["\n".join(items) if _is_list(field) else field.value() or ""]  # Outer space may matter.
    if items:
        data.setlist(field.html_name, items)
    else:
        data.pop(field.html_name, None)


def _words(field: forms.BoundField, items: list[str], *, secret: bool) -> str:
    if isinstance(field.field.widget, forms.CheckboxInput):
        return _("Yes") if items else _("No")
    if secret:
        return "••••••"
    labels = {str(value): str(label) for value, label in getattr(field.field, "choices", ())}
    describe = getattr(field.field, "describe", None)
    return "\n".join(describe(item) if describe else labels.get(item, item) for item in items)
