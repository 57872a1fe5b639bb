"""Load WikiWars: Wikipedia's histories of wars, with the values of their times."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.corpora.corpus import ALL, Corpus, Layer
from timeloom.core.files.data_folder import document_names
from timeloom.core.formats.timeml.timebank import timeml_document
from timeloom.core.relations.algebra import NEWS

_SPLIT_AT = ("test", "train", "dev", "train")
_NOTE = (
    "WikiWars types every time DATE, and its spans are longer than TIMEX3's. An article's date is "
    "the day on which it was downloaded."
)


def load_wikiwars(split: str) -> Corpus:
    documents = tuple(
        replace(timeml_document("wikiwars", name), label_set=NEWS)
        for name in document_names("wikiwars", ".tml")
        if name[:2].isdigit() and split in (ALL, _SPLIT_AT[int(name[:2]) % 4])
    )
    layers = frozenset({Layer.TIMES})
    return Corpus("wikiwars", split, documents, NEWS, notes=(_NOTE,), layers=layers)
