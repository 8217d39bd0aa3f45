"""Zip files, which workbooks are too, opened with a limit on what they unpack to."""

import io
import zipfile
import zlib

from cases.formats.errors import FormatError
from cases.i18n import gettext as _
from cases.i18n import numeral

MAX_UNPACKED = 200 * 1024 * 1024
MAX_MEMBERS = 20_000


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def unpack(data: bytes, room: int = MAX_UNPACKED) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > room:
                cause = _(
                    "This file unpacks to more than %(size)s MB or %(count)s parts, which is the limit."
                )
                raise FormatError(
                    cause % {"size": MAX_UNPACKED // 1024 // 1024, "count": numeral(MAX_MEMBERS)}
                )
            return {member.filename: _member(archive, member) for member in members}
    except FormatError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, IndexError, OSError):
        raise FormatError(_("This file is damaged or has a password. Save it again without one.")) from None


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FormatError(_("This file is packed in an unusual way. Unpack it first."))
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # A bare read() would inflate all of a part that lies.
