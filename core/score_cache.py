"""Scores on disk, by bundle and text. Only for corpora, samples and projects: never pasted text."""

from __future__ import annotations

import hashlib
import io
import json
import shutil
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from timeloom.core.document import Document
from timeloom.core.files.atomic import write_atomically
from timeloom.core.files.paths import cache_folder
from timeloom.core.relations.algebra import TREE, label_set_for
from timeloom.core.scores import DateScores, NodeScores, PairScores, Scores
from timeloom.core.serial import item_to_dict

_MAX_TEXTS = 5_000


def dump_scores(scores: Scores) -> bytes:
    """The scores with their mentions, but not the text."""
    head: dict[str, Any] = {"mentions": [item_to_dict(item) for item in scores.document.mentions]}
    arrays: dict[str, Any] = {}
    for name, table in (("pairs", scores.pairs), ("starts", scores.starts)):
        if table is not None:
            head[name] = {"labels": table.labels.labels, "pairs": table.pairs}
            arrays[name] = table.probabilities
    if scores.tree is not None:
        head["tree"] = [(node.child, node.parents) for node in scores.tree]
        empty = np.zeros((0, len(TREE.labels)))
        arrays["tree"] = np.concatenate([empty, *(node.probabilities for node in scores.tree)])
    if scores.dates is not None:
        head["dates"] = [astuple(item) for item in scores.dates]
        head["date_calibration"] = scores.date_calibration
    buffer = io.BytesIO()
    np.savez(buffer, head=np.frombuffer(json.dumps(head).encode(), dtype=np.uint8), **arrays)
    return buffer.getvalue()


def load_scores(file: Path | BinaryIO, document: Document) -> Scores:
    """Undo ``dump_scores``, onto the document that holds the text."""
    with np.load(file, allow_pickle=False) as arrays:
        head = json.loads(arrays["head"].tobytes())
        tables = {
            name: PairScores(
                label_set_for(head[name]["labels"]),
                tuple((source, target) for source, target in head[name]["pairs"]),
                arrays[name],
            )
            for name in ("pairs", "starts")
            if name in head
        }
        tree = None
        if "tree" in head:
            ends = np.cumsum([len(parents) for _, parents in head["tree"]], dtype=int)
            tree = tuple(
                NodeScores(child, tuple(parents), rows)
                for (child, parents), rows in zip(
                    head["tree"], np.split(arrays["tree"], ends), strict=False
                )
            )
    found = Document.from_dict({"text": document.text, "mentions": head["mentions"]})
    bare = replace(document, mentions=found.mentions, relations=(), tree=())
    dates = None
    if "dates" in head:
        dates = tuple(DateScores(name, tuple(a), tuple(b)) for name, a, b in head["dates"])
    temperature, shift = head.get("date_calibration", Scores.date_calibration)
    return Scores(
        bare, tables.get("pairs"), tree, tables.get("starts"), dates, (temperature, shift)
    )


def cached_path(fingerprint: str, document: Document, keep_mentions: bool) -> Path:
    given = [item_to_dict(mention) for mention in document.mentions] if keep_mentions else None
    inputs = given, document.date, document.extra.get("blocks")
    variant = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]
    return _text_folder(document.text) / f"{_code_digest()}-{fingerprint}-{variant}.npz"


def store_scores(path: Path, scores: Scores) -> None:
    """Write one entry. Drop other code's entries, and the oldest texts once there are too many."""
    write_atomically(path, dump_scores(scores))
    for entry in path.parent.glob("*.npz"):
        if not entry.name.startswith(_code_digest()):
            entry.unlink(missing_ok=True)
    if len(folders := list(path.parent.parent.iterdir())) > _MAX_TEXTS:
        for folder in sorted(folders, key=lambda item: item.stat().st_mtime)[: _MAX_TEXTS // 10]:
            shutil.rmtree(folder, ignore_errors=True)


def forget_scores(text: str) -> None:
    """Remove every bundle's cached scores for a text."""
    shutil.rmtree(_text_folder(text), ignore_errors=True)


@cache
def _code_digest() -> str:
    """Sentences and time spans come from code, so an upgrade can change an old bundle's scores."""
    root, digest = Path(__file__).parent.parent, hashlib.sha256()
    folders = (
        "core/text",
        "core/times",
        "core/dating/candidates.py",
        "core/dating/references.py",
        "core/candidates.py",
        "core/clean_view.py",
        "core/section_titles.py",
        "models",
    )
    for file in sorted(f for name in folders for f in (root / name, *(root / name).rglob("*.py"))):
        if file.is_file():
            digest.update(file.read_bytes())
    return digest.hexdigest()[:8]


def _text_folder(text: str) -> Path:
    return (
        cache_folder() / "scores" / hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
    )
