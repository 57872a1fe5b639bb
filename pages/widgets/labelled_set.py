"""Choose labelled documents (the samples, a corpus, an upload, a project), and score them."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import streamlit as st

from timeloom._pipeline import Pipeline
from timeloom.core.corpora.corpus import Corpus, ScoredCorpus
from timeloom.core.corpora.load import SAMPLES, available_corpora
from timeloom.core.corpora.user_data import corpus_of
from timeloom.core.evaluation.labelled_sets import check_labelled, open_corpus
from timeloom.core.files.messages import counted
from timeloom.core.files.paths import data_folder
from timeloom.core.formats.read import read_uploads
from timeloom.core.relations.algebra import LABEL_SETS
from timeloom.core.scores import Scores
from timeloom.pages.state import access, session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages

UPLOAD = "upload"


def pick_labelled_set(key: str, *, allow_test: bool = True) -> Corpus | None:
    """None while an upload is awaited. Without ``allow_test``, no test split is offered."""
    names = [n for n in available_corpora() if allow_test or not n.endswith("platinum")]
    options: list[str | Path] = [*names, *access.listed_projects(), UPLOAD]
    splits = ["dev", "test", "train"] if allow_test else ["dev", "train"]
    for parameter, widget, known in (("corpus", "source", names), ("split", "split", splits)):
        if (linked := st.query_params.get(parameter)) in known:
            st.session_state.setdefault(f"{key}.{widget}", linked)
    with st.container(horizontal=True, wrap=False):
        source = st.selectbox(
            "Labelled set",
            options,
            format_func=_describe,
            key=f"{key}.source",
            persist_state="session",
            help="`timeloom data` fetches the public corpora. A project appears once you have "
            "started one on Annotate.",
        )
        split = None
        if source in names and source != SAMPLES and not str(source).endswith("platinum"):
            split = st.selectbox(
                "Split", splits, key=f"{key}.split", persist_state="session", width=100
            )
    session.write_place(
        corpus=str(source) if source in names and source != SAMPLES else None,
        split=split if split != splits[0] else None,
    )
    if source == UPLOAD:
        return _uploaded(key)
    labels = session.current_pipeline().bundle.labels
    if isinstance(source, Path):
        files = [source, source.with_name(f"{source.name}-wal")]
        version = [
            (file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.exists()
        ]
        return remember("project", (source, version), lambda: open_corpus(source, None, labels))
    return _named(source, split, labels.name if source == SAMPLES else "news", str(data_folder()))


def corpus_scores(corpus: Corpus, pipeline: Pipeline, *, gold_mentions: bool) -> ScoredCorpus:
    """With a progress bar. An upload's scores stay in the session, and never reach the disk."""
    key = corpus, pipeline.bundle.fingerprint, gold_mentions
    collection: list[Scores] = remember("scores", key, list, keep=4)
    place = st.empty()

    def progress(doing: str, share: float | None) -> None:
        place.progress(min(max(share or 0.0, 0.0), 1.0), messages.literal(f"{doing}…"))

    scored = pipeline.score_corpus(
        corpus,
        gold_mentions=gold_mentions,
        progress=progress,
        cache=corpus.name != UPLOAD,
        done=collection,
    )
    place.empty()
    return scored


def _describe(source: str | Path) -> str:
    if isinstance(source, Path):
        name = access.name_of(source)
        owner = "Project" if access.is_shared() else "Your project"
        return f"{owner}: {access.title_of(name)}"
    return {SAMPLES: "Samples (model-labelled)", UPLOAD: "Upload files…"}.get(source, source)


@st.cache_resource(max_entries=4, show_spinner="Reading the corpus…")
def _named(name: str, split: str | None, labels: str, folder: str) -> Corpus:
    """``folder`` only tells the cache's entries apart."""
    return open_corpus(name, split, LABEL_SETS[labels])


def _uploaded(key: str) -> Corpus | None:
    """The files outlast the uploader, which forgets its list on a change of page."""
    state, kept = st.session_state, f"{key}.kept"
    listed = st.file_uploader(
        "Annotated documents",
        accept_multiple_files=True,
        key=f"{key}.files",
        on_change=lambda: state.update({kept: state[f"{key}.files"]}),
        help="TimeML, brat (each .txt with its .ann), i2b2, TDT, or Timeloom's JSON.",
    )
    if not (files := listed or state.get(kept)):
        return None
    if not listed:
        messages.caption(f"Using the {counted(len(files), 'file')} that you uploaded before.")

    def read() -> Corpus:
        notes: list[str] = []
        documents = read_uploads({file.name: file.getvalue() for file in files}, notes.append)
        corpus = check_labelled(corpus_of(UPLOAD, documents))
        return replace(corpus, notes=(*notes, *corpus.notes))

    return remember("upload", [file.file_id for file in files], read)
