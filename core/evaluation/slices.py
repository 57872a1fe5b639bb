"""Filter a list of cases in linked views, each by the choices made in the others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from timeloom.core.evaluation.cases import Case, CaseOutcome
from timeloom.core.evaluation.tags import Address

TAG, UNTAGGED = "Your tags", "Untagged"
_IN_ORDER = ("Sentence distance", "Confidence")

Cell = tuple[str, str]  # (gold, predicted)


@dataclass(frozen=True)
class CaseFilter:
    """A cell in each system's matrix, a slice of any facets, and an outcome. All must hold."""

    cells: tuple[Cell | None, Cell | None] = (None, None)
    slices: Mapping[str, str] = field(default_factory=dict, hash=False)
    outcome: CaseOutcome | None = None

    def with_cell(self, side: int, cell: Cell | None) -> CaseFilter:
        return replace(self, cells=(self.cells[0], cell) if side else (cell, self.cells[1]))

    def with_slice(self, facet: str, value: str | None) -> CaseFilter:
        others = {name: kept for name, kept in self.slices.items() if name != facet}
        return replace(self, slices=others if value is None else others | {facet: value})


@dataclass(frozen=True, eq=False)
class Slicer:
    cases: Sequence[Case]
    tags: Mapping[Address, Sequence[str]]

    @property
    def facets(self) -> list[str]:
        return [*(self.cases[0].facets if self.cases else ()), TAG]

    def select(self, selection: CaseFilter) -> list[Case]:
        cases = list(self.cases)
        for side, cell in enumerate(selection.cells):
            if cell:
                cases = [case for case in cases if _cell(case, side) == cell]
        for facet, value in selection.slices.items():
            cases = [case for case in cases if value in self._values(case, facet)]
        return [case for case in cases if selection.outcome in (None, case.outcome)]

    def matrix(self, selection: CaseFilter, side: int) -> Counter[Cell]:
        others = replace(selection.with_cell(side, None), outcome=None)
        return Counter(_cell(case, side) for case in self.select(others))

    def outcomes(self, selection: CaseFilter) -> Counter[CaseOutcome]:
        return Counter(case.outcome for case in self.select(replace(selection, outcome=None)))

    def slices(self, selection: CaseFilter, facet: str) -> dict[str, Counter[CaseOutcome]]:
        """In their own order if they have one, else those with the most errors first."""
        found: dict[str, Counter[CaseOutcome]] = defaultdict(Counter)
        for case in self.select(replace(selection.with_slice(facet, None), outcome=None)):
            for value in self._values(case, facet):
                found[value][case.outcome] += 1
        if facet in _IN_ORDER:
            return dict(sorted(found.items()))
        return dict(
            sorted(found.items(), key=lambda s: (s[1][CaseOutcome.RIGHT] - s[1].total(), s[0]))
        )

    def _values(self, case: Case, facet: str) -> Sequence[str]:
        if facet == TAG:
            return self.tags.get(case.address) or (UNTAGGED,)
        return (case.facets.get(facet, ""),)


def _cell(case: Case, side: int) -> Cell:
    return case.gold.category, (case.second if side else case.first).category
