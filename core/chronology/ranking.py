"""Rank a chronology's entries, so that each of the top ones tells something new."""

from __future__ import annotations

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from timeloom.core.chronology.dates import Stretch, is_firm, overlap, settle_date, stretch_of
from timeloom.core.chronology.decisions import MentionGroup
from timeloom.core.chronology.entries import ChronologyEntry
from timeloom.core.chronology.importance import as_share, event_weight, name_weights
from timeloom.core.chronology.sources import SourceMention
from timeloom.core.chronology.telling import Lines, Telling, line_of, tellings
from timeloom.core.chronology.words import WORD, stem

# What an entry loses if a higher one shows its line, or another part of its sentence.
_SAME_LINE, _SAME_SENTENCE = 20.0, 2.0
_TOLD = 3.0  # if a higher line of its date mentions the event in passing
_SAME_WORD = 2.0  # if a higher entry of its date goes by the same word
_SAME_NEWS = 5.0  # times the squared share of its words that higher entries of its date have
_COPIED = 4.0  # if a top entry of any date has nearly the same words, as agency copy does
_SAME_DATE = 0.25
_FLAWS = 0.8
_TOP, _RECALLED, _TELLINGS, _RETRIES = 25, 12, 6, 3  # these keep the work linear


@dataclass(frozen=True, slots=True, eq=False)
class _Draft:
    """An entry whose importance is still a raw weight, and the best ways to tell it."""

    entry: ChronologyEntry
    tellings: Sequence[Telling]


def ranked_entries(groups: Sequence[MentionGroup]) -> Iterator[ChronologyEntry]:
    """Make the entries, taking at each step the one that adds most to those before it."""
    mentions = [mention for group in groups for mention in group.mentions]
    names = name_weights(mentions)
    lines = defaultdict(list)
    for mention in sorted(mentions, key=lambda it: it.event.start):
        lines[line_of(mention)].append(mention)
    drafts = [_draft(str(number), group, lines, names) for number, group in enumerate(groups)]
    reader = _AlreadyTold(lines)
    waiting = [(-draft.entry.importance, number, 0) for number, draft in enumerate(drafts)]
    heapq.heapify(waiting)
    while waiting:
        _, number, tries = heapq.heappop(waiting)
        entry = reader.judge(drafts[number])
        if waiting and tries < _RETRIES and entry.importance < -waiting[0][0]:
            heapq.heappush(waiting, (-entry.importance, number, tries + 1))
        else:
            reader.read(entry)
            yield replace(entry, importance=round(as_share(entry.importance), 4))


def _draft(name: str, group: MentionGroup, lines: Lines, names: Mapping[str, float]) -> _Draft:
    date, others = settle_date(group.mentions)
    if group.date is not None:
        fixed = [replace(group.mentions[0], date=group.date)] if group.date.value else []
        date, others = group.date, settle_date([*fixed, *group.mentions])[1] if fixed else ()
    best = tellings(group.mentions, date, lines, names)[:_TELLINGS]
    weight = event_weight(group.mentions, date, names)
    entry = ChronologyEntry(name, date, weight, best[0].mention, tuple(group.mentions), others)
    return _Draft(entry, best)


@dataclass(frozen=True, slots=True)
class _News:
    """When an entry happened, the stems of its line, and those of its mentions."""

    stretch: Stretch | None
    words: frozenset[str]
    triggers: frozenset[str]


class _AlreadyTold:
    """What someone knows who has read the higher entries."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._shown: dict[str, list[ChronologyEntry]] = defaultdict(list)
        self._sentences: Counter[tuple[str, int]] = Counter()
        self._known: set[SourceMention] = set()  # the mentions of the entries read
        self._told: dict[SourceMention, Stretch | None] = {}  # those in their lines
        self._top: list[_News] = []
        self._days: dict[str, list[_News]] = defaultdict(list)

    def judge(self, draft: _Draft) -> ChronologyEntry:
        """Choose the entry's line, and take from its weight what this reader would not need."""
        best = max(draft.tellings, key=lambda it: it.rating - self._worn(it))
        entry = replace(draft.entry, told_by=best.mention)
        weight = entry.importance - _FLAWS * best.flaws
        shown = self._shown[entry.summary][:_RECALLED]
        if twin := next((other for other in shown if _covers(other, entry)), None):
            return replace(entry, importance=weight - _SAME_LINE, repeats=twin.id)
        stretch, words, day = stretch_of(entry.dating), _words(entry), self._days[_day(entry)]
        near = [*day[:_RECALLED], *(it for it in self._top if _meet(stretch, it.stretch))]
        passing = (self._told[it] for it in entry.mentions if it in self._told)
        trigger = stem(best.mention.event.text)
        weight -= max(
            self._worn(best),
            _TOLD * any(_meet(stretch, other) for other in passing),
            _SAME_WORD * any(trigger in other.triggers for other in near),
        )
        fresh = words.difference(*(other.words for other in near))
        weight -= _SAME_NEWS * ((len(words) - len(fresh)) / (len(words) + 1)) ** 2
        weight -= _COPIED * any(_is_copy(words, other.words) for other in self._top)
        return replace(entry, importance=weight - _SAME_DATE * math.log2(1 + len(day)))

    def read(self, entry: ChronologyEntry) -> None:
        if entry.repeats:
            return
        triggers = frozenset(stem(it.event.text) for it in entry.mentions)
        news = _News(stretch_of(entry.dating), _words(entry), triggers)
        if not self._sentences[_sentence(entry.told_by)]:
            self._told |= dict.fromkeys(self._lines[line_of(entry.told_by)], news.stretch)
        self._known.update(entry.mentions)
        self._shown[entry.summary].append(entry)
        self._sentences[_sentence(entry.told_by)] += 1
        self._days[_day(entry)].append(news)
        if news.stretch and len(self._top) < _TOP:
            self._top.append(news)

    def _worn(self, telling: Telling) -> float:
        """What a line loses if its sentence was shown, or it is chiefly about a known event."""
        uses = min(self._sentences[_sentence(telling.mention)], 2)
        return max(_SAME_SENTENCE * uses, _TOLD * (telling.main in self._known))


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
    """Whether a reader who sees one line loses no source and no stated date of the other."""
    if entry.other_dates or not set(entry.documents) <= set(shown.documents):
        return False
    ours, theirs = stretch_of(entry.dating), stretch_of(shown.dating)
    if ours and is_firm(entry.dating):
        return ours == theirs and is_firm(shown.dating)
    return _meet(ours, theirs)
