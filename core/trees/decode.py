"""Decode a parser's scores into trees, under the grammar, the pins and the constraints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from timeloom.core.arrays import Floats
from timeloom.core.constraints.pool import TreePool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import MIN_PAIRS, prior_of
from timeloom.core.constraints.report import ConstraintOutcome, ConstraintStatus, Share
from timeloom.core.constraints.settings import Scope, Settings
from timeloom.core.constraints.subgradient import run_subgradient, within
from timeloom.core.document import TreeEdge
from timeloom.core.files.messages import counted
from timeloom.core.scores import Scores
from timeloom.core.trees.choices import Choices, tabulate
from timeloom.core.trees.constraints import Steered
from timeloom.core.trees.report import TreeReport, TreeResult

__all__ = ["TreeReport", "TreeResult", "decode_tree", "decode_trees"]


def decode_tree(
    scores: Scores,
    settings: Settings,
    priors: Priors,
    pool: TreePool | None,
    pinned: Sequence[TreeEdge] = (),
) -> TreeResult:
    return decode_trees([scores], settings, priors, pool, [pinned])[0]


def decode_trees(
    collection: Sequence[Scores],
    settings: Settings,
    priors: Priors,
    pool: TreePool | None,
    pinned: Sequence[Sequence[TreeEdge]] | None = None,
) -> list[TreeResult]:
    """Solve the documents together, and with the pool if the scope is the reference.

    A tree's weight is the sum of its edges' probabilities, as in Han et al.'s Eq. 2: the number of
    edges that the model expects to have right. Algorithm 1 runs whichever solver the pairs use.
    """
    pins = pinned or [()] * len(collection)
    tables = [tabulate(scores, own) for scores, own in zip(collection, pins, strict=True)]
    wanted = settings.tree_constraints
    texts = [Steered(table, wanted, settings.tree_decoder) for table in tables]
    pools = []
    if pool is not None and wanted and settings.scope is Scope.REFERENCE:
        pools.append(Steered(pool, wanted, settings.tree_decoder))
    report = constrain_edges(texts, pools, priors, settings)
    return [_result(table, text, report) for table, text in zip(tables, texts, strict=True)]


def constrain_edges(
    texts: list[Steered], pools: list[Steered], priors: Priors, settings: Settings
) -> TreeReport:
    """Run Algorithm 1 on the texts and pools together, and leave each at its final choice."""

    def shares(parts: list[Steered]) -> list[Share]:
        rows = [[Share()] * len(settings.tree_constraints), *(part.shares() for part in parts)]
        return [sum(column, Share()) for column in zip(*rows, strict=True)]

    wanted = [prior_of(constraint, priors) for constraint in settings.tree_constraints]
    text_before, pool_before = shares(texts), shares(pools)
    faults = [
        _reason_to_skip(prior, text + pool)
        for prior, text, pool in zip(wanted, text_before, pool_before, strict=True)
    ]
    active = [number for number, fault in enumerate(faults) if not fault]
    targets, multipliers = np.array([prior or 0.0 for prior in wanted]), np.zeros(len(wanted))

    def shares_at(trial: Floats) -> Floats:
        multipliers[active] = trial
        for part in texts + pools:
            part.steer(multipliers, targets)
        # With no edge left between its two types, F(t) = 0 holds.
        values = [share.value for share in shares(texts + pools)]
        return np.array([targets[n] if values[n] is None else values[n] for n in active])

    run = run_subgradient(targets[active].tolist(), shares_at, settings) if active else None
    outcomes = []
    for number, (text, pool) in enumerate(zip(shares(texts), shares(pools), strict=True)):
        share = (text + pool).value
        status, reason = ConstraintStatus.MET, ""
        if faults[number]:
            status, reason = ConstraintStatus.SKIPPED, faults[number]
        elif share is not None and not within(share - targets[number], settings.theta):
            status = ConstraintStatus.NOT_MET
            reason = f"Its share ended at {share:.1%}, against a prior of {targets[number]:.1%}."
        outcomes.append(
            ConstraintOutcome(
                constraint=settings.tree_constraints[number],
                prior=wanted[number],
                status=status,
                reason=reason,
                multiplier=float(multipliers[number]),
                text_before=text_before[number],
                text_after=text,
                pool_before=pool_before[number],
                pool_after=pool,
            )
        )
    if run is None:
        return TreeReport(tuple(outcomes))
    return TreeReport(tuple(outcomes), run.trace, run.converged)


def _reason_to_skip(prior: float | None, share: Share) -> str:
    if prior is None:
        return "The model's training trees have no edge between these types. Give it a prior."
    if share.pairs < MIN_PAIRS:
        return f"It has {counted(share.pairs, 'edge')}, and a share needs {MIN_PAIRS}."
    return ""


def _result(table: Choices, text: Steered, report: TreeReport) -> TreeResult:
    baseline = table.edges(text.baseline)
    edges = baseline if text.choice is text.baseline else table.edges(text.choice)
    changed = tuple(new.child for old, new in zip(baseline, edges, strict=True) if old != new)
    return TreeResult(edges, baseline, replace(report, nodes=len(edges), changed=changed))
