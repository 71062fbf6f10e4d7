"""The two-class cut, and the check of its certificate."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, PathLike, existing, is_path, vector
from ._errors import InfeasibleError, InputError, UsageError, warn
from ._graph import GraphLike, as_graph, solve
from ._keywords import CutKeywords
from ._labels import LabelsLike, known_labels
from ._matching import check_no_repeats, pairs_of
from ._native import core
from ._nodes import Nodes, optional_text
from ._reading import LabelReading
from ._results import Labelled, result_of
from ._run import Progress
from ._task import Record, checked, described, description, run_plain

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class LinearRow:
    """lower <= the sum over some nodes of coefficient * q <= upper, where q runs from -1 to 1."""

    coefficients: Mapping[Any, float]
    lower: float = -math.inf
    upper: float = math.inf
    name: str = ""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CutResult(Labelled):
    """`classes` is the negative class and then the positive one.

    With constraints `gap` concerns `relaxed_objective`, and if no rounding meets them, no node has
    a label.
    """

    _task = "cut"

    values: NDArray[np.floating]  #: The relaxed q.
    flows: NDArray[np.float64] | None  #: Along `Graph.edges()`, if they were asked for.
    mu: float
    objective: float
    relaxed_objective: float
    lower_bound: float  #: No labelling has a smaller objective.
    gap: float
    solver: str
    iterations: int
    history: list[Progress]
    collapsed: bool  #: One class has little more than its own labelled nodes.
    violation: float
    multipliers: dict[str, Any]  #: Of the "budget", the "balance", the "nodes" and the "rows".
    _request: dict[str, Any] = field(repr=False)


def _costs_of(costs: Any, nodes: Nodes) -> Array:
    pairs = pairs_of(costs, "costs")
    values = vector(costs if pairs is None else pairs[1], "costs")
    if pairs is None:
        nodes.check_aligned(values, "costs")
        return values.copy()  # The result keeps them for `verify`.
    at = pairs[0].found(nodes, "costs")
    if pairs[0].form == "index" and len(at) and (rows := np.bincount(at)).max() > 1:
        if len(at) == len(nodes):
            check_no_repeats(at, nodes, "costs")
        node = nodes.title(int(rows.argmax()))
        warn([f"costs: the index has the node {node} several times, and its costs are added up"])
    return np.bincount(at, values, len(nodes))


def _rows_of(constraints: Sequence[LinearRow] | PathLike, nodes: Nodes) -> list[dict[str, Any]]:
    if is_path(constraints):
        return core.read_constraints(existing(constraints), nodes.names)
    rows = []
    for row in constraints:  # type: ignore[union-attr]
        pairs = pairs_of(row.coefficients, "constraints") if isinstance(row, LinearRow) else None
        if pairs is None:
            raise TypeError(f"a constraint must be a LinearRow that holds a dict, not {row!r}")
        ids, values = pairs[0].found(nodes, "constraints"), vector(pairs[1], "coefficients")
        rows.append(vars(row) | {"nodes": ids, "coefficients": values})
    return rows


class PosedCut:
    """A cut's keywords for its task, and the way back from the answer."""

    def __init__(
        self,
        nodes: Nodes,
        reading: LabelReading,
        labels: LabelsLike | None = None,
        costs: Any = None,
        positive: object = None,
        constraints: Sequence[LinearRow] | PathLike = (),
        start: CutResult | None = None,
        **options: Any,
    ) -> None:
        self.nodes = nodes
        self.known = None if labels is None else known_labels(labels, nodes, reading)
        self.problem = options | {
            "labels": self.known and self.known.request(),
            "costs": None if costs is None else _costs_of(costs, nodes),
            "positive": optional_text(positive),
            "constraints": _rows_of(constraints, nodes),
        }
        self.keywords = dict(self.problem)
        if start is not None:
            if not isinstance(start, CutResult):
                raise TypeError(f"start must be the result of a cut, not {type(start).__name__}")
            rows = nodes.listing is not None or start._nodes.listing is not None
            if rows and not nodes.same_as(start._nodes):
                raise InputError("start is of a graph with other nodes, or in another order")
            self.keywords |= {"start_result": start.values, "start_flows": start.flows}

    def result(self, answer: Record) -> CutResult:
        report, extras = answer["report"], answer["extras"]
        if report["status"] == "infeasible":
            reason = report["conflict"]["reason"]
            raise InfeasibleError(f"infeasible: {reason}", extras["conflict_rows"])
        names = report["negative"], report["positive"]
        return result_of(
            CutResult,
            self.nodes,
            answer,
            classes=np.array([-1, 1]) if self.known is None else self.known.named(*names),
            flows=extras.get("flows"),
            violation=report.get("violation", 0.0),
            history=[Progress(**check) for check in report["history"]],
            _request=self.problem | {"mu": report["mu"]},
        )


