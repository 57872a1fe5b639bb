"""Turn a score table into documents, joined to a corpus for their text or standing alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from timeloom.core.candidates import in_text_order
from timeloom.core.corpora.corpus import ALL, Corpus, ScoredCorpus
from timeloom.core.document import DCT, Document, Kind, Mention, Relation
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import counted
from timeloom.core.metrics.alignment import align_mentions
from timeloom.core.relations.algebra import VAGUE, LabelSet, converse
from timeloom.core.score_tables.table import PairEnd, ScoreTable
from timeloom.core.scores import PairScores, Scores

_TIME_TYPES = ("TIME", "DATE", "DURATION", "SET", "TIMEX", "TIMEX3")
_SUFFIXES = (".tml", ".xml", ".txt", ".ann", ".json")


def import_scores(table: ScoreTable, corpus: Corpus | None = None) -> ScoredCorpus:
    """With a corpus, gold is the corpus's. Without one, it is the table's own ``gold`` column."""
    if corpus and corpus.split in table.splits:
        table = table.part(corpus.split)
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, row in enumerate(table.rows):
        numbers[_stem(row.document) if corpus else row.document].append(number)
    tally: Counter[str] = Counter()
    if corpus:
        documents = corpus.documents
        groups = [numbers.pop(_stem(document.id), []) for document in documents]
        tally["unmatched"] = sum(map(len, numbers.values()))
    else:
        groups = list(numbers.values())
        documents = tuple(_stand_in(table, rows) for rows in groups)
    joined = [
        _join(table, rows, document, tally, alone=corpus is None)
        for rows, document in zip(groups, documents, strict=True)
    ]
    if not tally["matched"]:
        example = f", such as {corpus.documents[0].id!r}" if corpus and corpus.documents else ""
        raise TimeloomError(
            f"No row of {table.name} names two mentions of one of these documents. Check the "
            f"split, and that its ids are the corpus's{example}."
        )
    tally["bare"] = sum(not rows for rows in groups)
    if corpus is None:
        gold = [
            replace(d, relations=links) for d, (_, links) in zip(documents, joined, strict=True)
        ]
        split = next(iter(table.splits)) if len(table.splits) == 1 else ALL
        corpus = Corpus(table.name, split, tuple(gold), table.labels)
    return ScoredCorpus(
        corpus,
        tuple(scores for scores, _ in joined),
        notes=table.notes + _notes(tally, table.labels),
    )


def end_type(end: PairEnd) -> str:
    """Give the type that constraints see: an event's own, TIME or DCT."""
    return DCT if _is_date(end) else "TIME" if _kind(end) is Kind.TIME else end.type or "EVENT"


def _stem(name: str) -> str:
    return next((name.removesuffix(end) for end in _SUFFIXES if name.endswith(end)), name)


def _name(end: PairEnd) -> str:
    return "{}-{}".format(*end.span) if end.span else end.id


def _is_date(end: PairEnd) -> bool:
    return end.type == DCT or end.id.upper() == DCT or (end.id == "t0" and not end.span)


def _kind(end: PairEnd) -> Kind:
    return Kind.TIME if end.type in _TIME_TYPES else Kind.EVENT


def _stand_in(table: ScoreTable, numbers: Sequence[int]) -> Document:
    """A text of the mentions' names, in the order of their offsets or else of the rows."""
    rows = [table.rows[number] for number in numbers]
    ends: dict[str, PairEnd] = {}
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for row in rows:
        sorter.add(_name(row.target), _name(row.source))
        for end in (row.source, row.target):
            if not _is_date(end):
                ends.setdefault(_name(end), end)
    if all(end.span for end in ends.values()):
        order = sorted(ends, key=lambda name: ends[name].span or (0, 0))
    else:
        try:
            order = [name for name in sorter.static_order() if name in ends]
        except CycleError:
            order = list(ends)
    mentions, start = [], 0
    for name in order:
        kind, stop = _kind(ends[name]), start + len(name)
        mentions.append(Mention(name, kind, start, stop, name, ends[name].type or "EVENT"))
        start = stop + 1
    return Document(" ".join(order), rows[0].document, mentions=tuple(mentions))


