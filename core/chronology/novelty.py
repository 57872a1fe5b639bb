"""Judge what an entry adds for someone who has read the more important ones.

The weights are set by hand. The only trained part is the merging head's word on near misses.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from timeloom.core.chronology.clauses import FINITE
from timeloom.core.chronology.dates import Stretch, is_firm, overlap, stretch_of
from timeloom.core.chronology.entries import ChronologyEntry
from timeloom.core.chronology.importance import is_speech
from timeloom.core.chronology.sources import SourceMention
from timeloom.core.chronology.telling import Lines, Telling, line_of
from timeloom.core.chronology.words import WORD, stem

# For a mention, those of other entries that may name its event, each with its probability.
NearMisses = Mapping[SourceMention, Sequence[tuple[SourceMention, float]]]

# What an entry loses if a higher one shows its line, or another part of its sentence.
_SAME_LINE, _SAME_SENTENCE = 20.0, 2.0
_TOLD = 4.0  # if a higher line has told its event, with what it gained from its many sources
_STALE = 4.0  # times the share of its line's events that are known
_SAME_WORD = 2.5  # if a higher entry of its date goes by the same word or a synonym
_SAME_PARTIES = 3.0  # more, if their lines share four words
_SAME_NEWS = 5.0  # times the squared share of its words that higher entries of its date have
_COPIED = 4.0  # if a top entry of any date has nearly the same words, as agency copy does
_SAME_DATE = 0.4
_FLAWS = 1.3
_TOP, _RECALLED = 25, 12  # these keep the work linear


@dataclass(eq=False)
class Draft:
    """An entry whose importance is still a raw weight, and the best ways to tell it.

    ``told`` is the probability that the reader has met the event under its date, and ``known``
    under any. ``echoes`` has each mention's highest probability of naming an event that was told.
    """

    entry: ChronologyEntry
    tellings: Sequence[Telling]
    told: float = 0.0
    known: float = 0.0
    echoes: dict[SourceMention, float] = field(default_factory=dict)

    def echo(self, mention: SourceMention, chance: float) -> None:
        gain = max(chance - self.echoes.get(mention, 0.0), 0.0)
        self.echoes[mention] = self.echoes.get(mention, 0.0) + gain
        self.told = min(self.told + gain / len(self.entry.mentions), 1.0)
        self.known = max(self.known, self.told)


@dataclass(frozen=True, slots=True)
class _News:
    """When an entry happened, the stems of its line, and the senses of its event."""

    stretch: Stretch | None
    words: frozenset[str]
    senses: frozenset[str | int]


class Reader:
    """What someone knows who has read the higher entries."""

    def __init__(self, drafts: Sequence[Draft], lines: Lines, near_misses: NearMisses) -> None:
        self._drafts = {mention: draft for draft in drafts for mention in draft.entry.mentions}
        self._lines, self._near_misses = lines, near_misses
        self._shown: dict[str, list[ChronologyEntry]] = defaultdict(list)
        self._sentences: Counter[tuple[str, int]] = Counter()
        self._met: set[Draft] = set()
        self._top: list[_News] = []
        self._days: dict[str, list[_News]] = defaultdict(list)

    def judge(self, draft: Draft) -> ChronologyEntry:
        """Choose the entry's line, and take from its weight what this reader would not need."""
        best = max(draft.tellings, key=lambda it: it.rating - self._worn(it) / 2)
        entry = replace(draft.entry, told_by=best.mention)
        weight = entry.importance - _FLAWS * best.flaws
        shown = self._shown[entry.summary][:_RECALLED]
        if twin := next((other for other in shown if _covers(other, entry)), None):
            return replace(entry, importance=weight - _SAME_LINE, repeats=twin.id)
        stretch, words, day = stretch_of(entry.dating), _words(entry), self._days[_day(entry)]
        near = [*day[:_RECALLED], *(it for it in self._top if _meet(stretch, it.stretch))]
        senses = best.mention.senses | (set() if is_speech(best.main) else best.main.senses)
        alike = [len(words & it.words) for it in near if senses & it.senses]
        again = _SAME_WORD + _SAME_PARTIES * min(max(alike) / 4, 1) if alike else 0.0
        weight -= self._worn(best)
        told = draft.told * (_TOLD + 0.5 * math.log2(len(entry.documents)))
        weight -= max(told, again)
        fresh = words.difference(*(other.words for other in near))
        weight -= _SAME_NEWS * ((len(words) - len(fresh)) / (len(words) + 1)) ** 2
        weight -= _COPIED * any(_is_copy(words, other.words) for other in self._top)
        return replace(entry, importance=weight - _SAME_DATE * math.log2(1 + len(day)))

    def read(self, entry: ChronologyEntry) -> None:
        if entry.repeats:
            return
        news = _News(stretch_of(entry.dating), _words(entry), entry.told_by.senses)
        self._meet_event(self._drafts[entry.told_by])
        if not self._shown[entry.summary]:
            for mention in self._lines[line_of(entry.told_by)]:
                passing = self._drafts[mention]
                passing.known = 1.0
                if _meet(stretch_of(passing.entry.dating), news.stretch):
                    self._meet_event(passing)
        self._shown[entry.summary].append(entry)
        self._sentences[_sentence(entry.told_by)] += 1
        self._days[_day(entry)].append(news)
        if news.stretch and len(self._top) < _TOP:
            self._top.append(news)

    def _meet_event(self, draft: Draft) -> None:
        """Note that an event is told, and so perhaps are those that nearly merged with it."""
        if draft in self._met:
            return
        self._met.add(draft)
        draft.told = draft.known = 1.0
        stretch = stretch_of(draft.entry.dating)
        for mention in draft.entry.mentions:
            for other, chance in self._near_misses.get(mention, ()):
                alike = self._drafts.get(other)
                # A text that dates like events apart is believed. Another source may have slipped.
                if alike and (
                    other.document is not mention.document
                    or _meet(stretch_of(alike.entry.dating), stretch)
                ):
                    alike.echo(other, chance)

    def _worn(self, telling: Telling) -> float:
        """What a line loses if its sentence was shown, or it is chiefly about known events."""
        uses = min(self._sentences[_sentence(telling.mention)], 2)
        line = self._lines[line_of(telling.mention)][:_RECALLED]
        events = *line, telling.main, telling.main
        others = [it for it in events if not (is_speech(it) or it.clause.subordinate)]
        known = sum(self._drafts[it].known for it in others if it is not telling.mention)
        verbs = [it for it in others if it.event.tense in FINITE and it is not telling.mention]
        surest = max((self._drafts[it].known for it in verbs), default=0.0)
        stale = max(known / max(len(others) - 1, 1), 0.6 * surest)
        return max(_SAME_SENTENCE * uses, _STALE * stale)


