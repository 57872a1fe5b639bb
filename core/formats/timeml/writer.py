"""Write a document as TimeML that validates against the TempEval-3 schema."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from timeloom.core.document import DCT, Document, Kind, Mention
from timeloom.core.files.messages import NoteCounter
from timeloom.core.formats.export import Export, Numbering, left_out, records
from timeloom.core.formats.markup import escape, open_tag, writable
from timeloom.core.formats.timeml.reader import OWN_TYPE, TIME_REFERENCES
from timeloom.core.formats.timeml.schema import allows
from timeloom.core.relations.algebra import VAGUE

_UNKNOWN_DAY = "XXXX-XX-XX"
_OF_TIME = ("mod", "quant", "freq", "temporalFunction", "functionInDocument")
_OF_INSTANCE = ("tense", "aspect", "pos", "polarity", "modality", "cardinality")
_HELD = {
    *("date", "relations", "event type", "time type", "value", "stem", "timeml", "instances"),
    *("signalID", "origin", "source_instance", "target_instance", "range_end"),
    *(*_OF_TIME, *_OF_INSTANCE, *TIME_REFERENCES),
}
_HEADER_TAG = re.compile(r"(?!(TEXT|EVENT|SIGNAL|DCT|MAKEINSTANCE|CONFIDENCE|.LINK)$)[A-Z_]+")
_Attributes = dict[str, str | None]


def write_timeml(document: Document) -> Export:
    writer = _Writer(document)
    content = "\n".join(writer.lines()) + "\n"
    warnings = writer.losses.remarks() + left_out(document, "TimeML", _HELD)
    return Export({".tml": content.encode()}, warnings)


def write_timeml_without_vague(document: Document) -> Export:
    """Leave out the VAGUE links, which TempEval-3's official scorer counts as errors."""
    definite = tuple(link for link in document.relations if link.label != VAGUE)
    return write_timeml(replace(document, relations=definite))


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.losses = NoteCounter()
        kept = document.extra.get("timeml")
        self.kept: Mapping[str, Any] = kept if isinstance(kept, Mapping) else {}
        self._covered = bytearray(len(document.text))
        ordered = sorted(document.mentions, key=lambda mention: (mention.start, -mention.end))
        self.mentions = [mention for mention in ordered if self._cover(mention.start, mention.end)]
        self.losses.add(
            "Inline tags cannot overlap: left out {n} mention{s}.",
            len(ordered) - len(self.mentions),
        )
        self.ids = self._number_mentions()
        self.signals = self._place_signals()
        # Each event's instances, by the eiid that it came with. None stands for its first.
        self.instances: dict[tuple[str, str | None], str] = {}

    def lines(self) -> Iterator[str]:
        date = self.document.date
        clock = {
            "tid": self.ids[DCT],
            "type": "TIME" if date and "T" in date else "DATE",
            "value": self._value(date) or _UNKNOWN_DAY,
            "temporalFunction": "false",
            "functionInDocument": "CREATION_TIME",
        }
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield "<TimeML>"
        yield f"<DOCID>{escape(self.document.id)}</DOCID>"
        yield f"<DCT>{open_tag('TIMEX3', clock)}{date or 'unknown'}</TIMEX3></DCT>"
        for part in records(self.kept.get("header")):
            if _HEADER_TAG.fullmatch(tag := str(part.get("tag"))):
                yield f"<{tag}>{escape(str(part.get('text', '')))}</{tag}>"
        yield f"<TEXT>{''.join(self._body())}</TEXT>"
        links: list[Mapping[str, Any]] = [
            {**link.extra, "tag": "TLINK"}
            | {"source": link.source, "target": link.target, "label": link.label}
            for link in self.document.relations
        ]
        links += records(self.kept.get("links"))
        yield from self._instances(
            {str(link.get(end)) for link in links for end in ("source", "target")}
        )
        numbering = Numbering("l", (link.get("lid") for link in links))
        yield from filter(None, (self._link(link, numbering) for link in links))
        yield "</TimeML>"

    def _cover(self, start: int, end: int) -> bool:
        if free := self._covered.find(1, start, end) < 0:
            self._covered[start:end] = b"\1" * (end - start)
        return free

    def _number_mentions(self) -> dict[str, str]:
        wanted = [mention.id.lower() for mention in self.mentions]
        numberings = {
            Kind.EVENT: Numbering("e", wanted),
            Kind.TIME: Numbering("t", [*wanted, "t0"]),
        }
        ids = {at.id: numberings[at.kind].take(at.id.lower()) for at in self.mentions}
        renamed = sum(old != new for old, new in ids.items())
        self.losses.add("TimeML's ids are e1, t1 and so on: renamed {n} mention{s}.", renamed)
        return ids | {DCT: numberings[Kind.TIME].take("t0")}

    def _place_signals(self) -> dict[str, tuple[int, int]]:
        placed = {}
        for signal in records(self.kept.get("signals")):
            key, start, end = str(signal.get("sid")), signal.get("start"), signal.get("end")
            if (
                re.fullmatch(r"s[0-9]+", key)
                and type(start) is int
                and type(end) is int
                and 0 <= start < end <= len(self._covered)
                and self._cover(start, end)
            ):
                placed[key] = start, end
            else:
                self.losses.add("Left out {n} signal{s} with no free place in the text.")
        return placed

    def _body(self) -> Iterator[str]:
        text = writable(self.document.text, self.losses)
        tags: list[tuple[int, int, str, _Attributes]] = [
            (at.start, at.end, "EVENT", self._event(at))
            if at.kind is Kind.EVENT
            else (at.start, at.end, "TIMEX3", self._time(at))
            for at in self.mentions
        ]
        tags += [(start, end, "SIGNAL", {"sid": key}) for key, (start, end) in self.signals.items()]
        offset = 0
        for start, end, tag, attributes in sorted(tags, key=lambda entry: entry[0]):
            yield escape(text[offset:start])
            yield f"{open_tag(tag, attributes)}{escape(text[start:end])}</{tag}>"
            offset = end
        yield escape(text[offset:])

    def _event(self, event: Mention) -> _Attributes:
        attributes: _Attributes = {"eid": self.ids[event.id], "class": event.type}
        if not allows("class", event.type):
            attributes |= {"class": "OCCURRENCE", "ont_type": OWN_TYPE + event.type}
            self.losses.add(
                "Wrote {n} event{s} as OCCURRENCE, with a type that TimeML lacks in ont_type."
            )
        return attributes | self._allowed(event.extra, "stem")

    def _time(self, time: Mention) -> _Attributes:
        type_ = time.type.upper() if allows("type", time.type.upper()) else "DATE"
        if type_ != time.type.upper():
            self.losses.add("Wrote {n} time{s} with no TimeML type as DATE.")
        if (value := self._value(time.value)) is None:
            value = "PXX" if type_ in ("DURATION", "SET") else _UNKNOWN_DAY
            if time.value is None:
                self.losses.add(
                    "TimeML needs a value: wrote {n} unresolved time{s} with X for digits."
                )
        references = {key: self.ids.get(str(time.extra.get(key)), "") for key in TIME_REFERENCES}
        return (
            {"tid": self.ids[time.id], "type": type_, "value": value}
            | self._allowed(time.extra, *_OF_TIME)
            | {key: target for key, target in references.items() if target.startswith("t")}
        )

    def _value(self, value: str | None) -> str | None:
        if value is None or allows("value", value):
            return value
        local = re.sub(r"(T[\d:]+)(\.\d+)?(Z|[+-]\d\d:?\d\d)?$", r"\1", value)
        if allows("value", local):
            self.losses.add("Left out the time zone or the fraction of a second of {n} time{s}.")
            return local
        return self._allowed({"value": value}, "value").get("value")

    def _allowed(self, given: Mapping[str, Any], *names: str) -> _Attributes:
        present = {name: given[name] for name in names if given.get(name) not in (None, "")}
        for name, value in present.items():
            if not allows(name, value):
                self.losses.add(
                    f"The schema forbids {name}={value!r:.40}: left out {{n}} time{{s}}."
                )
        return {name: value for name, value in present.items() if allows(name, value)}

    def _signal(self, given: Mapping[str, Any]) -> _Attributes:
        return {"signalID": key} if (key := str(given.get("signalID"))) in self.signals else {}

    def _instances(self, linked: set[str]) -> Iterator[str]:
        found = []
        for event in (at for at in self.mentions if at.kind is Kind.EVENT):
            own = {
                name: getattr(event, name) for name in ("tense", "aspect", "polarity", "modality")
            }
            if event.id in linked or any(own.values()) or "eiid" in event.extra:
                first = {"eiid": f"ei{self.ids[event.id][1:]}", **event.extra, **own}
                found += [
                    (event, given) for given in (first, *records(event.extra.get("instances")))
                ]
        numbering = Numbering("ei", (given.get("eiid") for _, given in found))
        for event, given in found:
            key = self.instances[event.id, str(given.get("eiid"))] = numbering.take(
                given.get("eiid")
            )
            self.instances.setdefault((event.id, None), key)
            attributes: _Attributes = {"eventID": self.ids[event.id], "eiid": key}
            attributes |= {"tense": "NONE", "aspect": "NONE", "pos": "UNKNOWN"}
            attributes |= self._allowed(given, *_OF_INSTANCE) | self._signal(given)
            yield open_tag("MAKEINSTANCE", attributes, empty=True)

    def _link(self, link: Mapping[str, Any], numbering: Numbering) -> str | None:
        tag, label = str(link.get("tag")), str(link.get("label")).upper()
        if tag not in ("TLINK", "SLINK", "ALINK") or not allows(tag, label):
            self.losses.add(f"TimeML has no label {label:.40}: left out {{n}} link{{s}}.")
            return None
        to_event = "subordinatedEventInstance" if tag == "SLINK" else "relatedToEventInstance"
        roles = ("source", "eventInstanceID", "timeID"), ("target", to_event, "relatedToTime")
        ends: _Attributes = {}
        for side, of_event, of_time in roles:
            node = str(link.get(side))
            if first := self.instances.get((node, None)):
                ends[of_event] = self.instances.get(
                    (node, str(link.get(f"{side}_instance"))), first
                )
            elif node in self.ids and tag == "TLINK":
                ends[of_time] = self.ids[node]
            else:
                self.losses.add("Left out {n} link{s} to a mention that is not written.")
                return None
        attributes = {"lid": numbering.take(link.get("lid")), "relType": label, **ends}
        attributes |= self._allowed(link, "origin", *(() if tag == "TLINK" else ("syntax",)))
        return open_tag(tag, attributes | self._signal(link), empty=True)
