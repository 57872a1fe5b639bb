"""Reject what has the form of a time but is a name, a reading, a ratio or a citation."""

from __future__ import annotations

import re

from timeloom.core.times.calendar import Grain
from timeloom.core.times.joining import TermSequence


def after(words: str) -> re.Pattern[str]:
    """Make a pattern for the text before a span, when it ends in one of the words."""
    return re.compile(rf"(?:\b(?:{words})\s+)$", re.IGNORECASE)


def follows(
    pattern: re.Pattern[str], text: str, run: TermSequence, reach: int = 24
) -> re.Match[str] | None:
    return pattern.search(text, max(run.start - reach, 0), run.start)


QUANTITY = re.compile(
    r" (?!was|has|its|his|this|as\b|is\b|thus|perhaps|across|unless|besides)[a-z]{2,}(?<![sui])s\b"
    r"| ?(?:m[gl]?|mcg|k[gm]|g|cc|ft|rpm|kcal|IU|[MG]W|people|feet|men|women|children|per cent)\b"
)
_TITLE = after(r"(?:Dr|Mr|Mrs|Ms|Miss|Prof|Sir|Lady|Lord|Minister)\.?")
_VERSION = after(r"(?:v|ver|version|release|build|section|no|ip)\.?")
_RELEASE = after("release|build|[a-z]-section")
_NUMBERING = re.compile(
    r"(?:[§¶]\s*|#|\b(?:(?i:flight|room|suite|route|unit|(?<!c-)(?<!an )sections?|rule"
    r"|article|form|no\.|nos\.|number"
    r"|page|pp?\.|port|pid|id|ext\.?|box|exhibit|ex\.|dkt\.|ecf|resolution|order|model|version"
    r"|ticket|error|code|sec\.)|Bill|Title|ISO|RFC|IEEE|Windows|U\.S\.C\.|C\.F\.R\.|Stat\."
    r"|Id\. at|CFR|USC|[FP]\.\s?\dd|S\.\s?Ct\.|\d+ U\.S\.|WL)\s+|\b[A-Z]{2,6}-|\b\d{3}-)$"
)
_STATUTE = re.compile(
    r"(?<!\ban )\b(?:Act|Regulations|Rules|Ordinance|Order|Directive|Statute|Code)(?: of|,)?\s+\(?$"
)
_CITED = re.compile(
    r"(?:\bet al\.?,?\s+\(?|\b(?:Cir|App|Ct|Dist|Supp|ed|[A-Z]\.[A-Z])\.\s+"
    r"|\bv\.? (?:[A-Z][\w.,']* ){1,4}\("
    r"|\d\s+(?:U\.S\.|[A-Z][\w. ]{0,12}\dd|S\. ?Ct\.)\s+\d[\d, -]{0,14}\s\()$"
)
_AUTHOR = re.compile(
    r"[(;]\s*(?:see |e\.g\.,? )?(?!(?:In|Since|From|Until|By|Born|Died|Est|Early|Late)\b)"
    r"[A-Z][a-z'-]+(?: (?:and|&) [A-Z][a-z'-]+)?,? $"
)
_REPORTER = re.compile(
    r"\]\s+(?:\d+\s+)?[A-Z]{2,6}\b|\)\s\d+\s[A-Z]{2,6}\s\d"
    r"|\s+(?:WL|U\.S\. Dist)\b|/\d{3}|-\d{5}|-[A-Z]{2}"
)
_COMMON_WORD = re.compile(r"\b(?:may|march|mar|august|sat|sun|wed)\b")
_AGE = re.compile(r"[\s-]old\b|\s+of\s+(?:age|gestation)\b|'?\s+gestation")
_LINKED = re.compile(r" (?:before|after)\b")
_PROGRAMME = re.compile(r'"(?:This|Last|Next) (?:Week|Morning)\b')
_OWNER = after("his|her|their|my|your|our")
_MEASURED = re.compile(
    r"(?:\b(?:temperatures?|highs|lows|rates?|ratings?|pressures?|pulse|sat(?:uration)?s?|scores?"
    r"|sugars?|glucose|humidity|winds?|[SD]?BPs?|HR|[Ss]pO2|\w+cardic|\w+tensive|aged?)\b"
    r"(?:(?!\b(?:since|during)\b)[^.;\n])*|\b(?:low|high|upper|lower)[- ])$",
    re.IGNORECASE,
)
_TIMED = after("in|time of|record of|best of")
_RATIO = re.compile(
    r"(?:\b(?:ratios?|dilut\w+|tit(?:er|re)s?|odds|scale|randomi[sz]\w+|ANA)\b[^.;\n]{0,24}"
    r"|\b(?:Tr|Dep|Decl|Ex|col)\.,?\s+(?:at\s+)?|\b(?:No|Case)\.?\s+)$"
)
_SCORE = re.compile(
    r"\b(?:pain|scored?s?|scoring|rate[ds]|rating|strength|power|grade|murmur|reflex(?:es)?|pulses"
    r"|GCS|Apgars?|MMSE|MoCA|vision|acuity|BP|severity|intensity|odds|ratio|page|step|part|IOP)\b"
    r"(?:(?!\b(?:on|since|until)\b)[^.;,\n]){0,24}$",
    re.IGNORECASE,
)
_SCORED = re.compile(
    r"[ -]?(?:\w+ )?(?:pain|murmur|strength|power|bottles|cultures|nodes)\b|[ -]?(?:of|in severity"
    r"|cups?|tsp|tbsp|inch\w*|tabs?|tablets?|miles?|patients|stars|systolic|diastolic|NS)\b|\""
)


