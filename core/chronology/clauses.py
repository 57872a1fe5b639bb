"""Cut an event's whole clause, with its subject, from its sentence.

A cut is made only where both sides clearly stand alone. Otherwise the sentence stays whole.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from timeloom.core.chronology.words import word_set
from timeloom.core.document import Document, Mention
from timeloom.core.text.characters import Span, plain
from timeloom.core.text.cleaning import Edit
from timeloom.core.text.sentences import sentence_index

_SHORT, _LONG, _QUOTATION = 110, 190, 240  # characters
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|\S")
_DATELINE = re.compile(
    r"[A-Z][A-Z.' -]{2,30}(?:, [\w. ]{2,25}){0,2}?(?: ?\([\w .]{2,25}\))? ?(?:\u2014| --? )\s*"
)
_NAME = re.compile(r" *(?:`[^`\n]|https?://|www\.)")
_CLOSES = re.compile(r'[^"]*[,.?!]"(?!\w)')
_QUOTED = re.compile(r'(?<![^\s(:])"(?=\w)(?:(?!\n\n)[^"]){1,2000}[,.?!]"(?!\w)')
_DEBRIS = re.compile(r"^(?:[| \u2014]|[-.,;:]+ )+")
FINITE = ("PAST", "PRESENT", "FUTURE")
AUXILIARIES = word_set("am is are was were has had have did does will would could can must should")
_SUBORDINATORS = word_set(
    "after although as because before if once since though unless until when whereas while"
)
_RELATIVES = word_set("who which whose whom where that")
_TAILS = (_SUBORDINATORS | _RELATIVES | word_set("including despite amid")) - {
    "that",
    "if",
    "unless",
}
_CONJUNCTIONS = word_set("and but yet while whereas")
PRONOUNS = word_set("he she it they we i this these his her its their")
_OPENERS = PRONOUNS | word_set("the a an there by in on")
# Without these words, what someone only claims would read as a fact.
_HEDGES = re.compile(r"\b(?:alleg|claim|den(?:y|ie)|accus|suspect|rumou?r|if\b|unless\b)", re.I)


@dataclass(frozen=True, slots=True)
class Clause:
    """Source words on one line. ``event`` is a span of ``text``, and ``sentence`` a number."""

    text: str
    event: Span
    sentence: int
    quoted: bool = False
    headline: bool = False
    subordinate: bool = False


@dataclass(frozen=True, slots=True)
class _Word:
    text: str
    start: int
    end: int
    finite: bool
    nested: bool  # in brackets or quotation marks
    ends_date: bool


def event_clauses(document: Document) -> dict[str, Clause]:
    """Map each event's id to its clause, without citation marks or a dateline."""
    cleaned = document.structure.cleaned
    text, names = plain(cleaned.text), _names(document)
    sentences = _with_whole_quotations(document.structure.of_cleaned.sentences, text)
    dates = {cleaned.to_clean(it.start, it.end)[1] for it in document.times if it.type != "SET"}
    found: dict[str, Clause] = {}
    grouped: dict[int, list[tuple[Mention, Span]]] = defaultdict(list)
    for event in document.events:
        span = cleaned.to_clean(event.start, event.end)
        number = sentence_index(sentences, span[0])
        if sentences and sentences[number][0] <= span[0] < sentences[number][1]:
            grouped[number].append((event, span))
        else:
            line = " ".join(event.text.split())
            found[event.id] = Clause(line, (0, len(line)), number)
    quotations = [match.span() for match in _QUOTED.finditer(text)]
    for number, events in grouped.items():
        start, end = sentences[number]
        opening, closing = quotations[sentence_index(quotations, start)] if quotations else (0, 0)
        dateline = _DATELINE.match(text, start, min(span[0] for _, span in events))
        finite = {span[0] for event, span in events if event.tense in FINITE}
        words = list(_words(text, dateline.end() if dateline else start, end, finite, dates))
        hedged = _HEDGES.search(text, start, end)
        clauses = [range(len(words))] if hedged else _coordinated(words)
        headline = number < 2 and text[end - 1] not in ".!?\"')"
        for event, span in events:
            held = _holding(words, clauses, span)
            kept = _without_tails(held if hedged else _first_deed(held, span), span, text)
            quoted = opening < start <= span[0] < closing or any(
                word.nested for word in kept if word.start <= span[0] < word.end
            )
            whole = (kept[0].start, kept[-1].end) if kept else span
            line, own = _on_one_line(cleaned.text, names, whole, span)
            found[event.id] = Clause(
                line, own, number, quoted, headline, _is_subordinate(kept, span)
            )
    return found


