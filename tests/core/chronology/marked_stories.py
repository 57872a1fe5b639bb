"""Build extracted documents from marked text, so that no test here runs the encoder.

"[burst]" is a verb in the past tense and "{flood}" any other event. "[burst|2024-05-12]" has a
stated date, "[burst|~2024-05-12]" an inferred one, and "[burst|not]" is negated.
"""

import re
from dataclasses import replace

from timeloom.core.dating.event_date import DateBasis, EventDate, with_date
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.timeline.build import with_timeline

_MARK = re.compile(r"([\[{])([a-zA-Z ]+)(?:\|([^\]}]+))?[\]}]")


def story(name, marked, date=None):
    text, events, done = "", [], 0
    for found in _MARK.finditer(marked):
        text += marked[done : found.start()]
        bracket, word, note = found.groups(default="")
        event = Mention(
            *(f"e{len(events) + 1}", Kind.EVENT, len(text), len(text + word), word, "OCCURRENCE"),
            tense="PAST" if bracket == "[" else "NONE",
            polarity="NEG" if note == "not" else "POS",
        )
        events.append(with_date(event, _date(note)))
        text, done = text + word, found.end()
    document = Document(text + marked[done:], name, date, tuple(events))
    return replace(with_timeline(document, document.timeline))


def _date(note):
    if note in ("", "not"):
        return EventDate()
    start, _, end = note.lstrip("~").partition("..")
    basis = DateBasis.INFERRED if note[0] == "~" else DateBasis.STATED
    return EventDate(start, end or None, basis, None, 0.6 if note[0] == "~" else 0.95)


def dam_stories(second_date="2024-05-12"):
    return [
        story(
            "a",
            "The Orlik dam [burst|2024-05-12] on Sunday after heavy rain. The water [destroyed] 40 "
            "houses in Brenna. Engineers [built|1961] the dam in 1961.",
            "2024-05-14",
        ),
        story(
            "b",
            f"The Orlik dam [burst|{second_date}] after heavy rain, officials in Brenna confirm. "
            "Some 40 houses in Brenna were [destroyed|~2024-05-12] by the water. Police "
            "[arrested|2024-05-20] the dam's manager, Ivo Kell, on 20 May.",
            "2024-05-21",
        ),
    ]


def entry_of(chronology, word):
    (found,) = [it for it in chronology if any(m.event.text == word for m in it.mentions)]
    return found
