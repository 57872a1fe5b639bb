"""Report what constrained inference did, and how each constraint ended."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.settings import Constraint, Scope, Solver
from timeloom.core.constraints.subgradient import Iteration
from timeloom.core.files.messages import counted


class ConstraintStatus(StrEnum):
    MET = "met"
    NOT_MET = "not met"
    SKIPPED = "skipped"
    INFEASIBLE = "infeasible"


class Cause(StrEnum):
    CONSTRAINT = "constraint"
    CONSISTENCY = "consistency"
    PIN = "pin"


@dataclass(frozen=True)
class Share:
    """Of ``pairs`` pairs of a constraint's two types, ``count`` carry its label."""

    count: int = 0
    pairs: int = 0

    def __add__(self, other: Share) -> Share:
        return Share(self.count + other.count, self.pairs + other.pairs)

    @property
    def value(self) -> float | None:
        return self.count / self.pairs if self.pairs else None


@dataclass(frozen=True)
class ConstraintOutcome:
    """How one constraint ended. The text is all the documents that were solved together."""

    constraint: Constraint
    prior: float | None
    status: ConstraintStatus
    reason: str  # a sentence; empty if it was met
    multiplier: float  # an exact solver's is the dual price in its linear relaxation
    text_before: Share
    text_after: Share
    pool_before: Share
    pool_after: Share

    @property
    def before(self) -> Share:
        return self.text_before + self.pool_before

    @property
    def after(self) -> Share:
        """The share that the status is judged on."""
        return self.text_after + self.pool_after


@dataclass(frozen=True)
class Change:
    """A pair whose label is not its highest-scoring one."""

    source: str
    target: str
    baseline: str
    label: str
    cause: Cause
    multipliers: Mapping[Constraint, float] = field(hash=False)  # those that moved its scores
    before: Mapping[str, float] = field(hash=False)
    after: Mapping[str, float] = field(hash=False)  # with the multipliers added
    explanation: str  # plain text that quotes the document
    through: str | None = None  # the node whose links with the two ends forced the change


@dataclass(frozen=True, eq=False)
class Report:
    """``pairs`` and ``changes`` are one document's; the rest covers all that was solved with it."""

    solver: Solver  # the one that finished the run
    scope: Scope
    theta: float
    consistent: bool
    outcomes: tuple[ConstraintOutcome, ...] = ()
    trace: tuple[Iteration, ...] = ()  # Algorithm 1's; its columns are ``traced``
    iterations: int = 0  # of Algorithm 1, or the programs that an exact solver ran
    converged: bool = True  # Algorithm 1 passed its stop test, or the optimum was proved
    timed_out: bool = False
    objective: float = 0.0  # Eq. 2: the summed scores of the chosen labels, the pool's included
    dual_bound: float | None = None  # no labelling that meets the constraints scores more
    warnings: tuple[str, ...] = ()
    bias: Bias | None = None
    pairs: int = 0
    changes: tuple[Change, ...] = ()
    find_optimum: Callable[[], float | None] | None = field(default=None, repr=False)

    @property
    def traced(self) -> tuple[Constraint, ...]:
        return tuple(
            item.constraint for item in self.outcomes if item.status is not ConstraintStatus.SKIPPED
        )

    def changed_by(self, cause: Cause) -> list[Change]:
        return [change for change in self.changes if change.cause == cause]

    @cached_property
    def optimum(self) -> float | None:
        """The best objective that meets the constraints, or None if none does or it is unknown.

        After Algorithm 1 it is that of Eq. 2 without consistency, and asking for it runs HiGHS.
        """
        return self.find_optimum() if self.find_optimum else None

    @property
    def gap(self) -> float | None:
        """The optimum less the objective. It can be negative only if a constraint is not met."""
        return None if self.optimum is None else self.optimum - self.objective

    @property
    def summary(self) -> str:
        """The labels changed and the work done, or why nothing changed. Quotes no document."""
        if not self.pairs:
            return "There are no pairs to label."
        changed = self._changed() if self.changes else f"No label changed: {self.why_idle}."
        sentences = [changed, self._ending()]
        if self.bias:
            sentences.insert(0, "Simulated bias.")
        return " ".join(filter(None, sentences))

    def to_dict(self) -> dict[str, Any]:
        """What a document's JSON says of its inference."""
        return {
            "solver": self.solver.value,
            "scope": self.scope.value,
            "consistent": self.consistent,
            "converged": self.converged,
            "timed_out": self.timed_out,
            "iterations": self.iterations,
            "changed": len(self.changes),
            "objective": round(self.objective, 6),
            "dual_bound": None if self.dual_bound is None else round(self.dual_bound, 6),
            "constraints": [
                vars(item.constraint)
                | {
                    "prior": item.prior,
                    "status": item.status.value,
                    "reason": item.reason,
                    "multiplier": round(item.multiplier, 6),
                    "pairs": item.after.pairs,
                    "share": item.after.value,
                }
                for item in self.outcomes
            ],
        }

    def _changed(self) -> str:
        causes = [change.cause for change in self.changes]
        words = {
            Cause.CONSTRAINT: "constraints",
            Cause.CONSISTENCY: "consistency",
            Cause.PIN: "pins",
        }
        parts = [f"{causes.count(cause):,} by {words[cause]}" for cause in Cause if cause in causes]
        return f"{len(causes):,} of {counted(self.pairs, 'label')} changed ({', '.join(parts)})."

    @property
    def why_idle(self) -> str:
        """Say why the constraints changed no label, given that they changed none."""
        active = [item for item in self.outcomes if item.status is not ConstraintStatus.SKIPPED]
        if not self.outcomes:
            return "no constraint is switched on"
        if not active:
            return "every constraint was skipped"
        if all(item.status is ConstraintStatus.MET and not item.multiplier for item in active):
            return "every share was already within θ of its prior"
        if not any(item.multiplier for item in active):
            return "no multiplier moved from zero"
        if not any(item.text_after.pairs for item in active if item.multiplier):
            return "the text has no pairs of the types whose multipliers moved"
        return "the multipliers were too small to overturn any label in this text"

    def _ending(self) -> str:
        if self.timed_out:
            ending = "The time limit was reached, so this is the best answer found"
        elif self.solver is not Solver.LAGRANGIAN:
            ending = f"Solved exactly by {'HiGHS' if self.solver is Solver.HIGHS else 'Gurobi'}"
        elif self.traced:
            verb = "Converged" if self.converged else "Did not converge"
            ending = f"{verb} in {counted(self.iterations, 'iteration')}"
        else:
            return ""
        statuses = [item.status for item in self.outcomes]
        short = [
            f"{counted(statuses.count(status), 'constraint')} {status}"
            for status in ConstraintStatus
            if status is not ConstraintStatus.MET and status in statuses
        ]
        return "; ".join([ending, *short]) + "."
