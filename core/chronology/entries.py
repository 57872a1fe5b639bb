"""Hold a chronology and its entries, and select from them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from timeloom.core.chronology.dates import OtherDate, is_firm, overlap, stretch_of
from timeloom.core.chronology.decisions import typed_date
from timeloom.core.chronology.sources import SourceMention
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import counted
from timeloom.core.text.characters import plain
from timeloom.core.timeline.value_labels import value_label
from timeloom.core.times.calendar import value_seconds

FORMAT = "timeloom-chronology/1"
_BASES = {"person": "date set by a person", "stated": "date stated", "inferred": "date inferred"}
_DOUBTFUL = 0.6
_STATUSES = {"negated": "is negated", "hypothetical": "is hypothetical"}


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class ChronologyEntry:
    """One event, with every mention of it. ``told_by`` is the one whose clause is the summary.

    ``repeats`` names a more important entry that has the same summary and covers this one's date.
    """

    id: str
    dating: EventDate
    importance: float
    told_by: SourceMention
    mentions: tuple[SourceMention, ...]
    other_dates: tuple[OtherDate, ...] = ()
    repeats: str | None = None

    def __repr__(self) -> str:
        return f"<Entry {self.id}, {self.when}: {self.summary}>"

    @property
    def summary(self) -> str:
        return self.told_by.clause.text

    @property
    def date(self) -> str | None:
        return self.dating.value

    @property
    def date_end(self) -> str | None:
        return self.dating.end

    @property
    def date_basis(self) -> str | None:
        return str(self.dating.basis) if self.date and self.dating.basis else None

    @property
    def date_confidence(self) -> float | None:
        confidence = self.dating.confidence
        return round(confidence, 3) if self.date and confidence is not None else None

    @property
    def doubtful(self) -> bool:
        """Whether the model is unsure of every mention that it puts on the entry's date."""
        day = (self.date or "").partition("T")[0]
        alike = (it.date for it in self.mentions if (it.date.value or "").partition("T")[0] == day)
        chances = [date.confidence for date in (self.dating, *alike)]
        return bool(day) and all(it is not None and it < _DOUBTFUL for it in chances)

    @property
    def status(self) -> str:
        return self.told_by.event.status.value

    @property
    def when(self) -> str:
        """The date in words."""
        return period_label(self.date, self.date_end) if self.date else "Undated"

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(mention.document.id for mention in self.mentions))

    def summary_parts(self) -> tuple[str, str, str]:
        """Give the summary in three parts, of which the second names the event."""
        start, end = self.told_by.clause.event
        return self.summary[:start], self.summary[start:end], self.summary[end:]

    def disagreement(self) -> str:
        """Say which sources give which other dates."""
        return "; ".join(
            f"{period_label(other.date, other.date_end)} in "
            + ", ".join(dict.fromkeys(mention.document.id for mention in other.mentions))
            for other in self.other_dates
        )

    def notes(self) -> list[str]:
        """Say what a reader must know: what the date rests on, and what is in doubt."""
        basis = _BASES.get(self.date_basis or "")
        notes = [basis + ", but doubtful" * self.doubtful] if basis else []
        if self.status in _STATUSES:
            notes.append(f"\u201c{self.told_by.event.text}\u201d {_STATUSES[self.status]}")
        return [*notes, f"sources disagree: {self.disagreement()}"] if self.other_dates else notes

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "date": self.date,
            "date_end": self.date_end,
            "date_basis": self.date_basis,
            "date_confidence": self.date_confidence,
            "summary": self.summary,
            "importance": self.importance,
            "other_dates": [
                {
                    "date": other.date,
                    "date_end": other.date_end,
                    "date_basis": other.date_basis,
                    "mentions": [mention.to_dict() for mention in other.mentions],
                }
                for other in self.other_dates
            ],
            "mentions": [mention.to_dict() for mention in self.mentions],
            "event": self.told_by.event.text,
            "status": self.status,
            "repeats": self.repeats,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Chronology:
    """Entries in order of time, undated ones last. ``left_out`` has those a person set aside.

    ``misdated`` names the documents that tell the others' events under other dates.
    """

    documents: tuple[Document, ...]
    entries: tuple[ChronologyEntry, ...]
    left_out: tuple[ChronologyEntry, ...] = ()
    misdated: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Chronology: {self.description}>"

    def __iter__(self) -> Iterator[ChronologyEntry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def description(self) -> str:
        entries = "1 entry" if len(self) == 1 else f"{len(self):,} entries"
        return f"{entries} from {counted(len(self.documents), 'document')}"

    def warnings(self) -> list[str]:
        """Say which documents a person should look at before trusting the dates."""
        return [
            f"{name}: Check its date. It tells what other sources tell, but dates it differently."
            for name in self.misdated
        ]

    def top(self, count: int) -> Chronology:
        """Keep the most important entries, still in order of time."""
        if not isinstance(count, int) or count < 1:
            raise TimeloomError(f"The number of entries must be 1 or more, not {count!r}.")
        return self._with(sorted(self.entries, key=lambda entry: -entry.importance)[:count])

    def main(self, count: int) -> Chronology:
        """Keep the most important entries, and every one whose date is stated."""
        return self._with([*self.top(count), *(it for it in self if is_firm(it.dating))])

    def without_repeats(self) -> Chronology:
        """Drop each entry whose line another entry here already shows."""
        present = {entry.id for entry in self}
        return self._with(entry for entry in self if entry.repeats not in present)

    def search(self, words: str) -> Chronology:
        """Keep the entries whose source sentences hold all of these words, in any case."""
        wanted = plain(words).casefold().split()

        def matches(entry: ChronologyEntry) -> bool:
            sentences = ("".join(mention.quotation()) for mention in entry.mentions)
            text = plain(" ".join([entry.summary, *sentences])).casefold()
            return all(word in text for word in wanted)

        return self._with(filter(matches, self)) if wanted else self

    def between(self, start: str = "", end: str = "", day_first: bool | None = None) -> Chronology:
        """Keep the entries that meet a period. Either end may be left open."""
        first = value_seconds(typed_date(start, day_first).partition("..")[0])
        last = value_seconds(typed_date(end, day_first).rpartition("..")[2])
        if not (first or last):
            return self
        period = first[0] if first else float("-inf"), last[1] if last else float("inf")
        if period[1] <= period[0]:
            raise TimeloomError(f"The period from {start} to {end} ends before it starts.")
        return self._with(
            entry for entry in self if (own := stretch_of(entry.dating)) and overlap(own, period)
        )

    def from_sources(self, documents: Collection[str]) -> Chronology:
        """Keep the entries that any of these documents mentions."""
        wanted = {documents} if isinstance(documents, str) else set(documents)
        return self._with(entry for entry in self if not wanted.isdisjoint(entry.documents))

    def where(self, keep: Callable[[ChronologyEntry], object]) -> Chronology:
        return self._with(filter(keep, self))

    def to_dict(self) -> dict[str, Any]:
        """Give the chronology as ``timeloom-chronology/1`` JSON."""
        return {
            "format": FORMAT,
            "documents": [{"id": item.id, "date": item.date} for item in self.documents],
            "entries": [entry.to_dict() for entry in self],
        }

    def export(self, format: str = "json") -> str:
        """Write the chronology as json, csv, md, html, ics or timelinejs."""
        from timeloom.core.chronology.exports.registry import export_format

        return export_format(format).write(self)

    def _with(self, entries: Iterable[ChronologyEntry]) -> Chronology:
        kept = set(entries)
        return replace(self, entries=tuple(entry for entry in self if entry in kept))


def period_label(start: str, end: str | None) -> str:
    return f"{value_label(start)} to {value_label(end)}" if end else value_label(start)
