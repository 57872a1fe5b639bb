"""Find the years before 1000, which look like any other small number."""

from __future__ import annotations

import re

from timeloom.core.text.sentences import Span

_YEAR = re.compile(
    r"\b(?P<cue>(?i:in|until|since|by|from|between)|of|to|and|c\.|circa) (?P<year>[1-9]\d\d?)"
    r"(?=[,.;:)](?!\d)| ?- ?\d{2,3}\b| (?:and|to|he|she|they|it|the|an?|his|her|when|was|were|had"
    r"|by"
    r"|with|at|on|but|after|before|under|as|[a-z]{3,}ed|[A-Z][a-z]+)\b)"
)
_ANCIENT = re.compile(r"\d ?(?:BCE?|B\.C\.|AD|CE)\b|\bAD \d|\b\d\d? [A-Z][a-z]{2,8} [1-9]\d\d\)")
_COUNTED = re.compile(r"\b(?:age[ds]?|total|army|force|crew|fleet|population|out|\d+) $")
_SURE_CUES = ("in", "until", "since")


def bare_years(text: str) -> list[Span]:
    """Find "in 376" and the like, where an era or other such years show an early history."""
    found = [
        each
        for each in _YEAR.finditer(text)
        if each["cue"] in ("to", "and")
        or not _COUNTED.search(text, max(each.start() - 12, 0), each.start())
    ]
    sure = [each for each in found if each["cue"].lower() in _SURE_CUES]
    before_christ = re.search(r"\d ?B\.?C", text)
    years = [int(each["year"]) for each in sure if len(each["year"]) == 3 or before_christ]
    opens = any(each["cue"] == "In" and len(each["year"]) == 3 for each in sure)
    if not (opens or _ANCIENT.search(text) or len(years) > 2):
        return []
    years += [int(each) for each in re.findall(r"\b(\d{2,3}) ?B\.?C", text)]
    # Other numbers count as years if they lie near one.
    near = {year + step for year in set(years) for step in range(-100, 101)}
    return [
        each.span("year")
        for each in found
        if int(each["year"]) in near
        and (len(each["year"]) == 3 or (before_christ and each["cue"] not in ("of", "by", "and")))
        and (each["cue"].lower() in _SURE_CUES or int(each["year"]) % 50)
    ]
