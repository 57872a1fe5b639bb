"""Bytes to text, in the encodings that people's editors save."""

import codecs
import re

from timeloom.core.files.messages import file_error

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SIGNATURES = {
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF87a": "an image",
    b"GIF89a": "an image",
    b"\x1f\x8b": "a gzip archive",
    b"PK\x03\x04": "a zip archive",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"{\\rtf": "an RTF file",
    b"SQLite format 3\0": "a database",
}
_DECLARED = re.compile(rb"<\?xml[^>]{1,80}encoding=[\"']([\w.-]{1,30})[\"']")
_CONTROLS = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 65_536
_READABLE = "Timeloom reads plain text, .docx, PDF and its annotation formats."


def decode_text(data: bytes, name: str) -> str:
    """The text without its byte-order mark. Line ends stay as they are."""
    refuse_binary(data[:_SAMPLE], name)
    encoding = wide_encoding(data) or ("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else None)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None and not _mostly_utf8(data):
            return _decode_legacy(data)
        expected = (encoding or "utf-8").upper()[:6].rstrip("-")
        line = data.count(b"\n", 0, error.start) + 1
        cause = (
            f"the file is {expected} but byte {error.start:,} is damaged. Save it again as UTF-8."
        )
        raise file_error(name, line, cause) from None


def split_lines(source: str) -> list[str]:
    """Unlike ``str.splitlines``, this does not end a line at a form feed and the like."""
    return re.split(r"\r?\n" if "\n" in source else r"\r", source)


def refuse_binary(head: bytes, name: str) -> None:
    """Judge a file by its first bytes."""
    for signature, what in _SIGNATURES.items():
        if head.startswith(signature):
            raise file_error(name, None, f"this is {what}, not text. {_READABLE}")
    sample = head.decode(wide_encoding(head) or "latin-1", errors="replace")
    odd = len(_CONTROLS.findall(sample)) + sample.count("\ufffd")
    # A stray control character is common in exported text.
    if odd > 2 + len(sample) // 50 or (sample and odd * 4 >= len(sample) and "\0" in sample):
        raise file_error(name, None, f"this is a binary file, not text. {_READABLE}")


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, by the mark or else by where Latin letters leave zero bytes."""
    for mark, encoding in _MARKS[:-1]:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:4096:2], head[1:4096:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > 0.7 * len(high) and low.count(0) <= 0.02 * len(low):
            return encoding
    return None


def _mostly_utf8(data: bytes) -> bool:
    text = data[: 16 * _SAMPLE].decode(errors="replace")
    damaged = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - damaged > 2 * damaged + 1


def _decode_legacy(data: bytes) -> str:
    if declared := _DECLARED.match(data):
        try:
            return data.decode(declared[1].decode())
        except (LookupError, ValueError):
            pass
    # Detectors often mistake a few accents in English for another code page, so they are asked
    # only about text that is largely not ASCII.
    sample = data[:_SAMPLE]
    if len(sample.decode("ascii", "ignore")) < 0.6 * len(sample) - 8:
        import charset_normalizer

        if guess := charset_normalizer.from_bytes(sample).best():
            return data.decode(guess.encoding, errors="replace")
    return data.decode("cp1252", errors="replace")
