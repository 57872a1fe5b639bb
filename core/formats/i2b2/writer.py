"""Write a document as an i2b2 2012 record, one tag a line as its official scorer needs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from timeloom.core.assertion import decide_assertions
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.files.messages import NoteCounter
from timeloom.core.formats.export import Export, Numbering, left_out, records
from timeloom.core.formats.i2b2.reader import MERGED, ROOT_TAG
from timeloom.core.formats.markup import open_tag, writable
from timeloom.core.relations.algebra import TIMEML, VAGUE

_EVENT_TYPES = ("PROBLEM", "TREATMENT", "TEST", "CLINICAL_DEPT", "OCCURRENCE", "EVIDENTIAL")
_MODALITIES = ("FACTUAL", "CONDITIONAL", "POSSIBLE", "PROPOSED", "HYPOTHETICAL", "HEDGED")
_NEAREST = (
    dict.fromkeys((*TIMEML.labels, "EQUAL"), "OVERLAP")
    | {"IBEFORE": "BEFORE", "IAFTER": "AFTER", VAGUE: ""}
    | MERGED
)
_HELD = {
    *("relations", "event type", "time type", "value", "polarity", "modality"),
    *("mod", "freq", "quant", "range_end", "fine", "sections"),
}
_MODIFIERS = (
    dict.fromkeys(("MORE_THAN", "EQUAL_OR_MORE"), "MORE")
    | dict.fromkeys(("LESS_THAN", "EQUAL_OR_LESS"), "LESS")
    | dict.fromkeys(("BEFORE", "AFTER", "ON_OR_BEFORE", "ON_OR_AFTER"), "APPROX")
    | {"MID": "MIDDLE"}
)
_HOURS = {"PT1H": 1, "P1D": 24, "P1W": 168, "P1M": 720, "P1Y": 8760}


def write_i2b2(document: Document) -> Export:
    losses = NoteCounter()
    text = writable(document.text, losses)
    # A parser would end the section at the one, and turn the other into a line feed.
    body = text.replace("]]>", "]]]]><![CDATA[>").replace("\r", "]]>&#13;<![CDATA[")
    wanted = [mention.id.upper() for mention in document.mentions]
    numberings = {kind: Numbering(kind[0].upper(), wanted, start=0) for kind in Kind}
    ids = {at.id: numberings[at.kind].take(at.id.upper()) for at in document.mentions}
    renamed = sum(old != new for old, new in ids.items())
    losses.add("i2b2's ids are E0, T0 and so on: renamed {n} mention{s}.", renamed)
    lines = [
        '<?xml version="1.0" encoding="UTF-8" ?>',
        f"<{ROOT_TAG}>",
        f"<TEXT><![CDATA[{body}]]></TEXT>",
        "<TAGS>",
        *(_event(event, ids[event.id], losses) for event in decide_assertions(document).events),
        *(_time(time, ids[time.id]) for time in document.times),
        *_links(document, ids, losses),
        *map(_section, records(document.extra.get("sections"))),
        "</TAGS>",
        f"</{ROOT_TAG}>\n",
    ]
    warnings = losses.remarks() + left_out(document, "i2b2", _HELD)
    return Export({".xml": "\n".join(lines).encode()}, warnings)


def _span(mention: Mention, key: str) -> dict[str, str]:
    return {"id": key, "start": str(mention.start), "end": str(mention.end), "text": mention.text}


def _event(event: Mention, key: str, losses: NoteCounter) -> str:
    modality = (event.modality or "FACTUAL").upper().replace("NONE", "FACTUAL")
    if modality not in _MODALITIES:
        modality = "CONDITIONAL" if modality == "WOULD" else "POSSIBLE"
        losses.add("Wrote the modal verb of {n} event{s} as CONDITIONAL or POSSIBLE.")
    if event.type.upper() not in _EVENT_TYPES:
        losses.add("Kept the type of {n} event{s}, though it is not one of i2b2's six.")
    rest = {"modality": modality, "polarity": event.polarity or "POS", "type": event.type}
    return open_tag("EVENT", _span(event, key) | rest, empty=True)


def _time(time: Mention, key: str) -> str:
    rest = {
        "type": "FREQUENCY" if time.type == "SET" else time.type,
        "val": _repetition(time) if time.type == "SET" else time.value or "",
        "mod": _MODIFIERS.get(mod := str(time.extra.get("mod", "NA")), mod),
    }
    return open_tag("TIMEX3", _span(time, key) | rest, empty=True)


def _repetition(time: Mention) -> str:
    """Write a set as i2b2 does, by the gap between its members: twice a day is RPT12H."""
    value = time.value or ""
    if value.startswith("XXXX"):
        return "RP1W" if "W" in value[5:6] else "RP1D" if value[5:10] == "XX-XX" else "RP1Y"
    times = re.fullmatch(r"([1-9][0-9]{0,3})X", str(time.extra.get("freq")))
    if times and times[1] != "1" and value in _HOURS:
        hours = _HOURS[value] / int(times[1])
        return f"RP{round(hours / 24, 2):g}D" if hours >= 24 else f"RPT{round(hours, 2):g}H"
    return f"R{value}" if value.startswith("P") else value


def _section(section: Mapping[str, object]) -> str:
    names = ("id", "start", "end", "text", "type", "dvalue")
    return open_tag("SECTIME", {name: str(section.get(name, "")) for name in names}, empty=True)


def _links(document: Document, ids: Mapping[str, str], losses: NoteCounter) -> Iterator[str]:
    wanted = [link.extra.get("lid") for link in document.relations]
    numberings = {prefix: Numbering(prefix, wanted, start=0) for prefix in ("TL", "SECTIME")}
    for link, key in zip(document.relations, wanted, strict=True):
        label, fine = _NEAREST.get(link.label.upper()), link.extra.get("fine")
        if not label:
            losses.add(f"i2b2 has no label {link.label:.40}: left out {{n}} link{{s}}.")
            continue
        if link.source not in ids or link.target not in ids:
            losses.add("i2b2 has no document date: left out {n} link{s} to it.")
            continue
        if label != link.label.upper():
            losses.add(f"Wrote {{n}} {link.label} link{{s}} as {label}.")
        attributes = {
            "id": numberings["SECTIME" if str(key).startswith("SECTIME") else "TL"].take(key),
            "fromID": ids[link.source],
            "fromText": document.by_id[link.source].text,
            "toID": ids[link.target],
            "toText": document.by_id[link.target].text,
            "type": fine
            if isinstance(fine, str) and MERGED.get(fine, "OVERLAP") == label
            else label,
        }
        yield open_tag("TLINK", attributes, empty=True)
