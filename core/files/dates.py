"""Read a document's date as people, spreadsheets and mail programs write it."""

from __future__ import annotations

import datetime
import re

from timeloom.core.errors import TimeloomError

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?", re.ASCII)
_YEAR_FIRST = re.compile(r"\d{4}(\D|\d{4})")
_DAY_COUNT = re.compile(r"\d{5}([.,]\d+)?")
# dateutil takes GMT+2 for two hours behind, and stops at a zone's name in brackets.
_ZONE_WORDS = re.compile(r"(GMT|UTC)(?=[+-]\d)|\([A-Za-z ]+\)$")
# A part that the text leaves out comes from the default, and so differs between these two.
_DEFAULTS = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))
_UNIX_TIME = re.compile(r"1\d{9}(?:\d{3}|\.\d+)?")
_LONGEST = 100


def parse_date(text: str, day_first: bool | None = None) -> str:
    """Return a day in ISO form, with its time and zone if the text gives them.

    ``day_first`` settles 03/04/2024. If it is None, such a date is refused.
    """
    if not isinstance(text, str):
        raise _not_a_date(text)
    text = " ".join(text.split())
    text = re.sub(r"^(\d{4})[./-](\d\d?)[./-]", r"\1-\2-", text)
    if _ISO.fullmatch(text):
        try:
            datetime.datetime.fromisoformat(text)
        except ValueError as error:
            raise TimeloomError(f"The date {text!r} does not exist: {error}.") from None
        return text.replace(" ", "T")
    if _DAY_COUNT.fullmatch(text):
        raise TimeloomError(
            f"The date {text!r} looks like a spreadsheet's count of days. Format its column as "
            "dates, and save the file again."
        )
    if _UNIX_TIME.fullmatch(text):
        raise TimeloomError(
            f"The date {text!r} looks like a Unix time stamp. Write it as YYYY-MM-DD; in pandas, "
            "save with date_format='iso'."
        )
    if _YEAR_FIRST.match(text):
        day_first = False
    moment = _moment(text, day_first is not False)
    if day_first is None and moment != (other := _moment(text, False)):
        raise TimeloomError(
            f"The date {text!r} is ambiguous: {moment.day} {moment:%B %Y} or {other.day} "
            f"{other:%B %Y}. Write it as YYYY-MM-DD, or choose --day-first or --month-first."
        )
    if moment.time() == datetime.time():
        return moment.date().isoformat()
    return moment.isoformat(timespec="seconds" if moment.second else "minutes")


def _moment(text: str, day_first: bool) -> datetime.datetime:
    from dateutil import parser

    if len(text) > _LONGEST:
        raise _not_a_date(text)
    plain = _ZONE_WORDS.sub("", text)
    try:
        moment, check = (
            parser.parse(plain, default=default, dayfirst=day_first, tzinfos=_known_offset)
            for default in _DEFAULTS
        )
        if moment.isoformat() != check.isoformat():  # which also fails for an impossible offset
            raise _not_a_date(text)
        # A document with a two-digit year was written in the past.
        if str(moment.year) not in text and moment.year > datetime.date.today().year + 1:
            return moment.replace(year=moment.year - 100)
    except (ValueError, ArithmeticError):
        raise _not_a_date(text) from None
    return moment


def _known_offset(_name: str | None, seconds: int | None) -> int | None:
    """A name such as IST stands for several zones, so only a stated offset is kept."""
    return seconds


def _not_a_date(text: object) -> TimeloomError:
    return TimeloomError(
        f"The date {text!r:.60} does not name one day. Give its day, month and year, as in "
        "14 May 2024 or in the form YYYY-MM-DD."
    )
