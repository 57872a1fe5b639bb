"""Zip files, opened so that a small one cannot unpack into a huge one."""

import io
import zipfile
import zlib

from timeloom.core.files.messages import MAX_FILE_BYTES, file_error

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)


def open_archive(data: bytes, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise file_error(
            name, None, f"the file is damaged or is not what its name says: {error}."
        ) from None


def check_unpacked_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        cause = f"it unpacks to {size >> 20:,} MB, and the limit is {MAX_FILE_BYTES >> 20} MB."
        raise file_error(name, None, cause)


def read_member(archive: zipfile.ZipFile, member: str, name: str) -> bytes:
    entry = archive.getinfo(member)
    check_unpacked_size(entry.file_size, name)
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
