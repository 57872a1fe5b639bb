"""Read the model-labelled texts of seven genres, in which every event is marked with its date."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from timeloom.core.corpora.corpus import ALL, SPLITS, Corpus, Layer
from timeloom.core.dating.event_date import EventDate, with_date
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.errors import TimeloomError
from timeloom.core.files.encoding import decode_text
from timeloom.core.files.messages import file_error, located
from timeloom.core.relations.algebra import CLINICAL, NEWS

FOLDER = Path(__file__).parents[2] / "models" / "recipes" / "dated_texts"
_MIXED = "To score each model on the texts that suit it, use genres-news and genres-clinical."
_OPENING = re.compile(r"^===(.*)\n?", re.MULTILINE)
_FIELDS = re.compile(r" +((\S+)-\d+) +(\S+) +(news|clinical)\s*")
_MARK = re.compile(r"\{\{([^{}|\n]+)\|([^{}|\n]+)\}\}")
_DATE = r"(?:BC)?\d{4}(?:-\d\d(?:-\d\d(?:T\d\d:\d\d)?)?)?"
_VALUE = re.compile(rf"({_DATE})(?:\.\.({_DATE}))?")


def load_genres(split: str, model: str | None = None) -> Corpus:
    """``model`` keeps only the texts that suit it: news or clinical."""
    if not FOLDER.is_dir():
        raise TimeloomError(
            "The corpus genres is not part of the installed package. Run Timeloom from a copy of "
            "its source, which has it in models/recipes/dated_texts."
        )
    parts = SPLITS if split == ALL else (split,)
    documents = [text for part in parts for text in _read(FOLDER / part)]
    return Corpus(
        f"genres-{model}" if model else "genres",
        split,
        tuple(text for text in documents if model in (None, text.extra["model"])),
        CLINICAL if model == "clinical" else NEWS,
        model_labelled=True,
        notes=() if model else (_MIXED,),
        layers=frozenset({Layer.EVENTS, Layer.DATES, Layer.ASSERTION}),
    )


def read_marked_texts(source: str, name: str) -> Iterator[Document]:
    """Read texts that open with ``=== GENRE-N DATE MODEL`` and mark events as ``{{word|DATE}}``."""
    line, (before, *parts) = 1, _OPENING.split(source.replace("\r\n", "\n"))
    line += before.count("\n")
    for opening, marked in zip(parts[::2], parts[1::2], strict=True):
        if not (fields := _FIELDS.fullmatch(opening)):
            cause = "expected '=== GENRE-N DATE MODEL', as in '=== law-1 2024-05-14 news'."
            raise file_error(name, line, cause)
        key, genre, date, model = fields.groups()
        with located(name, line):
            text, events = _unmark(marked.strip())
            extra = {"genre": genre, "model": model}
            document = Document(text, key, None if date == "-" else date, events, extra=extra)
        yield document
        line += 1 + marked.count("\n")


def _read(folder: Path) -> list[Document]:
    return [
        document
        for path in sorted(folder.glob("[!.]*.txt"))
        for document in read_marked_texts(decode_text(path.read_bytes(), str(path)), str(path))
    ]


def _unmark(marked: str) -> tuple[str, tuple[Mention, ...]]:
    first, *rest = _MARK.split(marked)
    pieces, size, events = [first], len(first), list[Mention]()
    for word, value, plain in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        events.append(_event(f"e{len(events) + 1}", size, word, value))
        pieces += (word, plain)
        size += len(word) + len(plain)
    text = "".join(pieces)
    if (broken := text.find("{{")) >= 0:
        raise TimeloomError(f"{text[broken : broken + 30]!r} is not a mark: {{{{word|DATE}}}}.")
    return text, tuple(events)


def _event(key: str, start: int, word: str, value: str) -> Mention:
    polarity = "NEG" if value == "not" else "POS"
    event = Mention(key, Kind.EVENT, start, start + len(word), word, "", polarity=polarity)
    if value == "not":
        return event
    if value == "-":
        return with_date(event, EventDate())
    if not (dates := _VALUE.fullmatch(value)):
        raise TimeloomError(f"{word!r} is marked {value!r}; use a date, A..B, - or not.")
    return with_date(event, EventDate(dates[1], dates[2]))
