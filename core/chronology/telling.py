"""Rate how well a mention's clause tells its event to a reader who sees nothing else.

This is a weighted sum with weights set by hand. Nothing here is trained.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from timeloom.core.chronology.clauses import AUXILIARIES, FINITE, PRONOUNS, Clause
from timeloom.core.chronology.dates import DAY, is_firm, overlap, stretch_of, trust
from timeloom.core.chronology.importance import is_speech, prominence, topicality
from timeloom.core.chronology.sources import SourceMention
from timeloom.core.chronology.words import WORD, word_set
from timeloom.core.dating.event_date import DateBasis, EventDate
from timeloom.core.text.characters import plain

Lines = Mapping[tuple[str, str], Sequence[SourceMention]]  # the mentions in each clause
Dates = Mapping[SourceMention, EventDate]  # the date of each mention's entry
_COMFORTABLE, _SUBJECT = 170, 12  # characters: of a line, and before the noun that opens one
_MAIN_VERBS = 3
_TYPICAL = 2.5
# A line that has its date only through a merge, which may be false, loses this much.
_BORROWED = 3.5
_COARSE = 0.2  # how far "in 2005" backs a day of 2005, or the years from 2001 to 2005
_EMPTY = AUXILIARIES | word_set("been also said says that this with from after when they their")
_LEANING = PRONOUNS | word_set("both that those then but and so there")
_FIRST_PERSON = word_set("we i our my")
# What a page or a message says of itself: a time stamp, a credit or an appeal.
_FURNITURE = re.compile(
    r"^(?:\d+ \w+ \d+ )?(?i:(?:originally |first |last |article |page )*"
    r"(?:published|posted|updated|modified))(?!.*\b[a-z]{4})"
    r"|(?i:^(?:map of|photo\b|image:|read more|anyone with (?:any )?information)"
    r"|^on .* wrote$|click here|all rights reserved|contributed to this (?:report|story|article))"
    r"|\bposted in [A-Z][\w -]{2,40} on \w+day\b"
)


@dataclass(frozen=True, slots=True)
class Telling:
    """``flaws`` is what an editor would hold against the line. ``rating`` already counts it.

    ``main`` is the event that the line is chiefly about.
    """

    mention: SourceMention
    main: SourceMention
    rating: float
    flaws: float


def line_of(mention: SourceMention) -> tuple[str, str]:
    return mention.document.id, mention.clause.text


def tellings(
    mentions: Sequence[SourceMention], dates: Dates, lines: Lines, names: Mapping[str, float]
) -> list[Telling]:
    """Rate each mention as a summary, the best first: whole, typical, and true to the date."""
    backings = [_backing(mention.date, dates[mention]) for mention in mentions]
    surest, rated = max(backings), []
    for mention, typical, backing in zip(mentions, _typicality(mentions), backings, strict=True):
        clause, own = mention.clause, WORD.findall(mention.clause.text.lower())
        rating = _TYPICAL * typical + prominence(mention, lead=0.3)
        rating += 0.3 * topicality(mention, names)
        rating += 0.7 * (is_firm(mention.date) and backing > _COARSE)
        rating -= 1.5 * (mention.event.tense == "FUTURE" or " will " in clause.text)
        rating -= 0.8 * clause.subordinate + clause.event[0] / 120
        rating -= max(len(clause.text) - _COMFORTABLE, 0) / 100
        verbs = [it for it in lines[line_of(mention)] if it.event.tense in FINITE]
        main_verbs = [it for it in verbs if not (it.clause.subordinate or is_speech(it))]
        rating -= _buried(mention, main_verbs)
        flaws = _wording_flaws(clause, own) + 0.8 * (not verbs and AUXILIARIES.isdisjoint(own))
        if dates[mention].basis is not DateBasis.PERSON:
            flaws += _aside(mention, main_verbs, dates) + _BORROWED * (max(surest, 0) - backing)
        rated.append(Telling(mention, (main_verbs or [mention])[0], rating - flaws, flaws))
    return sorted(rated, key=lambda it: -it.rating)


def _typicality(mentions: Sequence[SourceMention]) -> list[float]:
    """Say from 0 to 1 how far each line has the others' words. A false merge has few of them."""
    lines = {it.clause.text: _content(it) for it in mentions}
    counts = Counter(word for own in lines.values() for word in own)
    shared = {
        line: sum(counts[word] - 1 for word in own) / math.sqrt(len(own) + 4)
        for line, own in lines.items()
    }
    best = max(*shared.values(), 1)
    return [shared[it.clause.text] / best for it in mentions]


def _content(mention: SourceMention) -> set[str]:
    start, end = mention.clause.event
    around = f"{mention.clause.text[:start]} {mention.clause.text[end:]}".lower()
    return {word for word in WORD.findall(around) if len(word) > 3} - _EMPTY


def _wording_flaws(clause: Clause, words: Sequence[str]) -> float:
    """Count against a fragment, a line that leans on the one before it, and a page's furniture."""
    return (
        0.8 * (not words or words[0] in _LEANING or "also" in words[:6])
        + max(1.2 * clause.text[:1].islower(), 0.6 * clause.headline)
        + 0.7 * max(5 - len(words), 0)
        + 1.2 * (clause.quoted or not _FIRST_PERSON.isdisjoint(words[:1]))
        + 1.0 * clause.text.endswith(("?", "...", "\u2026"))
        + 1.0 * (plain(clause.text).count('"') % 2)
        + 5.0 * bool(_FURNITURE.search(clause.text))
    )


def _buried(mention: SourceMention, main_verbs: Sequence[SourceMention]) -> float:
    """Prefer a line that opens with the event. One that does not is still sound."""
    if main_verbs:
        return 0.8 * (main_verbs[0].event.start < mention.event.start)
    return 1.5 * (mention.event.tense not in FINITE and mention.clause.event[0] > _SUBJECT)


def _aside(mention: SourceMention, main_verbs: Sequence[SourceMention], dates: Dates) -> float:
    """Count against a line that is about another event, which would seem to have this date."""
    if not main_verbs or mention is main_verbs[0]:
        return 0.0
    ours = stretch_of(dates[mention])
    others = (stretch_of(dates[it]) for it in main_verbs[:_MAIN_VERBS])
    if ours and not all(theirs and overlap(ours, theirs) for theirs in others):
        return 2.2 if is_firm(mention.date) else 3.0
    return 0.0


def _backing(date: EventDate, taken: EventDate) -> float:
    """Say from -1 to 1 how far a mention's own date bears out its entry's. Hours do not count."""
    own, entry = stretch_of(date), stretch_of(taken)
    if not (own and entry):
        return 0.0
    if not overlap(own, entry):
        return -trust(date)
    coarser = own[1] - own[0] > max(entry[1] - entry[0], DAY)
    partial = coarser or (taken.end and own != entry)
    return math.sqrt(trust(date)) * (_COARSE if partial else 1.0)
