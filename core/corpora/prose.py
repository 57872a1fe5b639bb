"""Join a tokenised corpus's tokens into ordinary prose."""

from __future__ import annotations

import re
from collections.abc import Sequence

_PLAIN_QUOTES = {"``": '"', "''": '"', "`": "'"}
_OPENS = frozenset(("(", "[", "$", "£", "€", "#", "“", "\u2018", "``", "`", "/"))
_CLOSES = re.compile(r"[.,;:!?]+[\"']*|[)\]%”\u2019/]|''|n't|['\u2019](?:s|re|ve|ll|d|m)", re.I)
_CLITICS = frozenset(("s", "t", "re", "ve", "ll", "d", "m"))
_DOMAINS = frozenset(("com", "org", "net", "gov"))
_SENTENCE_OPENERS = frozenset(("A", "An", "The", "In", "On", "It"))


def join_tokens(tokens: Sequence[str]) -> list[tuple[str, str]]:
    """Give each token of a sentence the space before it, and its spelling in prose."""
    padded = ["", "", *tokens, "", ""]
    joined: list[tuple[str, str]] = []
    quoted, glued = False, True
    for place, token in enumerate(tokens):
        earlier, left, _, right, later = padded[place : place + 5]
        tight_left, tight_right = bool(_CLOSES.fullmatch(token)), token in _OPENS
        if token in ('"', "'"):
            possessive = token == "'" and (left.endswith("s") or right in _CLITICS)
            # A quotation that opened in an earlier sentence.
            last = left in (",", ".", "?", "!") and token not in tokens[place + 1 :]
            tight_left = quoted or possessive or last or not right
            tight_right = not tight_left
            quoted = tight_right
        elif token[:1] in "\"'" and token[1:2].isalnum() and not tight_left:
            quoted = not token.endswith(token[0])
        if _is_inside_word(earlier, left, token, right, later):
            tight_left = tight_right = True
        tight_left |= token == left == "-"
        joined.append(("" if glued or tight_left else " ", _PLAIN_QUOTES.get(token, token)))
        glued = tight_right
    return joined


def _is_inside_word(earlier: str, left: str, mark: str, right: str, later: str) -> bool:
    """Whether a mark was split out of one word or number, as in "6 . 1 - magnitude"."""
    digits = left[-1:].isdigit() and right[:1].isdigit()
    if mark == ".":
        initials = len(left.lstrip("\"'")) == len(right) == 1 and (left + right)[-2:].isalpha()
        return digits or initials or right in _DOMAINS
    if mark == ",":
        return digits and len(left.lstrip("$£€")) <= 3 and len(right) == 3 and right.isdigit()
    if mark == ":":
        return digits and len(left) <= 2 and not right[2:3].isdigit()
    if mark in ("'", "\u2019"):
        return left[-1:].isalnum() and (right.lower() in _CLITICS or left == "O")
    if mark != "-" or not (left[-1:].isalnum() and right[:1].isalnum()):
        return False
    if digits:
        return later != ":"
    if right[0].isupper():
        # After a dateline, the mark is a dash.
        dateline = left.isupper() or left.isdigit() or earlier == ","
        return not dateline and right not in _SENTENCE_OPENERS
    return not (left.isdigit() and len(left) == 4)
