"""Describe how a time stands to an event in a text's layout, wording and calendar."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np

from timeloom.core.candidates import in_text_order
from timeloom.core.dating.candidates import Offer, offers
from timeloom.core.dating.references import References
from timeloom.core.document import DCT, Document, Kind, Mention
from timeloom.core.text.blocks import BlockKind
from timeloom.core.text.sentences import plain
from timeloom.core.times.calendar import value_seconds
from timeloom.models.single_pass.graph import FEATURE_SIZES, Graph
from timeloom.models.windows import Indices

_DAY = 86_400
_LENGTHS = (3_601, _DAY - 1, _DAY + 1, 8 * _DAY, 32 * _DAY, 200 * _DAY, 400 * _DAY)
_AGES = (-30 * _DAY, -0.5, 0.5, 2 * _DAY, 8 * _DAY, 60 * _DAY, 700 * _DAY)
_GAPS = tuple(days * _DAY for days in (-400, -30, -1, -1e-6, 1e-6, 0.25, 1, 7, 60, 400))
_LEAVES = (
    BlockKind.PARAGRAPH,
    BlockKind.HEADING,
    BlockKind.LIST_ITEM,
    BlockKind.TABLE_ROW,
    BlockKind.FIELD,
)
_HEADING, _FIELD = _LEAVES.index(BlockKind.HEADING), _LEAVES.index(BlockKind.FIELD)
# The word before a time, in groups that date an event alike.
_CUES = (
    "on in at during", "since", "until till through", "by within", "before prior",
    "after following", "from between", "to and -", "of", "for", "(", ":", ",",
)  # fmt: skip
_CUE_OF = {word: number for number, words in enumerate(_CUES, 2) for word in words.split()}
_LAST_WORD = re.compile(r"(\w+|\S)\s*(?:(?:the|early|late|mid|about|around)\s+)*\Z")
_CLAUSE_WORD = re.compile(
    r"\b(?:who|which|that|where|when|while|after|before|because|although|but|following|since)\b|;"
)
_SUFFIX = re.compile(r"(?:ation|ment|ing|ion|ed|es|al|s|e)$")

_READING_SIZES = (7, len(_GAPS) + 3, len(_AGES) + 3, len(_GAPS) + 3)
# The number of values of each column of ``DateFeatures.of_times`` and ``of_events``.
_TIME_SIZES = (12, 35, 4 * 15, 27, 10, 5, 16, 15, 3, 9, 8, 8, 4, *_READING_SIZES)
_EVENT_SIZES = (4, 7, 9, 16)
TIME_FEATURES, EVENT_FEATURES = (sum(FEATURE_SIZES + own) for own in (_TIME_SIZES, _EVENT_SIZES))


class DateFeatures:
    """Arrays run over the graph's rows: the mentions, then DCT, then "no date" in ROOT's place."""

    def __init__(self, document: Document, graph: Graph) -> None:
        """The document's times must have their values."""
        self.graph, self.mentions = graph, in_text_order(document.mentions)
        offered, text = offers(document), plain(document.text)
        self.names = names = [*(mention.id for mention in self.mentions), DCT, ""]
        self.references = References(document)
        dependent = {time.id for time in self.references.dependent}
        self.dependent = np.array([name in dependent for name in names])
        self.offers = [offered.get(name) for name in names]
        self.dates = np.array([offer is not None for offer in self.offers])
        self.starts = np.array([*(mention.start for mention in self.mentions), 0, 0])
        self._readings: dict[tuple[int, int], str | None] = {}
        self._read_layout(document)
        self._read_calendar(document, names)
        self._read_wording(text)

    def _read_layout(self, document: Document) -> None:
        leaves = [block for block in document.blocks if block.kind in _LEAVES]
        edges = [b.start for b in document.blocks if b.kind is BlockKind.MESSAGE]
        edges += [b.end for b in document.blocks if b.kind is BlockKind.MESSAGE]
        self.block = np.searchsorted([b.start for b in leaves], self.starts, "right")
        self.block_kind = np.array([0, *(_LEAVES.index(b.kind) for b in leaves)])[self.block]
        self.message = np.searchsorted(sorted(edges), self.starts, "right")
        # The block at which each heading's section ends.
        closes, open_headings = np.full(len(leaves) + 1, len(leaves) + 1), list[int]()
        for number, block in enumerate(leaves, 1):
            if block.kind is BlockKind.HEADING:
                while open_headings and leaves[open_headings[-1] - 1].level >= block.level:
                    closes[open_headings.pop()] = number
                open_headings.append(number)
        self.section_end = closes[self.block]
        headings = np.cumsum([0, *(b.kind is BlockKind.HEADING for b in leaves)])
        self.section = headings[self.block]
        self.in_heading = self.dates & (self.block_kind == _HEADING)
        self.in_field = self.dates & (self.block_kind == _FIELD)

    def _read_calendar(self, document: Document, names: list[str]) -> None:
        keys = [_identity(document, offer) for offer in self.offers]
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        counts = Counter(keys)
        self.value = np.array([numbers[key] for key in keys])
        self._repeats = np.array([min(counts[key] - 1, 4) for key in keys])
        spans = [value_seconds(offer.value or "") if offer else None for offer in self.offers]
        days = [offer and (offer.value or offer.source)[:10] for offer in self.offers]
        self.day = np.unique([day or "" for day in days], return_inverse=True)[1]
        self._stated = {day for day, leans in zip(days, self.dependent, strict=True) if not leans}
        self._moment, end = np.array([span or (np.nan, np.nan) for span in spans]).T
        # A time off the calendar passes for a day, so that what is learned on dates holds for it.
        length = np.searchsorted(_LENGTHS, np.nan_to_num(end - self._moment, nan=_DAY))
        role = [
            0 if not offer or not offer.end else 1 + (offer.source != name)
            for offer, name in zip(self.offers, names, strict=True)
        ]
        self._shape = self.dates * (1 + length) + 9 * np.array(role)
        age = self._moment[-2] - self._moment // _DAY * _DAY
        self._age = np.where(np.isnan(age), 0, 1 + np.searchsorted(_AGES, age))
        # How each time moves the story on from the one before it.
        rows = np.flatnonzero(self.dates[:-2])
        step = np.diff(self._moment[rows], prepend=np.nan)
        self._step = np.zeros(len(names), dtype=np.int64)
        self._step[rows] = np.where(
            np.isnan(step),
            1,
            2 + np.searchsorted((-400 * _DAY, -0.5, 0.5, 2 * _DAY, 400 * _DAY), step),
        )
        earlier = np.searchsorted(rows, np.arange(len(names))) - 1
        self._last_told = np.append(self._moment[rows], np.nan)[earlier]
        changes = np.zeros(len(names), dtype=np.int64)
        changes[rows] = np.diff(self.value[rows], prepend=-1) != 0
        self._changes = np.cumsum(changes)

    def _read_wording(self, text: str) -> None:
        opens = np.diff(self.graph.sentence, prepend=-1) != 0
        self._opens = opens.astype(np.int64) + (np.diff(self.block, prepend=-1) != 0) * opens
        self._cue = np.array([*(_cue(text, mention) for mention in self.mentions), 0, 0])
        self._commas, self._clauses, opened, closed = (
            np.searchsorted([found.start() for found in re.finditer(mark, text)], self.starts)
            for mark in (",", _CLAUSE_WORD, r"\(", r"\)")
        )
        self._depth = opened - closed
        stems: dict[str, int] = {}
        self.stem = np.array(
            [*(stems.setdefault(_stem(mention), len(stems)) for mention in self.mentions), -1, -1]
        )

    def reading(self, time: int, reference: int) -> str | None:
        """The value of a dependent time if it counts from ``reference``."""
        if (time, reference) not in self._readings:
            found = self.references.reading(self.mentions[time], self.names[reference])
            self._readings[time, reference] = found
        return self._readings[time, reference]

    def of_times(self, pairs: Indices, echoes: Indices) -> Indices:
        """[pair, feature] for (event, candidate) rows, and those of a time and its reference.

        ``echoes`` is 1 where the time's sentence mentions the event again, and 2 if it is also
        the nearest time to that mention.
        """
        event, time = pairs.T
        real = time < len(self.graph)
        earlier, apart = time < event, self.block[event] - self.block[time]
        together = real & (self.graph.sentence[event] == self.graph.sentence[time])
        place = np.select(
            [
                ~real,
                apart == 0,
                self.message[event] != self.message[time],
                self.in_heading[time] & earlier & (self.block[event] < self.section_end[time]),
                self.in_field[time] & earlier,
                self.section[event] != self.section[time],
                earlier,
            ],
            [np.minimum(self.message[event], 2), 3, 4, 5, 6, 7, 8 + (apart > 1)],
            10 + (apart < -1),
        )
        changes = np.minimum(np.abs(self._changes[event] - self._changes[time]), 6)
        depth = np.sign(self._depth[time] - self._depth[event])
        columns = [
            place,
            7 * self.block_kind[event]
            + np.where(real, self.block_kind[time], 5 + time - len(self.graph)),
            4 * self._cue[time] + 2 * together + earlier,
            self._shape[time],
            self._age[time],
            self._repeats[time] * self.dates[time],
            together * self._between(event, time),
            real * (1 + 2 * changes + earlier),
            echoes,
            real * (3 * self._opens[time] + together * (1 + earlier)),
            self._step[time],
            together * (2 + depth) + 4 * self.dates[-2],
            2 * self.dependent[event] + self.dependent[time],
            *self._of_readings(pairs),
        ]
        return self._joined(pairs, columns, _TIME_SIZES)

    def _of_readings(self, pairs: Indices) -> Indices:
        """[column, pair]: how the value that a reference gives fits the text. 0 for events."""
        columns = np.zeros((len(_READING_SIZES), len(pairs)), dtype=np.int64)
        asked = np.flatnonzero(self.dependent[pairs[:, 0]])
        time, reference = pairs[asked].T
        grammar = [self.mentions[row].value for row in time]
        values = [self.reading(*pair) for pair in pairs[asked].tolist()]
        moment = np.array([(value_seconds(value) or (np.nan,))[0] for value in values])
        columns[0, asked] = [
            3 + (own is None)
            if value is None
            else 1 + (value == own) + 4 * (value[:10] in self._stated)
            for value, own in zip(values, grammar, strict=True)
        ]
        for column, edges, gap in (
            (1, _GAPS, moment - self._last_told[time]),
            (2, _AGES, self._moment[-2] - moment // _DAY * _DAY),
            (3, _GAPS, moment - self._moment[reference]),
        ):
            columns[column, asked] = np.where(np.isnan(gap), 1, 2 + np.searchsorted(edges, gap))
        return columns

    def of_events(self, pairs: Indices) -> Indices:
        """[pair, feature] for (event, other event) rows."""
        event, other = pairs.T
        together = self.graph.sentence[event] == self.graph.sentence[other]
        columns = [
            2 * (self.stem[event] == self.stem[other])
            + (self.message[event] == self.message[other]),
            3 + np.clip(self.block[other] - self.block[event], -3, 3),
            4 + np.clip(self._changes[other] - self._changes[event], -4, 4),
            together * self._between(event, other),
        ]
        return self._joined(pairs, columns, _EVENT_SIZES)

    def _between(self, first: Indices, second: Indices) -> Indices:
        """From 1 to 12, by the commas and the words that open a clause between two rows."""
        commas, clauses = (np.abs(n[first] - n[second]) for n in (self._commas, self._clauses))
        return np.asarray(1 + np.minimum(commas, 3) + 4 * np.minimum(clauses, 2))

    def _joined(self, pairs: Indices, columns: list[Indices], sizes: tuple[int, ...]) -> Indices:
        offsets = sum(FEATURE_SIZES) + np.cumsum((0, *sizes[:-1]))
        return np.concatenate([self.graph.describe(pairs), np.stack(columns, 1) + offsets], 1)


def _identity(document: Document, offer: Offer | None) -> object:
    """Equal for times that give the same date."""
    if offer is None or offer.value:
        return offer and (offer.value, offer.end)
    return str(document.by_id[offer.source].extra.get("relative", offer.source))


def _cue(text: str, mention: Mention) -> int:
    if mention.kind is not Kind.TIME:
        return 0
    found = _LAST_WORD.search(text[max(mention.start - 24, 0) : mention.start].lower())
    return _CUE_OF.get(found[1], 1) if found else 1


def _stem(mention: Mention) -> str:
    words = mention.text.lower().split() or [""]
    return _SUFFIX.sub("", words[-1])[:6] if mention.kind is Kind.EVENT else f" {mention.id}"
