"""Name each event with a short phrase cut from its own clause."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention
from timeloom.core.text.cleaning import CleanText
from timeloom.core.text.sentences import plain
from timeloom.core.timeline.axis import NOW
from timeloom.core.timeline.value_labels import value_label

PHRASE_CHARACTERS = 58
_CONTEXT = 120
_WORDS_BEFORE, _WORDS_AFTER = 10, 12


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_CLAUSE_WORDS = _words(
    "after although as because before but if since that though unless until when where whereas "
    "whether which while who whom whose"
)
_ENDS_PHRASE = _CLAUSE_WORDS - _words("after before since until")
_JOINING_WORDS = _CLAUSE_WORDS | _words(
    "about across against along amid among and around at between by during for from in including "
    "into near nor of on onto or over than through to toward towards under upon via with within"
)
_LIGHT_WORDS = _JOINING_WORDS | _words(
    "a also an are be been being can could did do does had has have he her his i is it its may "
    "might more must my no not our she should some the their then there these they this those was "
    "we were will without would"
)
_OPENERS = _words("a an he her his i it its our she the their they this we")
_ABBREVIATION = re.compile(r"(?:[A-Za-z]\.){2,}|[A-Z](?:[a-z]|rs|en|ep|ov|nc|orp|rof|ept)?\.")
_CLOSES = re.compile(r"""[.,;:!?)\]]['")\]_]*$|^-+$|[\u2014|]""")
_OPENS = re.compile(r"""^(?:["(\[\u2022*#]|``|-+$)|[\u2014|]""")


class EventPhrase(NamedTuple):
    """An event's own words, with what stands on either side of them, spaces included."""

    before: str
    event: str
    after: str

    def __str__(self) -> str:
        return "".join(self)


def phrases(document: Document, limit: int = PHRASE_CHARACTERS) -> dict[str, EventPhrase]:
    return {event.id: phrase(document, event, limit) for event in document.events}


def phrase(document: Document, event: Mention, limit: int = PHRASE_CHARACTERS) -> EventPhrase:
    """Give the words nearest the event within its clause, the subject's side first."""
    left, own, right = _in_block(document.structure.cleaned, event)
    own = shorten(own, limit)
    before, after = _clause_before(left.split()), _clause_after(right.split())
    room = limit - len(own)
    wanted_after = min(len(" ".join(after)) + 1, room * 2 // 5) if after else 0
    before = _opening(before, room - wanted_after)
    after = _closing(after, room - len(" ".join(before)) - 1)
    lead = " ".join(before) + " " * left[-1:].isspace() if before else ""
    tail = " " * right[:1].isspace() + " ".join(after) if after else ""
    return EventPhrase(lead.lstrip("\"'`([\u201c\u2018"), own, tail.rstrip(".,;:!?\"')]\u201d’"))


def _in_block(cleaned: CleanText, event: Mention) -> tuple[str, str, str]:
    """Give an event's words and those on either side in its block, as a model reads them."""
    text, (start, end) = cleaned.text, cleaned.to_clean(event.start, event.end)
    if not text[start:end].strip():  # a person marked it within an aside
        return "", event.text, ""
    first, last = max(start - _CONTEXT, 0), end + _CONTEXT
    if number := bisect_right(cleaned.blocks, start, key=lambda block: block.start):
        block = cleaned.blocks[number - 1]
        first, last = max(first, block.start), min(last, block.end)
    return text[first:start], text[start:end], text[end:last]


def shorten(text: str, limit: int) -> str:
    """On one line, and cut with an ellipsis."""
    text = " ".join(text[: 4 * limit].split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "\u2026"


def _ends_clause(word: str) -> bool:
    return bool(_CLOSES.search(word)) and not _ABBREVIATION.fullmatch(word)


def _clause_before(words: Sequence[str]) -> list[str]:
    taken: list[str] = []
    for word in reversed(words[-_WORDS_BEFORE:]):
        simple = word if word.isascii() else plain(word)
        if _ends_clause(simple) or simple.lower() in _CLAUSE_WORDS:
            break
        taken.append(word)
        if _OPENS.search(simple):
            break
    return taken[::-1]


def _clause_after(words: Sequence[str]) -> list[str]:
    taken: list[str] = []
    for word in words[:_WORDS_AFTER]:
        simple = word if word.isascii() else plain(word)
        if _OPENS.search(simple.lstrip('"`')) or (taken and simple.lower() in _ENDS_PHRASE):
            break
        if bare := word.lstrip('"`\u201c'):
            taken.append(bare)
        if _ends_clause(simple):
            break
    return taken


def _opening(words: Sequence[str], room: int) -> list[str]:
    """The last words that fit, from where a noun phrase or a conjunct begins if any are cut."""
    taken = _fit(words[::-1], room)[::-1]
    if len(taken) < len(words) and "and" in taken[-3:]:
        del taken[: len(taken) - taken[::-1].index("and")]
    elif len(taken) < len(words):
        for place, word in enumerate(taken):
            if (
                word.lower() in _OPENERS
                or word in ("and", "or")
                or _begins_name(words, taken, place)
            ):
                del taken[:place]
                break
    while taken and taken[0] in _JOINING_WORDS:
        del taken[0]
    return taken


def _begins_name(words: Sequence[str], taken: Sequence[str], place: int) -> bool:
    previous = words[len(words) - len(taken) + place - 1]
    return taken[place][0].isupper() and not previous[0].isupper()


def _closing(words: Sequence[str], room: int) -> list[str]:
    """The first words that fit, ending before a preposition or else with an ellipsis."""
    taken = _fit(words, room)
    cut = len(taken) < len(words)
    if cut:
        joints = [n for n, word in enumerate(words[: len(taken) + 1]) if word in _JOINING_WORDS]
        if joints and joints[-1] >= len(taken) - 3 and joints[-1]:
            taken, cut = taken[: joints[-1]], False
    while taken and taken[-1] in (_LIGHT_WORDS if cut else _JOINING_WORDS):
        taken.pop()
    return [*taken[:-1], taken[-1] + "\u2026"] if cut and taken else taken


def _fit(words: Sequence[str], room: int) -> list[str]:
    lengths = accumulate(len(word) + 1 for word in words)
    return [word for word, length in zip(words, lengths, strict=True) if length <= room]


def node_name(document: Document, node: str, limit: int = PHRASE_CHARACTERS) -> str:
    """Any node in a few words, for lists and chains."""
    if (mention := document.by_id.get(node)) is None:
        dated = f" ({value_label(document.date[:10])})" if document.date else ""
        names = {DCT: f"the document date{dated}", NOW: "the time of writing", ROOT: "the root"}
        if named := document.by_id.get(node.rstrip(")").partition(":")[2]):
            return f"the day of {shorten(named.text, limit)}"
        if node.startswith("(date "):
            return value_label(node[6:-1])
        return names.get(node, f"the {node.strip('()')}")
    if mention.kind is Kind.EVENT:
        return str(phrase(document, mention, limit))
    words = shorten(mention.text, limit)
    value = value_label(mention.value) if mention.value else words
    return words if value == words else f"{words} ({value})"


def in_words(name: str) -> str:
    """A type or a label, such as IS_INCLUDED, as prose."""
    known = {"I_STATE": "mental state", "I_ACTION": "intent or attempt", "": "event"}
    return known.get(name, name.lower().replace("_", " "))
