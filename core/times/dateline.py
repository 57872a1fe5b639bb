"""Find the date that a text gives for itself, in a dateline, a byline or a header."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from timeloom.core.text.sentences import plain
from timeloom.core.times.anchors import labelled_anchor
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.joining import runs
from timeloom.core.times.phrase import Phrase

_HEAD = 1500
_LABEL = re.compile(
    r"(?:^|[|\u00b7\u2022]|\s\s)\W{0,3}"
    r"(?:(?:first |last )?(?:published|posted|updated|filed|issued|sent|written|modified)"
    r"(?: on| at)?|(?:(?:report|note|release|document|visit|publication) )?dated?"
    r"|date of (?:report|note|service|visit|issue|letter)|for immediate release)\W{0,5}$",
    re.IGNORECASE,
)
# A place, an agency or a byline: names only, since any other word makes it a sentence.
_NAMES = re.compile(r"\W*(?:[A-Z][\w.'/]*[\s,()|\u00b7\u2014-]+){0,8}")
_OTHER_DATE = re.compile(r"\b(?:On|In|Since|From|Until|Before|After|Born|Died|Due|DOB)\b")
_NEXT_ENTRY = re.compile(r"\n[-*#|\[ ]{0,8}(?:\d{1,4}[-/ ]\w|[A-Z][a-z]{2,8} \d)")
_CLOSE = re.compile(r"\s*(?:\)?\s*(?:\(|/\w|[\u2014|\u00b7_]|-+\s(?!\d))|[).]?\s*$)")


class OwnDate(NamedTuple):
    """The date that stands in for a missing document date."""

    value: str
    is_admission: bool


def find_own_date(text: str, day_first: bool = False) -> OwnDate | None:
    """Find a text's dateline, or else the labelled date of the admission that it tells of."""
    head = plain(text[:_HEAD])
    dates = _full_dates(head)
    if value := _dateline(head, dates, day_first):
        return OwnDate(value, is_admission=False)
    for start, _, phrase in dates:
        if labelled_anchor(head, start) == "admission":
            value = _day(phrase.swapped() if day_first else phrase)
            return OwnDate(value, is_admission=True) if value else None
    return None


def find_dateline(text: str, day_first: bool = False) -> str | None:
    """The full date that heads a text, as YYYY-MM-DD. A date inside a sentence is not one."""
    head = plain(text[:_HEAD])
    return _dateline(head, _full_dates(head), day_first)


def _full_dates(head: str) -> list[tuple[int, int, Phrase]]:
    return [
        (start, end, it)
        for start, end, it in runs(head)
        if it.names_year and it.division and it.day
    ]


def _dateline(head: str, dates: list[tuple[int, int, Phrase]], day_first: bool) -> str | None:
    for start, end, phrase in dates:
        above, _, before = head[:start].rpartition("\n")
        after = head[end:].partition("\n")[0]
        if labelled_anchor(head, start):
            continue
        # The first of several dated entries dates only itself.
        first_entry = not re.search(r"[A-Za-z]", before) and _NEXT_ENTRY.search(head, end)
        heads = _is_header(above) and _set_apart(before, after) and not first_entry
        if _LABEL.search(before[-60:]) or heads:
            return _day(phrase.swapped() if day_first else phrase)
    return None


def _is_header(above: str) -> bool:
    """A few short lines, the last of which does not run on into the date."""
    lines = [line.split() for line in above.split("\n") if line.strip()]
    runs_on = above.rstrip(" ").endswith((" on", " of", " since", " until", " by", " from"))
    return len(lines) <= 5 and all(len(line) <= 25 for line in lines) and not runs_on


def _set_apart(before: str, after: str) -> bool:
    named = len(before) < 80 and _NAMES.fullmatch(before) and not _OTHER_DATE.search(before)
    unclosed = before.endswith("(") and not after.startswith(")")
    return bool(named and not unclosed and _CLOSE.match(after))


def _day(phrase: Phrase) -> str | None:
    try:
        period = place(replace(phrase, clock=None, part=None, unit=None), Viewpoint(None))
    except ValueError:
        return None
    return period.value if period else None
