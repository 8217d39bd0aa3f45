"""`make messages`: bring each catalogue in line with the source, and compile it.

Unlike `makemessages` it writes no line numbers or dates, and never guesses from a similar text.
"""

import re
import subprocess
import tempfile
from pathlib import Path

import polib
from django.utils.translation import templatize

ROOT = Path(__file__).parents[2]
CATALOGUES = sorted(Path(__file__).parent.glob("*/LC_MESSAGES/django.po"))

_FOLDERS = ("cases", "convlab", "review", "runs", "templates")
_KEYWORDS = ("gettext_noop", "gettext_lazy", "ngettext_lazy:1,2", "pgettext:1c,2", "pgettext_lazy:1c,2")


def sources(*suffixes: str) -> list[Path]:
    found = (path for folder in _FOLDERS for path in (ROOT / folder).rglob("*"))
    return sorted(path for path in found if path.suffix in suffixes and "migrations" not in path.parts)


def extract() -> polib.POFile:
    """Every marked text, with the files that hold it."""
    with tempfile.TemporaryDirectory() as folder:
        names = []
        for path in sources(".py", ".html", ".jinja"):
            text = path.read_text(encoding="utf-8")
            names.append(path.relative_to(ROOT).as_posix())
            copy = Path(folder, names[-1])
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(_as_python(text, path.suffix), encoding="utf-8")
        options = ["--language=Python", "--from-code=UTF-8", "--add-location=file", "--output=-"]
        options += ["--add-comments=Translators", *(f"--keyword={keyword}" for keyword in _KEYWORDS)]
        output = subprocess.check_output(["xgettext", *options, *names], cwd=folder, encoding="utf-8")
    return polib.pofile(output.replace("charset=CHARSET", "charset=UTF-8"))


def _as_python(text: str, suffix: str) -> str:
    if suffix == ".jinja":  # Its expressions call gettext as Python does.
        return "\n".join(re.findall(r"(?s)\{[{%](.*?)[%}]\}", text))
    return templatize(text) if suffix == ".html" else text


def merged(catalogue: polib.POFile, found: polib.POFile) -> polib.POFile:
    """The texts found, with the translations that the catalogue has for exactly those."""
    known = {(entry.msgctxt, entry.msgid, entry.msgid_plural): entry for entry in catalogue}
    result = polib.POFile(wrapwidth=0)
    result.header, result.metadata = catalogue.header, catalogue.metadata
    for entry in found:
        entry.flags = [flag for flag in entry.flags if flag == "python-format"]
        entry.occurrences = entry.occurrences[:1]
        old = known.get((entry.msgctxt, entry.msgid, entry.msgid_plural))
        if old and not old.fuzzy:
            entry.msgstr, entry.msgstr_plural = old.msgstr, old.msgstr_plural
        result.append(entry)
    return result


def main() -> None:
    found = extract()
    for path in CATALOGUES:
        catalogue = merged(polib.pofile(str(path)), found)
        catalogue.save(str(path), newline="\n")
        catalogue.save_as_mofile(str(path.with_suffix(".mo")))
        missing = catalogue.untranslated_entries()
        print(f"{path.relative_to(ROOT)}: {len(catalogue)} texts, {len(missing)} to translate")
        for entry in missing:
            print(f"  {entry.msgid}")


if __name__ == "__main__":
    main()
