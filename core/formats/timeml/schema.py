"""List the values that the TempEval-3 schema allows, as patterns."""

import re

_DAY = r"[0-9X]{1,4}-[0-9X]{1,2}-[0-9X]{1,2}"
_WEEK = r"[0-9X]{1,4}-W[0-9X]{1,2}"
_PART_OF_DAY = "MO|MI|AF|EV|NI|DT"
_AMOUNT = r"([0-9]+(\.[0-9]+)?|XX?)"
_LONG_UNITS = "".join(f"({_AMOUNT}({unit}))?" for unit in ("ML?", "CE?", "DE", *"YTQMD"))
_SHORT_UNITS = "".join(f"({_AMOUNT}{unit})?" for unit in "HMS")
_VALUES = (
    r"(BC|-)?[0-9X]{1,4}(-[0-9X]{1,2}){0,2}",
    rf"({_DAY})?T([0-9X]{{2}}(:[0-9X]{{2}}){{0,2}}Z?|{_PART_OF_DAY})",
    rf"{_WEEK}(-([1-7X]|WE))?",
    rf"{_WEEK}-[1-7X]T([0-9]{{2}}(:[0-9]{{2}}){{0,2}}Z?|{_PART_OF_DAY})",
    r"[0-9X]{1,4}-(SP|SU|WI|FA|H[12X]|[QT][1-4X])",
    r"(PAST|PRESENT|FUTURE)_REF",
    rf"(?=.{{3,40}}$)P({_LONG_UNITS}(T{_SHORT_UNITS}(NI)?)?|{_AMOUNT}[WLECQ]|XX)",
)
_ANY = "(?s:.+)"
_PATTERNS = {
    "class": "OCCURRENCE|PERCEPTION|REPORTING|ASPECTUAL|STATE|I_STATE|I_ACTION|MODAL",
    "tense": "PAST|PRESENT|FUTURE|INFINITIVE|PRESPART|PASTPART|NONE",
    "aspect": "PROGRESSIVE|(IM)?PERFECTIVE(_PROGRESSIVE)?|NONE",
    "pos": "ADJECTIVE|NOUN|VERB|PREPOSITION|OTHER|UNKNOWN|PREP",
    "polarity": "POS|NEG",
    "type": "DATE|TIME|DURATION|SET",
    "value": "|".join(_VALUES),
    "mod": "(ON_OR_)?(BEFORE|AFTER)|(LESS|MORE)_THAN|EQUAL_OR_(LESS|MORE)|START|MID|END|APPROX",
    "freq": "([0-9]+|X)([CYXWDHS]|SP|SU|FA|WI)",
    "temporalFunction": "true|false",
    "functionInDocument": "NONE"
    "|(CREATION|EXPIRATION|MODIFICATION|PUBLICATION|RELEASE|RECEPTION)_TIME",
    "TLINK": "I?BEFORE|I?AFTER|INCLUDES|IS_INCLUDED|DURING(_INV)?|SIMULTANEOUS|IDENTITY|BEGINS|ENDS"
    "|BEGUN_BY|ENDED_BY|OVERLAP|BEFORE-OR-OVERLAP|OVERLAP-OR-AFTER|VAGUE|NONE",
    "SLINK": "MODAL|NEGATIVE|(NEG_)?EVIDENTIAL|(COUNTER_)?FACTIVE|CONDITIONAL",
    "ALINK": "(RE)?INITIATES|CULMINATES|TERMINATES|CONTINUES",
} | dict.fromkeys(("stem", "modality", "cardinality", "quant", "origin", "syntax"), _ANY)
_COMPILED = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}


def allows(name: str, value: object) -> bool:
    """``name`` is an attribute, or a link's tag for its ``relType``."""
    return isinstance(value, str) and _COMPILED[name].fullmatch(value) is not None
