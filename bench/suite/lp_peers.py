"""General LP solvers on the cut's dual, timed to the gap at which tgc stops.

The LP is as small as it can be: a flow for each edge, and a supply for each labelled node, which
lies between 0 and its cost. Each node's flow out equals its supply, and the supplies are maximised.
The rows' multipliers are node values, and the peer gets the best of all their level sets.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
from report import Row
from scipy import sparse

from .capped import timed
from .problem import Floats, Problem

GAP = 1e-4


@dataclass(frozen=True)
class Program:
    """Minimises `objective @ x` with `matrix @ x == 0`, between the bounds."""

    objective: Floats
    matrix: sparse.csc_matrix
    lower: Floats
    upper: Floats

    @classmethod
    def of(cls, problem: Problem) -> "Program":
        labelled = np.flatnonzero(problem.costs)
        costs, edges = problem.costs[labelled], len(problem.tails)
        rows = np.concatenate([problem.tails, problem.heads, labelled])
        columns = np.concatenate([np.arange(edges), np.arange(edges + len(labelled))])
        signs = np.repeat([1.0, -1.0], [edges, edges + len(labelled)])
        shape = len(problem.costs), edges + len(labelled)
        return cls(
            np.append(np.zeros(edges), -np.sign(costs)),
            sparse.csc_matrix((signs, (rows, columns)), shape=shape),
            np.append(-problem.capacities, np.minimum(costs, 0)),
            np.append(problem.capacities, np.maximum(costs, 0)),
        )


def judged(
    problem: Problem,
    seconds: float,
    answer: tuple[Floats, Floats] | None,
    iterations: int | None = None,
) -> Row:
    """A run's row, with the gap that its primal and dual solutions certify."""
    if answer is None:
        return {"seconds": seconds, "capped": True, "iterations": None, "gap": None}
    objective = problem.objective(problem.best_level_set(answer[1]))
    gap = problem.gap(objective, problem.lower_bound(answer[0][: len(problem.tails)]))
    return {"seconds": seconds, "capped": False, "iterations": iterations, "gap": gap}


def time_pdlp_for(problem: Problem, iterations: int, cap: float, threads: int) -> Row:
    program = Program.of(problem)

    def solve(library: Any) -> tuple[Floats, Floats]:
        lp = library.QuadraticProgram()
        lp.objective_vector, lp.constraint_matrix = program.objective, program.matrix
        lp.variable_lower_bounds, lp.variable_upper_bounds = program.lower, program.upper
        lp.constraint_lower_bounds = lp.constraint_upper_bounds = np.zeros(len(problem.costs))
        settings = import_module("ortools.pdlp.solvers_pb2").PrimalDualHybridGradientParams(
            num_threads=threads
        )
        settings.termination_criteria.iteration_limit = iterations
        settings.termination_criteria.simple_optimality_criteria.eps_optimal_relative = 1e-9
        found = library.primal_dual_hybrid_gradient(lp, settings)
        return found.primal_solution, found.dual_solution

    return judged(problem, *timed("ortools.pdlp.python.pdlp", solve, cap), iterations)


def time_pdlp(problem: Problem, cap: float, threads: int) -> Row:
    """PDLP cannot stop on tgc's gap, so it runs afresh with ever more iterations. Only the
    shortest run that certifies the gap counts, found to within an eighth of its iterations."""
    too_few, enough = 0, 16
    while not (best := time_pdlp_for(problem, enough, cap, threads))["capped"]:
        if best["gap"] <= GAP:
            break
        too_few, enough, seconds = enough, 2 * enough, best["seconds"]
        if 2 * seconds > cap:
            # One last run of nearly the cap's length says more than one that is cut off.
            if 1.2 * seconds > cap:
                return best | {"capped": True}
            enough = int(0.9 * too_few * cap / seconds)
    while not best["capped"] and 8 * (enough - too_few) > max(enough, 8):
        middle = (too_few + enough) // 2
        tried = time_pdlp_for(problem, middle, cap, threads)
        if tried["capped"] or tried["gap"] > GAP:
            too_few = middle
        else:
            best, enough = tried, middle
    return best


def time_highs(problem: Problem, cap: float, threads: int) -> Row:
    """HiGHS with its defaults, which solve to the optimum."""
    program = Program.of(problem)

    def solve(library: Any) -> tuple[Floats, Floats]:
        lp, matrix = library.HighsLp(), program.matrix
        lp.num_row_, lp.num_col_ = matrix.shape
        lp.col_cost_, lp.col_lower_, lp.col_upper_ = program.objective, program.lower, program.upper
        lp.row_lower_ = lp.row_upper_ = np.zeros(matrix.shape[0])
        lp.a_matrix_.start_, lp.a_matrix_.index_ = matrix.indptr, matrix.indices
        lp.a_matrix_.value_ = matrix.data
        highs = library.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", threads)
        highs.passModel(lp)
        highs.run()
        found = highs.getSolution()
        return np.asarray(found.col_value), np.asarray(found.row_dual)

    return judged(problem, *timed("highspy", solve, cap))
