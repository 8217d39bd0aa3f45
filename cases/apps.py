from django.apps import AppConfig
from django.utils import translation

from cases.i18n import translate_with


class CasesConfig(AppConfig):
    name = "cases"

    def ready(self) -> None:
        translate_with(translation.gettext, translation.ngettext)
