"""Write a chronology as Markdown: a heading for each date, and its entries in a list."""

from __future__ import annotations

import re
from itertools import groupby

from timeloom.core.chronology.entries import Chronology, ChronologyEntry

# Also what would open a block at the start of an item, or become a link by itself.
_MARKUP = re.compile(
    r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[#+=-]|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\.|@"
)


def write_markdown(chronology: Chronology) -> str:
    shown = chronology.without_repeats()
    lines = ["# Chronology", "", f"{shown.description}."]
    for warning in shown.warnings():
        lines += ["", f"> {_literal(warning)}"]
    for when, entries in groupby(shown, lambda entry: entry.when):
        lines += ["", f"## {_literal(when)}", "", *map(_item, entries)]
    return "\n".join(lines) + "\n"


def _item(entry: ChronologyEntry) -> str:
    notes = [
        *entry.notes(),
        f"source{'s' * (len(entry.documents) > 1)}: {', '.join(entry.documents)}",
    ]
    return f"- {_summary(entry)} *({_literal('; '.join(notes))})*"


def _summary(entry: ChronologyEntry) -> str:
    """Put the event's word in bold, since a sentence may stand under several dates."""
    before, own, after = entry.summary_parts()
    if not (own[:1].isalnum() and own[-1].isalnum()):
        return _literal(entry.summary)
    return f"{_escaped(before)}**{_escaped(own)}**{_escaped(after)}"


def _literal(text: str) -> str:
    return _escaped(" ".join(text.split()))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
