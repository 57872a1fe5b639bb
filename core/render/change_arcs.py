"""Draw links as arcs over the words that they join, as HTML that a CSS grid lays out.

The words stand on one line, and what lies between them is shortened to fit. Each takes two columns,
so that an arc can start at its middle.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from timeloom.core.document import DCT, Document
from timeloom.core.relations.closure import Link
from timeloom.core.render.palette import label_colour
from timeloom.core.render.svg import literal
from timeloom.core.text.sentences import sentence_index
from timeloom.core.timeline.phrases import shorten

_LINE, _WORD, _MARGIN = 78, 22, 14  # characters


def arcs_html(document: Document, links: Sequence[Link]) -> str:
    """Draw the first link boldly, and thinly any two that explain it."""
    ends = {end for link in links for end in (link.source, link.target)}
    mentions = sorted((document.by_id[end] for end in ends - {DCT}), key=lambda item: item.start)
    nodes = [*(mention.id for mention in mentions), *ends & {DCT}]
    words = [shorten(mention.text, _WORD) for mention in mentions] + ["document date"] * (
        DCT in ends
    )
    first, last = (
        document.sentences[sentence_index(document.sentences, item.start)]
        for item in (mentions[0], mentions[-1])
    )
    spans = [(0, first[0]), *((item.start, item.end) for item in mentions), (last[1], 0)]
    gaps = [" ".join(document.text[left[1] : right[0]].split()) for left, right in pairwise(spans)]
    gaps = _fitted(gaps + [""] * (DCT in ends), _LINE - sum(map(len, words)))
    cells = [
        f'<span style="grid-column:{3 * n + 1}">{literal(gap)}</span>' for n, gap in enumerate(gaps)
    ]
    for place, word in enumerate(words):
        mark = f'<mark style="grid-column:{3 * place + 2}/span 2">{literal(word)}</mark>'
        cells.insert(2 * place + 1, mark)
    columns_of = [[3 * nodes.index(end) + 3 for end in (k.source, k.target)] for k in links]
    for number, (link, (source, target)) in enumerate(zip(links, columns_of, strict=True)):
        left, right = sorted((source, target))
        # Of three arcs among three words, one spans the other two.
        row = "1/3" if right - left > 3 or len(links) == 1 else "2"
        kind = f"{'tl-leg' if number else 'tl-arc'} {'tl-back' * (source > target)}"
        cells.append(
            f'<div class="{kind}" style="grid-column:{left}/{right};grid-row:{row};'
            f'--colour:{label_colour(link.label)}"><b>{literal(link.label)}</b></div>'
        )
    columns = "minmax(0,auto)" + " auto auto minmax(0,auto)" * len(words)
    return f'<div class="tl-arcs" style="grid-template-columns:{columns}">{"".join(cells)}</div>'


def _fitted(gaps: Sequence[str], room: int) -> list[str]:
    """Shorten the text before, between and after the words. What lies between them comes first."""
    lead, *inner, trail = gaps
    spare = room - min(len(lead), _MARGIN) - min(len(trail), _MARGIN)
    for done, place in enumerate(sorted(range(len(inner)), key=lambda n: len(inner[n]))):
        most = max(spare // (len(inner) - done), 4)
        if len(gap := inner[place]) > most:
            inner[place] = f"{_head(gap, most // 2)} … {_tail(gap, most // 2)}".strip()
        spare -= len(inner[place])
    most = _MARGIN + max(spare, 0) // 2
    return [
        lead if len(lead) <= most else f"… {_tail(lead, most)}",
        *inner,
        trail if len(trail) <= most else f"{_head(trail, most)} …",
    ]


def _head(text: str, most: int) -> str:
    return text[: most + 1].rpartition(" ")[0]


def _tail(text: str, most: int) -> str:
    return text[-most - 1 :].partition(" ")[2]
