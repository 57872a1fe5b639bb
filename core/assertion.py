"""Decide once whether each event is negated or hypothetical, and store that on its mention."""

from __future__ import annotations

import re
from dataclasses import replace

from timeloom.core.document import Assertion, Document, Kind, Mention, Provenance
from timeloom.core.text.sentences import plain

_CONTEXT = 120
_NEGATION = re.compile(
    r"(?:\b(?:no|not|never|neither|without|den(?:y|ies|ied|ying)|negative for|free of|absence of)"
    r"|n't) (?:(?:any|an?|be|been|yet|have|further|other|known|(?:signs?|evidence|history) of) )*"
    r"(?P<list>(?:[\w-]+(?: [\w-]+){0,2}(?:,? (?:or|nor|and)|,) ){0,6})$",
    re.IGNORECASE,
)
_MODAL = re.compile(
    r"\b(would|could|might|may|must|should)(?: (?:be|have|been|also|still|\w+ly))*$"
)
_ENDS = re.compile(
    r"(?:(?:,|,? and)(?: (?!(?:was|were|he|she|it|the)\b)[\w-]+){1,3}){0,4}"
    r"(?: (?:was|were|had|has|have|been|then|also|soon|later|\w+ly))*"
    r" (?:resolved|subsided|disappeared|abated|ceased|stopped|discontinued|withdrawn|removed)\b"
)
_END_OF = re.compile(
    r"(?<!no )(?:resolution|disappearance|cessation|discontinuation|withdrawal|removal) of "
    r"(?:[\w-]+,? ){0,3}$",
    re.IGNORECASE,
)


def decide_assertions(document: Document) -> Document:
    """Cue words add what a model missed or a file lacks. A person's polarity stands."""
    mentions = tuple(
        _decided(document.text, item) if item.kind is Kind.EVENT else item
        for item in document.mentions
    )
    return document if mentions == document.mentions else replace(document, mentions=mentions)


def _decided(text: str, event: Mention) -> Mention:
    guessed = event.confidence is not None and event.provenance is not Provenance.PERSON
    if not guessed and event.polarity is not None:
        return event
    if event.status is Assertion.NEGATED and _ended(text, event):
        event = replace(event, polarity="POS")
    left = _left_of(text, event)
    if _negates(left + " ", event):
        return replace(event, polarity="NEG")
    if event.status is Assertion.ASSERTED and (modal := _MODAL.search(left[-40:])):
        return replace(event, modality=modal[1])
    return event


def _left_of(text: str, event: Mention) -> str:
    return " ".join(plain(text[max(event.start - _CONTEXT, 0) : event.start]).split())


def _ended(text: str, event: Mention) -> bool:
    """MACCROBAT marks "the fever resolved" as negative too, but that fever did occur."""
    right = re.sub(r"\s+", " ", plain(text[event.end : event.end + _CONTEXT]))
    return bool(_ENDS.match(right) or _END_OF.search(_left_of(text, event) + " "))


def _negates(left: str, event: Mention) -> bool:
    if not (found := _NEGATION.search(left)):
        return False
    # A cue reaches along a list of findings ("denies fever, chills or cough"), and no further.
    return not found["list"] or (event.type == "PROBLEM" and " but " not in found["list"])
