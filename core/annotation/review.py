"""A draft solved: the decisions pinned, and the suggestions chosen again around them."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from timeloom.core.annotation.draft import Draft, Key
from timeloom.core.annotation.pair_states import Pair, PairStanding, PairStates
from timeloom.core.annotation.posteriors import UNANSWERED, PairTable, posteriors
from timeloom.core.annotation.questions import worth
from timeloom.core.annotation.tree import solve_tree
from timeloom.core.arrays import Floats, Ints
from timeloom.core.document import DCT, Document, Kind, Mention, Provenance, Relation
from timeloom.core.relations.closure import Link
from timeloom.core.relations.pair_graph import PairGraph
from timeloom.core.relations.repair import repair

# The score of a suggested label that came with no scores.
_UNSCORED = 0.6
_TIE_BREAK = 1e-3


class Review:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.states = PairStates(draft)
        self.labels = draft.scheme.labels
        self._places = {name: place for place, name in enumerate([*draft.mentions, DCT])}
        # The pairs that the algebra can reason about, each in text order.
        self._rows = {
            key: self._in_text_order(pair)
            for key, pair in self.states.pairs.items()
            if self._on_pair_table(key, pair)
        }

    @cached_property
    def pair_table(self) -> PairTable:
        rows = self._rows.values()
        ends = [(self._places[pair.source], self._places[pair.target]) for pair in rows]
        return PairTable(
            self.labels,
            np.array(ends, dtype=np.intp).reshape(-1, 2),
            np.array([self._kind(pair) for pair in rows], dtype=np.intp),
            np.array([self._scores(pair) for pair in rows]).reshape(-1, len(self.labels.labels)),
            np.array([self._answer(pair) for pair in rows], dtype=np.intp),
        )

    @cached_property
    def suggested(self) -> dict[Key, str]:
        """The label now suggested for each open pair that has one, read from the pair's source."""
        rows = zip(self._rows.items(), self._chosen.tolist(), strict=True)
        return {
            key: self._as_listed(key, self.labels.labels[label])
            for (key, pair), label in rows
            if pair.standing is PairStanding.OPEN and pair.suggestion
        }

    @cached_property
    def chances(self) -> dict[Key, dict[str, float]]:
        """How likely each label now seems, for the open pairs that a model has scored."""
        return {
            key: {self._as_listed(key, n): p for n, p in zip(self.labels.labels, row, strict=True)}
            for (key, pair), row in zip(self._rows.items(), self._believed.tolist(), strict=True)
            if pair.standing is PairStanding.OPEN and pair.suggestion and pair.suggestion.scores
        }

    def questions(self) -> list[Key]:
        """The open pairs, the one most worth asking about first."""
        gains, keys = worth(self.pair_table, self._believed, self._chosen), list(self._rows)
        ranked = np.argsort(-gains, kind="stable")[: np.isfinite(gains).sum()]
        return [keys[row] for row in ranked.tolist()]

    def document(self) -> Document:
        """Decisions, inferences and suggestions together, each marked with its provenance."""
        draft = self.draft
        links = (self._relation(key, pair) for key, pair in self.states.pairs.items())
        mentions = tuple(draft.mentions.values())
        if not draft.worked_on:
            places = {name: place for place, name in enumerate(draft.suggestions.by_id)}
            mentions = tuple(sorted(mentions, key=lambda item: places.get(item.id, len(places))))
        document = replace(
            draft.suggestions, mentions=mentions, relations=tuple(filter(None, links)), tree=()
        )
        return replace(document, tree=solve_tree(self.states, document))

    @cached_property
    def _believed(self) -> Floats:
        believed = posteriors(self.pair_table).copy()
        allows = self.states.facts.allows
        for row, pair in enumerate(self._rows.values()):
            if pair.standing is PairStanding.OPEN:
                meanings = self.labels.meanings.values()
                possible = [allows(pair.source, meaning, pair.target) for meaning in meanings]
                believed[row] = (believed[row] + 1e-9) * (possible if any(possible) else 1)
        total: Floats = believed.sum(axis=1, keepdims=True)
        return believed / total

    @cached_property
    def _chosen(self) -> Ints:
        """[row]: labels that agree with one another and with every decision."""
        pair_table, rows = self.pair_table, list(self._rows.values())
        answered = pair_table.answers != UNANSWERED
        if not answered.any() and not self.states.facts.speaks:
            return np.asarray(pair_table.scores.argmax(axis=1))
        scores = np.where(self._believed > 0, self._believed, -np.inf)
        chosen: Ints = scores.argmax(axis=1)
        kept = np.flatnonzero(answered | np.array([bool(p.suggestion) for p in rows], dtype=bool))
        ends = [(source, target) for source, target in pair_table.ends[kept].tolist()]
        network = PairGraph(len(self._places), ends, kept.tolist())
        chosen[kept] = repair(network, scores[kept], self.labels).chosen
        # Dates and tree edges are no pairs, so a long chain of suggestions could still deny one.
        closure, names = self.states.facts.copy_closure(), self.labels.labels
        guessed = kept[~answered[kept]]
        for row in guessed[np.argsort(-scores[guessed, chosen[guessed]], kind="stable")].tolist():
            pair = rows[row]
            for label in (chosen[row], *np.argsort(-scores[row])):
                if closure.add(Link(pair.source, names[label], pair.target)):
                    chosen[row] = label
                    break
        return chosen

    def _relation(self, key: Key, pair: Pair) -> Relation | None:
        link = pair.suggestion or Relation(pair.source, pair.target, "")
        if pair.standing is PairStanding.PERSON:
            own = self.draft.decisions[key].item
            assert isinstance(own, Relation)
            if pair.suggestion is None:
                return own
            link = replace(link, extra=own.extra)
        if pair.label is not None:
            return replace(link, label=pair.label, provenance=Provenance(pair.standing))
        if pair.standing is PairStanding.OPEN and pair.suggestion:
            return replace(link, label=self.suggested.get(key, link.label))
        return None

    def _on_pair_table(self, key: Key, pair: Pair) -> bool:
        if pair.standing is PairStanding.REJECTED or key.copy or key in self.states.facts.doubted:
            return False
        label = pair.label or (pair.suggestion and pair.suggestion.label)
        places = {self._places.get(pair.source), self._places.get(pair.target)} - {None}
        return len(places) == 2 and (not label or label in self.labels.meanings)

    def _in_text_order(self, pair: Pair) -> Pair:
        if self._places[pair.source] < self._places[pair.target]:
            return pair
        inverse, link = self.draft.scheme.inverse, pair.suggestion
        if link:
            scores = {inverse(label): score for label, score in (link.scores or {}).items()}
            link = Relation(link.target, link.source, inverse(link.label), scores=scores)
        label = pair.label and inverse(pair.label)
        return Pair(pair.target, pair.source, pair.standing, label, link)

    def _as_listed(self, key: Key, label: str) -> str:
        turned = self._rows[key] is not self.states.pairs[key]
        return self.labels.inverse(label) if turned else label

    def _kind(self, pair: Pair) -> int:
        if pair.target == DCT:
            return 2
        ends: list[Mention] = [self.draft.mentions[pair.source], self.draft.mentions[pair.target]]
        return any(end.kind is Kind.TIME for end in ends)

    def _answer(self, pair: Pair) -> int:
        if pair.label is None:
            return UNANSWERED
        if not self.labels.meanings[pair.label]:
            # A VAGUE that overrides an inference cannot stop the other links from entailing it.
            return self.labels.index(
                self.states.facts.label(pair.source, pair.target) or pair.label
            )
        return self.labels.index(pair.label)

    def _scores(self, pair: Pair) -> list[float]:
        """The model's scores, with the label that its constraints chose just ahead."""
        names, link = self.labels.labels, pair.suggestion
        if link is None or link.label not in names:
            return [1 / len(names)] * len(names)
        given = link.scores or {n: (1 - _UNSCORED) / (len(names) - 1) for n in names} | {
            link.label: _UNSCORED
        }
        row = [score if 0 <= (score := given.get(name, 0)) <= 1 else 0 for name in names]
        row[names.index(link.label)] = max(row) + _TIE_BREAK
        total = sum(row)
        return [score / total for score in row]