@described("cut")
def cut(
    graph: GraphLike,
    labels: LabelsLike | None = None,
    *,
    positive: object = None,
    costs: ArrayLike | Mapping[Any, float] | None = None,
    constraints: Sequence[LinearRow] | PathLike = (),
    start: CutResult | None = None,
    **options: "Unpack[CutKeywords]",
) -> CutResult:
    """Minimises -c'q + mu * TV(q) over q in [-1, 1]^n, and proves how close it came.

    Constraints may be mixed. If nothing meets them it raises InfeasibleError.

    labels: As for `label`. They make c +1 for the `positive` class, by default the greater of two,
        and -1 for any other.
    costs: c itself, in place of labels. The classes are then -1 and 1.
    constraints: Linear rows, or a file of them.
    start: An earlier result on this graph, as a warm start.
    """
    reading = LabelReading.take(options, labels)
    keywords, run = checked("cut", options)
    graph = as_graph(graph)
    posed = PosedCut(graph._nodes, reading, labels, costs, positive, constraints, start, **keywords)
    return solve("cut", graph, posed.keywords, run, posed.result)


@dataclass(frozen=True)
class Verdict:
    """True when the certificate was accepted."""

    accepted: bool
    reason: str
    objective: float
    lower_bound: float
    gap: float
    #: The gap of the labels themselves. It differs from `gap` only with constraints, and is NaN in
    #: a pickle of the first release.
    labels_gap: float = field(default=math.nan, compare=False)

    def __bool__(self) -> bool:
        return self.accepted


def verify(graph: GraphLike, result: CutResult, *, tol: float | None = None) -> Verdict:
    """Rechecks a result's `codes` against its `flows`, with code that the solvers do not share.

    The problem is the one that the result was made for, and `tol` is by default its tolerance.
    With constraints `tol` concerns the `values`, and the codes must have the result's `objective`.
    """
    graph = as_graph(graph)
    if result.flows is None:
        raise UsageError("the result has no flows; pass flows=True to cut")
    if not graph._nodes.same_as(result._nodes):
        raise InputError("the result is of a graph with other nodes")
    codes = vector(result.codes, "codes")
    # A pickle of the first release calls the constraints "rows".
    problem = {"constraints": result._request.get("rows")} | result._request
    keywords = {each["key"]: problem.get(each["key"]) for each in description("verify")["options"]}
    keywords["flows"] = vector(result.flows, "flows")
    keywords["result"] = {
        "signs": (2 * codes - 1).astype(np.int32) if np.any(codes >= 0) else None,
        "objective": result.objective,
        "values": vector(result.values, "values"),
        "multipliers": result.multipliers,
    }
    if tol is not None:
        keywords["tol"] = tol
    report = {"reason": ""} | run_plain("verify", keywords, graph)["report"]
    report.setdefault("labels_gap", report["gap"])
    return Verdict(**{name: report[name] for name in Verdict.__annotations__})
