"""Read plain text and Markdown, with the date of any front matter."""

from __future__ import annotations

import re

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date
from timeloom.core.files.messages import located
from timeloom.core.formats.input_file import HEAD_BYTES, InputFile, Results

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n](.*?)[\r\n](?:\1|\.\.\.)[ \t]*(?:[\r\n]|\Z)", re.DOTALL
)
_DATE_KEYS = ("date", "published", "pubdate", "publishdate", "created")
_FIELD = re.compile(r"([A-Za-z]+)[ \t]*[:=]([^#]*)")


def read_plain_text(file: InputFile) -> Results:
    text, date, notes = file.text, None, []
    if written := _front_matter_date(text):
        try:
            date = file.date or parse_date(written, file.day_first)
            notes += (
                []
                if file.date
                else [f"Took {date}, from the front matter, as the document's date."]
            )
        except TimeloomError as error:
            notes.append(f"The front matter's date is not used. {error}")
    with located(file.name):
        document = Document(text, file.stem, date, notes=tuple(notes))
    yield document


def _front_matter_date(text: str) -> str | None:
    """Return the date as it is written, from YAML or TOML."""
    if not (matter := _FRONT_MATTER.match(text[:HEAD_BYTES].lstrip())):
        return None
    fields = filter(None, map(_FIELD.match, matter[2].splitlines()))
    values = {field[1].lower(): field[2].strip(" \t\"'") for field in fields}
    return next((values[key] for key in _DATE_KEYS if re.search(r"\d", values.get(key, ""))), None)
