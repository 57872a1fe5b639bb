"""Open zip files so that a small one cannot unpack into a huge one."""

import io
import zipfile
import zlib

from timeloom.core.files.messages import MAX_FILE_BYTES, file_error

ZIP_SIGNATURE = b"PK\x03\x04"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)


class UnpackLimit:
    """Counts what one file unpacks to, with all the Word files, workbooks and PDFs inside it."""

    def __init__(self) -> None:
        self._used = 0

    def take(self, size: int, name: str) -> None:
        if (total := self._used + size) > MAX_FILE_BYTES:
            cause = (
                f"it unpacks to over {total >> 20:,} MB with all that is packed with it, and "
                f"the limit is {MAX_FILE_BYTES >> 20} MB. Unpack or split it first."
            )
            raise file_error(name, None, cause)
        self._used = total


def open_archive(data: bytes, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise file_error(
            name, None, f"the file is damaged or is not what its name says: {error}."
        ) from None


def read_members(
    archive: zipfile.ZipFile, members: list[str], name: str, limit: UnpackLimit
) -> dict[str, bytes]:
    limit.take(sum(archive.getinfo(member).file_size for member in members), name)
    return {member: _read_member(archive, member, name) for member in members}


def _read_member(archive: zipfile.ZipFile, member: str, name: str) -> bytes:
    entry = archive.getinfo(member)
    # Python bounds the output of these two methods only, should the stated size be false.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise file_error(name, None, f"{member!r} is packed by an unusual method. Unpack it first.")
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)
    except _DAMAGE as error:
        raise file_error(
            name, None, f"{member!r} is damaged or needs a password: {error!s:.100}."
        ) from None
