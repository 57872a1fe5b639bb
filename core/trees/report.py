"""What the distributional constraints did to a tree."""

from __future__ import annotations

from dataclasses import dataclass

from timeloom.core.constraints.report import ConstraintOutcome, ConstraintStatus
from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.subgradient import Iteration
from timeloom.core.document import TreeEdge
from timeloom.core.files.messages import counted


@dataclass(frozen=True)
class TreeReport:
    """``nodes`` and ``changed`` are one document's; the rest covers all that was solved with it.

    An outcome's shares count edges, where those of a pair constraint count pairs.
    """

    outcomes: tuple[ConstraintOutcome, ...] = ()
    trace: tuple[Iteration, ...] = ()  # its columns are ``traced``
    converged: bool = True
    nodes: int = 0
    changed: tuple[str, ...] = ()  # the children whose edge is not the baseline's

    @property
    def iterations(self) -> int:
        return len(self.trace)

    @property
    def traced(self) -> tuple[Constraint, ...]:
        return tuple(
            item.constraint for item in self.outcomes if item.status is not ConstraintStatus.SKIPPED
        )

    @property
    def summary(self) -> str:
        """The edges changed and the work done, or why nothing changed. Quotes no document."""
        if not self.nodes:
            return "There are no nodes to attach."
        if not self.outcomes:
            return "No edge changed: no tree constraint is switched on."
        if not self.traced:
            return "No edge changed: every tree constraint was skipped."
        if self.changed:
            result = f"{len(self.changed):,} of {counted(self.nodes, 'edge')} changed."
        elif any(item.multiplier for item in self.outcomes):
            result = "No edge changed: the multipliers overturned no edge in this text."
        elif self.converged:
            result = "No edge changed: every share was already within θ of its prior."
        else:
            result = "No edge changed: no multiplier moved from zero."
        verb = "Converged" if self.converged else "Did not converge"
        return f"{result} {verb} in {counted(self.iterations, 'iteration')}."


@dataclass(frozen=True)
class TreeResult:
    """``baseline`` comes from the same decoder and pins, with no distributional constraint."""

    edges: tuple[TreeEdge, ...]
    baseline: tuple[TreeEdge, ...]
    report: TreeReport
