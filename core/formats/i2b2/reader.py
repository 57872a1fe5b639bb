"""Read an i2b2 2012 record, merging its fine link types into three."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from timeloom.core.candidates import in_text_order
from timeloom.core.document import DCT, ROOT, Document, Kind, Mention, Relation
from timeloom.core.files.messages import NoteCounter, file_error, located
from timeloom.core.formats.markup import Element, attributes_of, line_of, parse_xml

ROOT_TAG = "ClinicalNarrativeTemporalAnnotation"
MERGED = (
    dict.fromkeys(("BEFORE", "ENDED_BY", "BEFORE_OVERLAP"), "BEFORE")
    | dict.fromkeys(("AFTER", "BEGUN_BY"), "AFTER")
    | dict.fromkeys(("OVERLAP", "SIMULTANEOUS", "DURING"), "OVERLAP")
)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});)")
_CDATA = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
_QUOTED_TEXT = re.compile(r'\b(?:text|fromText|toText)="[^"\n]*"')
# Offsets counted on the separate text file are off by one.
_SHIFTS = (0, -1, 1, -2, 2)


def read_i2b2(source: str, name: str) -> Document:
    root = parse_xml(_repair(source), name)
    if (body := root.find("TEXT")) is None:
        raise file_error(name, line_of(root), "the record has no TEXT element.")
    text = "".join(map(str, body.itertext()))
    notes = NoteCounter()
    mentions = list(_mentions(root, text, name, notes))
    sections = [attributes_of(element) for element in root.iter("SECTIME")]
    ids = _section_ids(sections, mentions) | {mention.id: mention.id for mention in mentions}
    relations = tuple(_relations(root, ids, notes))
    with located(name):
        return Document(
            text=text,
            id=PurePath(name).stem,
            mentions=tuple(in_text_order(mentions)),
            relations=relations,
            notes=notes.remarks(),
            extra={"sections": sections} if sections else {},
        )


def _repair(source: str) -> str:
    """Escape the bare & and < that the records have in attributes. CDATA stays as it is."""
    pieces = _CDATA.split(source)
    pieces[::2] = [
        _QUOTED_TEXT.sub(
            lambda found: found[0].replace("<", "&lt;"), _BARE_AMPERSAND.sub("&amp;", piece)
        )
        for piece in pieces[::2]
    ]
    return "".join(pieces)


def _mentions(root: Element, text: str, name: str, notes: NoteCounter) -> Iterator[Mention]:
    elements = list(root.iter("EVENT", "TIMEX3"))
    taken = {ROOT, DCT, ""}
    misplaced = []
    for element in elements:
        given, line = attributes_of(element), line_of(element)
        if (key := given.get("id", "")) in taken:
            raise file_error(name, line, f"the id {key!r} is empty, reserved or used twice.")
        taken.add(key)
        offsets = [given.get(edge, "").strip() for edge in ("start", "end")]
        if not all(re.fullmatch(r"-?[0-9]{1,9}", offset) for offset in offsets):
            raise file_error(
                name, line, f"{element.tag} {key} needs whole numbers for start and end."
            )
        start, end = map(int, offsets)
        if span := _place(text, start, end, given.get("text")):
            notes.add("Moved {n} span{s} by a character or two, to fit the text.", span[0] != start)
            yield _mention(element.tag, given, span, text)
        else:
            found, wanted = text[max(start, 0) : end], given.get("text", "a span")
            misplaced.append(
                (line, f"the text at {start} {end} is {found!r:.60}, not {wanted!r:.60}.")
            )
    # A slip costs one mention, but many mean that the text is not the one that was annotated.
    if 4 * len(misplaced) >= len(elements) > 0:
        raise file_error(name, *misplaced[0])
    for line, cause in misplaced:
        notes.add(f"Left out the tag on line {line}: {cause}")


def _place(text: str, start: int, end: int, quoted: str | None) -> tuple[int, int] | None:
    spans = [(start + shift, end + shift) for shift in _SHIFTS]
    spans = [(left, right) for left, right in spans if 0 <= left < right <= len(text)]
    if quoted is None:
        return (start, end) if (start, end) in spans else None
    wanted = html.unescape(quoted).split()
    return next(
        (span for span in spans if html.unescape(text[slice(*span)]).split() == wanted), None
    )


def _mention(tag: str, given: Mapping[str, str], span: tuple[int, int], text: str) -> Mention:
    key, words, type_ = given["id"], text[slice(*span)], given.get("type", "").upper()
    if tag == "TIMEX3":
        mod = given.get("mod", "NA").upper()
        type_ = "SET" if type_ == "FREQUENCY" else type_
        value = given.get("val", "").upper() or None
        extra = {} if mod == "NA" else {"mod": mod}
        return Mention(key, Kind.TIME, *span, words, type_, value, extra=extra)
    modality = given.get("modality", "factual").lower()
    return Mention(
        key,
        Kind.EVENT,
        *span,
        words,
        type_,
        polarity=given.get("polarity", "").upper() or None,
        modality=None if modality in ("factual", "actual") else modality,
    )


def _section_ids(sections: list[dict[str, str]], mentions: list[Mention]) -> dict[str, str]:
    """A link to a SECTIME is a link to the time expression on the same span."""
    times = {(str(at.start), str(at.end)): at.id for at in mentions if at.kind is Kind.TIME}
    return {
        section["id"]: key
        for section in sections
        if "id" in section
        and (key := times.get((section.get("start", ""), section.get("end", ""))))
    }


def _relations(root: Element, ids: Mapping[str, str], notes: NoteCounter) -> Iterator[Relation]:
    for given in map(attributes_of, root.iter("TLINK")):
        source, target = (ids.get(given.get(end, "")) for end in ("fromID", "toID"))
        fine = given.get("type", "").strip().upper()
        if source is None or target is None:
            notes.add("Left out {n} link{s} with an empty or unknown end.")
        elif not fine:
            notes.add("Left out {n} link{s} with no type.")
        else:
            label = MERGED.get(fine, "OVERLAP")
            extra = {"lid": given["id"]} if "id" in given else {}
            yield Relation(
                source, target, label, extra=extra | ({"fine": fine} if fine != label else {})
            )
