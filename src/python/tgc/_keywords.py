"""The types of the tasks' keywords. `./dev docs` generates this file."""

from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from ._arrays import PathLike
from ._reading import ReadingKeywords
from ._run import Watcher

LabelMethod = Literal["auto", "cut", "harmonic", "spreading", "eigenmap", "sgt", "poisson"]
LabelLaplacian = Literal["normalized", "combinatorial"]
ExplainSide = Literal["source", "target"]
ClusterMethod = Literal["all-nodes", "normalized-cut", "ratio-cut"]
ClusterCuts = Literal["auto", "local", "whole", "lanes", "literal", "none"]
CutSolver = Literal["auto", "pdlp", "flow"]
SpectrumLaplacian = Literal["normalized", "combinatorial"]
SpectrumSolver = Literal["auto", "lanczos", "lobpcg"]
GenerateKind = Literal["yin-yang", "moons", "blocks"]
PointsMetric = Literal["euclidean", "cosine"]
PointsSearch = Literal["auto", "exact", "approximate"]
PointsWeights = Literal["gaussian", "unit"]
PointsDevice = Literal["auto", "cpu", "cuda"]


class RunKeywords(TypedDict, total=False):
    threads: int | None
    progress: Watcher


class LabelKeywords(RunKeywords, ReadingKeywords, total=False):
    method: LabelMethod | None
    laplacian: LabelLaplacian | None
    alpha: float | None
    mu: float | None
    eigenvectors: int | None
    holdout: float | None
    delta: float | None
    probabilities: bool | None
    top: int | None
    precision: float | None
    time_limit: float | None
    seed: int | None


class SuggestKeywords(RunKeywords, ReadingKeywords, total=False):
    time_limit: float | None
    seed: int | None


class AuditKeywords(RunKeywords, ReadingKeywords, total=False):
    folds: int | None
    time_limit: float | None
    seed: int | None


class ExplainKeywords(RunKeywords, ReadingKeywords, total=False):
    side: ExplainSide | None
    top: int | None
    time_limit: float | None
    seed: int | None


class ClusterKeywords(RunKeywords, total=False):
    method: ClusterMethod | None
    regularisation: float | None
    no_bound: bool | None
    summary: bool | None
    balance: float | None
    cuts: ClusterCuts | None
    all_seeds: bool | None
    levels: bool | None
    checkpoint: PathLike | None
    save_every: float | None
    time_limit: float | None
    seed: int | None


class CutKeywords(RunKeywords, ReadingKeywords, total=False):
    mu: float | None
    budget: float | None
    average_margin: float | None
    margin: float | None
    balance: float | None
    solver: CutSolver | None
    tol: float | None
    max_iterations: int | None
    flows: bool | None
    time_limit: float | None
    seed: int | None


class ExpandKeywords(RunKeywords, ReadingKeywords, total=False):
    time_limit: float | None
    seed: int | None


class SpectrumKeywords(RunKeywords, total=False):
    laplacian: SpectrumLaplacian | None
    tol: float | None
    regularisation: float | None
    solver: SpectrumSolver | None
    max_iterations: int | None
    time_limit: float | None
    seed: int | None


class BoundKeywords(RunKeywords, ReadingKeywords, total=False):
    delta: float | None
    steps: int | None
    margins: ArrayLike | None
    budgets: ArrayLike | None
    max_eigenvalues: int | None
    capacity: bool | None
    time_limit: float | None
    seed: int | None


class GenerateKeywords(TypedDict, total=False):
    second: int | None
    noise: float | None
    neighbours: int | None
    blocks: int | None
    degree: float | None
    across: float | None
    share: float | None
    per_class: int | None
    seed: int | None


class PointsKeywords(RunKeywords, total=False):
    rbf: float | None
    metric: PointsMetric | None
    search: PointsSearch | None
    recall: float | None
    weights: PointsWeights | None
    device: PointsDevice | None
