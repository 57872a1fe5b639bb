"""Read the words round an event that negate it, make it hypothetical or give it to a relative.

Each function takes the event's sentence in lower case: the part ``left`` of the event, which ends
with a space or a mark, and the part ``right`` of it. Scopes follow ConText (Harkema et al. 2009).
"""

from __future__ import annotations

import re

_FINITE = r"was|were|is|are|has|have|had|will|remain(?:s|ed)|showe?[sd]|revealed|persist(?:s|ed)"
_CLAUSE = re.compile(
    r"[;:()\u2014|]| - |\b(?:but|however|(?:al)?though|except|apart|aside|other than|besides|which"
    r"|who|because|so|whereas|while|when|until|despite|then|only|just|yet|now|still"
    r"|developed|presented|presents|underwent|received|became|complained"
    rf"|i|we|he|she|it|they|there|patient|pt|{_FINITE})\b"
)
_SEPARATOR = re.compile(r",? (?:and/or|or|nor|and) |, ?|/")
# Within an item these lead to something that did occur: "no antibiotics for the cough".
_OUTSIDE_ITEM = re.compile(
    r"\b(?:after|before|since|during|following|for|from|with|on|in|at|to|by|as|given|about|of)\b"
)
_AFFIRMS = re.compile(
    r"(?:mild|slight|moderate|some|minimal|persistent|ongoing|stable|normal|good|positive|reports?"
    r"|endorses|admits|continues?|start|the|his|her|(?:start|continu|treat|report|develop|receiv"
    r"|discharg|admitt|remain|improv)ed|underwent|given|on|tolerating|taking)\b|\+"
)
_OF = (
    r"(?:\b(?:signs?|symptoms?|evidence|history|hx|episodes?|features?|findings?|complaints?|use"
    r"|thoughts?|need|indications?|recurrence|presence|suggestion|areas?|loss|shortness|onset)"
    r" (?:of|for|suggestive of|to suggest))"
)
_HAVE = (
    r"(?:ha(?:ve|d)|(?:need|report|show|reveal|develop|detect|exhibit|suggest|want)(?:ed|s|n)?"
    r"|(?:requir|receiv|experienc|demonstrat|us|notic|disclos|indicat)(?:e|ed|ing)|undergo(?:ne)?"
    r"|tak(?:e|en|ing)|identify|find|give|start|on|associated with|accompanied by|complain of)"
)
_LIST_NEGATION = re.compile(
    r"\b(?:no(?! (?:longer|doubt|better|worse|more than))|neither|nor|without|w/o|den(?:y|ies"
    r"|ied|ying)"
    r"(?: having)?|neg(?:ative)? for|free (?:of|from)|absence of|ruled out|excluded|declined"
    r"|refused|holding off on|advise[sd]? against) "
    rf"|(?:\bnot|\bnever|n't) (?:\w+ly |been )?{_HAVE} "
)
_AUXILIARY = r"has|have|had|is|are|was|were|will"
_NEGATION = re.compile(
    r"(?:\b(?:no|not|never|neither|nor|without|cannot|no longer|unable to|instead of"
    r"|rather than|(?:failed|refused|declin(?:ed|es)|\bnot need) to)|n't)"
    r" (?:(?:any|an?|be|been|being|yet|have|further|other|known|even|ever|able to"
    r"|(?!only)\w+ly) )*$"
    r"|\b(?:nobody|no one|nothing|none(?: of \w+)?"
    rf"|(?:no|neither) (?!doubt|sooner|\d|\w+ than)(?:[\w-]+ ){{0,2}}\w+(?= (?:{_AUXILIARY}) ))"
    rf" (?:(?:{_AUXILIARY}|be|been|being|yet|ever|even) )*$"
    r"|\b(?:prevented|averted|avoided|ruled out) (?:an? |the |its |their )?(?:[\w-]+ )?$"
)
# "There is no sign that the data was sold" and "it received no reply".
_NO_SIGN = re.compile(
    r"\b(?:no (?:sign|evidence|record|proof|indication)s? (?:that|to suggest)|nothing to suggest) "
    r"(?:(?!but\b|and\b|which\b|who\b)[\w'-]+ ){1,7}$"
)
_NO_OBJECT = re.compile(r" (?:no (?!\w+ than|doubt|longer|one\b)|nothing\b(?! but| short| less))")
_DENIAL = re.compile(r"\b(?:den(?:y|ies|ied|ying)|negative for|free of|absence of) (?:any |an? )?$")
_NEGATED_AFTER = re.compile(
    r"(?:(?:(?:, [\w-]+){0,3},? (?:or|and)(?: [\w-]+){1,2} (?=were|are|have))|:? )"
    r"(?:(?:was|were|is|are|has|have|had|been|also) )*"
    r"(?:(?:not|never) (?:yet |been )*(?:done|performed|given|seen|found|present|noted|observed"
    r"|used|attempted|(?:felt )?necessary|detected|identified|needed|required|indicated|had"
    r"|obtained|administered|checked|started)(?! until)"
    r"|(?:excluded|ruled out|absent|denied|declined|refused|withheld|cancell?ed)(?= ?[.,;]| by"
    r"| on| and|$))\b"
    r"|: (?:none|no|nil|never|denies)(?= ?[.,;]|$)"
)
_NEGATIVE_WORD = re.compile(
    r"\b(?:no|not|non|none|nor|nil|never|neither|without|w/o|cannot|free|nkda)\b|n't|\(-\)|\b(?:neg"
    r"|den[iy]|absen|exclu|rul(?:e|ing)|refus|declin|lack|fail|unable|unremark|withh|afeb|asympt)"
)
_UNTIL = re.compile(r"(?: (?!and\b|but\b)[\w'-]+){0,6} (?:until|till)\b")
_CONTINUES = re.compile(
    r"(?: (?:has|have|had|did|does|do|was|is|still))* ?(?:not|n't|never|failed to)"
    r" (?:\w+ly |been )?(?:improv|resolv|respon|subsid|settl|chang|reliev|worsen|abat|eas|help)"
)
_ENDS = re.compile(
    r"(?:(?:,|,? and)(?: (?!(?:was|were|he|she|it|the)\b)[\w-]+){1,3}){0,4}"
    r"(?: (?:was|were|had|has|have|been|then|also|soon|later|\w+ly))*"
    r" (?:resolved|subsided|disappeared|abated|ceased|stopped|discontinued|withdrawn|removed)\b"
)
_END_OF = re.compile(
    r"\b(?:resolution|disappearance|cessation|discontinuation|withdrawal|removal|improvement|change"
    r"|relief|worsening) (?:of|in) (?:[\w-]+,? ){0,3}$"
    r"|\b(?:relieved|helped|controlled|improved?|respon\w+) (?:by|with|to) (?:[\w-]+,? ){0,3}$"
)
_MODAL = re.compile(
    r"\b(would|could|might|(?<!\bin )(?<!\d )(?<!last )may|must|should|ought to|(?<=')d(?= have)"
    r"|(?:had|was|were)(?: been)? (?:(?:hop|mean|intend)\w+|due|supposed|about|expected) to"
    r"|(?:was|were) to(?= have)|(?:tried|trying|threatened|offered|hoping|intended) to)"
    r"(?: (?:be|have|been|also|both|still|\w+ly))* $"
)
_CONDITION = re.compile(
    r"(?<!even )(?<!as )(?<!asked )(?<!grateful )"
    r"\b(if|unless|in case|in the event|provided that)\b(?! (?:any|so|not),)"
    r"|(?:^|(?<=: )|(?<=[\"']))(should|had) (?=(?:the|you|he|she|it|they|we|i|this)\b|any|some)"
)
_PRECAUTION = re.compile(
    r"\b(?:(?:return|call|page|ring|(?:come|send) back|go to|seek|notify|escalate|rtc|rted)\b"
    r"[\w /-]{0,30}? (?:for|with)|(?:ed|er) for any|(?:tell|ring|call) us about|candidate for"
    r"|precautions(?: for|:)|(?:watch|monitor|look(?: out)?) for|risks? (?:of|for|incl\w*\.?)"
    r"|(?:to|cannot) (?:rule out|exclude|prevent|avoid)|rule out|r/o|avoid|consider|doubt"
    r"|prophylaxis (?:for|against)|(?:warned|counsell?ed) (?:about|of|re)"
    r"|(?:may|can|could|might) cause|(?:^|(?<=; )|(?<=please ))report(?! of| show| from)) "
)
_CONDITIONAL_AFTER = re.compile(
    r"(?: (?:(?:would|may|might|could) be \w+|to be \w+|only))* (?:if|unless)\b"
    r"|(?: \w+)? only if\b| (?:would|might|may|could) (?:be|become) (?:need|necess|requir|consider)"
    r"| should prompt\b"
)
_RELATIVE = re.compile(
    r"(?<!by )(?<!per )(?<!with )(?<!to )\b(?:(?:his|her|the|whose|my|your) )?+"
    r"(?:(?:grand)?(?:father|mother|parents?)|mum|mom|dad|(?:brother|sister|sibling|son|daughter"
    r"|aunt|uncle|cousin|niece|nephew)s?|wife|husband|[mp]g[mf])\b(?P<owns>'s)?"
)
_HAS_ILLNESS = re.compile(
    r"(?:,? who)?(?: and \w+(?: \w+)?)?(?: (?:also|both))?(?::| -| (?:had|has|have|died|with|w/"
    r"|is said to"
    r"|suffer\w+|developed|underwent|(?:was|were|is) (?:diagnosed|treated))\b(?! (?:not\w+|said"
    r"|seen|brought|given|found|been (?:updated|informed|told))))"
)
_PATIENT = re.compile(r";|\b(?:patient|pt|but|he|she|him|i|we|you)\b")
FAMILY_HISTORY = re.compile(
    r"\b(?:family (?:medical )?(?:history|hx)|fhx?|fam hx)\b(?! of present)"
)


