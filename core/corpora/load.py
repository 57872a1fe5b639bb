"""Load labelled documents by a corpus's name, or from the user's own files."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from timeloom.core.corpora import ecb, genres, timebank, trees
from timeloom.core.corpora.corpus import ALL, SPLITS, Corpus
from timeloom.core.corpora.maccrobat import load_maccrobat
from timeloom.core.corpora.meantime import INSTANCES, load_meantime
from timeloom.core.corpora.narrativetime import load_narrativetime
from timeloom.core.corpora.timeset import load_timeset
from timeloom.core.corpora.wikiwars import load_wikiwars
from timeloom.core.errors import TimeloomError
from timeloom.core.files.data_folder import AQUAINT, MATRES_PLATINUM, PLATINUM, TIMEBANK
from timeloom.core.files.paths import data_folder

SAMPLES = "samples"


class _Named(NamedTuple):
    load: Callable[[str], Corpus]
    # Paths under the data folder, or absolute ones.
    needs: tuple[str | Path, ...]
    splits: tuple[str, ...] = SPLITS


_SPLIT_TIMEBANK = (TIMEBANK, "timebank-dense")
_GENRES = (genres.FOLDER / "train",)
_NAMED = {
    "timebank-dense": _Named(timebank.load_dense, _SPLIT_TIMEBANK),
    "timebank": _Named(timebank.load_timebank, _SPLIT_TIMEBANK),
    "aquaint": _Named(timebank.load_aquaint, (AQUAINT,)),
    "platinum": _Named(timebank.load_platinum, (PLATINUM,), ("test",)),
    "matres": _Named(timebank.load_matres, (*_SPLIT_TIMEBANK, AQUAINT, "matres/aquaint.txt")),
    "matres-platinum": _Named(
        timebank.load_matres_platinum, (PLATINUM, MATRES_PLATINUM), ("test",)
    ),
    "tdt": _Named(trees.load_tdt, (*_SPLIT_TIMEBANK, "tdt")),
    "tdt-expert": _Named(trees.load_tdt_expert, (*_SPLIT_TIMEBANK, "tdt")),
    "tdg": _Named(trees.load_tdg, ("tdg/dev.txt",)),
    "maccrobat": _Named(load_maccrobat, ("maccrobat",)),
    "genres": _Named(genres.load_genres, _GENRES),
    "genres-news": _Named(partial(genres.load_genres, model="news"), _GENRES),
    "genres-clinical": _Named(partial(genres.load_genres, model="clinical"), _GENRES),
    "eventstoryline": _Named(ecb.load_eventstoryline, ("eventstoryline",), ("train", "dev")),
    "ecbplus": _Named(ecb.load_ecbplus, (ecb.SENTENCE_LIST,), ("train", "dev")),
    "meantime": _Named(load_meantime, (INSTANCES,), ("dev",)),
    "wikiwars": _Named(load_wikiwars, ("wikiwars",)),
    "timeset": _Named(load_timeset, ("timeset",), ("dev",)),
    "narrativetime": _Named(
        load_narrativetime, (*_SPLIT_TIMEBANK, "narrativetime"), ("dev", "test")
    ),
}


def available_corpora() -> list[str]:
    """The names that load on this machine."""
    folder = data_folder()
    return [SAMPLES] + [
        name
        for name, named in _NAMED.items()
        if all((folder / relative).exists() for relative in named.needs)
    ]


def load_corpus(name_or_path: str | Path, split: str | None = None) -> Corpus:
    """A string is a corpus's name before it is a path. No split means all of the documents."""
    split = split or ALL
    if split not in (*SPLITS, ALL):
        raise TimeloomError(f"There is no split {split!r}; use {', '.join(SPLITS)} or {ALL}.")
    if isinstance(name_or_path, str) and (named := _NAMED.get(name_or_path.lower())):
        if split not in (*named.splits, ALL):
            if named.splits == ("test",):
                raise TimeloomError(f"{name_or_path} is a test set, and has no {split} split.")
            choices = ", ".join(named.splits)
            raise TimeloomError(f"{name_or_path} has no {split} split; use {choices} or {ALL}.")
        return named.load(split)
    from timeloom.core.corpora import user_data as own

    if name_or_path == SAMPLES:
        return own.load_samples()
    if not os.path.lexists(name_or_path):
        raise TimeloomError(
            f"{str(name_or_path)!r} is neither a file, a folder nor one of the named corpora: "
            f"{', '.join([SAMPLES, *_NAMED])}."
        )
    return own.load_path(Path(name_or_path), split)
