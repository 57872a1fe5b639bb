"""Write each node as a pseudo-sentence, the input of BERT-FT (Ross et al. 2020, Table 1)."""

from __future__ import annotations

import re
from typing import NamedTuple

from timeloom.core.document import Kind
from timeloom.core.text.sentences import plain, sentence_index
from timeloom.models.ross.example import RankingExample


class PseudoSentence(NamedTuple):
    text: str
    node: int  # the offset of the node within its sentence, after the colon


Pair = tuple[PseudoSentence, PseudoSentence]  # the parent's and the child's

_ROOT_AND_DCT = [
    PseudoSentence("root ROOT :", 0),
    PseudoSentence("document creation time TIMEX :", 0),
]


def pseudo_sentences(example: RankingExample, context: int | None = None) -> list[PseudoSentence]:
    """List each node's words, label, a colon and its sentence, and then ROOT's and the DCT's.

    ``context`` cuts the sentence to that many words on each side of the node's first.
    """
    text, found = example.document.text, []
    for node in example.nodes:
        start, end = (example.sentences or [(0, 0)])[sentence_index(example.sentences, node.start)]
        middle = min(max(node.start, start), end)
        before, after = _spaced(text[start:middle]), _spaced(text[middle:end])
        if context:
            before = " ".join(before.split(" ")[-context - 1 :])
            after = " ".join(after.split(" ")[: context + 1])
        label = "EVENT" if node.kind is Kind.EVENT else "TIMEX"
        lead = f"{_spaced(node.text)} {label} : {before}"
        found.append(PseudoSentence((lead + after).rstrip(), len(lead)))
    return found + _ROOT_AND_DCT


def _spaced(text: str) -> str:
    return re.sub(r"\s+", " ", plain(text)).encode(errors="replace").decode()
