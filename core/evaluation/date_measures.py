"""Measure what one document's timeline says of its events: their dates, status and order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from timeloom.core.corpora.corpus import Layer
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Assertion, Document
from timeloom.core.evaluation.measures import Entry, Form, Measure, Section
from timeloom.core.evaluation.predictions import AlignedDocument
from timeloom.core.metrics.counts import Counts
from timeloom.core.metrics.dates import DateOutcome, judge_date, nearest_dates, on_day_of

RULES = {"document_date": "Document's date", "nearest_date": "Nearest date"}
RULE_OUTCOMES = (DateOutcome.RIGHT, DateOutcome.WRONG)


class DateGroup(NamedTuple):
    """Some of the gold-dated events. ``key`` starts the keys of their measures."""

    key: str
    title: str


_ALL = DateGroup("dates", "All dated events")
_OFF_DAY = DateGroup("dates.off_day", "Off the document's day")
_TO_THE_DAY = DateGroup("dates.to_the_day", "Dated to a day or finer")


def date_groups(documents: Iterable[Document]) -> list[DateGroup]:
    genres = {genre for document in documents for genre in _genre(document)}
    return [_ALL, _OFF_DAY, _TO_THE_DAY, *sorted(genres)]


def measure_rows(marked: AlignedDocument, gold_mentions: bool) -> Iterator[Entry]:
    if marked.corpus.annotates(Layer.DATES):
        yield from _dates(marked)
    if marked.corpus.annotates(Layer.ASSERTION) and not gold_mentions:
        yield from _assertions(marked)
    if marked.corpus.annotates(Layer.ORDER):
        yield from _order(marked)


def date_confidences(marked: AlignedDocument) -> Iterator[tuple[float, bool]]:
    """Each date's confidence, and whether it was right, where gold judges the event."""
    if not marked.corpus.annotates(Layer.DATES):
        return
    for key, gold in marked.gold_dates.items():
        date = marked.date(key)
        if date and date.value and date.confidence is not None:
            yield date.confidence, judge_date(gold, date) is DateOutcome.RIGHT


def _genre(document: Document) -> list[DateGroup]:
    genre = document.extra.get("genre")
    return [DateGroup(f"dates.genre.{genre}", f"Genre: {genre}")] if isinstance(genre, str) else []


def _dates(marked: AlignedDocument) -> Iterator[Entry]:
    gold = marked.gold
    dated = {key: date for key, date in marked.gold_dates.items() if date.value}
    groups = {
        _ALL: list(dated),
        _OFF_DAY: [key for key, date in dated.items() if not on_day_of(gold, date)],
        _TO_THE_DAY: [key for key, date in dated.items() if (date.value or "")[8:10].isdigit()],
    } | {genre: list(dated) for genre in _genre(gold)}
    # The rules answer for every gold event, whether or not the system found it.
    rules = {
        "document_date": dict.fromkeys(dated, EventDate(gold.date)),
        "nearest_date": nearest_dates(gold.events, marked.predicted),
    }
    for group, keys in groups.items():
        own = {key: judge_date(dated[key], marked.date(key)) for key in keys}
        tally = Counter(own.values())
        for outcome in DateOutcome:
            verdicts: dict[object, bool] = {key: said is outcome for key, said in own.items()}
            yield Entry(
                _share(f"{group.key}.{outcome}", Section.DATES, f"{group.title}, {outcome}"),
                Counts.share(tally[outcome], len(keys)),
                verdicts if outcome is DateOutcome.RIGHT else None,
            )
        for rule, answers in rules.items():
            tally = Counter(judge_date(dated[key], answers[key]) for key in keys)
            for outcome in RULE_OUTCOMES:
                title = f"{group.title}, {outcome} by rule: {RULES[rule].lower()}"
                measure = _share(f"{group.key}.rules.{rule}.{outcome}", Section.DATES, title)
                yield Entry(measure, Counts.share(tally[outcome], len(keys)))
    given = [
        judge_date(date, marked.date(key)) is DateOutcome.WRONG
        for key, date in marked.gold_dates.items()
        if not date.value
    ]
    title = "Undatable events given a date"
    yield _tally(_share("dates.undatable_dated", Section.CAUTION, title), given)


def _assertions(marked: AlignedDocument) -> Iterator[Entry]:
    asserted = {key: row.status is Assertion.ASSERTED for key, row in marked.rows.items()}
    real = [event.id for event in marked.gold.events if event.status is Assertion.ASSERTED]
    unreal = [event.id for event in marked.gold.events if event.status is not Assertion.ASSERTED]
    for name, title, verdicts in (
        ("negated", "Not asserted, or left out", [not asserted.get(key) for key in unreal]),
        (
            "negated_of_found",
            "Not asserted, of those found",
            [not asserted[key] for key in unreal if key in asserted],
        ),
        (
            "asserted_of_found",
            "Other events found and asserted",
            [asserted[key] for key in real if key in asserted],
        ),
    ):
        yield _tally(_share(f"assertion.{name}", Section.ASSERTION, title), verdicts)


def _order(marked: AlignedDocument) -> Iterator[Entry]:
    rows = marked.rows
    pairs = [
        (link.source, link.target) if link.label == "BEFORE" else (link.target, link.source)
        for link in marked.gold.relations
        if link.label in ("BEFORE", "AFTER")
    ]
    found = [rows[a].place < rows[b].place for a, b in pairs if a in rows and b in rows]
    in_text = [marked.gold.by_id[a].start < marked.gold.by_id[b].start for a, b in pairs]
    measure = _share("timeline.rows_in_order", Section.TIMELINE, "Pairs whose rows are in order")
    yield Entry(measure, Counts.share(sum(found), len(pairs)))
    title = "The same, where both events were found"
    yield _tally(_share("timeline.rows_in_order_of_found", Section.TIMELINE, title), found)
    yield _tally(_share("timeline.rules.text_order", Section.TIMELINE, "Rule: text order"), in_text)


def _share(key: str, section: Section, title: str) -> Measure:
    return Measure(key, section, title, Form.SHARE)


def _tally(measure: Measure, verdicts: list[bool]) -> Entry:
    return Entry(measure, Counts.share(sum(verdicts), len(verdicts)))
