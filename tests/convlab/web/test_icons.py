import re
from pathlib import Path

from cases.editor.starters import STARTERS
from convlab.web.templatetags.ui import _VERDICTS
from runs.views.diagnosis_presenters import _LOOKS

ROOT = Path(__file__).parents[3]


def used_icons():
    templates = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "templates").rglob("*.html"))
    return {
        *re.findall(r"""\{% icon ["']([^"']+)["']""", templates),
        *(name for name, _ in [*_VERDICTS.values(), *_LOOKS.values()]),
        *(starter.icon for starter in STARTERS),
    }


def test_the_sprite_has_exactly_the_icons_that_are_used():
    sprite = (ROOT / "static/vendor/lucide.svg").read_text(encoding="utf-8")
    assert set(re.findall(r'<symbol id="([^"]+)"', sprite)) == used_icons()
