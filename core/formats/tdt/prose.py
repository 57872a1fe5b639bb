"""Turn tokenised sentences, in Penn Treebank spelling or not, back into ordinary text."""

import re
from collections.abc import Collection, Sequence

_SPELLINGS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "&quot;": '"',
    "`": "'",
}
_OPENS = frozenset(["(", "[", "{", "``", "`", "“", "\u2018", "$", "£", "€", "US$", "#"])
_CLOSES = re.compile(r"[.,;:!?%)\]}'”’]+|(?i:n['’]t|['’](s|re|ve|m|ll|d))[.,;:!?]?|[.,;:!?)]+\"")
_ENDS_SENTENCE = re.compile(r"[.!?][\"')\]”’]*$")


def detokenise(
    sentences: Sequence[Sequence[str]], paragraphs: Collection[int] = ()
) -> tuple[str, list[list[tuple[int, int]]]]:
    """The text, and the span of each token. ``paragraphs`` numbers the sentences that start one."""
    pieces: list[str] = []
    spans: list[list[tuple[int, int]]] = []
    offset, finished = 0, True
    for number, tokens in enumerate(sentences):
        spans.append([])
        gap = "" if not pieces else " " if finished and number not in paragraphs else "\n\n"
        quoting = False
        for token in tokens:
            word = _SPELLINGS.get(token, token)
            opens = word in _OPENS or token in _OPENS
            closes = not opens and (token == "''" or _CLOSES.fullmatch(word) is not None)
            if word == '"' and not opens and not closes:
                opens, closes = not quoting, quoting
            quoting ^= word.count('"') % 2 == 1
            if closes and spans[-1]:
                gap = ""
            pieces += gap, word
            offset += len(gap) + len(word)
            spans[-1].append((offset - len(word), offset))
            gap = "" if opens else " "
        finished = _ENDS_SENTENCE.search("".join(pieces[-6:])[-12:]) is not None
    return "".join(pieces), spans
