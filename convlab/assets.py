"""Where the templates and static files are."""

import zlib
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent


def static_url(own: Path) -> str:
    """A prefix that changes with any file. Hashed file names would not reach a script's own imports."""
    htmx = find_spec("django_htmx")
    assert htmx and htmx.origin
    checksum = 0
    for folder in (own, Path(htmx.origin).with_name("static")):
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"/static/{checksum:08x}/"
