"""Align the nodes of a TimeBank tree, whose file has no text, with TimeML mentions.

A node counts sentences and tokens in the original TimeBank, where tokens part at spaces and at
tags. The cleaned files have neither its sentence tags nor its name tags, so both counts drift. Two
dynamic programs undo that: one matches a sentence's nodes from a possible start, and the other
picks a start for every sentence, in order.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from timeloom.core.document import Document, Kind, Mention
from timeloom.core.formats.tdt.edges import Edge, Node

_SAME_TYPE, _OTHER_LENGTH, _OTHER_CLASS = 4.0, 2.5, 0.4
# Lost tags can only have added tokens, so a drift that shrinks is the less likely.
_GROWING_DRIFT, _SHRINKING_DRIFT = 0.5, 1.0
_MOST_BEHIND, _MOST_AHEAD = 12, 4
_DOUBTFUL_START = 0.7
_BEAM = 40
_SENTENCE_END = re.compile(r"[.?!][\"'`)\s]*$")
_ABBREVIATION = re.compile(r"(\b[A-Z]|\b(Mr|Mrs|Ms|Dr|St|Gen|Sen|Rep|Gov|Inc|Corp|Co|Ltd))\.\s*$")


class _Start(NamedTuple):
    token: int
    sentence: int
    cost: float


class _Place(NamedTuple):
    token: int
    length: int
    mention: Mention


class _Match(NamedTuple):
    score: float
    token: int
    drift: int
    pairs: tuple[tuple[Node, str], ...]


def align_nodes(edges: Sequence[Edge], document: Document) -> dict[Node, str]:
    """The mention id of each child that can be placed."""
    tokens = _tokens(document)
    places = []
    for mention in sorted(document.mentions, key=lambda mention: mention.start):
        first = bisect_left(tokens, mention.start)
        places.append(_Place(first, bisect_left(tokens, mention.end) - first, mention))
    starts = _starts(document.text, tokens)
    paths = [(_Start(-1, 0, 0.0), 0, _Match(0.0, -1, 0, ()))]
    ordered = sorted(edge for edge in edges if edge.child.sentence > 0)
    for sentence, group in groupby(ordered, lambda edge: edge.child.sentence):
        nodes = list(group)
        longer = []
        for start in starts:
            match = _match_sentence(nodes, places, start.token)
            options = [
                (path.score - _miscount(start.sentence - last.sentence, sentence - number), path)
                for last, number, path in paths
                if path.token < start.token
            ]
            if match.pairs and options:
                score, path = max(options)
                total = score + match.score - start.cost
                longer.append(
                    (start, sentence, _Match(total, match.token, 0, path.pairs + match.pairs))
                )
        # Old paths stay, since a sentence may have no mention left; hopeless ones go.
        paths = sorted(paths + longer, key=lambda entry: -entry[2].score)[:_BEAM]
    return dict(paths[0][2].pairs)


def _miscount(found: int, expected: int) -> float:
    return float(abs(found - expected) ** 0.8)


def _tokens(document: Document) -> list[int]:
    """The offset at which each token starts."""
    text = document.text
    cuts = {word.start() for word in re.finditer(r"\S+", text)}
    cuts |= {edge for mention in document.mentions for edge in (mention.start, mention.end)}
    return sorted(cut for cut in cuts if text[cut : cut + 1].strip())


def _starts(text: str, tokens: Sequence[int]) -> list[_Start]:
    starts = [_Start(0, 1, 0.0)]
    for index, (previous, offset) in enumerate(pairwise(tokens), 1):
        before = text[max(previous - 4, 0) : offset]
        stopped = before[-1].isspace() and _SENTENCE_END.search(before)
        plain_stop = stopped and not _ABBREVIATION.search(before) and not text[offset].islower()
        if plain_stop or text.count("\n", previous, offset) > 1:
            starts.append(_Start(index, starts[-1].sentence + 1, 0.0))
        elif stopped or before.rstrip().endswith((":", ";", "_", "--")):
            starts.append(_Start(index, starts[-1].sentence, _DOUBTFUL_START))
    return starts


def _match_sentence(nodes: Sequence[Edge], places: Sequence[_Place], start: int) -> _Match:
    matches = [_Match(0.0, start - 1, 0, ())]
    for edge in nodes:
        expected = start + edge.child.first
        low = bisect_left(places, max(expected - _MOST_BEHIND, start), key=lambda at: at.token)
        high = bisect_right(places, expected + _MOST_AHEAD, key=lambda at: at.token)
        longer = []
        for place in places[low:high]:
            if edge.of_time == (place.mention.kind is Kind.TIME):
                drift = expected - place.token
                score, match = max(
                    (match.score - _drift_cost(drift - match.drift), match)
                    for match in matches
                    if match.token < place.token
                )
                pairs = (*match.pairs, (edge.child, place.mention.id))
                longer.append(_Match(score + _likeness(edge, place), place.token, drift, pairs))
        matches += longer
    return max(matches)


def _drift_cost(change: int) -> float:
    return change * _GROWING_DRIFT if change > 0 else -change * _SHRINKING_DRIFT


def _likeness(edge: Edge, place: _Place) -> float:
    if edge.of_time:
        same_length = edge.child.last - edge.child.first + 1 == place.length
        return _SAME_TYPE if same_length else _OTHER_LENGTH
    return _SAME_TYPE if edge.type == place.mention.type else _OTHER_CLASS
