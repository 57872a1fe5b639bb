"""A single-pass bundle, loaded to score documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from timeloom.core.arrays import Floats
from timeloom.core.bundle import Bundle
from timeloom.core.candidates import candidate_pairs
from timeloom.core.document import ROOT, Document, Kind
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import MATRES, TREE, VAGUE
from timeloom.core.scores import DateScores, NodeScores, PairScores, Scores
from timeloom.core.times.resolve import resolve_times
from timeloom.core.trees.grammar import allowed_labels
from timeloom.models.backbone import check_backbone, load_tokenizer, pick_device
from timeloom.models.recipe import checked
from timeloom.models.single_pass.choices import list_choices
from timeloom.models.single_pass.config import ModelConfig
from timeloom.models.single_pass.date_choices import list_date_choices
from timeloom.models.single_pass.dating_head import dating_input
from timeloom.models.single_pass.engine import open_engine
from timeloom.models.single_pass.graph import Graph, between_events
from timeloom.models.single_pass.heads import Heads, PairNet
from timeloom.models.single_pass.reading import pair_input
from timeloom.models.single_pass.tagging import Tagged, tag_document
from timeloom.models.system import Progress
from timeloom.models.training.finish import read_weights
from timeloom.models.windows import Indices, Layout, lay_out

_PAIRS_AT_ONCE = 4096


class SinglePass:
    def __init__(self, bundle: Bundle, progress: Progress | None) -> None:
        self.config = config = checked(ModelConfig, bundle.config, f"The config of {bundle.name}")
        self.labels = bundle.labels
        self.device = pick_device()
        self.tokenizer = load_tokenizer(config.backbone, progress)
        weights = read_weights(bundle)
        adapter, heads = (
            {key.removeprefix(part): weights[key] for key in weights if key.startswith(part)}
            for part in ("encoder.", "heads.")
        )
        try:
            maps = (heads["relations.0.joint.weight"].shape[1] - config.width // 2) // 2
            self.heads = Heads(config, len(heads["mean"]), maps)
            self.heads.load_state_dict(heads)
        except (KeyError, RuntimeError):
            raise TimeloomError(f"The weights in {bundle.folder} do not fit its config.") from None
        self.heads.to(self.device).eval()
        self.engine = open_engine(config, adapter, bundle.fingerprint, self.device, progress)

    @torch.inference_mode()
    def score(self, documents: Sequence[Document], keep_mentions: bool) -> list[Scores]:
        layouts = [lay_out(item, self.tokenizer, self.config.window) for item in documents]
        encoded = self.engine.encode(window for layout in layouts for window in layout.windows)
        collection = []
        for document, layout in zip(documents, layouts, strict=True):
            if keep_mentions and document.mentions and not layout.words:
                raise TimeloomError(f"Document {document.id!r} has mentions, but no words.")
            given = document.mentions if keep_mentions else None
            tagged = tag_document(self.heads, document.text, layout, encoded, given)
            collection.append(self._link(document, layout, tagged))
        return collection

    def _link(self, document: Document, layout: Layout, tagged: Tagged | None) -> Scores:
        config = self.config
        if tagged is None:
            nothing = PairScores(self.labels, (), np.zeros((0, len(self.labels.labels))))
            return Scores(replace(document, mentions=()), nothing, () if config.parser else None)
        graph = Graph.of(tagged.mentions, layout)
        pairs = candidate_pairs(
            tagged.mentions, layout.sentences, config.sentence_reach, dct=config.dct_pairs
        )
        rows = graph.numbered(pairs)
        features = graph.describe(rows)
        logits = self._mean_logits(self.heads.members(tree=False), tagged, graph, rows, features)
        relations, starts = logits.tensor_split([self.heads.label_count], 1)
        vague = config.calibration.vague + config.vague_offset
        shift = vague * torch.tensor([x == VAGUE for x in self.labels.labels])
        events = np.flatnonzero(between_events(features))
        order = PairScores(
            MATRES,
            tuple(pairs[row] for row in events),
            _softmax(starts[events] / config.calibration.starts),
        )
        return Scores(
            replace(document, mentions=tuple(tagged.mentions)),
            PairScores(
                self.labels, tuple(pairs), _softmax(relations / config.calibration.pairs + shift)
            ),
            self._parse(tagged, graph) if config.parser else None,
            order if config.start_order else None,
            self._date(document, tagged, graph) if config.dating_members else None,
            (config.calibration.dates, config.calibration.dated),
        )

    def _date(self, document: Document, tagged: Tagged, graph: Graph) -> tuple[DateScores, ...]:
        resolved = resolve_times(replace(document, mentions=tuple(tagged.mentions)))
        nets = [(net, net.project(tagged.vectors)) for net in self.heads.dating_nets()]
        names, found = list(graph.rows), []
        for choices in list_date_choices(resolved, graph):
            section = dating_input(choices, graph, tagged.word_attention, self.device)
            logits = torch.stack([net(rows, section)[-1] for net, rows in nets]).mean(0).cpu()
            table = _softmax(logits).round(4)
            for event, rows, chances in zip(choices.events, choices.times.rows, table, strict=True):
                kept = 1 + np.flatnonzero(chances[1:])
                times = tuple(names[row] for row in rows[kept])
                found.append(DateScores(names[event], times, tuple(chances[kept].tolist())))
        return tuple(found)

    def _parse(self, tagged: Tagged, graph: Graph) -> tuple[NodeScores, ...]:
        mentions = tagged.mentions
        main = np.array([mention.main is not False for mention in mentions])
        choices = list_choices(mentions, graph, main, [True] * len(mentions))
        logits = self._mean_logits(
            self.heads.members(tree=True), tagged, graph, choices.pairs, choices.features
        )
        tables = _softmax(choices.tables(logits) / self.config.calibration.tree)
        scored = {
            child: NodeScores(child, parents, table.reshape(-1, len(TREE.labels))[: len(parents)])
            for child, parents, table in zip(choices.children, choices.parents, tables, strict=True)
        }
        under_root = np.array([allowed_labels(Kind.TIME, ROOT)], dtype=float)
        return tuple(scored.get(m.id) or NodeScores(m.id, (ROOT,), under_root) for m in mentions)

    def _mean_logits(
        self, members: list[PairNet], tagged: Tagged, graph: Graph, rows: Indices, features: Indices
    ) -> Tensor:
        nets = [(net, net.project(tagged.vectors)) for net in members]
        chunks = []
        for start in range(0, max(len(rows), 1), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            pairs = pair_input(
                graph, tagged.word_attention, rows[part], features[part], self.device
            )
            chunks.append(torch.stack([net(ends, pairs) for net, ends in nets]).mean(0).cpu())
        return torch.cat(chunks)


def load(bundle: Bundle, progress: Progress | None) -> SinglePass:
    check_backbone(bundle, progress)
    return SinglePass(bundle, progress)


def _softmax(logits: Tensor) -> Floats:
    return logits.double().softmax(1).numpy()
