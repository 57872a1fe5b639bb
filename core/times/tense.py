"""Judge from a time's verb which side of the document's date it lies on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from enum import Enum

from timeloom.core.document import Mention
from timeloom.core.text.sentences import Span


class Tense(Enum):
    """What a day's distance costs behind the origin, and ahead of it. The cheapest date wins."""

    PAST = (1, 1000)
    PROBABLY_PAST = (1, 5)
    UNKNOWN = (2, 3)
    PROBABLY_FUTURE = (3, 1)
    FUTURE = (1000, 1)
    # Not a verb's tense: a story told in order moves on, and only seldom looks back.
    ONWARD = (4, 1)

    def cost(self, days: float) -> float:
        behind, ahead = self.value
        return float(abs(days) * (behind if days < 0 else ahead))


REACH = 240
# A verb this many words away may well govern something else.
_FAR_WORDS = 9
_CLOSING = 400  # characters
_BREAK = re.compile(
    r"[.!?](?<![A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\.m\.)(?<!Mrs\.)(?<!Inc\.)(?<!Corp\.)(?<!Gen\.)"
    r"(?<!Sen\.)(?<!Rep\.)(?<!Gov\.)(?<!Prof\.)['\")]*\s+(?=['\"`(]*[A-Z])|\n\s*\n"
    r"|(?<=\.m)\.\s+(?=(?:He|She|They|It|We|The|A)\b)"
    # A list item, a row, a log's line and a labelled field each stand alone.
    r"|\n(?= {0,8}(?:[-*#|\u2022]|\d[\d/.-]{0,9}(?: \d\d)?[:)]|[A-Z][\w /]{0,24}:))"
)
_IRREGULAR = (
    "was|were|had|did|been|said|told|began|begun|came|went|took|gave|made|met|left|fell|rose|won"
    "|lost|found|held|sent|saw|spoke|wrote|ran|broke|struck|became|brought|bought|sold|paid|led"
    "|flew|fled|drew|grew|shot|sank|stood|threw|thought|knew|got|kept|spent|fought|caught|chose"
    "|drove|built|heard|felt|slid|shook|swept|withdrew|underwent|born|rang|blew|froze|stole|woke"
    "|slept|burst|quit|hit|beat|swore|sang|taught|sought|shut|lit|rode|dug|hid|tore|bled|crept"
    r"|ha(?:s|ve)\s+(?:come|gone|done|risen|fallen|grown|taken|given|seen)"
)
_INTENDED = r"(?:re)?scheduled|expected|due|set|slated|planned|going|likely|poised|supposed"
_FORESEEN = r"due|expected|likely|scheduled|planned|forecast"
_VERB = r"(?!\w+day)[a-z]+"
_ADVERB = r"(?:\s+(?:not|also|then|now|\w+ly))?"
_CUE = re.compile(
    rf"\b(?:(?P<UNKNOWN>(?:was|were|had(?:{_ADVERB}\s+been)?){_ADVERB}\s+(?:{_INTENDED})\s+(?:to|for)"
    r"(?:\s+be\s+\w+|\s+\w+)?|is|are|says)"
    rf"(?!{_ADVERB}\s+(?:to|{_FORESEEN})\b)"
    rf"|(?P<FUTURE>(?:will|shall|won't|(?<=')ll){_ADVERB}(?:\s+(?:be|have)\s+{_VERB})?"
    rf"|(?:{_INTENDED}|is|are|plans?|planning|hopes?|intends?|expects?|aims?)\s+to\b(?<!due to)"
    rf"(?:\s+be\s+{_VERB})?|(?:scheduled|set|slated|planned)\s+for"
    rf"|(?:is|are){_ADVERB}\s+(?:{_FORESEEN})(?:\s+to\s+be\s+\w+)?"
    r"|(?:when|before|until)\s+\w+\s+(?:is|are)\s+\w+|(?:gave|given|gives)\b[^.;]{0,40}?\suntil"
    r"|(?:postponed|delayed|adjourned|extended|remanded|bailed|pushed\s+back|put\s+off)\b"
    r"[^.;]{0,40}?\s(?:until|to)"
    r"|EDD|ETA|expires|begins|starts|opens|resumes|ha(?:s|ve)(?=\s+until))"
    rf"|(?P<PROBABLY_FUTURE>(?:would|could|should|must|might|may){_ADVERB}(?:\s+be\s+{_VERB})?"
    r"(?!\s+have\b)|to\s+be\s+\w+|scheduled|planned|due(?!\s+to)|payable|effective|upcoming"
    r"|Repeat|Recheck|expects?(?:\s+\w+){1,3}\s+to|faces|prepared\s+for|on\s+the\s+schedule"
    r"|deadline|ahead\s+of|[Pp]lease|Plan|RTC|EOD|COB|[Ff]/u|(?:booked|listed)\b[^.;]{0,24}?\sfor"
    r"|(?:I|[Ww]e)(?:'m|'re|\s+am|\s+are)\s+\w+ing|let's|arrives|closes|comes|ends|goes|lapses"
    r"|leaves"
    r"|meets|moves|renews|arrive|departs|departing|falls(?=\s+(?:on|due))|defends"
    r"|(?:Could|Can|Shall)\s+(?:we|you|I)|booked(?=\s+\d)|returns|sees|go\s+on\s+sale"
    r"|(?:agreed(?!\s+(?:\w+\s+)?to\s+(?:an?|the|its|his|her|their|terms)\b)"
    r"|promised|vowed|invited|asked|ordered|threatened|[Dd]ecided|promises)\s+"
    r"(?:\w+\s+)?to)"
    rf"|(?P<PAST>{_IRREGULAR}|[Ff]urther\s+to|[a-z]{{2,}}(?<!e)ed))\b",
    re.ASCII,
)
_SINCE = re.compile(r"\bsince\s+(?:\w+\s+)?$", re.IGNORECASE)
# In "the 7 August blasts" and "until June" the date is not that of the verb.
_LOOSE = re.compile(r"\b(?:the|an?|its|their|until|by|from|for)\s+$", re.IGNORECASE)
_TIMETABLE = re.compile(r"\b(?:is|are)\s+(?:(?:closed|shut|open|off|away)\s+)?(?:on\s+)?$")
_AT_THE_SOONEST = re.compile(r"\b(?:could|might|may|will)\b[^,;]*\bas (?:early|soon) as\s+$")
_MISSED = re.compile(r"\b(?:miss\w*|passed|past|after|met|expired|ignor\w+)\b")
_PLAN = re.compile(
    r"\b(?:plan|recs|recommendations|to do|actions?|next steps)[:\n]|\btomorrow\b", re.I
)
_ORDER = re.compile(
    r"\b(?:to (?:call|see|start|stop|return|review|ring|visit|come)|[Dd]/c to|Next|[Ss]tarting"
    r"|[Aa]ppointment|[Aa]ppt|RN call|[Ff]ollow-up|[Rr]echeck|[Rr]eturn|this(?= \w+day))\b"
)
_FRONTED = re.compile(r"(?:\A|[.:\n]\W*|\b(?:on|in|by|of|but|and|then)\s+)$", re.IGNORECASE)
# Neither "an unspecified date" nor "will shut" has a past tense.
_NOT_PAST = re.compile(r"\b(?:an?|the|will|would|could|may|must|to)\s+(?:still\s+|\w+ly\s+)?$")
_WEAKER = {Tense.PAST: Tense.PROBABLY_PAST, Tense.FUTURE: Tense.PROBABLY_FUTURE}


