"""From a document's encoded windows to its mentions and their vectors."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import torch
from torch import Tensor

from timeloom.core.candidates import in_text_order
from timeloom.core.document import Kind, Mention
from timeloom.core.times.life_spans import life_names
from timeloom.core.times.spans import refine_spans
from timeloom.models.single_pass.engine import Encoded
from timeloom.models.single_pass.heads import OUTSIDE, Heads, tagged_spans
from timeloom.models.single_pass.reading import WordAttention, attention_among, word_vectors
from timeloom.models.windows import Layout, Window


@dataclass(frozen=True)
class Tagged:
    mentions: list[Mention]  # in text order
    vectors: Tensor  # [mention, size]
    word_attention: WordAttention


def tag_document(
    heads: Heads,
    text: str,
    layout: Layout,
    encoded: Iterator[Encoded],
    given: Sequence[Mention] | None,
) -> Tagged | None:
    """None if there is no mention. Of each window, only what concerns a mention is kept."""
    mentions = in_text_order(given or ())
    ranges = [layout.word_range(mention.start, mention.end) for mention in mentions]
    wanted = sorted({word for ends in ranges for word in ends})
    vectors: dict[int, Tensor] = {}
    chosen, maps = [], []
    for window in layout.windows:
        features, attention = next(encoded)
        words = heads.standardise(word_vectors(window, features))
        if given is None:
            found = _find(heads.tag(words).softmax(2).cpu(), heads.threshold, text, layout, window)
            places = [layout.word_range(mention.start, mention.end) for mention in found]
            mentions += found
            ranges += places
            wanted += sorted({word for ends in places for word in ends})
        start, own, end = (
            bisect_left(wanted, word) for word in (window.start, window.own, window.end)
        )
        vectors.update(
            zip(wanted[own:end], words[[w - window.own for w in wanted[own:end]]], strict=True)
        )
        chosen.append(np.array(wanted[start:end], dtype=np.int64))
        maps.append(attention_among(window, attention, chosen[-1]).half())
    if not mentions:
        return None
    first, last = (
        torch.stack([vectors[word] for word in side]) for side in zip(*ranges, strict=True)
    )
    logits, described = heads.describe(first, last)
    best = {name: table.argmax(1).tolist() for name, table in logits.items()}
    if given is None:
        mentions = _described(mentions, heads, best, logits["main"].softmax(1)[:, 1].tolist())
    else:
        types = heads.classes["type"]
        mentions = [
            replace(mention, type=types[row])
            if mention.kind is Kind.EVENT and not mention.type
            else mention
            for mention, row in zip(mentions, best["type"], strict=True)
        ]
    return Tagged(mentions, described, WordAttention(layout.windows, chosen, maps))


def _find(
    beliefs: Tensor, threshold: float, text: str, layout: Layout, window: Window
) -> list[Mention]:
    """A window's own mentions, without ids or attributes. ``beliefs`` is [word, kind, tag]."""
    words = layout.words[window.own : window.end]
    sentence = layout.sentence_of[window.own : window.end]
    inside = 1 - beliefs[..., OUTSIDE].numpy()
    # Whether a word is in a mention is decided before which of the two tags it has.
    tags = np.where(inside > threshold, 1 + beliefs[..., 1:].argmax(2).numpy(), OUTSIDE)
    tags[np.diff(sentence, prepend=-1) > 0] = np.minimum(tags[np.diff(sentence, prepend=-1) > 0], 1)
    events, times = (
        {
            (words[first][0], words[last][1]): round(
                float(inside[first : last + 1, kind].mean()), 4
            )
            for first, last in tagged_spans(tags[:, kind].tolist())
        }
        for kind in range(2)
    )
    offset = words[0][0]
    shifted = [(start - offset, end - offset) for start, end in times]
    spans = [
        (a + offset, b + offset) for a, b in refine_spans(text[offset : words[-1][1]], shifted)
    ]
    lives = dict.fromkeys(life_names(text, spans))
    found = [
        Mention(
            "", Kind.TIME, start, end, text[start:end], "DATE", confidence=times.get((start, end))
        )
        for start, end in spans
    ]
    found += [
        Mention("", Kind.EVENT, start, end, text[start:end], "", confidence=confidence)
        for (start, end), confidence in (lives | events).items()
        if any(character.isalnum() for character in text[start:end])
        and not any(left < end and start < right for left, right in spans)
    ]
    return in_text_order(found)


def _described(
    mentions: list[Mention], heads: Heads, best: dict[str, list[int]], main: list[float]
) -> list[Mention]:
    events, times = count(1), count(1)
    # A story has at least one main event.
    bar = min(
        0.5,
        max((p for p, m in zip(main, mentions, strict=True) if m.kind is Kind.EVENT), default=0),
    )
    described = []
    for row, mention in enumerate(mentions):
        if mention.kind is Kind.TIME:
            described.append(replace(mention, id=f"t{next(times)}"))
            continue
        said = {name: values[best[name][row]] for name, values in heads.classes.items()}
        described.append(
            replace(
                mention,
                id=f"e{next(events)}",
                type=said["type"],
                tense=said.get("tense"),
                aspect=said.get("aspect"),
                polarity=said.get("polarity"),
                modality=None if said.get("modality") == "NONE" else said.get("modality"),
                main=main[row] >= bar if len(heads.parsers) else None,
            )
        )
    return described
