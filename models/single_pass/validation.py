"""Quick figures on held-out examples, and the calibration fitted to them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import torch
from torch import Tensor

from timeloom.core.dating.choose import LEAST_DOUBT, MIN_SUPPORT
from timeloom.core.relations.algebra import LABEL_SETS, MATRES, VAGUE
from timeloom.models.single_pass.calibration import fit_scaling
from timeloom.models.single_pass.config import Calibration
from timeloom.models.single_pass.date_targets import DateTargets
from timeloom.models.single_pass.examples import UNLABELLED, Example
from timeloom.models.single_pass.graph import between_events
from timeloom.models.single_pass.heads import tagged_spans
from timeloom.models.single_pass.network import Network
from timeloom.models.windows import Indices


class Validation:
    """The members' mean logits beside gold, by task. Mentions are given, but for the span F1."""

    def __init__(self, network: Network, examples: Sequence[Example]) -> None:
        self._labels = LABEL_SETS[network.config.labels].labels
        self._rows: dict[str, list[tuple[Tensor, Tensor]]] = defaultdict(list)
        self._spans = np.zeros((2, 2))  # [kind]: twice the matches, and the spans of both sides
        self._dates: list[tuple[float, bool, bool]] = []
        for example in examples:
            with torch.no_grad():
                output = network(example)
            if (example.tags != UNLABELLED).all():
                for kind in range(2):
                    gold = set(tagged_spans(example.tags[:, kind].tolist()))
                    found = set(tagged_spans(output.tags[:, kind].argmax(1).tolist()))
                    self._spans[kind] += 2 * len(gold & found), len(gold) + len(found)
            relations = output.relations.mean(0)
            events = between_events(example.features)
            self._add("type", output.attributes["type"], example.attributes["type"])
            self._add("main", output.attributes["main"], example.attributes["main"])
            self._add("event pairs", relations[events], example.relations[events])
            self._add("other pairs", relations[~events], example.relations[~events])
            self._add("starts", output.starts.mean(0), example.starts)
            self._add("orders", relations, example.starts)
            if output.tree is not None:
                self._add("event parents", output.tree.mean(0), example.parents)
            for logits, section in zip(output.dates, example.dates, strict=True):
                self._dates += _best_dates(logits[:, -1].mean(0).cpu(), section)

    def figures(self) -> dict[str, float]:
        names = ("event F1", "time F1")
        found = {name: hit / n for name, (hit, n) in zip(names, self._spans, strict=True) if n}
        for task in self._rows:
            logits, gold = self._table(task)
            if task != "orders":
                found[task] = (logits.argmax(1) == gold).float().mean().item()
        if "orders" in self._rows:
            logits, gold = self._table("orders")
            direction = {"BEFORE": 0, "INCLUDES": 0, "AFTER": 1, "IS_INCLUDED": 1}
            said = torch.tensor([direction.get(label, -1) for label in self._labels])
            ordered = gold <= MATRES.index("AFTER")
            said, gold = said[logits.argmax(1)][ordered], gold[ordered]
            found["orders given"] = (said >= 0).float().mean().item()
            found["orders right"] = ((said == gold).sum() / (said >= 0).sum().clamp(1)).item()
        if self._dates:
            right = [hit if support > MIN_SUPPORT else none for support, hit, none in self._dates]
            found["dates"] = sum(right) / len(right)
        return found

    def calibration(self, old: Calibration) -> Calibration:
        """Fit what the held-out examples label, and keep the rest of ``old``."""
        fitted: dict[str, float] = {}
        if "event pairs" in self._rows:
            vague = self._labels.index(VAGUE) if VAGUE in self._labels else None
            fitted["pairs"], fitted["vague"] = fit_scaling(*self._table("event pairs"), vague)
        for name, task in (("starts", "starts"), ("tree", "event parents")):
            if task in self._rows:
                fitted[name] = fit_scaling(*self._table(task))[0]
        if given := [(support, hit) for support, hit, _ in self._dates if support > MIN_SUPPORT]:
            support, hit = torch.tensor(given).T
            odds = torch.stack([torch.zeros_like(support), support.logit(LEAST_DOUBT)], 1)
            fitted["dates"], fitted["dated"] = fit_scaling(odds, hit.long(), 1)
        return old.model_copy(update=fitted)

    def _add(self, task: str, logits: Tensor, gold: Indices) -> None:
        if (known := gold != UNLABELLED).any():
            self._rows[task].append((logits.cpu()[known], torch.from_numpy(gold[known])))

    def _table(self, task: str) -> tuple[Tensor, Tensor]:
        logits, gold = zip(*self._rows[task], strict=True)
        return torch.cat(logits), torch.cat(gold)


def _best_dates(logits: Tensor, section: DateTargets) -> Iterator[tuple[float, bool, bool]]:
    """For each judged event: its best date's support, if that is right, and if no date is."""
    rows = zip(logits.softmax(1).numpy(), section.choices.values, section.right, strict=True)
    for chances, values, right in compress(rows, section.judged):
        support = (values[:, None] == values) @ chances
        support[0] = 0
        yield float(support.max()), bool(right[support.argmax()]), bool(right[0])