def _with_whole_quotations(sentences: Sequence[Span], text: str) -> list[Span]:
    """Join the sentences of a short quotation, so that a line has both of its marks."""
    joined: list[Span] = []
    opened = None  # the place in ``joined`` of a sentence that leaves a quotation open
    for start, end in sentences:
        if text.count('"', start, end) % 2:
            first = start if opened is None else joined[opened][0]
            if first < start and end - first <= _QUOTATION and "\n\n" not in text[first:end]:
                joined[opened:], opened = [(first, end)], None
                continue
            opened = None if _CLOSES.match(text, start, end) else len(joined)
        joined.append((start, end))
    return joined


def _names(document: Document) -> list[Edit]:
    """The code and addresses that the clean text leaves out, as edits that put them back."""
    cleaned = document.structure.cleaned
    removed = ((edit, document.text[edit.start : edit.end]) for edit in cleaned.edits)
    return [
        Edit(start := cleaned.to_clean(edit.start, edit.end)[0], start + len(edit.text), words)
        for edit, words in removed
        if _NAME.match(words)
    ]


def _restored(text: str, names: Sequence[Edit], start: int, end: int) -> str:
    parts = []
    first = bisect_left(names, start, key=lambda name: name.end)
    for name in names[first : bisect_right(names, end, key=lambda name: name.start)]:
        parts += [text[start : name.start], name.text]
        start = name.end
    return re.sub(r"\s+", " ", "".join([*parts, text[start:end]]))


def _on_one_line(text: str, names: Sequence[Edit], clause: Span, event: Span) -> tuple[str, Span]:
    start = min(clause[0], event[0])
    before = _restored(text, names, start - (text[start - 1 : start] == " "), event[0])
    before = _DEBRIS.sub("", before)
    own = re.sub(r"\s+", " ", text[slice(*event)])
    after = _restored(text, names, event[1], max(clause[1], event[1])).rstrip(",;:| ")
    if after.endswith(".") and not re.search(
        r"(?:\.\w|\.\.|\b[A-Z][a-z]?|Inc|Ltd|Corp)\.$", after[-6:]
    ):
        after = after[:-1]
    return before + own + after, (len(before), len(before + own))


def _words(text: str, start: int, end: int, finite: set[int], dates: set[int]) -> Iterator[_Word]:
    # A sentence may close a quotation that an earlier one opened.
    depth, quoted, previous = 0, bool(_CLOSES.match(text, start, end)), ""
    for token in _TOKEN.finditer(text, start, end):
        word = token[0]
        depth = max(depth + (word in "([") - (word in ")]"), 0)
        quoted ^= word == '"'
        verb = (word in AUXILIARIES or token.start() in finite) and previous != "to"
        yield _Word(word, *token.span(), verb, bool(depth) or quoted, token.end() in dates)
        previous = word


def _segments(words: Sequence[_Word]) -> list[list[_Word]]:
    """Split after each comma that is not nested."""
    segments: list[list[_Word]] = [[]]
    for word in words:
        segments[-1].append(word)
        if word.text == "," and not word.nested:
            segments.append([])
    return [segment for segment in segments if segment]


