"""Rate how much an event matters to its story.

This is a weighted sum with weights set by hand. Nothing here is trained.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from timeloom.core.chronology.dates import is_firm, trust
from timeloom.core.chronology.sources import SourceMention
from timeloom.core.chronology.words import stem, word_set
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Assertion

_TYPE_WEIGHTS = {
    "REPORTING": -1.2,
    "EVIDENTIAL": -1.2,
    "I_STATE": -1.2,
    "PERCEPTION": -0.6,
    "STATE": -0.6,
    "I_ACTION": -0.4,
    "ASPECTUAL": -0.4,
}
_SPEECH = word_set("said says say saying told tells tell according added reported updated posted")
# Mentions in these words merge easily, so their many sources prove little.
_VAGUE = _SPEECH | word_set("took take taken had have has made make got get went came was were is")
_MILESTONES = frozenset(
    map(
        stem,
        word_set(
            "born died death killed assassinated executed married divorced graduated founded "
            "appointed elected crowned resigned retired awarded won discovered published signed "
            "declared proclaimed invaded captured surrendered defeated overthrown destroyed "
            "collapsed arrested charged convicted sentenced acquitted acquired admitted diagnosed "
            "discharged ended ceased"
        ),
    )
)
_COPY = 0.3
_PHRASE = 25  # characters on each side of an event, by which a copy is known
_NAME = re.compile(r"(?<=[\w,] )(?!(?:[A-Z][a-z]+day)\b)[A-Z]\w+")


def name_weights(mentions: Iterable[SourceMention]) -> dict[str, float]:
    """Rate each name from 0 to 1 by how many clauses of the collection have it."""
    clauses = {mention.clause.text for mention in mentions}
    counts = Counter(name for clause in clauses for name in set(_NAME.findall(clause)))
    most = math.log1p(max(counts.values(), default=1))
    return {name: math.log1p(count) / most for name, count in counts.items()}


def event_weight(
    mentions: Sequence[SourceMention], date: EventDate, names: Mapping[str, float]
) -> float:
    """Favour what many sources tell, what has a stated or a sure date, and what leads its story."""
    documents = len({mention.document.id for mention in mentions})
    sentences = len({(mention.document.id, mention.clause.sentence) for mention in mentions})
    # Papers that print one agency's sentence are hardly more sources than one.
    wordings = min(len({_wording(mention) for mention in mentions}), documents)
    spread = 1.1 * math.log2(wordings + _COPY * (documents - wordings))
    spread += 0.6 * math.log2(sentences / documents)
    if sum(it.event.text.lower() in _VAGUE for it in mentions) > len(mentions) / 2:
        spread /= 4
    dated = 1.2 if is_firm(date) else 3 * trust(date) - 2
    exact = 0.4 * (is_firm(date) and len(date.value or "") >= len("2024-05-12"))
    milestone = 0.7 * any(stem(mention.event.text) in _MILESTONES for mention in mentions)
    topical = 0.25 * max(topicality(mention, names) for mention in mentions)
    return spread + dated + exact + milestone + topical + max(map(prominence, mentions))


def _wording(mention: SourceMention) -> str:
    start, end = mention.clause.event
    return mention.clause.text[max(start - _PHRASE, 0) : end + _PHRASE].lower()


def topicality(mention: SourceMention, names: Mapping[str, float]) -> float:
    """Add up the weights of the four commonest names in a mention's clause."""
    return sum(sorted(names[name] for name in set(_NAME.findall(mention.clause.text)))[-4:])


def as_share(weight: float) -> float:
    """Map a weight to an importance between 0 and 1."""
    return 1 / (1 + math.exp(-(max(weight, -20) - 1.5) / 1.5))


def prominence(mention: SourceMention, lead: float = 1.0) -> float:
    """Favour a plain past fact, outside quotation marks. ``lead`` weighs an early place."""
    event, clause = mention.event, mention.clause
    weight = -1.5 if is_speech(mention) else _TYPE_WEIGHTS.get(event.type, 0.0)
    done = event.tense == "PAST" or (event.tense, event.aspect) == ("PRESENT", "PERFECTIVE")
    weight += 0.5 * (event.main is not False) + 0.4 * done
    weight -= 1.2 * (event.status is not Assertion.ASSERTED) + 0.5 * (event.tense == "INFINITIVE")
    weight -= 0.9 * clause.quoted + 1.5 * (1 - (event.confidence or 1.0))
    return weight + lead * 0.5**clause.sentence


def is_speech(mention: SourceMention) -> bool:
    return mention.event.text.lower() in _SPEECH
