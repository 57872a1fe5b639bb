"""Corpora to training targets. Corpora that label the same text make one example."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from timeloom.core.candidates import candidate_pairs, in_text_order
from timeloom.core.dating.event_date import date_of
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.relations.algebra import LABEL_SETS, MATRES, TREE, LabelSet
from timeloom.core.times.resolve import resolve_times
from timeloom.models.single_pass.choices import ParentChoices, list_choices
from timeloom.models.single_pass.config import MODALS, ModelConfig
from timeloom.models.single_pass.date_choices import list_date_choices
from timeloom.models.single_pass.date_targets import DateTargets, date_targets
from timeloom.models.single_pass.graph import Graph, between_events
from timeloom.models.single_pass.heads import BEGIN, INSIDE, OUTSIDE
from timeloom.models.single_pass.plan import Task
from timeloom.models.windows import Indices, Layout, lay_out

UNLABELLED = -100


class TaskView(NamedTuple):
    document: Document
    labels: LabelSet
    style: int = 0


_DURING = ("INCLUDES", "IS_INCLUDED", "SIMULTANEOUS")
_LINK_HINTS = {
    **{label: (label,) for label in ("BEFORE", "AFTER", *_DURING)},
    **dict.fromkeys(("BEGINS", "ENDS"), ("IS_INCLUDED",)),
    **dict.fromkeys(("BEGUN_BY", "ENDED_BY"), ("INCLUDES",)),
    **dict.fromkeys(("DURING", "DURING_INV", "OVERLAP", "SIMULTANEOUS"), _DURING),
    "IBEFORE": ("BEFORE",),
    "IAFTER": ("AFTER",),
    "IDENTITY": ("SIMULTANEOUS",),
}
_START_HINTS: dict[str, tuple[str, ...]] = {
    "BEFORE": ("BEFORE", "INCLUDES"),
    "AFTER": ("AFTER", "IS_INCLUDED"),
}
_MODAL_FORMS = {"'d": "would", "cannot": "can", "have to": "must", "had to": "must"}


@dataclass(frozen=True, eq=False)
class Example:
    """Targets are ``UNLABELLED`` where the corpora say nothing."""

    document: Document
    layout: Layout
    graph: Graph
    tags: Indices  # [word, kind]
    attributes: Mapping[str, Indices]  # [mention]
    pairs: Indices  # [pair, 2]: rows of the graph
    features: Indices  # [pair, feature]
    relations: Indices  # [pair]
    starts: Indices  # [pair]
    hints: NDArray[np.bool_]  # [pair, label]: the labels that another scheme leaves open
    choices: ParentChoices
    parents: Indices  # [child]: the gold cell of its flattened (parent, label) table
    dates: tuple[DateTargets, ...]


def build_example(
    views: Mapping[Task, TaskView],
    config: ModelConfig,
    tokenizer: Tokenizer,
    found: Sequence[Mention] = (),
) -> Example | None:
    """None for a text with no words. ``found`` are the mentions that the model tags in it."""
    merged: dict[str, Mention] = {}
    for task in Task:
        for mention in views[task].document.mentions if task in views else ():
            merged.setdefault(mention.id, mention)
    own = list(merged.values())
    if views.keys() <= {Task.DATES, Task.EVENTS, Task.REFERENCES}:
        own = [mention for mention in own if mention.kind is Kind.EVENT]
        own = _with_found_spans(own, found)
    mentions = in_text_order([*own, *_beside(own, found)])
    first = next(iter(views.values())).document
    layout = lay_out(first, tokenizer, config.window)
    if not layout.words:
        return None
    graph = Graph.of(mentions, layout)
    labels = LABEL_SETS[config.labels]

    relations, starts, hints = (
        _links(views.get(task)) for task in (Task.RELATIONS, Task.STARTS, Task.HINTS)
    )
    open_labels = {pair: _START_HINTS.get(label, ()) for pair, label in starts.items()}
    open_labels |= {pair: _LINK_HINTS.get(label, ()) for pair, label in hints.items()}
    pairs = [
        pair
        for pair in candidate_pairs(
            mentions, layout.sentences, config.sentence_reach, dct=config.dct_pairs
        )
        if pair in relations or pair in open_labels
    ]
    hinted = [() if pair in relations else open_labels[pair] for pair in pairs]
    rows = graph.numbered(pairs)
    features = graph.describe(rows)
    # Schemes agree on the order of two events far better than on how an event relates to a time.
    features[
        np.array([bool(allowed) for allowed in hinted], dtype=bool) & ~between_events(features), -1
    ] += 1
    choices, parents = _tree_targets(views.get(Task.TREE), mentions, graph)
    document = replace(first, mentions=tuple(mentions), relations=(), tree=())
    return Example(
        document,
        layout,
        graph,
        _event_tags(views[Task.EVENTS].document, document, layout)
        if Task.EVENTS in views
        else _tags(views.get(Task.MENTIONS), layout),
        _attributes(views, mentions, config),
        rows,
        features,
        _numbered((relations.get(pair) for pair in pairs), labels.labels),
        _numbered((starts.get(pair) for pair in pairs), MATRES.labels),
        np.array(
            [[label in allowed for label in labels.labels] for allowed in hinted], dtype=bool
        ).reshape(len(pairs), len(labels.labels)),
        choices,
        parents,
        _date_targets(views, document, graph) if config.dating_members else (),
    )


def _date_targets(
    views: Mapping[Task, TaskView], document: Document, graph: Graph
) -> tuple[DateTargets, ...]:
    if Task.DATES in views:
        gold = views[Task.DATES].document
    elif Task.REFERENCES in views:
        gold = views[Task.REFERENCES].document
        gold = replace(gold, mentions=gold.times, relations=(), tree=())
    else:
        return ()
    unread = (replace(m, value=None) if m.kind is Kind.TIME else m for m in document.mentions)
    resolved = resolve_times(replace(document, mentions=tuple(unread)))
    return date_targets(gold, resolved, list(list_date_choices(resolved, graph)))


def _overlap(first: Mention, second: Mention) -> bool:
    return first.start < second.end and second.start < first.end


def _with_found_spans(events: list[Mention], found: Sequence[Mention]) -> list[Mention]:
    """Corpora draw an event's edges differently, so one that the model finds keeps its span."""
    unused, spans = [item for item in found if item.kind is Kind.EVENT], []
    for event in events:
        if same := next((item for item in unused if _overlap(item, event)), None):
            unused.remove(same)
        spans.append(replace(same, id=event.id) if same else event)
    return spans


