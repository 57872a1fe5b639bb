"""Load the TimeML corpora, with the links of TimeBank-Dense and MATRES."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from timeloom.core.corpora.corpus import ALL, SPLITS, Corpus, with_relations
from timeloom.core.document import DCT, Document, Kind, Relation
from timeloom.core.files.data_folder import (
    AQUAINT,
    MATRES_PLATINUM,
    PLATINUM,
    TIMEBANK,
    corpus_text,
    document_names,
)
from timeloom.core.files.messages import file_error, skipped_note
from timeloom.core.formats.timeml.timebank import timeml_document
from timeloom.core.relations.algebra import MATRES, NEWS, TIMEML

_DENSE_LABELS = dict(zip(("b", "a", "i", "ii", "s", "v"), NEWS.labels, strict=True))
_Row = tuple[str, str, str]


def dense_names(split: str) -> list[str]:
    parts = SPLITS if split == ALL else (split,)
    lists = [corpus_text(f"timebank-dense/{part}_docs.txt") for part in parts]
    return sorted(name for listed in lists for name in listed.split())


def load_timebank(split: str) -> Corpus:
    return _tlinks("timebank", split, TIMEBANK)


def load_aquaint(split: str) -> Corpus:
    corpus = _tlinks("aquaint", split, AQUAINT)
    note = "AQUAINT's polarity is left out: its files mark nearly half of all events NEG."
    return replace(corpus, notes=(*corpus.notes, note))


def load_platinum(split: str) -> Corpus:
    return _tlinks("platinum", split, PLATINUM)


def load_dense(split: str) -> Corpus:
    rows = _rows("timebank-dense/alldocs.t3.merged", 4, _DENSE_LABELS)
    documents, skipped = [], 0
    for name in dense_names(split):
        document = timeml_document(TIMEBANK, name)
        ids = {"t0": DCT} | {key: key for key in document.by_id}
        links = _links(rows[name], ids, _DENSE_LABELS)
        documents.append(with_relations(document, links, NEWS))
        skipped += len(rows[name]) - len(documents[-1].relations)
    notes = skipped_note(skipped, "links that are repeated or name no mention")
    return Corpus("timebank-dense", split, tuple(documents), NEWS, dense=True, notes=notes)


def load_matres(split: str) -> Corpus:
    # TimeBank-Dense's test documents are kept for that test alone.
    parts = {} if split == "test" else {TIMEBANK: "matres/timebank.txt"}
    return _matres("matres", split, parts | {AQUAINT: "matres/aquaint.txt"})


def load_matres_platinum(split: str) -> Corpus:
    return _matres("matres-platinum", split, {PLATINUM: MATRES_PLATINUM})


def _names(folder: str, split: str) -> list[str]:
    names = document_names(folder, ".tml")
    if split == ALL or folder == PLATINUM:
        return names
    if folder == AQUAINT:
        held = {"test": names[::4], "dev": names[1::8]}
    else:
        held = {part: dense_names(part) for part in ("dev", "test")}
    return held.get(split) or sorted(set(names).difference(*held.values()))


def _tlinks(name: str, split: str, folder: str) -> Corpus:
    documents, skipped = [], 0
    for document in (timeml_document(folder, name) for name in _names(folder, split)):
        links = [link for link in document.relations if link.label in TIMEML.meanings]
        documents.append(with_relations(document, links, TIMEML))
        skipped += len(document.relations) - len(documents[-1].relations)
    notes = skipped_note(skipped, "links that are repeated, unlabelled or from a mention to itself")
    return Corpus(name, split, tuple(documents), TIMEML, notes=notes)


def _matres(name: str, split: str, parts: Mapping[str, str]) -> Corpus:
    labels = {label: label for label in MATRES.labels}
    documents, skipped = [], 0
    for folder, relative in parts.items():
        rows = _rows(relative, 6, labels)
        for key in filter(rows.__contains__, _names(folder, split)):
            document = timeml_document(folder, key)
            links = _links(rows[key], _instances(document), labels)
            documents.append(with_relations(document, links, MATRES))
            skipped += len(rows[key]) - len(documents[-1].relations)
    notes = skipped_note(skipped, "links that are repeated or name no event in the text")
    return Corpus(name, split, tuple(documents), MATRES, notes=notes)


def _instances(document: Document) -> dict[str, str]:
    """Each event under the numbers of its instances, which is how MATRES names it."""
    return {
        instance["eiid"].removeprefix("ei"): event.id
        for event in document.mentions
        for instance in (event.extra, *event.extra.get("instances", ()))
        if event.kind is Kind.EVENT and "eiid" in instance
    }


def _rows(relative: str, width: int, labels: Collection[str]) -> dict[str, list[_Row]]:
    """The last three cells of each line, under the document that its first cell names."""
    rows: dict[str, list[_Row]] = defaultdict(list)
    for number, line in enumerate(corpus_text(relative).split("\n"), 1):
        if line.strip():
            cells = line.strip().split("\t")
            if len(cells) != width or cells[-1] not in labels:
                cause = f"expected {width} tab-separated cells ending in {', '.join(labels)}."
                raise file_error(relative, number, cause)
            rows[cells[0]].append((cells[-3], cells[-2], cells[-1]))
    return rows


def _links(
    rows: Sequence[_Row], ids: Mapping[str, str], labels: Mapping[str, str]
) -> list[Relation]:
    return [
        Relation(ids[source], ids[target], labels[label])
        for source, target, label in rows
        if source in ids and target in ids
    ]