def _main_verb(segment: Sequence[_Word]) -> int | None:
    """The place of a finite verb that no subordinating word governs."""
    for place, word in enumerate(segment):
        lower = word.text.lower()
        if lower in _RELATIVES or (lower in _SUBORDINATORS and (not place or lower == "when")):
            return None
        if word.finite and not word.nested:
            return place
    return None


def _is_subordinate(words: Sequence[_Word], event: Span) -> bool:
    """Whether a word such as "who" or "after" comes before the event, with no comma between."""
    before = [word for word in words if word.end <= event[0]]
    if not before or before[-1].text == ",":
        return False
    openers = (_RELATIVES - {"that"}) | _SUBORDINATORS
    quoted = before[-1].nested
    commas = (at for at, word in enumerate(before) if word.text == "," and word.nested <= quoted)
    return any(word.text.lower() in openers for word in before[max(commas, default=0) :])


def _stands_alone(words: Sequence[_Word]) -> bool:
    return any(_main_verb(segment) is not None for segment in _segments(words))


def _coordinated(words: Sequence[_Word]) -> list[range]:
    """Split at a semicolon or a conjunction where a new subject and its verb follow."""
    clauses, start = [], 0
    for place, word in enumerate(words[1:-2], 1):
        if word.nested or not (word.text == ";" or word.text in _CONJUNCTIONS):
            continue
        following = words[place + 1].text
        opens = following in _OPENERS or following[0].isupper() or following[0].isdigit()
        opens |= place > 1 and words[place - 2].ends_date
        marked = (
            words[place - 1].text == "," or word.text == "but" or following in ("he", "she", "they")
        )
        if word.text != ";" and not (opens and marked):
            continue
        if _stands_alone(words[start:place]) and _main_verb(_segments(words[place + 1 :])[0]):
            clauses.append(range(start, place))
            start = place + 1
    return [*clauses, range(start, len(words))]


def _holding(words: Sequence[_Word], clauses: Sequence[range], event: Span) -> Sequence[_Word]:
    """The event's clause, and those before it while it opens with a pronoun that they explain."""
    first = last = sum(words[clause.start].start <= event[0] for clause in clauses[1:])
    while first and words[clauses[first].start].text in PRONOUNS:
        first -= 1
    return words[clauses[first].start : clauses[last].stop]


def _first_deed(words: Sequence[_Word], event: Span) -> Sequence[_Word]:
    """Stop before a second verb with a date of its own: "retired in 1970[ and died in 1987]"."""
    last = max((place for place, word in enumerate(words) if word.ends_date), default=0)
    for place in range(1, last - 1):
        before, joint, verb = words[place - 1 : place + 2]
        if joint.start < event[1] or joint.text != "and" or joint.nested:
            continue
        if before.ends_date and verb.finite and _is_plain(words[:place]):
            return words[:place]
    return words


def _is_plain(words: Sequence[_Word]) -> bool:
    """Whether these words are a main clause, with no other clause still open at their end."""
    openers = _RELATIVES | _SUBORDINATORS
    return _stands_alone(words) and openers.isdisjoint(
        it.text.lower() for it in _segments(words)[-1]
    )


def _without_tails(words: Sequence[_Word], event: Span, text: str) -> Sequence[_Word]:
    """Shorten a long clause by what only trails it: ", which ...", ", leaving ..."."""
    segments = _segments(words)
    while len(segments) > 1 and (length := segments[-1][-1].end - words[0].start) > _SHORT:
        tail, rest = segments[-1], [word for segment in segments[:-1] for word in segment]
        opener = tail[0].text
        participle = opener.islower() and opener.endswith("ing") and opener != "according"
        trails = opener in _TAILS or (participle and length > _LONG)
        needed = tail[-1].end > event[0] >= tail[0].start or _HEDGES.search(
            text, tail[0].start, tail[-1].end
        )
        if needed or not trails or not _stands_alone(rest):
            break
        segments.pop()
    return [word for segment in segments for word in segment]
