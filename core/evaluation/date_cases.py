"""Turn two systems' dates for gold's events into cases."""

from __future__ import annotations

from collections.abc import Iterator

from timeloom.core.corpora.corpus import Layer
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Assertion, Document, Mention
from timeloom.core.evaluation.cases import ABSENT, UNKNOWN, Case, CaseLabel, confidence_band
from timeloom.core.evaluation.predictions import AlignedDocument
from timeloom.core.metrics.dates import DateOutcome, judge_date, on_day_of

_SAME_DAY, _OTHER_DATE, _UNDATED, _UNREAL = "same day", "other date", "no date", "not asserted"
DATE_CATEGORIES = (_SAME_DAY, _OTHER_DATE, _UNDATED, _UNREAL)


def date_cases(
    one: AlignedDocument, other: AlignedDocument, text: str, gold_mentions: bool
) -> Iterator[Case]:
    """A case for each event that gold dates, calls undatable, or marks as not asserted."""
    document = one.gold
    judges_status = one.corpus.annotates(Layer.ASSERTION) and not gold_mentions
    for event in document.events:
        wanted = one.gold_dates.get(event.id)
        if wanted:
            gold = CaseLabel(_category(document, wanted), _wording(wanted))
        elif judges_status and event.status is not Assertion.ASSERTED:
            gold = CaseLabel(_UNREAL, _UNREAL)
        else:
            continue
        (first, _), (second, _) = answers = [_answer(side, event, wanted) for side in (one, other)]
        date = other.date(event.id)
        facets = {"Kind of error": answers[1][1] or answers[0][1] or "No error"}
        if any("genre" in item.extra for item in one.corpus.documents[:1]):
            facets["Genre"] = str(document.extra.get("genre", UNKNOWN))
        facets |= {
            "Basis of the date": str(date.basis) if date and date.basis else UNKNOWN,
            "Confidence": confidence_band(first, second),
            "Document": document.id,
        }
        address = text, f"dates {event.start}:{event.end}"
        yield Case(document, one.sentences, address, (event,), gold, first, second, facets)


def _answer(
    marked: AlignedDocument, event: Mention, wanted: EventDate | None
) -> tuple[CaseLabel, str | None]:
    """The system's answer, and its fault. Where gold has no date, the event is not asserted."""
    row = marked.rows.get(event.id)
    if wanted is None:
        fault = "Asserted" if row and row.status is Assertion.ASSERTED else None
    elif (outcome := judge_date(wanted, row.date if row else None)) is DateOutcome.RIGHT:
        fault = None
    else:
        fault = outcome.title() if wanted.value else "Undatable, but dated"
    if row is None:
        return CaseLabel(ABSENT, "no event", not fault), fault
    if wanted is None:
        category = _category(marked.gold, row.date) if fault else _UNREAL
        return CaseLabel(category, row.status, not fault), fault
    source = marked.predicted.by_id.get(row.date.source or "")
    category = _category(marked.gold, row.date)
    return CaseLabel(category, _wording(row.date), not fault, row.date.confidence, source), fault


def _category(document: Document, date: EventDate) -> str:
    if not date.value:
        return _UNDATED
    return _SAME_DAY if on_day_of(document, date) else _OTHER_DATE


def _wording(date: EventDate) -> str:
    return " to ".join(filter(None, (date.value, date.end))) or _UNDATED
