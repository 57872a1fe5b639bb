"""Read a document of TimeBank, AQUAINT or Platinum from the data folder."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.document import Document, Mention
from timeloom.core.files.data_folder import AQUAINT, corpus_text
from timeloom.core.formats.timeml.reader import read_timeml


def timeml_document(folder: str, name: str) -> Document:
    """The text and mentions that every corpus over this document shares, with its TLINKs."""
    relative = f"{folder}/{name}.tml"
    document = read_timeml(corpus_text(relative), relative)
    mentions = tuple(_tidy(mention, folder) for mention in document.mentions)
    return replace(document, id=name, mentions=mentions, notes=(), extra={})


def _tidy(mention: Mention, folder: str) -> Mention:
    """Drop the spaces inside a tag, one modal's many spellings, and AQUAINT's faulty polarity."""
    text = mention.text.strip() or mention.text
    start = mention.start + mention.text.index(text)
    modality = (mention.modality or "none").lower().replace("_", " ")
    return replace(
        mention,
        start=start,
        end=start + len(text),
        text=text,
        modality=None if modality == "none" else modality,
        polarity=None if folder == AQUAINT else mention.polarity,
    )
