"""Time and memory on one document of 5,000 words and on one of 50,000."""

from __future__ import annotations

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import cycle

from timeloom._bench.pipeline import sample_texts
from timeloom._pipeline import Pipeline
from timeloom.core.errors import TimeloomError


def run(model: str, quick: bool) -> dict[str, float]:
    if sys.platform == "win32":
        raise TimeloomError("Peak memory is measured on Linux and macOS only.")
    figures: dict[str, float] = {}
    measured = []
    for words in (200, 2_000) if quick else (5_000, 50_000):
        # A process of its own for each size, as a peak never comes down.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            seconds, peak = process.submit(_measure, model, words).result()
        figures |= {f"{words:,} words, s": seconds, f"{words:,} words, peak GB": peak}
        measured.append((seconds, peak))
    small, large = measured
    return figures | {"time ratio": large[0] / small[0], "memory ratio": large[1] / small[1]}


def _measure(model: str, words: int) -> tuple[float, float]:
    import resource

    pipeline = Pipeline(model)
    bundle = pipeline.bundle
    stories = sample_texts(bundle)
    pipeline.solve(pipeline.score(stories[0]))
    paragraphs = cycle(part for story in stories for part in story.text.split("\n\n"))
    parts = []
    while words > 0:
        parts.append(next(paragraphs))
        words -= len(parts[-1].split())
    start = time.perf_counter()
    scores = pipeline.score(replace(stories[0], text="\n\n".join(parts)))
    pipeline.solve(scores).document.to_dict()
    seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
