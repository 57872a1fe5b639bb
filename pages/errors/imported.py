"""Take tables of another model's pair scores, and find the gold to score them against."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from timeloom.core.corpora.corpus import Corpus, ScoredCorpus
from timeloom.core.errors import TimeloomError
from timeloom.core.score_tables.join import import_scores
from timeloom.core.score_tables.table import ScoreTable, score_table_from_bytes
from timeloom.pages.state.memo import remember


@dataclass(frozen=True, eq=False)
class ImportedTable:
    """``corpus`` is the labelled set that it is joined to, or None if gold is its own column."""

    table: ScoreTable
    corpus: Corpus | None
    scored: ScoredCorpus


def pick_tables(corpus: Corpus | None) -> list[ImportedTable]:
    """The tables of A and B. Empty while a file, or a labelled set for it, is awaited."""
    files: Sequence[UploadedFile] = st.file_uploader(
        "Pair scores from another model",
        accept_multiple_files=True,
        key="errors.tables",
        help="CSV or JSON Lines, one row a pair, as on Tune. Of two files, A takes the first "
        "and B the second.",
    )
    if not files:
        return []
    ids = [file.file_id for file in files]
    tables = remember("tables", ids, lambda: [_read(files[0]), _read(files[-1])])
    if all(any(row.gold for row in table.rows) for table in tables):
        fits = remember("table_fits", (corpus, ids), partial(_fits, tables[0], corpus))
        if st.toggle(
            "Score against the table's own gold column",
            value=not fits,
            key=f"errors.own_gold.{fits}",
            help="The labelled set is then not used. A model cannot take part, since a table has "
            "no text for it to read.",
        ):
            return remember("imports", (None, ids), partial(_standing_alone, tables))
    if corpus is None:
        return []
    return remember(
        "imports",
        (corpus, ids),
        lambda: [ImportedTable(table, corpus, import_scores(table, corpus)) for table in tables],
    )


def _read(file: UploadedFile) -> ScoreTable:
    return score_table_from_bytes(file.name, file.getvalue())


def _fits(table: ScoreTable, corpus: Corpus | None) -> bool:
    try:
        return corpus is not None and bool(import_scores(table, corpus))
    except TimeloomError:
        return False


def _standing_alone(tables: Sequence[ScoreTable]) -> list[ImportedTable]:
    first, second = (import_scores(table) for table in tables)
    if first.corpus.documents != second.corpus.documents:
        raise TimeloomError(
            f"{tables[0].name} and {tables[1].name} differ in their rows, types or gold labels. "
            "Give both the same pairs in the same order, or score them against a labelled set."
        )
    second = replace(second, corpus=first.corpus)
    return [ImportedTable(tables[0], None, first), ImportedTable(tables[1], None, second)]
