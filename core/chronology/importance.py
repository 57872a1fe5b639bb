"""Rate how much an event matters to its story, and how well a mention tells it.

These are weighted sums with weights set by hand. Nothing here is trained.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from timeloom.core.chronology.clauses import PRONOUNS
from timeloom.core.chronology.dates import is_firm, overlap, stretch_of
from timeloom.core.chronology.sources import SourceMention
from timeloom.core.chronology.words import WORD, stem, word_set
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Assertion

_TYPE_WEIGHTS = {
    "REPORTING": -1.2,
    "EVIDENTIAL": -1.2,
    "I_STATE": -1.2,
    "PERCEPTION": -0.6,
    "STATE": -0.6,
    "I_ACTION": -0.2,
    "ASPECTUAL": -0.2,
}
_SPEECH = word_set("said says say saying told tells tell according added reported updated posted")
_MILESTONES = frozenset(
    map(
        stem,
        word_set(
            "born died death killed assassinated executed married divorced graduated founded "
            "appointed elected crowned resigned retired awarded won discovered published signed "
            "declared proclaimed invaded captured surrendered defeated overthrown destroyed "
            "collapsed arrested charged convicted sentenced acquitted acquired admitted diagnosed "
            "discharged"
        ),
    )
)
_NAME = re.compile(r"(?<=[\w,] )(?!(?:[A-Z][a-z]+day)\b)[A-Z]\w+")
_COMFORTABLE = 170  # characters


def name_weights(mentions: Iterable[SourceMention]) -> dict[str, float]:
    """Rate each name from 0 to 1 by how many clauses of the collection have it."""
    clauses = {mention.clause.text for mention in mentions}
    counts = Counter(name for clause in clauses for name in set(_NAME.findall(clause)))
    most = math.log1p(max(counts.values(), default=1))
    return {name: math.log1p(count) / most for name, count in counts.items()}


def event_weight(
    mentions: Sequence[SourceMention], date: EventDate, disputed: bool, names: Mapping[str, float]
) -> float:
    """Favour what many sources tell, what has a stated date, and what leads its story."""
    documents = len({mention.document.id for mention in mentions})
    sentences = len({(mention.document.id, mention.clause.sentence) for mention in mentions})
    spread = 1.1 * math.log2(documents) + 0.6 * math.log2(sentences / documents)
    if sum(map(_is_speech, mentions)) > len(mentions) / 2:
        spread /= 4
    dated = 1.2 if is_firm(date) else 0.3 * bool(date.value)
    exact = 0.4 * (is_firm(date) and len(date.value or "") >= len("2024-05-12"))
    milestone = 0.7 * any(stem(mention.event.text) in _MILESTONES for mention in mentions)
    topical = 0.25 * max(
        sum(sorted(names[name] for name in set(_NAME.findall(mention.clause.text)))[-4:])
        for mention in mentions
    )
    return (
        spread
        + dated
        + exact
        + milestone
        + topical
        + 0.3 * disputed
        + max(map(_prominence, mentions))
    )


def telling_order(
    mentions: Sequence[SourceMention], date: EventDate
) -> list[tuple[float, SourceMention]]:
    """Rate each mention as a summary: plain, typical of the rest, and true to the date."""
    words = [dict.fromkeys(WORD.findall(mention.clause.text.lower())) for mention in mentions]
    counts = Counter(word for own in words for word in own if len(word) > 3)
    stretch = stretch_of(date)
    rated = []
    for mention, own in zip(mentions, words, strict=True):
        clause, given = mention.clause, stretch_of(mention.date)
        typical = sum(counts[word] - 1 for word in own if word in counts) / len(mentions)
        rating = 2 * typical / (len(own) + 4) + _prominence(mention, lead=0.3)
        if stretch and given and is_firm(mention.date):
            rating += 1.5 if stretch == given else 0.7 if overlap(stretch, given) else -3
        rating -= 1.5 * (mention.event.tense == "FUTURE" or " will " in clause.text)
        rating -= (
            1.2 * clause.subordinate
            + 0.8 * clause.headline
            + 0.8 * (next(iter(own), "") in PRONOUNS)
        )
        rating -= max(len(clause.text) - _COMFORTABLE, 0) / 100 + clause.event[0] / 120
        rated.append((rating - 0.5 * (len(own) < 5), mention))
    return rated


def as_share(weight: float) -> float:
    """Map a weight to an importance between 0 and 1."""
    return 1 / (1 + math.exp(-(max(weight, -20) - 1.5) / 1.5))


def _prominence(mention: SourceMention, lead: float = 1.0) -> float:
    event, clause = mention.event, mention.clause
    weight = -1.5 if _is_speech(mention) else _TYPE_WEIGHTS.get(event.type, 0.0)
    weight += 0.5 * (event.main is not False) + 0.4 * (event.tense == "PAST")
    weight -= 1.2 * (event.status is not Assertion.ASSERTED) + 0.5 * (event.tense == "INFINITIVE")
    weight -= 0.9 * clause.quoted + 1.5 * (1 - (event.confidence or 1.0))
    return weight + lead * 0.75**clause.sentence


def _is_speech(mention: SourceMention) -> bool:
    return mention.event.text.lower() in _SPEECH
