"""Measure the CPU time and memory of merging 100 documents and 1,000, beside scoring them."""

from __future__ import annotations

import multiprocessing
import random
import re
import string
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import count, islice

from timeloom._pipeline import Pipeline
from timeloom.core.chronology.build import merge_documents
from timeloom.core.chronology.sample import sample_collection
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError

_NAME = re.compile(
    r"\b(?:Tolland|Esker|Harbrook|Oswin|Dacre|Imelda|Varga|Ansel|Okoro|Corinne|Maddox|Achebe)\b"
)


def run(model: str, quick: bool) -> dict[str, float]:
    """Scoring is timed on the sample collection, and scaled to the larger number of documents."""
    if sys.platform == "win32":
        raise TimeloomError("Peak memory is measured on Linux and macOS only.")
    small, large = (10, 100) if quick else (100, 1_000)
    stories, scoring = _extract(model)
    measured = []
    for wanted in (small, large):
        # A process of its own for each size, as a peak never comes down.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            measured.append(process.submit(_merge, stories, wanted).result())
    (few, _), (many, peak) = measured
    return {
        f"merging {small:,} documents, CPU s": few,
        f"merging {large:,} documents, CPU s": many,
        f"merging {large:,} documents, peak GB": peak,
        f"scoring {large:,} documents, CPU s (scaled)": scoring * large,
        "time ratio": many / few,
        "merging / scoring": many / (scoring * large),
    }


def affairs(stories: Sequence[Document]) -> Iterator[Document]:
    """Tell the same affair again and again under new names. Every event then has look-alikes."""
    for number in count():
        for story in stories:
            text = _renamed(story.text, number)
            mentions = tuple(replace(it, text=text[it.start : it.end]) for it in story.mentions)
            yield replace(story, id=f"{story.id}-{number}", text=text, mentions=mentions)


def _renamed(text: str, affair: int) -> str:
    def name(found: re.Match[str]) -> str:
        letters = random.Random(f"{affair}{found[0]}").choices(
            string.ascii_lowercase, k=len(found[0])
        )
        return "".join(letters).title()

    return _NAME.sub(name, text)


def _extract(model: str) -> tuple[list[Document], float]:
    pipeline, stories = Pipeline(model), sample_collection()
    pipeline.score(stories[0])
    start = time.process_time()
    scores = pipeline.score_batch(stories)
    seconds = (time.process_time() - start) / len(stories)
    return [pipeline.decode(item) for item in scores], seconds


def _merge(stories: Sequence[Document], wanted: int) -> tuple[float, float]:
    import resource

    merge_documents(stories).chronology()
    documents = list(islice(affairs(stories), wanted))
    start = time.process_time()
    merge_documents(documents).chronology().export("json")
    seconds = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
