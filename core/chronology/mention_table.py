"""Describe a collection's event mentions by the words in and around them, as matrices."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from timeloom.core.arrays import Ints
from timeloom.core.chronology.bags import (
    Bags,
    cells,
    nearest_rows,
    products,
    strongest,
    unit_bags,
)
from timeloom.core.chronology.synonyms import groups_of, synonym_groups
from timeloom.core.chronology.words import WORD, Vectors, WordTable, stem, unit_rows, word_set
from timeloom.core.document import Document

# The head learns from news stories, so a longer text is read in passages of about their size.
PASSAGE_WORDS = 500
_STORY_PASSAGES = 5
_WALK_BRANCHES = 12
_WINDOW = 8
_DECAY = 0.75
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 2)}
_WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_MONTHS = word_set(
    "january february march april june july august september october november december "
    "jan feb apr aug sept oct nov dec"
)
_DETERMINERS = word_set("a an the this that his her its their of s")
_OTHER_OCCASION = word_set(
    "previous previously prior earlier last ago before former past another similar since already"
)


@dataclass(frozen=True, eq=False)
class _Tokens:
    """Every word of a collection, and where its sentences, passages and mentions lie in them."""

    words: list[str]
    sentence_starts: Ints  # with the end of the last
    passage_starts: Ints
    passage_documents: Ints
    firsts: Ints  # (mention,)
    ends: Ints


class MentionTable:
    """One row for each event, in the order of the documents and of their ``events``."""

    def __init__(self, documents: Sequence[Document], table: WordTable) -> None:
        tokens = _tokenise(documents)
        forms = {word: n for n, word in enumerate(dict.fromkeys(tokens.words))}
        form_of = np.array([forms[word] for word in tokens.words], dtype=np.intp)
        lower = [word.lower() for word in forms]
        stemmed = [_DIGITS.get(word) or stem(word.replace(",", "")) for word in lower]
        self.stems = list(dict.fromkeys(stemmed))
        index = {name: n for n, name in enumerate(self.stems)}
        self.vectors, self.rarity = table.look_up(self.stems)
        self._tokens = tokens
        self._stem = np.array([index[name] for name in stemmed], dtype=np.intp)[form_of]
        self._sentence = _owners(tokens.sentence_starts)
        self._passage = _owners(tokens.passage_starts)

        def flags(values: Sequence[bool]) -> NDArray[np.bool_]:
            return np.array(values, dtype=bool)[form_of]

        self._capital = flags([word[:1].isupper() for word in forms])
        self._weekday = flags([word in _WEEKDAYS for word in lower])
        self._month = flags([word in _MONTHS for word in lower])
        self._year = flags([len(w) == 4 and w.isdigit() and "1000" < w < "2100" for w in lower])
        self._number = flags([name[:1].isdigit() for name in stemmed]) & ~self._year
        self._other = flags([word in _OTHER_OCCASION for word in lower])

        self.own = self._own_words()
        head = self._heads()
        self.head = self._stem[head]
        self.form = np.unique(np.array(lower, dtype=object), return_inverse=True)[1][form_of[head]]
        self.sentence, self.passage = self._sentence[head], self._passage[head]
        self.document = tokens.passage_documents[self.passage]
        before = np.maximum(tokens.firsts - 1, 0)
        self.shapes = np.column_stack(  # (mention, flag)
            [
                flags([word in _DETERMINERS for word in lower])[before],
                flags([word == "to" for word in lower])[before],
                flags([word.endswith("ing") for word in lower])[head],
                flags([word.endswith("ed") for word in lower])[head],
                flags([word.endswith("s") for word in lower])[head],
                self._capital[head],
            ]
        )
        self.speech = self.trigger_vectors @ table.look_up(["said", "say", "told"])[0].mean(0)

    def __len__(self) -> int:
        return len(self.head)

    @cached_property
    def trigger_vectors(self) -> Vectors:
        return unit_rows(self.own @ self.vectors)

    @cached_property
    def synonyms(self) -> Bags:
        """The groups of synonyms that each mention's words belong to."""
        rows: list[int] = []
        columns: list[int] = []
        starts = self._tokens.sentence_starts
        stems = np.array(self.stems, dtype=object)[self._stem].tolist()
        bounds = self._tokens.firsts, self._tokens.ends, starts[self.sentence]
        for row, (first, end, start) in enumerate(np.column_stack(bounds).tolist()):
            sentence = stems[start : starts[self.sentence[row] + 1]]
            groups = groups_of(sentence, first - start, end - start)
            rows += [row] * len(groups)
            columns += groups
        shape = len(self), len(synonym_groups())
        return unit_bags(Bags((np.ones(len(rows), np.float32), (rows, columns)), shape))

    @cached_property
    def spellings(self) -> Bags:
        """The letter trigrams of each stem that heads a mention."""
        grams: dict[str, int] = {}
        rows, columns = [], []
        for head in np.unique(self.head).tolist():
            word = f" {self.stems[head]} "
            for start in range(len(word) - 2):
                rows.append(head)
                columns.append(grams.setdefault(word[start : start + 3], len(grams)))
        shape = len(self.stems), len(grams) + 1
        return unit_bags(Bags((np.ones(len(rows), np.float32), (rows, columns)), shape))

    @cached_property
    def left(self) -> Bags:
        return unit_bags(self._window(-1, self._weights))

    @cached_property
    def right(self) -> Bags:
        return unit_bags(self._window(1, self._weights))

    @cached_property
    def side_vectors(self) -> tuple[Vectors, Vectors]:
        """The meaning of the words before each mention and after it: its subject and its object."""
        return unit_rows(self.left @ self.vectors), unit_rows(self.right @ self.vectors)

    @cached_property
    def phrase_vectors(self) -> Vectors:
        return unit_rows(self.trigger_vectors + self.near_vectors)

    @cached_property
    def adjacent(self) -> Ints:
        """The stems just before and just after each mention (mention, side), or -1 at an edge."""
        places = np.column_stack([self._tokens.firsts - 1, self._tokens.ends])
        found = places.clip(0, len(self._stem) - 1)
        inside = (found == places) & (self._sentence[found] == self.sentence[:, None])
        return np.where(inside, self._stem[found], -1)

    @cached_property
    def near(self) -> Bags:
        return unit_bags(self._around(self._weights))

    @cached_property
    def near_vectors(self) -> Vectors:
        return unit_rows(self.near @ self.vectors)

    @cached_property
    def near_names(self) -> Bags:
        return unit_bags(self._around(self._weights * self._names))

    @cached_property
    def near_numbers(self) -> Bags:
        return unit_bags(self._around(self._number.astype(np.float32)))

    @cached_property
    def near_dates(self) -> Bags:
        return unit_bags(
            self._around((self._weekday | self._month | self._year).astype(np.float32))
        )

    @cached_property
    def cues(self) -> Vectors:
        """How near each mention is to a word such as "earlier", a year, a month and a weekday."""
        kinds = self._other, self._year, self._month, self._weekday
        sums = [self._around(kind.astype(np.float32)).sum(axis=1) for kind in kinds]
        return np.asarray(np.minimum(np.column_stack(sums), 1), dtype=np.float32)

    @cached_property
    def places(self) -> Vectors:
        """How early each mention stands in its passage and its sentence, and that one's length."""
        starts = self._tokens.sentence_starts
        opening = np.searchsorted(starts, self._tokens.passage_starts[self.passage])
        columns = (
            0.7 ** (self.sentence - opening),
            0.9 ** (self._tokens.firsts - starts[self.sentence]),
            np.log(np.diff(starts)[self.sentence]) / 3,
        )
        return np.column_stack(columns).astype(np.float32)

    @cached_property
    def sentences(self) -> Bags:
        return unit_bags(self._counts(self._sentence) * self.rarity)

    @cached_property
    def sentence_vectors(self) -> Vectors:
        return unit_rows(self.sentences @ self.vectors)

    @cached_property
    def sentence_names(self) -> Bags:
        return unit_bags(self._counts(self._sentence, self._names) * self.rarity)

    @cached_property
    def passage_counts(self) -> Bags:
        return self._counts(self._passage)

    @cached_property
    def passages(self) -> Bags:
        return unit_bags(self.passage_counts * self.rarity**2)

    @cached_property
    def passage_names(self) -> Bags:
        return unit_bags(self._counts(self._passage, self._names) * self.rarity**2)

    @cached_property
    def passage_numbers(self) -> Bags:
        return unit_bags(self._counts(self._passage, self._number | self._year | self._weekday))

    @cached_property
    def stories(self) -> Bags:
        """Each passage with its nearest ones, which likely tell the same story."""
        return unit_bags(self.passages + self._neighbours @ self.passages)

    @cached_property
    def walks(self) -> tuple[Bags, Bags]:
        """Where one and two random steps between like passages lead. A story keeps a walk in."""
        stay = 0.5 * sparse.eye_array(self.passages.shape[0], dtype=np.float32)
        links = strongest(Bags(self._neighbours + self._neighbours.T + stay), _WALK_BRANCHES)
        step = Bags(links / links.sum(axis=1)[:, None])
        return unit_bags(step), unit_bags(strongest(Bags(step @ step), 3 * _WALK_BRANCHES))

    @cached_property
    def currency(self) -> Vectors:
        """How many of the nearest passages use each mention's word, from 0 to 1."""
        users = self.passage_counts.sign()
        shares = cells(Bags(self._neighbours @ users), self.passage, self.head)
        return np.asarray(shares / (self._neighbours.sum(axis=1)[self.passage] + 0.3), np.float32)

    @cached_property
    def _neighbours(self) -> Bags:
        rows, others = nearest_rows(self.passages, 2 * _STORY_PASSAGES)
        cosines = products(self.passages, rows, others)
        shape = (self.passages.shape[0],) * 2
        return strongest(Bags((cosines, (rows, others)), shape), _STORY_PASSAGES)

    @cached_property
    def _weights(self) -> Vectors:
        return self.rarity[self._stem]

    @cached_property
    def _names(self) -> NDArray[np.bool_]:
        """Capitalised words that their passage never has in lower case."""
        keys = self._passage * len(self.stems) + self._stem
        common = np.isin(keys, keys[~self._capital])
        return np.asarray(~common & ~self._weekday & ~self._month & (self._weights > 0.25))

    def _own_words(self) -> Bags:
        rows, places = self._spans
        return unit_bags(
            self._bags(rows, places, self._weights[places] + 0.01, len(self._tokens.ends))
        )

    def _heads(self) -> Ints:
        """The place of each mention's rarest word: "checked" in "checked into"."""
        rows, places = self._spans
        order = np.lexsort((-self._weights[places], rows))
        return places[order[np.unique(rows[order], return_index=True)[1]]]

    @cached_property
    def _spans(self) -> tuple[Ints, Ints]:
        firsts, ends = self._tokens.firsts, self._tokens.ends
        starts = np.concatenate([[0], np.cumsum(ends - firsts)])
        rows = _owners(starts)
        return rows, firsts[rows] + np.arange(len(rows)) - starts[rows]

    def _around(self, weights: Vectors) -> Bags:
        return Bags(self._window(-1, weights) + self._window(1, weights))

    def _window(self, side: int, weights: Vectors) -> Bags:
        """The words on one side of each mention within its sentence, the nearest weighing most."""
        edge = self._tokens.firsts if side < 0 else self._tokens.ends - 1
        steps = np.arange(1, _WINDOW + 1)
        places = edge[:, None] + side * steps
        starts = self._tokens.sentence_starts
        inside = (places >= starts[self.sentence, None]) & (
            places < starts[self.sentence + 1, None]
        )
        rows, columns = np.nonzero(inside)
        found = places[rows, columns]
        return self._bags(rows, found, weights[found] * _DECAY**columns, len(self))

    def _counts(self, owners: Ints, chosen: NDArray[np.bool_] | None = None) -> Bags:
        """Log-scaled counts of the chosen words in each sentence or passage."""
        places = np.arange(len(owners)) if chosen is None else np.flatnonzero(chosen)
        counts = self._bags(owners[places], places, np.ones(len(places)), int(owners[-1]) + 1)
        counts.data = 1 + np.log(counts.data)
        return counts

    def _bags(self, rows: Ints, places: Ints, weights: NDArray[np.floating], count: int) -> Bags:
        values = weights.astype(np.float32), (rows, self._stem[places])
        bags = Bags(values, (count, len(self.stems)))
        bags.eliminate_zeros()
        return bags


