"""Define what a term is, and the patterns that several kinds of term share."""

from __future__ import annotations

from collections.abc import Callable

from timeloom.core.times.numbers import any_of
from timeloom.core.times.slots import (
    SHORT_UNITS,
    UNITS,
    Slots,
)

Term = tuple[str, Slots | Callable[..., Slots]]

MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?:\.(?=,? ?\d)|(?![a-z])))"
)
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
UNIT = any_of([*UNITS, "fortnight"])
PLURAL = rf"(?:centuries|millennia|{UNIT}s)"
ANY_UNIT = rf"(?:{PLURAL}|{UNIT}|{any_of(SHORT_UNITS)}s?)"
KIND = r"(?:(?:more|further|full|whole|straight|consecutive|successive|long|short|additional|extra"
KIND += r"|business|working|trading|calendar|fiscal|financial|court|clear) )?"
PARTS = {"morning": "MO", "afternoon": "AF", "evening": "EV", "night": "NI", "lunchtime": "MI"}
