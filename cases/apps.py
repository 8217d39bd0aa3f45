from functools import partial

from django.apps import AppConfig
from django.utils import formats, translation

from cases.i18n import translate_with


class CasesConfig(AppConfig):
    name = "cases"

    def ready(self) -> None:
        numeral = partial(formats.number_format, force_grouping=True)
        translate_with(translation.gettext, translation.ngettext, numeral)