def is_look_alike(text: str, run: TermSequence) -> bool:
    """Tell whether a phrase is no time even when it is tagged: "Dr. May", ages, "Flight 1549"."""
    phrase, words = run.phrase, text[run.start : run.end]
    if phrase.amounts:
        fraction = words.endswith(("old", "-quarters", "a second"))
        record = words.lower() == "the minutes" and not _LINKED.match(text, run.end)
        return fraction or record or bool(_AGE.match(text, run.end))
    if _PROGRAMME.match(text, max(run.start - 1, 0)):
        return True
    if words in ("Day", "Second", "second", "The Second", "the Second"):
        return True  # part of a name that the grammar cannot date, such as Founders Day
    if phrase.unit is Grain.DECADE and phrase.short_year is not None:
        reading = re.search(r"(?<!')\d0", words) and follows(_MEASURED, text, run, 60)
        return bool(reading or follows(_OWNER, text, run))
    if _COMMON_WORD.search(words) and not (phrase.names_year or phrase.clock):
        return True
    if phrase.division and words.isalpha():
        return bool(follows(_TITLE, text, run))
    if words.isdigit():
        return _numbers_something(text, run)
    if re.fullmatch(r"\d:\d\d:\d\d", words):
        return bool(follows(_TIMED, text, run))
    if re.fullmatch(r"\d\d?:\d\d", words):
        return bool(
            follows(_RATIO, text, run, 40) or re.match(r"-[a-z]", text[run.end : run.end + 2])
        )
    if phrase.division and phrase.day is not None and not re.search("[a-zA-Z]", words):
        return _is_no_date(text, run, phrase.division.number, phrase.day)
    return False


def _numbers_something(text: str, run: TermSequence) -> bool:
    """Whether four digits number a flight or a section, or date a statute or a source."""
    if follows(_NUMBERING, text, run) or follows(_STATUTE, text, run):
        return True
    closes = text[run.end : run.end + 1] in (")", ";", ",", ":")
    cited = closes and (follows(_CITED, text, run, 40) or follows(_AUTHOR, text, run, 48))
    return bool(cited or _REPORTER.match(text, run.end))


def _is_no_date(text: str, run: TermSequence, month: int, day: int) -> bool:
    words = text[run.start : run.end]
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return True
    if follows(_VERSION, text, run) and not (follows(_RELEASE, text, run) and "/" in words):
        return True
    if not run.phrase.names_year:
        scored = follows(_SCORE, text, run, 40) and day in (2, 4, 5, 6, 10, 15, 20, 30)
        whole = re.search(r"(?<![\d/:])\d+ $", text[max(run.start - 6, 0) : run.start])
        fraction = whole and month < day and day in (2, 3, 4, 5, 8, 10, 16)
        return bool(scored or fraction or words == "24/7" or _SCORED.match(text, run.end))
    return run.phrase.short_year is not None and not re.match(r"\d+/|\d\d\D\d\d", words)
