"""The names of `tgc` that need only NumPy."""

from ._audit import AuditResult, audit
from ._batch import batch
from ._bound import BoundResult, bound
from ._cluster import ClusterResult, SeedSet, SpectrumResult, cluster, spectrum
from ._cut import CutResult, LinearRow, Verdict, cut, verify
from ._errors import (
    Error,
    InfeasibleError,
    InputError,
    Interrupted,
    ResourceError,
    TgcWarning,
    UsageError,
)
from ._explain import ExplainResult, explain
from ._features import Features
from ._graph import Graph
from ._learn import ExpandResult, Holdout, LabelResult, expand, label
from ._results import Device, Labelled, Result
from ._run import Progress
from ._score import Score, score
from ._suggest import SuggestResult, suggest
from ._tools import Generated, devices, generate, info

__all__ = [
    "AuditResult",
    "BoundResult",
    "ClusterResult",
    "CutResult",
    "Device",
    "Error",
    "ExpandResult",
    "ExplainResult",
    "Features",
    "Generated",
    "Graph",
    "Holdout",
    "InfeasibleError",
    "InputError",
    "Interrupted",
    "LabelResult",
    "Labelled",
    "LinearRow",
    "Progress",
    "ResourceError",
    "Result",
    "Score",
    "SeedSet",
    "SpectrumResult",
    "SuggestResult",
    "TgcWarning",
    "UsageError",
    "Verdict",
    "audit",
    "batch",
    "bound",
    "cluster",
    "cut",
    "devices",
    "expand",
    "explain",
    "generate",
    "info",
    "label",
    "score",
    "spectrum",
    "suggest",
    "verify",
]

# Tracebacks and pickles then give the public names.
for _name in __all__:
    if isinstance(_value := globals()[_name], type) and issubclass(_value, BaseException):
        _value.__module__ = "tgc"
