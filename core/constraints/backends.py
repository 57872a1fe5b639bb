"""HiGHS and Gurobi behind one call. Each is imported only when it is used."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from timeloom.core.arrays import Floats
from timeloom.core.errors import TimeloomError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ABSOLUTE_GAP = 1e-7


@dataclass(frozen=True, eq=False)
class Program:
    """Maximise ``gains @ x`` with ``matrix @ x <= limits`` and ``0 <= x <= ceilings``."""

    gains: Floats
    matrix: csr_array[np.float64]
    limits: Floats
    ceilings: Floats
    whole: NDArray[np.bool_]  # the variables that must be whole numbers


@dataclass(frozen=True, eq=False)
class SolverResult:
    values: Floats | None = None  # None if it is infeasible, or time ran out before any answer
    optimal: bool = False
    infeasible: bool = False
    bound: float = np.inf
    prices: Floats | None = None  # [row] the duals, of a linear program


class GurobiUnavailableError(Exception):
    """Its message says why, as a clause."""


def run_highs(program: Program, seconds: float, *, presolve: bool = False) -> SolverResult:
    """Presolve takes time quadratic in a bound's row, which can name every pair of a corpus."""
    import highspy

    rows, columns = program.matrix.shape
    model = highspy.Highs()  # type: ignore[no-untyped-call]
    model.setOptionValue("output_flag", False)
    model.setOptionValue("time_limit", float(seconds))
    model.setOptionValue("mip_rel_gap", 0.0)
    model.setOptionValue("mip_abs_gap", _ABSOLUTE_GAP)
    model.setOptionValue("presolve", "on" if presolve else "off")
    model.passModel(
        columns,
        rows,
        program.matrix.nnz,
        int(highspy.MatrixFormat.kRowwise),
        int(highspy.ObjSense.kMaximize),
        0.0,
        program.gains,
        np.zeros(columns),
        program.ceilings,
        np.full(rows, -np.inf),
        program.limits,
        program.matrix.indptr.astype(np.int32),
        program.matrix.indices.astype(np.int32),
        program.matrix.data,
        program.whole.astype(np.int32),
    )
    model.run()
    status, info, solution = model.getModelStatus(), model.getInfo(), model.getSolution()
    statuses = highspy.HighsModelStatus
    if status in (statuses.kInfeasible, statuses.kUnboundedOrInfeasible):
        return SolverResult(infeasible=True)
    if status not in (statuses.kOptimal, statuses.kTimeLimit):
        raise TimeloomError(
            f"HiGHS stopped with {model.modelStatusToString(status)!r}. Use the lagrangian solver."
        )
    optimal, values = status == statuses.kOptimal, np.array(solution.col_value)
    if program.whole.any():
        found = info.primal_solution_status == int(highspy.SolutionStatus.kSolutionStatusFeasible)
        return SolverResult(values if found else None, optimal, bound=info.mip_dual_bound)
    if not optimal:
        return SolverResult()
    return SolverResult(
        values, optimal, bound=info.objective_function_value, prices=np.array(solution.row_dual)
    )


def run_gurobi(program: Program, seconds: float) -> SolverResult:
    try:
        import gurobipy
    except ImportError:
        raise GurobiUnavailableError("gurobipy is not installed") from None
    codes = gurobipy.GRB
    options = {"OutputFlag": 0, "TimeLimit": seconds, "MIPGap": 0, "MIPGapAbs": _ABSOLUTE_GAP}
    try:
        with gurobipy.Env(params=options) as environment, gurobipy.Model(env=environment) as model:
            kinds = np.where(program.whole, codes.INTEGER, codes.CONTINUOUS)
            x = model.addMVar(len(kinds), ub=program.ceilings, obj=program.gains, vtype=kinds)
            matrix: Any = program.matrix  # its stubs know only dense matrices
            rows = model.addMConstr(matrix, x, codes.LESS_EQUAL, program.limits)
            model.ModelSense = codes.MAXIMIZE
            model.optimize()
            if model.Status in (codes.INFEASIBLE, codes.INF_OR_UNBD):
                return SolverResult(infeasible=True)
            if model.Status not in (codes.OPTIMAL, codes.TIME_LIMIT):
                raise GurobiUnavailableError(f"it stopped with status {model.Status}")
            optimal = model.Status == codes.OPTIMAL
            values = np.asarray(x.X) if model.SolCount else None
            if program.whole.any():
                return SolverResult(values, optimal, bound=model.ObjBound)
            if not optimal:
                return SolverResult()
            return SolverResult(values, optimal, bound=model.ObjVal, prices=np.asarray(rows.Pi))
    except gurobipy.GurobiError as error:
        if error.errno == codes.Error.SIZE_LIMIT_EXCEEDED:
            raise GurobiUnavailableError(
                "the problem is larger than its licence allows (the free one stops at 2,000 "
                "variables or rows)"
            ) from None
        raise GurobiUnavailableError(
            f"it has no usable licence or failed to start ({str(error).rstrip('.')})"
        ) from None
