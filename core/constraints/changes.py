"""Explain why each pair that left its highest-scoring label did so."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from timeloom.core.arrays import Ints
from timeloom.core.constraints.pair_rows import PairRows
from timeloom.core.constraints.report import Cause, Change
from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.type_matching import matches
from timeloom.core.document import DCT, node_type
from timeloom.core.relations.composition import compositions

# An exact solver's price makes two labels tie on the pair at the edge of the band.
_TIE = 1e-6


def explain_changes(
    layout: PairRows, chosen: Ints, multipliers: Mapping[Constraint, float]
) -> tuple[Change, ...]:
    """``chosen`` has a label for each row of the layout."""
    baseline = layout.probabilities.argmax(axis=1)
    explainer = _Explainer(layout, chosen.tolist(), multipliers)
    changed = np.flatnonzero(chosen[: len(baseline)] != baseline)
    return tuple(explainer.change(row, int(baseline[row])) for row in changed.tolist())


class _Explainer:
    def __init__(
        self, layout: PairRows, chosen: list[int], multipliers: Mapping[Constraint, float]
    ) -> None:
        self.layout, self.chosen, self.names = layout, chosen, layout.labels.labels
        self.multipliers = {key: value for key, value in multipliers.items() if value}

    def change(self, row: int, baseline: int) -> Change:
        source, target = self.layout.pairs[row]
        first, second = (node_type(self.layout.document, end) for end in (source, target))
        moved = {
            key: value
            for key, value in self.multipliers.items()
            if matches(key.source_type, first) and matches(key.target_type, second)
        }
        before = dict(zip(self.names, self.layout.probabilities[row].tolist(), strict=True))
        after, sentences = dict(before), []
        for key, value in moved.items():
            was = after[key.relation]
            after[key.relation] += value
            sentences.append(
                f"{key} has λ = {value:+.3f}, which takes {key.relation} from "
                f"{was:.3f} to {was + value:.3f}."
            )
        old, new = self.names[baseline], self.names[self.chosen[row]]
        wanted = max(after, key=after.__getitem__)
        through = None
        if row in self.layout.pinned:
            cause, sentences = Cause.PIN, [f"It is pinned to {new}."]
        elif moved and after[new] >= after[wanted] - _TIE:
            cause = Cause.CONSTRAINT
            sentences.append(
                f"{new} now leads with {after[new]:.3f}, and {old} has {after[old]:.3f}."
            )
        else:
            cause = Cause.CONSISTENCY
            reason, through = self._inconsistency(row, self.names.index(wanted))
            sentences.append(reason)
        explanation = " ".join(sentences)
        return Change(source, target, old, new, cause, moved, before, after, explanation, through)

    def _inconsistency(self, row: int, wanted: int) -> tuple[str, str | None]:
        """Name two links that rule out the wanted label, and their shared node, if two suffice."""
        source, target = self.layout.pairs[row]
        old, new = self.names[wanted], self.names[self.chosen[row]]
        silent = not self.layout.labels.meaning(old)
        for middle in self._slots[source]:
            if target in self._slots[middle]:
                legs = self._slots[source][middle], self._slots[middle][target]
                first, second = (2 * self.chosen[leg >> 1] + (leg & 1) for leg in legs)
                if not self._allowed[first][second][wanted]:
                    links = " and ".join(self._link(leg >> 1) for leg in legs)
                    verdict = f"entail {new}" if silent else f"rule out {old}"
                    return f"{links} {verdict}.", middle
        if silent:
            return f"A longer chain of links entails {new}.", None
        return f"{old} would contradict other labels, or force changes that cost more score.", None

    def _link(self, row: int) -> str:
        source, target = (
            "the document date" if end == DCT else f"“{self.layout.document.by_id[end].text}”"
            for end in self.layout.pairs[row]
        )
        return f"{source} {self.names[self.chosen[row]]} {target}"

    @cached_property
    def _allowed(self) -> list[list[list[bool]]]:
        table: list[list[list[bool]]] = compositions(self.layout.labels).tolist()
        return table

    @cached_property
    def _slots(self) -> dict[str, dict[str, int]]:
        slots: dict[str, dict[str, int]] = {}
        for row, (source, target) in enumerate(self.layout.pairs):
            slots.setdefault(source, {})[target] = 2 * row
            slots.setdefault(target, {})[source] = 2 * row + 1
        return slots