def sentence_around(text: str, start: int, end: int) -> Span:
    """Rough bounds of a span's sentence, found without splitting the whole text."""
    left = max(start - REACH, 0)
    for stop in _BREAK.finditer(text, left, start + 1):
        left = stop.end()
    right = _BREAK.search(text, max(end - 1, start), end + REACH)
    return min(left, start), max(right.start(), end) if right else min(end + REACH, len(text))


def tense_at(text: str, time: Mention, events: Iterable[Mention]) -> Tense:
    """The tense of the nearest verb before a time in its sentence, or else the first after it.

    ``events`` are those near the time. Their tenses add to what the spelling shows.
    """
    left, right = sentence_around(text, time.start, time.end)
    just_before = max(time.start - 24, 0), time.start
    if _SINCE.search(text, *just_before):
        return Tense.PAST
    deadline = text.endswith(" a ", 0, time.start) and text.startswith(" deadline", time.end)
    if (deadline and not _MISSED.search(text, left, right)) or _TIMETABLE.search(
        text, *just_before
    ):
        return Tense.PROBABLY_FUTURE
    if _AT_THE_SOONEST.search(text, left, time.start):
        return Tense.FUTURE
    nearby = {event.end: event for event in events if left <= event.start < right}
    cues = _cues(text, left, right, nearby, time.start)
    before = max((end for end in cues if end <= time.start), default=None)
    after = min((end for end in cues if end > time.end), default=None)
    # In "home Saturday, bed confirmed" the verb has a clause of its own.
    apart = before is None and after and text[time.end] in ",;"
    if apart and not _FRONTED.search(text, left, time.start) and _is_order(text, left, time.start):
        after = None
    loose = _LOOSE.search(text, *just_before)
    if loose and loose[0].lower().startswith("the"):
        return Tense.UNKNOWN
    # "Wednesday's ruling" is not dated by a verb that has the ruling as its object.
    if text.startswith("'s", time.end) and before is not None and time.start - before > 16:
        return Tense.PROBABLY_FUTURE if cues[before] is Tense.FUTURE else Tense.UNKNOWN
    if before is not None:
        tense, between = cues[before], text[before : time.start]
    elif after is not None:
        tense, between = cues[after], text[time.end : after]
    else:
        planned = _is_order(text, left, time.start) or _closes_note(text, time.start)
        return Tense.PROBABLY_FUTURE if planned else Tense.UNKNOWN
    # "Will report third-quarter results" does not say when the quarter is.
    if time.text.endswith("-quarter") and tense in (Tense.FUTURE, Tense.PROBABLY_FUTURE):
        return Tense.UNKNOWN
    if tense is Tense.FUTURE and not between.strip() and text.endswith(" for ", 0, time.start):
        return tense  # "is set for 22 October"
    if loose or len(between.split()) > _FAR_WORDS or (tense is Tense.PAST and " to " in between):
        return _WEAKER.get(tense, tense)
    return tense


