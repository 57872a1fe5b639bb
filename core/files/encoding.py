"""Decode text in the encodings that people's editors save, and refuse what is not text."""

import codecs
import re

from timeloom.core.files.messages import file_error

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_WIDE_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_DECLARED = re.compile(rb"<(?:\?xml|meta)[^>]{1,80}(?:encoding|charset)=[\"']?([\w.-]{1,30})", re.I)
_CONTROLS = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
# These formats are written in letters, or begin so, but hold no text to read.
_LETTERED = {
    "an image": re.compile(
        rb"\x89PNG|%!PS|/\* XPM|P[1-6]\n(?:#.*\n)*\d+ \d+\n"
        rb"|(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)?<(?:!DOCTYPE )?svg\b"
    ),
    "an RTF file": re.compile(rb"\{\\rtf"),
    "an old or password-protected Office file": re.compile(rb"\xd0\xcf\x11\xe0"),
}
_SAMPLE = 65_536


def decode_text(data: bytes, name: str) -> str:
    """Return the text without its byte-order mark. Line ends stay as they are."""
    refuse_binary(data[:_SAMPLE], name)
    wide = wide_encoding(data)
    try:
        return data.decode(wide or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        if not (wide or data.startswith(codecs.BOM_UTF8) or _mostly_utf8(data)):
            return _decode_legacy(data)
        cause = f"the file is {(wide or 'utf-8').upper()[:6]} but byte {error.start:,} is damaged."
        line = data.count(b"\n", 0, error.start) + 1
        raise file_error(name, line, f"{cause} Save it again as UTF-8.") from None


def split_lines(source: str) -> list[str]:
    """Split at line ends only: unlike ``str.splitlines``, not at a form feed and the like."""
    return re.split(r"\r?\n" if "\n" in source else r"\r", source)


def refuse_binary(head: bytes, name: str) -> None:
    """Refuse a file whose first bytes show that it is not text, and say what it is."""
    sample = head.decode(wide_encoding(head) or "latin-1", errors="replace")
    odd = len(_CONTROLS.findall(sample))
    what = next((what for what, start in _LETTERED.items() if start.match(head)), None)
    # A signature alone is no proof: a bitmap starts as "BMI 31" does.
    if what is None and odd > 1:
        import filetype

        if kind := filetype.guess(head):
            what = "an image" if kind.mime.startswith("image/") else f"a .{kind.extension} file"
    # A stray control character is common in exported text.
    zeros = sample.startswith("\0\0") or (odd * 4 >= len(sample) and "\0" in sample)
    if what or zeros or odd > 2 + len(sample) // 50:
        remedy = "Run OCR on it first" if what == "an image" else "Save it as text, .docx or PDF"
        raise file_error(name, None, f"this is {what or 'a binary file'}, not text. {remedy}.")


def wide_encoding(head: bytes) -> str | None:
    """Tell UTF-16 and UTF-32 by the mark, or else by where Latin letters leave zero bytes."""
    for marks, encoding in _WIDE_MARKS.items():
        if head.startswith(marks):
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
    from charset_normalizer import from_bytes

    # The detector mistakes a few accents in English for another code page, so it has a free
    # choice only for text that is largely not ASCII.
    sample = data[:_SAMPLE]
    foreign = len(sample.decode("ascii", "ignore")) < 0.6 * len(sample) - 8
    declared = _DECLARED.search(sample) if sample.lstrip().startswith(b"<") else None
    # As in a browser, Latin-1 stands for Windows-1252.
    named = declared[1].decode().lower() if declared else "iso-8859-1"
    allowed = [named] if named != "iso-8859-1" else None if foreign else ["cp1252"]
    match = from_bytes(data, cp_isolation=allowed, threshold=100 if allowed else 0.2).best()
    return data.decode(match.encoding if match else "cp1252", errors="replace")