def _beside(own: list[Mention], found: Sequence[Mention]) -> list[Mention]:
    """The dating head learns among the mentions that it will meet in use."""
    return [
        replace(item, id=f"found {item.id}")
        for item in found
        if not any(other.kind is item.kind and _overlap(item, other) for other in own)
    ]


def _event_tags(gold: Document, merged: Document, layout: Layout) -> Indices:
    """Teach the events that the model and gold agree on, and those whose date gold has judged.

    Schemes differ on the rest, which are left open, as times are.
    """
    tags = np.full((len(layout.words), 2), UNLABELLED, dtype=np.int64)
    for start, end in gold.extra.get("annotated", [(0, len(gold.text))]):
        first, last = layout.word_range(start, end)
        tags[first : last + 1, 0] = OUTSIDE
    for event in merged.events:
        first, last = layout.word_range(event.start, event.end)
        tags[first : last + 1, 0] = UNLABELLED
        if event.id in gold.by_id and event.confidence is not None:
            tags[first, 0], tags[first + 1 : last + 1, 0] = BEGIN, INSIDE
        elif event.id in gold.by_id and first == last and date_of(gold.by_id[event.id]):
            tags[first, 0] = BEGIN
    return tags


def _numbered(values: Iterable[object], known: tuple[object, ...]) -> Indices:
    numbers = [known.index(value) if value in known else UNLABELLED for value in values]
    return np.array(numbers, dtype=np.int64)


def _links(view: TaskView | None) -> dict[tuple[str, str], str]:
    """Each link both ways round, so that it is found in text order."""
    if view is None:
        return {}
    document, labels, _ = view
    links = [link for link in document.relations if link.label in labels.labels]
    return {(link.target, link.source): labels.inverse(link.label) for link in links} | {
        (link.source, link.target): link.label for link in links
    }


def _tags(view: TaskView | None, layout: Layout) -> Indices:
    # Until a person has reviewed every mention, an unmarked word may still be one.
    complete = view is not None and view.document.extra.get("mentions_complete", True)
    tags = np.full((len(layout.words), 2), OUTSIDE if complete else UNLABELLED, dtype=np.int64)
    for mention in view.document.mentions if view else ():
        first, last = layout.word_range(mention.start, mention.end)
        column = tags[:, int(mention.kind is Kind.TIME)]
        column[first], column[first + 1 : last + 1] = BEGIN, INSIDE
    return tags


def _attributes(
    views: Mapping[Task, TaskView], mentions: list[Mention], config: ModelConfig
) -> dict[str, Indices]:
    taught = views[Task.MENTIONS].document.by_id if Task.MENTIONS in views else {}
    events = [item if item.kind is Kind.EVENT and item.id in taught else None for item in mentions]
    targets = {
        name: _numbered((event and _attribute(event, name) for event in events), values)
        for name, values in config.classes().items()
    }
    nodes = {edge.child for edge in views[Task.MAIN].document.tree} if Task.MAIN in views else set()
    main = (event.id in nodes if event and nodes else None for event in events)
    return targets | {"main": _numbered(main, (False, True))}


def _attribute(event: Mention, name: str) -> str | None:
    if name != "modality":
        value: str | None = getattr(event, name)
        return value
    if not event.modality:
        return "NONE" if event.tense else None
    modal = event.modality.strip().lower().replace("_", " ")
    modal = _MODAL_FORMS.get(modal, modal)
    return "NONE" if modal == "none" else modal if modal in MODALS else "other"


def _tree_targets(
    view: TaskView | None, mentions: list[Mention], graph: Graph
) -> tuple[ParentChoices, Indices]:
    edges = {edge.child: edge for edge in view.document.tree} if view else {}
    nodes = edges.keys() | {edge.parent for edge in edges.values()}
    main = np.array([mention.id in nodes for mention in mentions], dtype=bool)
    choices = list_choices(
        mentions,
        graph,
        main,
        [mention.id in edges for mention in mentions],
        view.style if view else 0,
    )
    cells = []
    for child, parents, allowed in zip(
        choices.children, choices.parents, choices.allowed, strict=True
    ):
        edge, cell = edges[child], UNLABELLED
        if edge.parent in parents and edge.label in TREE.labels:
            parent, label = parents.index(edge.parent), TREE.index(edge.label)
            cell = parent * len(TREE.labels) + label if allowed[parent, label] else UNLABELLED
        cells.append(cell)
    return choices, np.array(cells, dtype=np.int64)