def _meet(ours: Stretch | None, theirs: Stretch | None) -> bool:
    """Whether an entry may be of another's date. An undated one may be of any."""
    return not ours or bool(theirs and overlap(ours, theirs))


def _is_copy(words: frozenset[str], others: frozenset[str]) -> bool:
    return len(words & others) > 0.75 * max(len(words), len(others))


def _day(entry: ChronologyEntry) -> str:
    return (entry.date or "").partition("T")[0]


def _words(entry: ChronologyEntry) -> frozenset[str]:
    return frozenset(stem(word) for word in WORD.findall(entry.summary) if len(word) > 3)


def _sentence(mention: SourceMention) -> tuple[str, int]:
    return mention.document.id, mention.clause.sentence


def _covers(shown: ChronologyEntry, entry: ChronologyEntry) -> bool:
    """Whether a reader who sees one line loses no stated date of the other, nor a source for it."""
    witnesses = {it.document.id for it in entry.mentions if it.date.value}
    if entry.other_dates or not (entry.doubtful or witnesses <= set(shown.documents)):
        return False
    ours, theirs = stretch_of(entry.dating), stretch_of(shown.dating)
    if ours and is_firm(entry.dating):
        return ours == theirs and is_firm(shown.dating)
    return _meet(ours, theirs)