def is_negated(left: str, right: str, finding: bool, problem: bool) -> bool:
    """Say whether a cue negates the event. Only among clinical findings does one reach far."""
    if _NEGATION.search(left[-60:]) or _DENIAL.search(left[-30:]):
        return True
    if not finding:
        return bool(_NO_SIGN.search(left[-90:]) or _NO_OBJECT.match(right))
    cues = list(_LIST_NEGATION.finditer(left))
    listed = bool(cues) and _in_list(left, cues[-1], right, problem)
    if problem and re.match(r":? (?:was |is )?neg(?:ative)?(?= ?[.,;]|$)", right):
        return True
    return listed or _NEGATED_AFTER.match(right) is not None


def lacks_cue(left: str, words: str, right: str) -> bool:
    """Say whether no negative word stands in the event's own clause."""
    clause = re.split(r";|, and (?!\w+,)|\b(?:but|however|although|and (?:had|was|has))\b", left)[
        -1
    ]
    return not _NEGATIVE_WORD.search(f"{clause}{words}{re.split('[;.]| but ', right)[0]}")


def occurred(left: str, right: str) -> bool:
    """Say whether the event took place, though it has ended or "did not improve"."""
    return bool(_ENDS.match(right) or _CONTINUES.match(right) or _END_OF.search(left[-80:]))


