"""Give readers an open file, with its first bytes and the files beside it."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.encoding import decode_text, refuse_binary, wide_encoding
from timeloom.core.files.messages import MAX_FILE_BYTES, too_large
from timeloom.core.formats.archive import UnpackLimit

HEAD_BYTES = 65_536

Results = Iterator[Document | TimeloomError]
# The content of the file with the same name and another suffix, if there is one.
Sibling = Callable[[str], bytes | None]


@dataclass(frozen=True)
class InputFile:
    """``date`` is one that the user gave, which outranks that of front matter or a web page."""

    name: str
    stream: io.BufferedReader
    sibling: Sibling
    date: str | None = None
    day_first: bool | None = None
    limit: UnpackLimit = field(default_factory=UnpackLimit)

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem or "document"

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def head(self) -> bytes:
        """The first bytes. Looking at them does not consume the stream."""
        return self.stream.peek(HEAD_BYTES)[:HEAD_BYTES]

    @cached_property
    def opening(self) -> str:
        """The first characters, without waiting for the rest. A binary file is refused."""
        refuse_binary(self.head, self.name)
        return self.head.decode(wide_encoding(self.head) or "utf-8-sig", errors="replace").lstrip()

    @cached_property
    def data(self) -> bytes:
        return read_bounded(self.stream, self.name)

    @cached_property
    def text(self) -> str:
        return decode_text(self.data, self.name)


def read_bounded(stream: io.BufferedReader, name: str) -> bytes:
    """All of a stream, in pieces, so that a small file does not reserve the whole limit."""
    data = io.BytesIO()
    while piece := stream.read(1 << 20):
        data.write(piece)
        if data.tell() > MAX_FILE_BYTES:
            raise too_large(name)
    return data.getvalue()
