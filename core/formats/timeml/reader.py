"""Read TimeML as a document.

Attributes that a mention or relation has no field for become its ``extra`` keys. Signals, SLINKs,
ALINKs and the header go under the document's ``extra["timeml"]``, for the writer to put back.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention, Relation, check_date
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import NoteCounter, file_error, located
from timeloom.core.formats.markup import Element, attributes_of, line_of, parse_xml

# The schema's event classes are closed, so another type travels in `ont_type` behind this mark.
OWN_TYPE = "timeloom:"
TIME_REFERENCES = ("anchorTimeID", "beginPoint", "endPoint")
_SOURCES = ("eventInstanceID", "timeID", "eventID")
_TARGETS = (
    "relatedToEventInstance",
    "relatedToTime",
    "subordinatedEventInstance",
    "relatedToEvent",
)
_LINKS = ("TLINK", "SLINK", "ALINK")
_NOT_TEXT = ("DOCID", "DCT", "MAKEINSTANCE", "CONFIDENCE", *_LINKS)
_DATED_BY = ("CREATION_TIME", "PUBLICATION_TIME")


def read_timeml(source: str, name: str) -> Document:
    return _Reader(parse_xml(source, name), name).document()


class _Reader:
    def __init__(self, root: Element, name: str) -> None:
        self.root, self.name = root, name
        self.notes = NoteCounter()
        self.body = next(root.iter("TEXT"), root)
        self.spans: dict[Element, tuple[int, int]] = {}
        self.text = "".join(self._pieces())
        self.clock = self._find_clock()
        # Each eid, tid and eiid of the file, with its id in the document or None if it has no span.
        self.nodes: dict[str, str | None] = {}
        self.instances: dict[str, list[dict[str, str]]] = {}
        self._index()

    def document(self) -> Document:
        mentions = [
            self._mention(element)
            for element in self.body.iter("EVENT", "TIMEX3")
            if element in self.spans
        ]
        links = [link for element in self.root.iter(*_LINKS) if (link := self._link(element))]
        relations = [link for tag, link in links if tag == "TLINK"]
        kept: dict[str, Any] = {
            "signals": [
                {"sid": element.get("sid"), "start": span[0], "end": span[1]}
                for element, span in self.spans.items()
                if element.tag == "SIGNAL"
            ],
            "links": [
                {"tag": tag, "source": link.source, "target": link.target, "label": link.label}
                | dict(link.extra)
                for tag, link in links
                if tag != "TLINK"
            ],
            "header": [
                {"tag": child.tag, "text": "".join(map(str, child.itertext()))}
                for child in self.root
                if self.body.getparent() is self.root and child.tag not in ("TEXT", *_NOT_TEXT)
            ],
        }
        kept = {key: value for key, value in kept.items() if value}
        date = self._date()
        with located(self.name):
            return Document(
                text=self.text,
                id=(self.root.findtext("DOCID") or "").strip() or PurePath(self.name).stem,
                date=date,
                mentions=tuple(mentions),
                relations=tuple(relations),
                notes=self.notes.remarks(),
                extra={"timeml": kept} if kept else {},
            )

    def _pieces(self) -> Iterator[str]:
        """The text in pieces, noting the span of each element on the way."""
        offset = 0

        def walk(element: Element) -> Iterator[str]:
            nonlocal offset
            start = offset
            offset += len(element.text or "")
            yield element.text or ""
            for child in element:
                if child.tag not in _NOT_TEXT:
                    yield from walk(child)
                offset += len(child.tail or "")
                yield child.tail or ""
            if offset > start:
                self.spans[element] = start, offset

        return walk(self.body)

    def _find_clock(self) -> Element | None:
        times = list(self.root.iter("TIMEX3"))
        found = self.root.findall("DCT//TIMEX3")
        found += [
            time for use in _DATED_BY for time in times if time.get("functionInDocument") == use
        ]
        return found[0] if found else None

    def _date(self) -> str | None:
        value = "" if self.clock is None else self.clock.get("value", "")
        if not value.strip("X-"):
            return None
        try:
            return check_date(re.sub(r"^(\d{4})(\d\d)(\d\d)(?=T|$)", r"\1-\2-\3", value))
        except TimeloomError:
            pass
        try:
            return check_date(value[:10])
        except TimeloomError:
            self.notes.add(
                f"The document's date, {value!r}, is not a calendar day and is not used."
            )
            return None

    def _index(self) -> None:
        for element in self.root.iter("EVENT", "TIMEX3"):
            key = self._claim(element, "eid" if element.tag == "EVENT" else "tid")
            if element in self.spans:
                self.nodes[key] = key
            elif element is self.clock:
                self.nodes[key] = DCT
            else:
                self.notes.add("Left out {n} EVENT or TIMEX3 tag{s} outside TEXT or with no text.")
            # ISO-TimeML puts the instance on the event itself.
            if (instance := element.get("eiid")) is not None:
                self.nodes[instance] = self.nodes[key]
        for element in self.root.iter("MAKEINSTANCE"):
            event = self._required(element, "eventID")
            self.nodes[self._claim(element, "eiid")] = self.nodes.get(event)
            if event not in self.nodes:
                self.notes.add("Left out {n} MAKEINSTANCE tag{s} of an event that is not there.")
            self.instances.setdefault(event, []).append(attributes_of(element))

    def _claim(self, element: Element, attribute: str) -> str:
        key = self._required(element, attribute)
        if key in self.nodes or key in (ROOT, DCT):
            raise file_error(
                self.name, line_of(element), f"the id {key!r} is reserved or used twice."
            )
        self.nodes[key] = None
        return key

    def _required(self, element: Element, *choices: str) -> str:
        for attribute in choices:
            if value := element.get(attribute):
                return value
        raise file_error(
            self.name, line_of(element), f"{element.tag} has no {' or '.join(choices[:2])}."
        )

    def _mention(self, element: Element) -> Mention:
        start, end = self.spans[element]
        given: dict[str, Any] = attributes_of(element)
        if element.tag == "TIMEX3":
            for key in given.keys() & TIME_REFERENCES:
                given[key] = self.nodes.get(given[key]) or given[key]
            key, type_, value = given.pop("tid"), given.pop("type", ""), given.pop("value", None)
            text = self.text[start:end]
            return Mention(key, Kind.TIME, start, end, text, type_, value, extra=given)
        key, type_ = given.pop("eid"), given.pop("class", "")
        first, *others = self.instances.get(key, [{}])
        given |= {name: value for name, value in first.items() if name != "eventID"}
        if others:
            given["instances"] = others
        if given.get("ont_type", "").startswith(OWN_TYPE):
            type_ = given.pop("ont_type").removeprefix(OWN_TYPE)
        fields = {
            name: given.pop(name, None) for name in ("tense", "aspect", "polarity", "modality")
        }
        return Mention(
            key, Kind.EVENT, start, end, self.text[start:end], type_, extra=given, **fields
        )

    def _link(self, element: Element) -> tuple[str, Relation] | None:
        ends = self._required(element, *_SOURCES), self._required(element, *_TARGETS)
        label = self._required(element, "relType")
        for end in ends:
            if end not in self.nodes:
                where = f"The {element.tag} on line {line_of(element)}"
                self.notes.add(f"{where} names {end!r}, which is not there, and is left out.")
                return None
        source, target = (self.nodes[end] for end in ends)
        if source is None or target is None:
            self.notes.add("Left out {n} link{s} to a tag that has no place in the text.")
            return None
        used = ("relType", *_SOURCES, *_TARGETS)
        extra = {key: value for key, value in attributes_of(element).items() if key not in used}
        for side, end, node in zip(("source", "target"), ends, (source, target), strict=True):
            if any(end == other["eiid"] for other in self.instances.get(node, [])[1:]):
                extra[f"{side}_instance"] = end
        return element.tag, Relation(source, target, label, extra=extra)
