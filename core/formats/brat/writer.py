"""Write brat standoff. What came from brat keeps its ids, sets, attributes and notes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention
from timeloom.core.files.messages import NoteCounter
from timeloom.core.formats.brat.reader import FIELDS, TIME_KEYS, TREE, UNTYPED, kind_of
from timeloom.core.formats.brat.standoff import Span, line_fragments, merge_sets
from timeloom.core.formats.export import Export, Numbering, left_out, one_word

_HELD = {
    *("relations", "tree", "event type", "time type", "event value", *FIELDS),
    *("brat", "fragments", "arguments", "attributes", *TIME_KEYS),
}


def write_brat(document: Document) -> Export:
    writer = _BratWriter(document)
    lines = [*writer.spans(), *writer.attributes(), *writer.links(), *writer.comments()]
    files = {".txt": document.text, ".ann": "".join(f"{line}\n" for line in lines)}
    return Export(
        {suffix: content.encode(errors="replace") for suffix, content in files.items()},
        writer.losses.remarks() + left_out(document, "brat", _HELD),
    )


class _BratWriter:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.losses = NoteCounter()
        self.ids: dict[str, str] = {}
        self._written: set[str] = set()
        self._attribute_ids = Numbering("A")

    def spans(self) -> Iterator[str]:
        mentions, text = self.document.mentions, self.document.text
        bounds = Numbering("T", (at.extra.get("trigger", at.id) for at in mentions))
        numbering = Numbering("E", (at.id for at in mentions))
        triggers: dict[tuple[str, str, tuple[Span, ...]], str] = {}
        events = []
        for mention in mentions:
            if not (fragments := self._fragments(mention)):
                continue
            type_ = self._word(mention.type) or UNTYPED[mention.kind]
            wanted = str(mention.extra.get("trigger", mention.id))
            if (key := triggers.get((wanted, type_, fragments))) is None:
                key = triggers[wanted, type_, fragments] = bounds.take(wanted)
                offsets = ";".join(f"{start} {end}" for start, end in fragments)
                yield f"{key}\t{type_} {offsets}\t{' '.join(text[a:b] for a, b in fragments)}"
            self.ids[mention.id] = numbering.take(mention.id) if "trigger" in mention.extra else key
            self._written |= {key, self.ids[mention.id]}
            if "trigger" in mention.extra:
                events.append((mention, f"{type_}:{key}"))
        for mention, head in events:
            yield f"{self.ids[mention.id]}\t{' '.join([head, *self._arguments(mention)])}"
        renamed = sum(old != new for old, new in self.ids.items())
        self.losses.add("brat's ids are T1, T2 and so on: renamed {n} mention{s}.", renamed)

    def attributes(self) -> Iterator[str]:
        for mention in (at for at in self.document.mentions if at.id in self.ids):
            others = mention.extra.get("attributes")
            given = {name.upper(): getattr(mention, name) for name in FIELDS}
            if mention.kind is Kind.TIME:
                given |= {name.upper(): mention.extra.get(name) for name in TIME_KEYS}
            given |= others if isinstance(others, Mapping) else {}
            if mention.type and kind_of(one_word(mention.type)) is not mention.kind:
                given["KIND"] = mention.kind.value
            for name, value in given.items():
                if value and name.strip():
                    shown = "" if value is True else self._word(str(value))
                    yield self._attribute(self._word(name), self.ids[mention.id], shown)

    def links(self) -> Iterator[str]:
        relations = self.document.relations
        numbering = Numbering("R", (link.extra.get("id") for link in relations))
        links = [(link.source, link.label, link.target, link.extra) for link in relations]
        links += [(edge.child, TREE + edge.label, edge.parent, {}) for edge in self.document.tree]
        pairs: dict[str, list[tuple[str, str]]] = {}
        for first, given, second, extra in links:
            source, label, target = self.ids.get(first), self._word(given), self.ids.get(second)
            if label and source and target and extra.get("equivalence") is True:
                pairs.setdefault(label, []).append((source, target))
            elif label and source and target:
                self._written.add(key := numbering.take(extra.get("id")))
                yield f"{key}\t{label} Arg1:{source} Arg2:{target}"
            elif label and source and second in (DCT, ROOT):
                yield self._attribute(f"{label}_{second}", source)
            elif label and target and first == DCT:
                yield self._attribute(f"{DCT}_{label}", target)
            else:
                self.losses.add("Left out {n} link{s} with no label, or no span to attach to.")
        for label, joined in pairs.items():
            yield from (f"*\t{label} {' '.join(sorted(members))}" for members in merge_sets(joined))

    def comments(self) -> Iterator[str]:
        lines = self.document.extra.get("brat")
        for line in map(str, lines if isinstance(lines, list) else []):
            about = line.split()[2:3]
            if line.startswith(("#", "N")) and "\n" not in line and self._written.issuperset(about):
                yield line
            else:
                self.losses.add("Left out {n} note{s} on something that is not written.")

    def _attribute(self, name: str, key: str, value: str = "") -> str:
        return f"{self._attribute_ids.take()}\t{name} {key} {value}".rstrip()

    def _arguments(self, mention: Mention) -> Iterator[str]:
        given = mention.extra.get("arguments")
        for argument in map(str, given if isinstance(given, list) else []):
            role, _, key = one_word(argument).partition(":")
            if (key := self.ids.get(key, key)) in self._written:
                yield f"{role}:{key}"
            else:
                self.losses.add("Left out {n} event argument{s} that is not written.")

    def _fragments(self, mention: Mention) -> tuple[Span, ...]:
        given = mention.extra.get("fragments")
        spans = [(mention.start, mention.end)]
        if isinstance(given, list) and given and all(_within(piece, mention) for piece in given):
            spans = [(start, end) for start, end in given]
        pieces = tuple(
            piece for span in spans for piece in line_fragments(self.document.text, *span)
        )
        if not pieces or (min(pieces)[0], max(end for _, end in pieces)) != (
            mention.start,
            mention.end,
        ):
            self.losses.add("A brat span cannot start or stop with a line end: cut {n} mention{s}.")
        return pieces

    def _word(self, text: str) -> str:
        if (word := one_word(text)) != text:
            self.losses.add("brat's names have no spaces: wrote {n} with underscores.")
        return word


def _within(piece: object, mention: Mention) -> bool:
    return (
        isinstance(piece, list)
        and [type(offset) for offset in piece] == [int, int]
        and bool(mention.start <= piece[0] < piece[1] <= mention.end)
    )
