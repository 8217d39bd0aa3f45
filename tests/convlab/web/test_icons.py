import re
from pathlib import Path

from cases.editor.starters import STARTERS
from convlab.overview.first_gate import WAYS
from convlab.web.templatetags.ui import _VERDICTS
from runs.views.diagnosis_presenters import _LOOKS

ROOT = Path(__file__).parents[3]


def sprite():
    return (ROOT / "static/vendor/lucide.svg").read_text(encoding="utf-8")


def used_icons():
    templates = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "templates").rglob("*.html"))
    named = {
        *re.findall(r"""\{% icon ["']([^"']+)["']""", templates),
        *(name for name, _ in [*_VERDICTS.values(), *_LOOKS.values()]),
        *(starter.icon for starter in STARTERS),
        *(way.icon for way in WAYS.values()),
    }
    # Some of Lucide's names only point to another symbol, and are blank without it.
    aliases = dict(re.findall(r'<symbol id="([^"]+)"[^>]*><use href="#([^"]+)"', sprite()))
    return named | {aliases[name] for name in named & aliases.keys()}


def test_the_sprite_has_exactly_the_icons_that_are_used():
    assert set(re.findall(r'<symbol id="([^"]+)"', sprite())) == used_icons()
