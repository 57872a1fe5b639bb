"""Read what TIMEX3 keeps beside a value (``mod``, ``freq``, ``quant``), and the time zone."""

from __future__ import annotations

import re

from timeloom.core.document import Mention
from timeloom.core.times.phrase import Phrase

_HEDGES = {
    "EQUAL_OR_LESS": r"up to|at most|no more than",
    "EQUAL_OR_MORE": r"at least|no (?:less|fewer) than",
    "LESS_THAN": r"nearly|almost|(?:less|fewer) than|just under",
    "MORE_THAN": r"more than|longer than|(?:just|well) over",
    "ON_OR_BEFORE": r"on or before|not? later than",
    "ON_OR_AFTER": r"on or after|not? earlier than",
    "APPROX": r"on or about|approximately|approx\.?|roughly|around|about|circa|(?<!\.)ca?\.",
}
_EDGES = {
    "START": r"early|(?:start|beginning|first half|first part|turn) of",
    "MID": r"mid(?!night|day)(?:year|week|month)?|middle of",
    "END": r"late|end(?=-)"
    r"|(?:end|close|(?:second|latter|last) (?:half|part)) of|(?:year|month)\W\w?\s?end",
}


def _named(table: dict[str, str]) -> str:
    choices = "|".join(f"(?P<{name}>{words})" for name, words in table.items())
    return r"\b(?:" + choices.replace(" ", r"\s+") + ")"


_HEDGE = re.compile(_named(_HEDGES) + r"(?:\s+|(?<=\.))", re.IGNORECASE)
_EDGE = re.compile(_named(_EDGES) + r"\b", re.IGNORECASE)
_QUANTIFIER = re.compile(r"\b(every|each)\b", re.IGNORECASE)
_OF_POINTS = ("APPROX", "ON_OR_BEFORE", "ON_OR_AFTER")
# "More than a year ago" is a point before the one that its value names.
_AS_POINT = {
    "MORE_THAN": ("BEFORE", "AFTER"),
    "LESS_THAN": ("AFTER", "BEFORE"),
    "EQUAL_OR_MORE": ("ON_OR_BEFORE", "ON_OR_AFTER"),
    "EQUAL_OR_LESS": ("ON_OR_AFTER", "ON_OR_BEFORE"),
}


def attributes_of(text: str, time: Mention, phrase: Phrase) -> dict[str, str]:
    """Give those of ``mod``, ``freq``, ``quant`` and ``zone`` that a time's wording states."""
    quantifier = _QUANTIFIER.search(time.text) if phrase.recurring else None
    found = {
        "mod": _modifier(text, time, phrase),
        "freq": f"{phrase.frequency}X" if phrase.frequency else None,
        "quant": quantifier[1].upper() if quantifier else None,
        "zone": phrase.zone,
    }
    return {name: value for name, value in found.items() if value}


def _modifier(text: str, time: Mention, phrase: Phrase) -> str | None:
    if phrase.edge and not phrase.amounts and (edge := _EDGE.search(text, time.start, time.end)):
        return edge.lastgroup
    hedges = _HEDGE.finditer(text, max(time.start - 24, 0), min(time.end, time.start + 24))
    name = next((each.lastgroup for each in hedges if each.end() >= time.start), None)
    if name and not phrase.amounts:
        return name if name in _OF_POINTS and not phrase.reference else None
    return _AS_POINT[name][phrase.step > 0] if phrase.direction and name in _AS_POINT else name
