"""Load a user's files, a project or the samples as a corpus."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from timeloom.core.annotation.store.gold import is_project, project_documents
from timeloom.core.corpora.corpus import ALL, Corpus, with_relations
from timeloom.core.corpora.samples import samples
from timeloom.core.document import ROOT, Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import skipped_note
from timeloom.core.formats.read import read_documents
from timeloom.core.relations.algebra import MATRES, LabelSet, smallest_label_set

_FOLDERS = {
    "train": ("training", "train"),
    "dev": ("validation", "valid", "development", "dev"),
    "test": ("testing", "test"),
}
_DEV_EVERY = 10


def load_samples() -> Corpus:
    documents = [sample.document for sample in samples()]
    return corpus_of("samples", documents)


def load_path(path: Path, split: str) -> Corpus:
    """A path that has no train, dev or test folders is taken whole, as the split ``all``."""
    notes: list[str] = []
    folders = _split_folders(path)
    if split == ALL or not folders:
        documents = _project(path) or list(read_documents(path, notes.append))
        if split != ALL:
            notes.append(f"{path} has no train, dev or test folders, so all of it is used.")
        split = ALL
    elif split != "test" and "train" in folders and "dev" not in folders:
        # i2b2 comes as train and test only, and training needs something to validate on.
        documents = [
            document
            for place, document in enumerate(read_documents(folders["train"], notes.append))
            if (place % _DEV_EVERY == 1) == (split == "dev")
        ]
        notes.append(f"{path} has no dev folder, so every tenth training document serves as dev.")
    elif split in folders:
        documents = list(read_documents(folders[split], notes.append))
    else:
        raise TimeloomError(f"{path} has no {split} folder, only {', '.join(folders)}.")
    if not documents:
        raise TimeloomError(f"{path} has no documents in its split {split!r}.")
    corpus = corpus_of(str(path), documents, split)
    return replace(corpus, notes=(*notes, *corpus.notes))


def corpus_of(name: str, given: Iterable[Document], split: str = ALL) -> Corpus:
    """Any documents as a corpus, in the smallest scheme that has their temporal labels."""
    documents = list(given)
    used = {link.label for document in documents for link in document.relations}
    starts_only = any(document.label_set == MATRES for document in documents)
    labels = MATRES if starts_only else smallest_label_set(used)
    kept = tuple(_oriented(_without_entities(document), labels) for document in documents)
    lost = sum(len(at.relations) for at in documents) - sum(len(at.relations) for at in kept)
    notes = skipped_note(lost, "of the links, as repeated or not temporal")
    if remarked := [document for document in documents if document.notes]:
        first = remarked[0]
        notes += (
            f"Notes on {len(remarked):,} of the documents, such as {first.id}: {first.notes[0]}",
        )
    marked = any(
        at.extra.get("annotation") == "model-labelled" or at.extra.get("model_labelled") is True
        for at in documents
    )
    return Corpus(name, split, kept, labels, model_labelled=marked, notes=notes)


def _project(path: Path) -> Sequence[Document]:
    if not is_project(path):
        return ()
    if documents := project_documents(path):
        return documents
    raise TimeloomError(f"The project {path} has no reviewed annotation yet.")


def _split_folders(path: Path) -> dict[str, Path]:
    found = {folder.name.lower(): folder for folder in path.glob("*") if folder.is_dir()}
    return {
        split: found[name] for split, names in _FOLDERS.items() for name in names if name in found
    }


def _without_entities(document: Document) -> Document:
    """Where brat annotation has E lines, its other spans are not events."""
    if not any("trigger" in mention.extra for mention in document.mentions):
        return document
    dropped = {event.id for event in document.events if "trigger" not in event.extra}
    return replace(
        document,
        mentions=tuple(mention for mention in document.mentions if mention.id not in dropped),
        relations=tuple(
            link for link in document.relations if dropped.isdisjoint((link.source, link.target))
        ),
        tree=tuple(edge for edge in document.tree if dropped.isdisjoint((edge.child, edge.parent))),
    )


def _oriented(document: Document, labels: LabelSet) -> Document:
    links = [
        replace(link, label=link.label.upper())
        for link in document.relations
        if link.label.upper() in labels.meanings and ROOT not in (link.source, link.target)
    ]
    return with_relations(document, links, labels)
