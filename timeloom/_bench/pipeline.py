"""Time the whole pipeline against bare passes of its backbone, on torch and on the fast engine."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import torch

from timeloom._pipeline import Pipeline
from timeloom.core.bundle import Bundle
from timeloom.core.corpora.samples import samples
from timeloom.core.decode import label_pairs
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.timeline.build import build_timeline
from timeloom.core.times.resolve import resolve_times
from timeloom.models.backbone import load_backbone, load_tokenizer
from timeloom.models.single_pass.engine import open_engine
from timeloom.models.single_pass.system import SinglePass
from timeloom.models.windows import Window, lay_out

_BARE_WINDOW = 510


def sample_texts(bundle: Bundle) -> list[Document]:
    documents = [sample.document for sample in samples() if sample.model == bundle.labels.name]
    return [Document(item.text, item.id, item.date) for item in documents]


def run(model: str, quick: bool) -> dict[str, float]:
    """On the samples one by one, and on all of them as one text, which needs several windows."""
    pipeline = Pipeline(model)
    bundle = pipeline.bundle
    if not isinstance(system := pipeline.load_weights(), SinglePass):
        raise TimeloomError(f"This benchmark times single-pass bundles, and {model} is not one.")
    backbone = load_backbone(system.config.backbone)
    tokenizer = load_tokenizer(system.config.backbone)
    stories = sample_texts(bundle)[: 1 if quick else None]
    joined = replace(stories[0], text="\n\n".join(story.text for story in stories))

    # Every layer of the backbone with no adapter, on whichever engine the pipeline would choose.
    depth = len(backbone.encoder.layer)
    uncut = system.config.model_copy(update={"layers": depth, "frozen_layers": depth - 1})
    engine = open_engine(uncut, {}, "bare", system.device, None)

    def windows(documents: list[Document]) -> Iterator[Window]:
        no_words = np.zeros(0, np.int64)
        for document in documents:
            opening, *tokens, closing = tokenizer.encode(document.text).ids
            for start in range(0, len(tokens), _BARE_WINDOW):
                part = np.array([opening, *tokens[start : start + _BARE_WINDOW], closing])
                yield Window(part, 0, 0, 0, no_words, no_words)

    @torch.inference_mode()
    def bare(documents: list[Document]) -> None:
        for window in windows(documents):
            backbone(torch.from_numpy(window.tokens)[None])

    @torch.inference_mode()
    def bare_on_engine(documents: list[Document]) -> None:
        for _ in engine.encode(windows(documents)):
            pass

    def whole(documents: list[Document]) -> None:
        for document in documents:
            pipeline.solve(pipeline.score(document))

    layout = lay_out(joined, tokenizer, system.config.window)
    scores = pipeline.score(joined)
    decoded = pipeline.solve(scores).document
    stages: dict[str, Callable[[], object]] = {
        "stories: bare pass": lambda: bare(stories),
        "stories: bare pass on the engine": lambda: bare_on_engine(stories),
        "stories: pipeline": lambda: whole(stories),
        "joined: bare pass": lambda: bare([joined]),
        "joined: bare pass on the engine": lambda: bare_on_engine([joined]),
        "joined: pipeline": lambda: whole([joined]),
        "  sentences and tokens": lambda: lay_out(joined, tokenizer, system.config.window),
        "  encoder": torch.inference_mode()(lambda: list(system.engine.encode(layout.windows))),
        "  time values": lambda: resolve_times(scores.document),
        "  constrained labels": lambda: label_pairs([scores], bundle, bundle.settings),
        "  timeline": lambda: build_timeline(decoded, scores.starts),
        "  all that a slider repeats": lambda: pipeline.solve(scores),
    }
    # The stages take turns, so that a machine whose speed drifts treats them alike.
    rounds = [
        {name: _seconds(stage) for name, stage in stages.items()} for _ in range(2 if quick else 6)
    ][1:]
    figures = {f"{name}, s": statistics.median(times[name] for times in rounds) for name in stages}
    for text, baseline in product(("stories", "joined"), ("bare pass", "bare pass on the engine")):
        figures[f"{text}: pipeline / {baseline}"] = statistics.median(
            times[f"{text}: pipeline"] / times[f"{text}: {baseline}"] for times in rounds
        )
    return {"words": len(joined.text.split()), **figures}


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
