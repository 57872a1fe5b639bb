"""Recognise each input format by its name and first bytes, and read the annotated ones."""

from __future__ import annotations

import re
from pathlib import PurePath

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.encoding import decode_text
from timeloom.core.files.messages import file_error, located
from timeloom.core.formats.archive import ZIP_SIGNATURE
from timeloom.core.formats.brat.reader import read_brat
from timeloom.core.formats.checks import note_contradictions
from timeloom.core.formats.i2b2.reader import ROOT_TAG, read_i2b2
from timeloom.core.formats.input_file import HEAD_BYTES, InputFile, Results
from timeloom.core.formats.markup import line_of, parse_xml
from timeloom.core.formats.registry import JSON_SUFFIXES, SUFFIXES, TEXT_SUFFIXES, WEB_SUFFIXES
from timeloom.core.formats.tdt.edges import FLAT_LINE, Listing, parse_listings
from timeloom.core.formats.tdt.placement import place_listed_tree
from timeloom.core.formats.tdt.reader import read_listing
from timeloom.core.formats.timeml.reader import read_timeml

_FIRST_TAG = re.compile(r"<(?:\w+:)?([A-Za-z]\w*)")
_STARTS_JSON = re.compile(r'(\[\s*)?\{\s*"')
_STARTS_OWN_JSON = re.compile(r'\{\s*"format": ?"timeloom/')
_STARTS_TREES = re.compile(r"filename:[^\n]*:SNT_LIST\s")
_STARTS_PAGE = re.compile(r"<(!doctype )?html\b", re.IGNORECASE)


def is_pdf(file: InputFile) -> bool:
    return file.head.startswith(b"%PDF-") or file.suffix == ".pdf"


def is_docx(file: InputFile) -> bool:
    return file.suffix == ".docx" or (file.head.startswith(ZIP_SIGNATURE) and b"word/" in file.head)


def is_web_page(file: InputFile) -> bool:
    unnamed = file.suffix not in SUFFIXES and _STARTS_PAGE.match(file.opening)
    return bool(unnamed) or file.suffix in WEB_SUFFIXES


def is_brat(file: InputFile) -> bool:
    return file.suffix == ".ann" or (file.suffix == ".txt" and file.sibling(".ann") is not None)


def brat(file: InputFile) -> Results:
    path = PurePath(file.name)
    text, annotation = (
        file.data if file.suffix == suffix else file.sibling(suffix) for suffix in (".txt", ".ann")
    )
    if text is None or annotation is None:
        raise file_error(file.name, None, f"brat needs the text too: {path.stem}.txt is missing.")
    text_name, name = str(path.with_suffix(".txt")), str(path.with_suffix(".ann"))
    source = decode_text(text, text_name)
    with located(text_name):
        document = Document(source)
    marked = text.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
    yield note_contradictions(
        read_brat(decode_text(annotation, name), document.text, name, marked=marked)
    )


def is_json(file: InputFile) -> bool:
    opening = _STARTS_OWN_JSON if file.suffix in SUFFIXES else _STARTS_JSON
    return bool(opening.match(file.opening)) or file.suffix in JSON_SUFFIXES


def is_i2b2(file: InputFile) -> bool:
    return _root_tag(file) == ROOT_TAG


def i2b2(file: InputFile) -> Results:
    yield note_contradictions(read_i2b2(file.text, file.name))


def is_timeml(file: InputFile) -> bool:
    return _root_tag(file) == "TimeML" or file.suffix in (".tml", ".timeml", ".xml")


def timeml(file: InputFile) -> Results:
    if _root_tag(file) != "TimeML":
        root = parse_xml(file.text, file.name)
        if root.find(".//TEXT") is None or not root.xpath("//EVENT[@eid] | //TIMEX3[@tid]"):
            cause = (
                f"the root element is <{root.tag}>, where TimeML or {ROOT_TAG} (i2b2) is expected."
            )
            raise file_error(file.name, line_of(root), cause)
    yield note_contradictions(read_timeml(file.text, file.name))


def is_tdt(file: InputFile) -> bool:
    start = file.text[:HEAD_BYTES].lstrip()
    flat = file.suffix not in TEXT_SUFFIXES and FLAT_LINE.fullmatch(
        start.partition("\n")[0].rstrip()
    )
    return file.suffix in (".tdt", ".tdg") or bool(flat or _STARTS_TREES.match(start))


def tdt(file: InputFile) -> Results:
    if not file.text.strip():
        raise file_error(file.name, None, "the file is empty.")
    for listing in parse_listings(file.text, file.name):
        try:
            yield listing if isinstance(listing, TimeloomError) else _tree(listing)
        except TimeloomError as error:
            yield error


def _root_tag(file: InputFile) -> str | None:
    start = file.text[:HEAD_BYTES].lstrip()
    return found[1] if start.startswith("<") and (found := _FIRST_TAG.search(start)) else None


def _tree(listing: Listing) -> Document:
    # The TimeBank trees come without their text, which only the corpora can supply.
    return read_listing(listing) if listing.sentences else place_listed_tree(listing)