def is_delayed(left: str, right: str) -> bool:
    """Say whether a negation only puts the event off, as in "not released until 2012"."""
    return bool(_UNTIL.match(right) and re.search(r"(?:\bnot|n't) (?:\w+ ){0,2}$", left[-40:]))


def modality_of(left: str, right: str, finding: bool) -> str | None:
    """Return the modal or the conjunction that makes the event hypothetical, if any."""
    if modal := _MODAL.search(left[-40:]):
        return modal[1]
    if conditions := list(_CONDITION.finditer(left)):
        condition = conditions[-1]
        between = left[condition.end() :]
        # Past a comma come further findings, or what will follow if the condition is met.
        within = finding or "," not in between or re.search(r"\b(?:will|would)\b", between)
        if within and not re.search(r"[;)]|\b(?:but|because|who|which)\b", between):
            return condition[1] or condition[2]
    if not finding:
        return None
    cues = list(_PRECAUTION.finditer(left))
    if (cues and _in_list(left, cues[-1], "", True)) or _CONDITIONAL_AFTER.match(right):
        return "if"
    return None


def opens_precautions(line: str) -> bool:
    """Say whether the items under a line are conditions, as under "Call us if you have:"."""
    return line.endswith(":") and bool(
        _CONDITION.search(line) or _PRECAUTION.search(f"{line[:-1]} ") or "precautions" in line
    )


def is_relatives(left: str, right: str) -> bool:
    """Say whether the illness is a relative's. One who only reports it does not count."""
    if (history := FAMILY_HISTORY.search(left)) and not _PATIENT.search(left, history.end()):
        return True
    for relative in _RELATIVE.finditer(left):
        rest = left[relative.end() :]
        if _PATIENT.search(rest):
            continue
        if _HAS_ILLNESS.match(rest) or (relative["owns"] and len(rest.split()) < 3):
            return True
        if relative.start() == 0 and not rest.strip() and re.match(r" (?:at|of|in|age)\b", right):
            return True
    return bool(re.match(r" in ", right) and _RELATIVE.match(right, 4))


def _in_list(left: str, cue: re.Match[str], right: str, problem: bool) -> bool:
    """Say whether the event is an item of the list that follows a cue."""
    between = re.sub(_OF, "", re.sub(r" \([^()]*\)", "", left[cue.end() :]))
    if _CLAUSE.search(between):
        return False
    items = _SEPARATOR.split(between)
    if any(len(item.split()) > 6 for item in items) or _OUTSIDE_ITEM.search(items[-1]):
        return False
    if len(items) == 1:
        return len(between.split()) < 5
    if any(_AFFIRMS.match(item) for item in items[1:]):
        return False
    if _SEPARATOR.findall(between)[-1].strip(", ") in ("or", "nor", "/", "and/or"):
        return True
    # In "no fever, and cough was severe" the item has a verb of its own.
    own_verb = re.match(rf"(?: [\w-]+)? (?:{_FINITE}|improv\w+|resolved|worse\w*|better)\b", right)
    if own_verb and (cue.start() > 0 or between.count(",") == 1):
        return False
    return problem or cue[0].startswith("den") or re.match(r"[\w, -]{0,40} or ", right) is not None