def _tokenise(documents: Sequence[Document]) -> _Tokens:
    words: list[str] = []
    owners: list[int] = []
    sentences, passages, firsts, ends = [], [], [], []
    for number, document in enumerate(documents):
        cleaned = document.structure.cleaned
        spans = [cleaned.to_clean(event.start, event.end) for event in document.events]
        found = {word.start(): word[0] for word in WORD.finditer(cleaned.text)}
        # A mention need not start where a word does, and may hold no word at all.
        for (start, _), event in zip(spans, document.events, strict=True):
            found.setdefault(start, word[0] if (word := WORD.match(event.text)) else event.text[0])
        if not found:
            continue
        offsets, base = sorted(found), len(words)
        words += [found[offset] for offset in offsets]
        cuts = {bisect_left(offsets, start) for start, _ in document.structure.of_cleaned.sentences}
        starts = sorted({0, *cuts} - {len(offsets)})
        sentences += [base + start for start in starts]
        passages += [base + start for start in _passage_starts(starts, len(offsets))]
        owners += [number] * (len(passages) - len(owners))
        firsts += [base + bisect_left(offsets, start) for start, _ in spans]
        ends += [base + bisect_left(offsets, max(end, start + 1)) for start, end in spans]
    lists = [*sentences, len(words)], [*passages, len(words)], owners, firsts, ends
    return _Tokens(words, *(np.array(items, dtype=np.intp) for items in lists))


def _passage_starts(sentence_starts: Sequence[int], count: int) -> Iterator[int]:
    size = count / max(round(count / PASSAGE_WORDS), 1)
    yield 0
    yield from (new for old, new in pairwise(sentence_starts) if new // size > old // size)


def _owners(starts: Ints) -> Ints:
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))
