"""Track what case reports count from: admission, surgery, discharge, diagnosis and birth."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from timeloom.core.document import Mention
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.offsets import Offset, Place, count_from
from timeloom.core.times.phrase import Amount, Count, Direction, Phrase
from timeloom.core.times.tense import sentence_around

_OPERATION = r"surgery|operation|resection|transplant(?:ation)?|\w{2,20}(?:ectomy|o[s]?tomy|plasty)"
# These are operations only where the wording tells of one being done.
_PROCEDURE = (
    rf"{_OPERATION}|(?:valve|hip|knee|joint) replacement|(?:hernia|valve|aneurysm) repair|bypass"
    r"|grafting|fixation|ca?esarean(?: section| delivery)?|[Cc]-section|amputation|excision"
    r"|wash-?out|re(?:plant|construct)\w*ion|laparotomy|fusion|debridement|decompression"
    r"|implant(?:ation)?|ablation"
)
# Operations as a ward's notes name them, with no verb.
_TERSE = (
    r"(?:[Ll]ap(?:aroscopic)? \w+|[Ee]x[- ]?lap|ORIF|CABG|T[HK][AR]|T?[AM]VR|TAVI|RYGB|TUR(?:P|BT)"
    r"|TAH|T?EVAR|ACDF|LSCS|[AB]KA)(?! \(?(?:19|20)\d\d\b(?!-))"
    r"|(?:taken|flown)(?: \w+)? for an emergency \w+|taken (?:emergently|urgently) for"
    # A return to theatre does not start the count again.
    r"|(?<!back )(?<!eturned )(?:[Tt]o|in|[Bb]ack from) (?:the )?(?:OR|theatre"
    r"|operating (?:room|theatre))"
)
# For each anchor: the nouns that count from it, and the wording that tells of it happening.
_ANCHORS = {
    "admission": (
        r"(?:re)?admission|presentation|presenting|PTA|hospitali[sz]ation|being admitted",
        r"(?<=was )(?:re)?admitted|(?:re)?admitted(?= to (?:the|our|a|hospital)\b| with| for)"
        r"|hospitali[sz]ed|presented(?= to| with| at| on)|Admitted|admitted(?= on| \d)",
    ),
    "surgery": (
        rf"{_OPERATION}|procedure|op|operative(?:ly)?",
        rf"underwent(?: [\w-]{{1,30}}){{0,4}}? (?:{_PROCEDURE}|replacement|repair)"
        rf"|(?i:{_PROCEDURE})(?= was (?:performed|undertaken|done|carried out)| took place"
        r"| on (?:the )?\w* ?\d| \d\d?/| (?:today|tomorrow|yesterday|this morning))"
        rf"|(?<=had )(?:an? |her |his )?(?:\w+ ){{0,2}}(?:{_PROCEDURE})(?= on| with| th)|{_TERSE}",
    ),
    "discharge": (r"discharge|being discharged", r"discharged"),
    "diagnosis": (r"diagnosis", r"diagnosed"),
    "birth": (r"birth", r"(?<=was )born"),
}
_NOUNS = "|".join(f"(?P<{name}>{nouns})" for name, (nouns, _) in _ANCHORS.items())
_LINK = re.compile(
    r"\b(?:(?P<before>before\s+|prior\s+to\s+|(?=PTA\b))|(?P<after>after|following(?!\s+(?:day|week|month"
    r"|year)))"
    r"\s+|post[\s-]?|of\s+(?=(?:h(?:is|er)\s+)?(?:hospitali|admission)))(?:(?:the|his|her"
    r"|their)\s+)?"
    rf"(?:(?:initial|first|hospital|current|index)\s+)?(?:(?:{_NOUNS})\b|(?=\w)"
    r"(?!(?:this|that|and|but|because|when|with|in|at|to|for|by|on|as|while|so)\b))",
    re.IGNORECASE,
)
_TELLING = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{verbs})" for name, (_, verbs) in _ANCHORS.items()) + r")\b"
)
_LABEL = re.compile(
    r"(?:(?P<admission>admi(?:t|tted|ssion)|doa|hospitali[sz]ation|(?:hospital|inpatient|of) stay"
    r"|\badm)|(?P<discharge>discharged?|d/c|\bdc)"
    r"|(?P<surgery>surgery|operation|procedure)|(?P<birth>birth|dob|d\.o\.b\.?))"
    r"(?: dates?(?:/time)?\W{1,8}|\)?[* ]{0,3}[:|]\W{0,8}"
    # A form's first lines leave out the colon, and name the operation before its date.
    r"|(?(admission)\s{1,2}|(?!))"
    r"|(?-i:(?<=Discharge)|(?<=Discharged)|(?<=of discharge)|(?<=DC)|(?<=DOB))\s{1,2}"
    r"|(?(surgery): [^\n.:\d]{1,48}|(?!)))$",
    re.IGNORECASE,
)
_NOW = re.compile(r"\b(?:now|currently|today|is)\b[ ,(]{1,3}$", re.IGNORECASE)
_SINCE_OPERATION = re.compile(r",? (?:s/p|status post|today)\b")
_HEADS_NOTE = re.compile(
    r"\n(?:HD|POD|Hospital day) ?#? ?\d+(?:\. | \([a-z]|, \d|\n| [a-z]+(?:ing|y)\b)"
)
_URGENT = re.compile(
    r"\b(?:emergen(?:t|tly|cy(?! department| room))|urgent(?:ly)?|immediate(?:ly)?)\b"
)
_DATED = re.compile(r"(?: on)? (?:\d|[A-Z][a-z]+ \d)")
_BESIDE = re.compile(r"[ ,:(/-]{1,3}")


def labelled_anchor(text: str, start: int) -> str | None:
    """Name the anchor that a form's label gives to the date at an offset: "Admit date: "."""
    label = _LABEL.search(text, max(start - 56, 0), start)
    return label.lastgroup if label else None


