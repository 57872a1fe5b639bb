"""Drop the events that a model finds in titles, field and column names, and lists of sources."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from timeloom.core.document import Document
from timeloom.core.scores import NodeScores, PairScores, Scores
from timeloom.core.text.blocks import Block, BlockKind
from timeloom.core.text.characters import Span
from timeloom.core.text.sentences import sentence_index

# Position alone cannot tell: "Dam bursts" is a headline, and "Colonoscopy: normal" names a test.
_TITLE_WORD = re.compile(
    r"(?:a|an|and|at|for|of|on|the|to|[a-z]|\d+|date|time|day|name|type|status|reason|list|note"
    r"|sent|subject|received|forwarded|original|message|begin|attachment|updated|published|signed"
    r"|admit|admission|discharge|birth|dob|service|visit|encounter|transfer|disposition|condition"
    r"|chief|presenting|presentation|complaint|history|hx|present|past|medical|surgical|social"
    r"|family|illness|hpi|pmh|pmhx|psh|fh|fhx|sh|ros|cc|review|system|allergy|allergie|medication"
    r"|med|home|current|drug|physical|exam|examination|pe|vital|sign|lab|laboratory|data|result"
    r"|imaging|investigation|studie|finding|impression|assessment|plan|diagnosis|diagnose|problem"
    r"|principal|primary|secondary|final|preoperative|postoperative|procedure|operation|treatment"
    r"|indication|technique|comparison|complication|brief|hospital|course|summary|follow|up"
    r"|followup|instruction|recommendation|return|precaution|subjective|objective|progress|consult"
    r"|consultation|management|diet|activity|neuro|cv|resp|gi|gu|id|heme|renal|endo|skin|psych"
    r"|background|overview|introduction|conclusion|discussion|timeline|impact|root|cause|analysis"
    r"|detection|response|resolution|recovery|mitigation|remediation|lesson|learned|action|item"
    r"|next|step|event|description|early|later|personal|life|education|career|death|legacy"
    r"|work|year|aftermath|reference|fact|factual|procedural|statement|argument|order)s?"
)
_COLUMN_WORDS = 4
_SOURCES = re.compile(
    r"\W*(?:\d+\W+)?(?:references|bibliography|works cited|further reading|external links)\W*",
    re.IGNORECASE,
)
_CITES = re.compile(r"\b(?:Retrieved|Accessed|ISBN|doi|pp?\. ?\d)|\(\d{4}\)\.")


def drop_titles(scores: Scores) -> Scores:
    """Remove those events from the scores' document, with every row that names one."""
    document = scores.document
    titles = [(0, 0), *_titles(document)]
    dropped = {
        event.id
        for event in document.events
        if event.end <= titles[sentence_index(titles, event.start)][1]
        or (document.text.startswith(":", event.end) and _is_abbreviated_title(event.text))
    }
    if not dropped:
        return scores
    mentions = tuple(item for item in document.mentions if item.id not in dropped)
    return replace(
        scores,
        document=replace(document, mentions=mentions),
        pairs=scores.pairs and _pairs_without(scores.pairs, dropped),
        dates=scores.dates and tuple(item for item in scores.dates if item.mention not in dropped),
        starts=scores.starts and _pairs_without(scores.starts, dropped),
        tree=scores.tree
        and tuple(
            _node_without(node, dropped) for node in scores.tree if node.child not in dropped
        ),
    )


def _is_abbreviated_title(word: str) -> bool:
    """Tell the "PMH" of "PMH: asthma", which may stand in the middle of a line."""
    return word.isupper() and bool(_TITLE_WORD.fullmatch(word.lower()))


def _titles(document: Document) -> Iterator[Span]:
    leaves = [block for block in document.blocks if block.kind.is_leaf]
    in_sources = False
    for number, block in enumerate(leaves):
        span = block.start, block.end
        if block.kind is BlockKind.HEADING:
            in_sources = bool(_SOURCES.fullmatch(document.text, *span))
        cites = in_sources and (
            block.kind is BlockKind.LIST_ITEM or _CITES.search(document.text, *span)
        )
        if cites or _heads_table(document.text, leaves, number):
            yield span
            continue
        name, colon, _ = document.text[block.start : min(block.end, block.start + 80)].partition(
            ":"
        )
        if colon or block.kind in (BlockKind.HEADING, BlockKind.FIELD, BlockKind.TABLE_ROW):
            words = re.findall(r"\w+", name.lower())
            # With a number it is an entry: "| 2019 | Operation |".
            dated = any(word.isdigit() for word in words[block.kind is BlockKind.HEADING :])
            if not dated and all(_TITLE_WORD.fullmatch(word) for word in words):
                yield block.start, block.start + len(name)


def _heads_table(text: str, leaves: Sequence[Block], number: int) -> bool:
    """Tell a row of column names: the first, with short cells and, unlike the next, no number."""
    is_row = [
        0 <= index < len(leaves) and leaves[index].kind is BlockKind.TABLE_ROW
        for index in (number - 1, number, number + 1)
    ]
    if is_row != [False, True, True]:
        return False
    row, below = (text[block.start : block.end] for block in leaves[number : number + 2])
    short = all(len(cell.split()) <= _COLUMN_WORDS for cell in re.split(r"[|\t]", row))
    return short and not re.search(r"\d", row) and bool(re.search(r"\d", below))


def _pairs_without(table: PairScores, dropped: set[str]) -> PairScores:
    rows = [row for row, pair in enumerate(table.pairs) if dropped.isdisjoint(pair)]
    pairs = tuple(table.pairs[row] for row in rows)
    return replace(table, pairs=pairs, probabilities=table.probabilities[rows])


def _node_without(node: NodeScores, dropped: set[str]) -> NodeScores:
    rows = [row for row, parent in enumerate(node.parents) if parent not in dropped]
    if len(rows) == len(node.parents):
        return node
    table = node.probabilities[rows]
    parents = tuple(node.parents[row] for row in rows)
    return NodeScores(node.child, parents, table / max(table.sum(), np.finfo(float).tiny))