def has_verb(text: str, start: int, end: int) -> bool:
    """Tell whether any word in a stretch shows a tense."""
    return _CUE.search(text, start, end) is not None


def _is_order(text: str, sentence: int, start: int) -> bool:
    """Whether words with no tense give an order: "Nurse to call", or any under "Plan:"."""
    paragraph = text[max(start - 2 * REACH, 0) : start].rpartition("\n\n")[2]
    return bool(_PLAN.search(paragraph) or _ORDER.search(text, sentence, start + 16))


def _closes_note(text: str, start: int) -> bool:
    """Tell whether a time is in a note's last lines, which say what is to be done."""
    return len(text) - start < _CLOSING < start and "\n\n" not in text[start:].rstrip()


def _cues(
    text: str, left: int, right: int, events: Mapping[int, Mention], time_start: int
) -> dict[int, Tense]:
    """The tense of each verb in a sentence, by the offset at which it ends."""
    cues = {
        end: Tense[event.tense]
        for end, event in events.items()
        if event.tense in ("PAST", "FUTURE")
    }
    # The simple present, close before a date, tells of a timetable: "talks continue on Sunday".
    cues |= {
        end: Tense.PROBABLY_FUTURE
        for end, event in events.items()
        if (event.tense, event.type) in (("PRESENT", "OCCURRENCE"), ("PRESENT", "ASPECTUAL"))
        and event.aspect in (None, "NONE")
        and 0 < time_start - end < 24
        and not event.text.endswith(("ed", "en"))
    }
    for cue in _CUE.finditer(text, left, right):
        tense, event = Tense[cue.lastgroup or ""], events.get(cue.end())
        if tense is not Tense.PAST:
            cues[cue.end()] = tense
        elif _NOT_PAST.search(text, max(cue.start() - 12, 0), cue.start()):
            continue
        # A participle dates only what stands right behind it: "a deal announced on Friday".
        elif not (event and event.tense in ("NONE", "PASTPART")) or time_start - cue.end() < 6:
            cues.setdefault(cue.end(), tense)
    return cues
