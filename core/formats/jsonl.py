"""Read and write documents as JSON: one, an array of them, or a stream of one a line."""

from __future__ import annotations

import io
import json
import math
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.encoding import decode_text, wide_encoding
from timeloom.core.files.messages import MAX_FILE_BYTES, NoteCounter, file_error, too_large
from timeloom.core.formats.checks import check_tree
from timeloom.core.formats.export import Export
from timeloom.core.formats.input_file import InputFile, Results
from timeloom.core.serial import document_from_dict

_MAX_DEPTH = 64
_SURROGATE = re.compile("[\ud800-\udfff]")
_WHOLE_OBJECT = re.compile(rb"^\{.*\}$", re.MULTILINE)
# JSON allows these raw, but many readers take them for line ends.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def write_json(document: Document) -> Export:
    """One line, so that files joined end to end are JSON Lines."""
    data, losses = document.to_dict(), NoteCounter()
    try:
        line = _dump(data)
    except ValueError:
        line = _dump(_sound(data, losses))
    return Export({".json": line}, losses.remarks())


def read_json(file: InputFile) -> Results:
    name, lines = file.name, _lines(file.stream, wide_encoding(file.head))
    gathered = bytearray()
    for line in lines:
        gathered += line
        if line.strip() or len(gathered) > MAX_FILE_BYTES:
            break
    whole_file = file.suffix not in (".jsonl", ".ndjson")
    opening = bytes(gathered).removeprefix(BOM_UTF8).strip()
    # A first line that is not a whole object starts indented JSON, unless it is merely broken.
    if not _WHOLE_OBJECT.fullmatch(opening) and (whole_file or opening in (b"{", b"[", b"[{")):
        for line in lines:
            gathered += line
            if len(gathered) > MAX_FILE_BYTES:
                break
        try:
            data = _parse(bytes(gathered), name, None)
        except TimeloomError:
            if opening.startswith(b"[") or not _WHOLE_OBJECT.search(gathered):
                raise
        else:
            yield from _documents(data, file, None)
            return
    for number, line in enumerate(chain(io.BytesIO(gathered), lines), 1):
        try:
            if line.removeprefix(BOM_UTF8).strip():
                yield from _documents(_parse(line, name, number), file, number)
        except TimeloomError as error:
            yield error


def _dump(data: object) -> bytes:
    line = json.dumps(data, ensure_ascii=False, allow_nan=False)
    return _LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", line).encode() + b"\n"


def _lines(stream: IO[bytes], wide: str | None) -> Iterator[bytes]:
    """Each line, cut just past the size limit so that an endless one takes no more memory."""
    # Latin-1 passes every byte through, so that a line is decoded, or refused, by itself.
    source = io.TextIOWrapper(stream, wide or "latin-1", "replace")
    while line := source.readline(MAX_FILE_BYTES + 1):
        data = line.encode("utf-8" if wide else "latin-1")
        cut = len(line) > MAX_FILE_BYTES and not data.endswith(b"\n")
        yield data + b"\n" if cut else data
        while cut and (rest := source.readline(1 << 20)):
            cut = not rest.endswith("\n")


def _parse(data: bytes, name: str, line: int | None) -> object:
    if len(data) > MAX_FILE_BYTES:
        raise too_large(name, line)
    source = decode_text(data, f"{name}, line {line}" if line else name)
    try:
        return json.loads(source.rstrip())
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
        raise file_error(name, line or error.lineno, cause) from None
    except RecursionError:
        raise file_error(name, line, f"the JSON is nested more than {_MAX_DEPTH} deep.") from None
    except ValueError:
        raise file_error(name, line, "the JSON has a number with too many digits.") from None


def _documents(data: object, file: InputFile, line: int | None) -> Results:
    alone = line is None or (line == 1 and file.suffix == ".json")
    name, stem = file.name, file.stem if alone else f"{file.stem}-{line}"
    listed = isinstance(data, list)
    for place, item in enumerate(data if isinstance(data, list) else [data], 1):
        notes = NoteCounter()
        try:
            item = _sound(item, notes)
            _refuse_label_studio(item)
            fallback = f"{stem}-{place}" if listed else stem
            document = check_tree(document_from_dict(item, fallback, file.day_first))
        except TimeloomError as error:
            yield file_error(
                name, line, f"document {place} of the array: {error}" if listed else str(error)
            )
        else:
            remarks = notes.remarks()
            yield replace(document, notes=document.notes + remarks) if remarks else document


def _refuse_label_studio(item: object) -> None:
    match item:
        case {"data": dict(), "annotations": list(), **rest} if "text" not in rest:
            raise TimeloomError(
                "this is a Label Studio export, which Timeloom does not read. Export the project "
                "as JSON-MIN or CSV to read its texts, without their labels."
            )


def _sound(value: object, notes: NoteCounter, depth: int = 0) -> object:
    """The value without what Python's JSON takes but other programs do not."""
    if depth > _MAX_DEPTH:
        raise TimeloomError(f"the JSON is nested more than {_MAX_DEPTH} deep.")
    if isinstance(value, str) and not value.isascii():
        value, count = _SURROGATE.subn("\ufffd", value)
        notes.add("Replaced {n} broken character{s} (half of a surrogate pair) with U+FFFD.", count)
    elif isinstance(value, float) and not math.isfinite(value):
        notes.add("Replaced {n} NaN or infinite number{s} with null.")
        return None
    elif isinstance(value, list | tuple):
        return [_sound(item, notes, depth + 1) for item in value]
    elif isinstance(value, dict):
        return {_sound(key, notes): _sound(item, notes, depth + 1) for key, item in value.items()}
    return value