def _mentions(ends: Sequence[PairEnd], document: Document, alone: bool) -> dict[str, Mention]:
    """The system's mentions by their name in the table. Offsets outrank ids."""
    by_span = {(mention.start, mention.end): mention for mention in document.mentions}
    found: dict[str, Mention] = {}
    for end in ends:
        if (name := _name(end)) in found or _is_date(end):
            continue
        if alone or not end.span:
            mention = document.by_id.get(name)
        elif (mention := by_span.get(end.span)) is None and end.span[1] <= len(document.text):
            # The system's own span: scoring will match it by overlap, or count it as spurious.
            mention = Mention(name, _kind(end), *end.span, document.text[slice(*end.span)], "EVENT")
        if mention:
            typed = end.type and mention.kind is Kind.EVENT
            found[name] = replace(mention, type=end.type) if typed else mention
    return found


def _join(
    table: ScoreTable, numbers: Sequence[int], document: Document, tally: Counter[str], alone: bool
) -> tuple[Scores, tuple[Relation, ...]]:
    rows = [table.rows[number] for number in numbers]
    found = _mentions([end for row in rows for end in (row.source, row.target)], document, alone)
    mentions = in_text_order({m.id: m for m in found.values()}.values())
    system = replace(document, mentions=tuple(mentions), relations=(), tree=(), notes=(), extra={})
    places = {node: place for place, node in enumerate([*system.by_id, DCT])}
    in_gold = align_mentions(document, system).to_gold
    labels, turn = table.labels, _inverses(table.labels)
    scores: dict[tuple[str, str], list[float]] = {}
    gold = []
    for number, row in zip(numbers, rows, strict=True):
        source, target = (
            DCT if _is_date(end) else getattr(found.get(_name(end)), "id", "")
            for end in (row.source, row.target)
        )
        if not source or not target or source == target:
            tally["unmatched"] += 1
            continue
        if (source, target) in scores or (target, source) in scores:
            tally["repeated"] += 1
            continue
        columns = list(range(len(labels.labels)))
        if places[source] > places[target]:
            tally["reversed"] += 1
            if turn:
                source, target, columns = target, source, turn
        tally["matched"] += 1
        tally["spurious"] += source not in in_gold or target not in in_gold
        scores[source, target] = table.probabilities[number, columns].tolist()
        if row.gold:
            gold.append(Relation(source, target, labels.labels[columns[labels.index(row.gold)]]))
    probabilities = np.array(list(scores.values())).reshape(-1, len(labels.labels))
    return Scores(system, PairScores(labels, tuple(scores), probabilities)), tuple(gold)


def _inverses(labels: LabelSet) -> list[int] | None:
    """The column of each label's inverse, or None if some label has none that we know."""
    meanings = labels.meanings
    for label, meaning in meanings.items():
        if converse(meaning) not in meanings.values() or not (meaning or label in (VAGUE, "NONE")):
            return None
    return [labels.index(labels.inverse(label)) for label in labels.labels]


def _notes(tally: Counter[str], labels: LabelSet) -> tuple[str, ...]:
    turned = "turned round" if _inverses(labels) else "left so, as some label has no known inverse"
    wording = {
        "matched": ("row", "Read {} of scores."),
        "unmatched": ("unmatched row", "Left out {}, with an unknown document or mention."),
        "reversed": ("reversed pair", "Found {} (not in text order), " + turned + "."),
        "repeated": ("row", "Left out {} for a pair that was already scored."),
        "spurious": ("row", "Kept {} whose offsets match no mention of the corpus."),
        "bare": ("document", "Found no scores for {}, whose gold pairs count as missed."),
    }
    return tuple(
        sentence.format(counted(tally[key], noun))
        for key, (noun, sentence) in wording.items()
        if tally[key]
    )
