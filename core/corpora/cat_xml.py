"""Read the CAT tool's XML, which EventStoryLine, ECB+ and MEANTIME share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import groupby
from typing import Any

from timeloom.core.corpora.prose import join_tokens
from timeloom.core.document import Kind, Mention
from timeloom.core.files.data_folder import corpus_text
from timeloom.core.formats.markup import Element, parse_xml
from timeloom.core.text.sentences import Span

_SENTENCE_END = re.compile(r"[.!?][\"'”\u2019)]*$")
_LOOSE_DAY = re.compile(r"(\d{4})[-:](\d\d?)(?:[-:](\d\d?))?(?!\d)")
_CALENDAR = re.compile(r"\d{4}(?!\d)(-W\d\d(-WE)?|-(SP|SU|FA|WI)|-\d\d(-\d\d)?)?")


class CatFile:
    """A file's tokens as prose, with its markables by id. ``has_address`` drops sentence 0."""

    def __init__(self, relative: str, *, has_address: bool = False) -> None:
        self._root = parse_xml(corpus_text(relative), relative)
        self.markables = {item.get("m_id", ""): item for item in self._root.iterfind("Markables/*")}
        self.sentences: dict[int, Span] = {}
        self._spans: dict[int, Span] = {}
        self._sentence_of: dict[int, int] = {}
        self.text = ""
        tokens = (token for token in self._root.iter("token") if (token.text or "").strip())
        for number, sentence in groupby(tokens, lambda token: int(token.get("sentence", 0))):
            if number or not has_address:
                self._add_sentence(number, list(sentence))

    def mention(self, key: str, kind: Kind, type_: str, **fields: Any) -> Mention | None:
        """The markable's first run of tokens. None if it has no token in the text."""
        if not (tokens := self._tokens(key)):
            return None
        last = tokens[0]
        while last + 1 in tokens:
            last += 1
        start, end = self._spans[tokens[0]][0], self._spans[last][1]
        words = self.text[start:end]
        # A token can hold the quotation mark beside it.
        bare = words.strip("\"'") or words
        start += words.index(bare)
        return Mention(mention_id(kind, key), kind, start, start + len(bare), bare, type_, **fields)

    def sentence_number(self, mention: Mention) -> int:
        return self._sentence_of[self._tokens(mention.id[1:])[0]]

    def links(self, tag: str) -> Iterator[tuple[Element, str, str]]:
        """Each relation of a kind, once for each of its sources, with that and its target."""
        for link in self._root.iterfind(f"Relations/{tag}"):
            for source in link.iterfind("source"):
                for target in link.iterfind("target"):
                    ends = source.get("m_id", ""), target.get("m_id", "")
                    if all(end in self.markables for end in ends):
                        yield link, *ends

    def coverage(self, numbers: Iterable[int]) -> dict[str, Any]:
        """The document's keys that say that only these sentences are annotated."""
        spans = [list(self.sentences[n]) for n in sorted(self.sentences.keys() & set(numbers))]
        return {"mentions_complete": False, "annotated": spans}

    def _tokens(self, key: str) -> list[int]:
        anchors = (int(anchor.get("t_id", 0)) for anchor in self.markables[key])
        return sorted(token for token in anchors if token in self._spans)

    def _add_sentence(self, number: int, tokens: list[Element]) -> None:
        if self.text:
            # A headline or a dateline has no full stop, and stood on a line of its own.
            self.text += " " if _SENTENCE_END.search(self.text[-8:]) else "\n\n"
        start = len(self.text)
        words = [unescape(token.text or "").strip() for token in tokens]
        for token, (space, word) in zip(tokens, join_tokens(words), strict=True):
            key = int(token.get("t_id", 0))
            self.text += space + word
            self._spans[key] = (len(self.text) - len(word), len(self.text))
            self._sentence_of[key] = number
        self.sentences[number] = (start, len(self.text))


def mention_id(kind: Kind, key: str) -> str:
    return f"{'e' if kind is Kind.EVENT else 't'}{key}"


def tidy_value(value: str | None) -> str | None:
    """Mend the annotators' slips in a TIMEX3 value, such as ``2009-12-4`` and ``t_2013-09-09``."""
    value = re.sub(r"^t\d*_", "", (value or "").strip()).replace("PRES_REF", "PRESENT_REF")
    if found := _LOOSE_DAY.match(value):
        value = "-".join(part.zfill(2) for part in found.groups() if part) + value[found.end() :]
    return value or None


def calendar_date(value: str | None) -> str | None:
    """The known part of a value, to the day at finest: these corpora mix zones in clock times."""
    found = _CALENDAR.match(tidy_value(value) or "")
    return found[0] if found and "'" not in (value or "") else None


def calendar_day(value: str | None) -> str | None:
    date = calendar_date(value) or ""
    return date if re.fullmatch(r"\d{4}-\d\d-\d\d", date) else None
