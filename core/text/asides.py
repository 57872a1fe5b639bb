"""Find what lies within a line but is no part of its sentence: marks, addresses and code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from timeloom.core.text.characters import Span, blank_out

_NUMBERS = r"\d{1,3}(?: ?[,-] ?\d{1,3}){0,12}"
_CITATION = re.compile(
    rf"\[(?:{_NUMBERS}|\^[\w-]{{1,30}}|(?:note|nb|n|fn) ?\d{{1,3}}|edit(?: source)?|update"
    r"|[a-z ]{4,24} needed|(?:when|who|which|by whom|according to whom)\?)\]"
    r"(?:(?<=\d\]): ?\d{1,4}(?:-\d{1,4})?(?= [A-Z]|\[| *$))?"  # a page, as in "[3]:45"
    r"|(?:(?<=[.,;:)\]\"])|(?<=\d{4}))\[[a-z]\](?![a-z])"  # but "[t]he" quotes a changed letter
    r"|<sup>(?!st<|nd<|rd<|th<)[^<\n]{0,40}</sup>"
    r"|(?:(?<=[.,;:)\"])|(?<=\d{4})|(?<=[a-z]{3}))"  # but "10³" and "m²" are powers
    r"[⁰¹²³⁴-⁹]{1,3}(?:[,˒⁻-][⁰¹²³⁴-⁹]{1,3}){0,12}",
    re.MULTILINE,
)
# A raised number that was pasted as an ordinary one follows the punctuation with no space.
_RAISED = r"[1-9]\d{0,2}(?:[,-]\d{1,3}){0,12}"
_FLATTENED = re.compile(
    rf"(?:(?<=[a-z]{{3}}\.)|(?<=[a-z]\.\")|(?<=[a-z\d]\)\.)|(?<=\b(?:1[5-9]|20)\d\d[.,]))"
    rf"{_RAISED}(?=\s|\Z)"
)
_SHORTENED = re.compile(
    r"\b(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|figs?|vol|art|sec|para|approx|nos|ver|rev"
    r"|ext|apt|ref|chap)\.$",
    re.IGNORECASE,
)
_NEW_SENTENCE = re.compile(r" *(?:\n|\Z)| +[\"(]?(?:[A-Z][a-z]|[AI] )")
_NOT_A_YEAR = re.compile(r"(?:[$£€#:=.,/]|\b(?:at|was|is|version|release|v) )\d{4}[.,]$")
_TARGET = r"\((?:[^()\s]|\([^()\s]{0,200}\)){1,2000}(?: \"[^\"\n]{0,200}\")?\)"
_IMAGE = re.compile(rf"!\[[^\[\]\n]{{0,300}}\]{_TARGET}")
_LINK = re.compile(rf"(\[)([^\[\]]{{0,300}})(\]{_TARGET}|\]\[[A-Za-z][\w -]{{0,40}}\])")
_ADDRESS = re.compile(
    r"<(?:https?://|mailto:)[^<>\s]{1,2000}>|\b(?:(?:https?|ftp)://|doi: ?10\.|www\.(?=\S{1,80}/))"
    r"(?:[^\s<>()\"|]|\([^\s()]{0,200}\))+(?<![.,;:!?'\]*_])"
)
_CODE = re.compile(r"(?<![`\w])(`)(?![`\s])([^`\n]{1,300})(?<!\s)(`)(?![`\w])")
_STAMP = re.compile(r"(?:\d{4}-\d\d-\d\d|\d\d?:\d\d)[\d:.TZ +-]*(?:[A-Z]{2,4})?")
_EMPHASIS = re.compile(
    r"(?<![\w*\\])(\*{1,3}|_{1,3})(?![\s*_])"
    r"((?:[^\n]|\n(?! *\n)){1,300}?)(?<![\s*_\\])(\1)(?![\w*])"
)
_STRUCK = re.compile(r"~~(?=\S)[^~\n]{1,300}(?<=\S)~~")


def find_asides(text: str) -> list[Span]:
    """Find the asides within the lines of a ``plain`` text. They may overlap."""
    asides: list[Span] = []
    for find in (_code, _links, _addresses, _citations, _emphasis, _emphasis):  # emphasis nests
        if found := list(find(text)):
            asides += found
            text = blank_out(text, found)
    return asides


def _code(text: str) -> Iterator[Span]:
    for code in _CODE.finditer(text):
        # Incident reports set their timestamps as code.
        yield from (code.span(1), code.span(3)) if _STAMP.fullmatch(code[2]) else (code.span(),)
    for pattern in (_IMAGE, _STRUCK):
        yield from (found.span() for found in pattern.finditer(text))


def _links(text: str) -> Iterator[Span]:
    for link in _LINK.finditer(text):
        if _CITATION.fullmatch(text, link.start(), link.end(2) + 1):
            yield link.span()
        elif (link[3][1] == "(" and re.search("[/#.]", link[3])) or _is_reference(link):
            yield from (link.span(1), link.span(3))


def _is_reference(link: re.Match[str]) -> bool:
    """Tell "[the report][ref]" from a log's "[09:10][WARN]"."""
    return link[3][1] == "[" and link[2][:1].isalpha() and link[3].islower()


def _addresses(text: str) -> Iterator[Span]:
    for address in _ADDRESS.finditer(text):
        start, end = address.span()
        bracketed = text[start - 1 : start] + text[end : end + 1] in ("()", "[]")
        yield (start - 1, end + 1) if bracketed else (start, end)


def _citations(text: str) -> Iterator[Span]:
    yield from (mark.span() for mark in _CITATION.finditer(text))
    for mark in _FLATTENED.finditer(text):
        left = text[max(mark.start() - 16, 0) : mark.start()]
        ends = _NEW_SENTENCE.match(text, mark.end()) is not None
        if left[-2].isdigit():
            raised = not _NOT_A_YEAR.search(left) and (
                ends if left[-1] == "." else len(mark[0]) < 3
            )
        else:
            raised = ends and not _SHORTENED.search(left)
        if raised:
            yield mark.span()


def _emphasis(text: str) -> Iterator[Span]:
    for found in _EMPHASIS.finditer(text):
        if re.search(r"[^\W_]", found[2]):
            yield from (found.span(1), found.span(3))