class AnchorLink(NamedTuple):
    """The "prior to admission" after an amount. ``anchor`` is None for any other event."""

    direction: Direction
    anchor: str | None
    end: int


def link_after(text: str, start: int, end: int) -> AnchorLink | None:
    """The link to an event that lies in a time's span, or follows it at once."""
    found = _LINK.search(text, start + 1, min(end, start + 200) + 60)
    if not (found and found.lastgroup) or text[end : found.start()].strip():
        return None
    anchor = found.lastgroup if found.lastgroup in _ANCHORS else None
    return AnchorLink(
        Direction.EARLIER if found["before"] else Direction.LATER, anchor, found.end()
    )


class Anchors:
    """Where each anchor stands, as far as the text has been read. ``events`` are in text order."""

    def __init__(self, text: str, events: Sequence[Mention]) -> None:
        self._text = text
        self._events = events
        self._untold = deque(_TELLING.finditer(text))
        self._places: dict[str, Place] = {}
        self._labelled: set[str] = set()
        self._last_day: tuple[Place, int] | None = None

    def __getitem__(self, name: str) -> Place:
        return self._places.get(name) or Offset(name)

    def pass_to(self, time: Mention) -> Offset | None:
        """Read up to a time's sentence. Returns the last new anchor met there without a date."""
        latest = None
        if self._untold and self._untold[0].start() < time.start:
            left, _ = sentence_around(self._text, time.start, time.end)
            while self._untold and self._untold[0].start() < left:
                telling = self._untold.popleft()
                # To present and to be admitted are one event, but each operation is a new one.
                name = telling.lastgroup
                another = name == "surgery" and not telling[0].startswith("in ")
                if name not in self._places or (another and name not in self._labelled):
                    latest = latest if self._is_at_once(telling) else self._start_afresh(telling)
        return latest

    def date(self, time: Mention, found: Place, count: Count | None) -> None:
        """Date the anchors that a time's label or its own clause tells of."""
        self.pass_to(time)
        is_day = isinstance(found, Period) and found.grain <= Grain.DAY
        if is_day and (label := labelled_anchor(self._text, time.start)):
            self._places[label] = found
            self._labelled.add(label)
        self._last_day = (found, time.end) if is_day and not count else None
        if not self._untold:
            return
        _, right = sentence_around(self._text, time.start, time.end)
        if labelled_anchor(self._text, time.start):
            right = time.end  # a field dates only what its label names
        exact = found.grain <= Grain.DAY if isinstance(found, Period) else found.span <= 1
        while self._untold and self._untold[0].start() < right:
            if " and " in self._text[time.end : self._untold[0].start()]:
                return
            if self._untold[0].start() > time.end and _DATED.match(
                self._text, self._untold[0].end()
            ):
                return  # it has its own date
            telling = self._untold.popleft()
            name = telling.lastgroup or ""
            if name in self._labelled or (count and count.anchor == name and name in self._places):
                continue
            if isinstance(found, Offset) and found.anchor == name:
                if name not in self._places:
                    self._start_afresh(telling)
                continue
            # Days are counted from an admission or an operation, so a month will not do for them.
            if exact or (isinstance(found, Period) and name in ("diagnosis", "birth")):
                self._places[name] = found
            else:
                self._start_afresh(telling)

    def end_stay(self, found: Place) -> None:
        """Date the discharge by the end of a labelled stay."""
        self._places["discharge"] = found
        self._labelled.add("discharge")

    def reckon(self, time: Mention, count: Count, today: Period | None) -> None:
        """Work back to an anchor from a count whose date is known: "3/16 (POD 2)", "now POD 2"."""
        day: Place | None = None
        if self._last_day and _BESIDE.fullmatch(self._text, self._last_day[1], time.start):
            day = self._last_day[0]
        elif not isinstance(self[count.anchor], Period) and (
            _NOW.search(self._text, max(time.start - 16, 0), time.start)
            or _SINCE_OPERATION.match(self._text, time.end)
            or _HEADS_NOTE.match(self._text, max(time.start - 1, 0))
        ):
            day = today
        back = Phrase(amounts=(Amount(count.elapsed, Grain.DAY),), direction=Direction.EARLIER)
        if day and count.unit is Grain.DAY and (found := count_from(day, back)):
            self._places[count.anchor] = found
            self._labelled.add(count.anchor)

    def _is_at_once(self, telling: re.Match[str]) -> bool:
        """Date a first, urgent operation by the admission."""
        admission = self["admission"]
        if telling.lastgroup != "surgery" or "surgery" in self._places:
            return False
        sentence = sentence_around(self._text, *telling.span())
        if isinstance(admission, Period) and _URGENT.search(self._text, *sentence):
            self._places["surgery"] = admission
            return True
        return False

    def _start_afresh(self, telling: re.Match[str]) -> Offset:
        name = telling.lastgroup or ""
        index = bisect_left(self._events, telling.end(), key=lambda event: event.start) - 1
        named = index >= 0 and self._events[index].end > telling.start()
        axis = f"{name} at character {telling.start()}" if name in self._places else name
        self._places[name] = offset = Offset(
            axis, mention=self._events[index].id if named else None
        )
        return offset
