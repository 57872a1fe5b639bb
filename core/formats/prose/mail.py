"""Read a mail message, or a mailbox of them."""

from __future__ import annotations

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage, MIMEPart

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date
from timeloom.core.files.encoding import decode_text, refuse_binary, wide_encoding
from timeloom.core.files.messages import NoteCounter, file_error
from timeloom.core.formats.input_file import InputFile, Results
from timeloom.core.formats.prose.builder import DocumentBuilder
from timeloom.core.formats.prose.html_text import add_html, drop, parse_html

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_ENVELOPE = re.compile(rb"^From \S+ [^\n]{0,80}\d\d:\d\d[^\n]{0,40}\n", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
# These labels are often wrong, and the bytes themselves tell more.
_LOOSE_CHARSETS = (None, "us-ascii", "utf-8", "iso-8859-1")
_BODY_TYPES = ("text/plain", "text/html")
_LONGEST_FIELD = 2_000


def read_mail(file: InputFile) -> Results:
    """Make a document of each message: its main header fields, and then its body."""
    refuse_binary(file.head, file.name)
    data = file.text.encode() if wide_encoding(file.head) else file.data
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data:
        raise file_error(file.name, None, "the file is empty.")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if file.suffix != ".mbox":
        yield _document(data, file, file.name, file.stem)
        return
    messages = [message for message in _ENVELOPE.split(data) if message.strip()]
    if not messages:
        raise file_error(file.name, None, "the mailbox has no messages.")
    for number, message in enumerate(messages, 1):
        name, id = f"{file.name}, message {number}", f"{file.stem}-{number}"
        try:
            yield _document(_ESCAPED_FROM.sub(rb"\1", message), file, name, id)
        except TimeloomError as error:
            yield error


def _document(data: bytes, file: InputFile, name: str, id: str) -> Document:
    notes, builder, date = NoteCounter(), DocumentBuilder(name), None
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        for text in _texts(message, name, notes):
            builder.add_text(re.sub("[\ud800-\udfff]", "\ufffd", text), (), "\n\n")
        sent = _field(message, "Date")
    except (TimeloomError, MemoryError):
        raise
    except Exception as error:  # the parser meets a damaged header with errors of many types
        raise file_error(name, None, f"the message is damaged: {error!s:.200}") from None
    try:
        date = parse_date(sent, file.day_first) if sent else None
    except TimeloomError as error:
        notes.add(f"The message's Date is not used. {error}")
    return builder.document(id, notes.remarks(), date)


def _texts(message: EmailMessage, name: str, notes: NoteCounter) -> Iterator[str]:
    """Yield the header and the body, and then those of any message that is attached."""
    if fields := [f"{key}: {value}" for key in _SHOWN if (value := _field(message, key))]:
        yield "\n".join(fields)
    bodies = (message.get_body((kind,)) for kind in ("plain", "html"))
    if text := next(filter(None, (_body(body, name) for body in bodies if body is not None)), ""):
        yield text
    for part in message.iter_attachments():
        if part.get_content_type() == "message/rfc822":
            yield from _texts(part.get_content(), name, notes)
        elif part.get_content_type() in _BODY_TYPES and not (
            part.is_attachment() or part.get_filename()
        ):
            # The body goes on after a picture.
            yield from filter(None, [_body(part, name)])
        else:
            notes.add("Left out {n} attachment{s} of the message.")


def _field(message: EmailMessage, key: str) -> str:
    raw = next((value for field, value in message.raw_items() if field.lower() == key.lower()), "")
    # As a subject, any field is decoded but keeps its own spelling.
    return " ".join(message.policy.header_fetch_parse("Subject", raw[:_LONGEST_FIELD]).split())


def _body(part: MIMEPart, name: str) -> str:
    data, charset = part.get_payload(decode=True), part.get_content_charset()
    if not isinstance(data, bytes) or not data.strip():
        return ""
    try:
        text = decode_text(data, name) if charset in _LOOSE_CHARSETS else part.get_content()
    except LookupError:
        text = decode_text(data, name)
    if part.get_content_subtype() == "html":
        tree, builder = parse_html(text, name), DocumentBuilder(name)
        drop(tree, "//head | //script")
        add_html(tree, builder)
        return builder.text
    text = text.replace("\r\n", "\n")
    if (
        str(part.get_param("format")).lower() == "flowed"
        and str(part.get_param("delsp")).lower() == "yes"
    ):
        text = re.sub(r"(?<!^--) \n(?:>+ ?)?", "", text, flags=re.MULTILINE)
    return text.strip("\n").rstrip()
