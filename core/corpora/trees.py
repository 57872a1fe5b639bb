"""Load the corpora of temporal dependency trees (TDT) and graphs (TDG)."""

from __future__ import annotations

from collections.abc import Iterator

from timeloom.core.corpora.corpus import ALL, SPLITS, Corpus, with_relations
from timeloom.core.corpora.timebank import dense_names
from timeloom.core.errors import TimeloomError
from timeloom.core.files.data_folder import TDG_TEST, corpus_text
from timeloom.core.files.messages import skipped_note
from timeloom.core.files.paths import data_folder
from timeloom.core.formats.tdt.edges import (
    Listing,
    parse_listings,
)
from timeloom.core.formats.tdt.placement import place_tree
from timeloom.core.formats.tdt.reader import read_listing
from timeloom.core.relations.algebra import NEWS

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


def _timebank_trees(name: str, split: str, training: str) -> Corpus:
    held_out = {*dense_names("dev"), *dense_names("test")}
    documents = [
        place_tree(listing)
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
