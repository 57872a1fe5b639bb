"""The corpora of temporal dependency trees (TDT) and graphs (TDG)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from timeloom.core.algebra import NEWS
from timeloom.core.corpora.corpus import ALL, SPLITS, Corpus, skipped_note, with_relations
from timeloom.core.corpora.layout import TDG_TEST, TIMEBANK, corpus_text, document_names
from timeloom.core.corpora.timebank import dense_names, timeml_document
from timeloom.core.corpora.tree_alignment import align_nodes
from timeloom.core.document import DCT, ROOT, Document, TreeEdge
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.tdt.edges import (
    DCT_NODE,
    LABELS,
    ROOT_NODE,
    Listing,
    check_listing,
    parse_listings,
)
from timeloom.core.formats.tdt.reader import read_listing
from timeloom.core.paths import data_folder

_EXPERT = "tdt/timebank-dense.yuchen-tdt"
_CROWD = "tdt/timebank.turker-yuchen-tdt"


def load_tdt(split: str) -> Corpus:
    """Ross et al.'s split: the crowd's trees to train on, and the expert's for dev and test."""
    return _timebank_trees("tdt", split, _CROWD)


def load_tdt_expert(split: str) -> Corpus:
    return _timebank_trees("tdt-expert", split, _EXPERT)


def load_tdg(split: str) -> Corpus:
    present = SPLITS if (data_folder() / TDG_TEST).exists() else ("train", "dev")
    documents = [
        read_listing(listing, graph=True)
        for part in (present if split == ALL else (split,))
        for listing in _listings(f"tdg/{part}.txt")
    ]
    oriented = tuple(with_relations(document, document.relations, NEWS) for document in documents)
    note = "TDG's overlap is read as SIMULTANEOUS between mentions, and as INCLUDES with the date."
    return Corpus("tdg", split, oriented, NEWS, notes=(note,))


def place_listed_tree(listing: Listing) -> Document:
    """A tree from a user's file that has no sentences."""
    check_listing(listing, {DCT_NODE})
    if not (data_folder() / TIMEBANK).is_dir() or listing.id not in document_names(
        TIMEBANK, ".tml"
    ):
        cause = (
            "there are no sentences before EDGE_LIST. If this is a tree over TimeBank, get the "
            "text with `timeloom data download tempeval3`."
        )
        raise listing.fault(listing.line, cause)
    return _place_tree(listing)


def _place_tree(listing: Listing) -> Document:
    """A tree on the TimeBank document that it names, whose other mentions are left out."""
    document = timeml_document(TIMEBANK, listing.id)
    if len(listing.edges) > 2 * len(document.mentions) + 1:
        raise listing.fault(listing.line, "the tree has far more nodes than TimeBank has mentions.")
    ids = {ROOT_NODE: ROOT, DCT_NODE: DCT} | align_nodes(listing.edges, document)
    edges = sorted(edge for edge in listing.edges if edge.child != DCT_NODE)
    tree = tuple(
        TreeEdge(ids[edge.child], ids[edge.parent], LABELS[edge.label])
        for edge in edges
        if edge.child in ids and edge.parent in ids
    )
    placed, unplaced = set(ids.values()), len(edges) - len(tree)
    return replace(
        document,
        mentions=tuple(mention for mention in document.mentions if mention.id in placed),
        relations=(),
        tree=tree,
        notes=skipped_note(unplaced, "of the tree's edges, whose nodes match no TimeML mention"),
        extra={"unplaced_edges": unplaced, "dct_edge": len(edges) < len(listing.edges)},
    )


def _timebank_trees(name: str, split: str, training: str) -> Corpus:
    held_out = {*dense_names("dev"), *dense_names("test")}
    documents = [
        _place_tree(listing)
        for part in (SPLITS if split == ALL else (split,))
        for listing in _listings(f"{training if part == 'train' else _EXPERT}.{part}")
        if part != "train" or listing.id not in held_out
    ]
    unplaced = sum(document.extra["unplaced_edges"] for document in documents)
    notes = skipped_note(unplaced, "edges whose nodes match no TimeML mention")
    return Corpus(name, split, tuple(documents), NEWS, notes=notes)


def _listings(relative: str) -> Iterator[Listing]:
    for listing in parse_listings(corpus_text(relative), relative):
        if isinstance(listing, TimeloomError):
            raise listing
        yield listing
