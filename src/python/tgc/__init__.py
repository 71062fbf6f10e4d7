"""Transductive graph cuts: label, cluster and embed large graphs, with certificates.

    graph = tgc.Graph("edges.csv")
    result = tgc.label(graph, {"alice": "red", "bob": "blue"})

Each command of the `tgc` program is a function here. `tgc.plot` draws results, and the estimators
follow scikit-learn.
"""

import importlib
import os
import sys
from typing import TYPE_CHECKING

# The library and the `tgc` command run pyarrow in a child process of this interpreter.
if sys.executable and not os.environ.get("TGC_PYTHON"):
    os.environ["TGC_PYTHON"] = sys.executable

_ESTIMATORS = [
    "AllNodesClustering",
    "GraphCutClassifier",
    "SpectralClustering",
    "SpectralEmbedding",
]

if TYPE_CHECKING:
    from . import plot as plot
    from ._api import *  # noqa: F403
    from .estimators import *  # noqa: F403

    __version__: str
else:
    # Names load on first use: the `tgc` command needs no NumPy, and the rest no scikit-learn.
    def __getattr__(name: str) -> object:
        if name == "estimators" or name in _ESTIMATORS:
            importlib.import_module("._native", __name__).extra("sklearn", "scikit-learn")
        if name in ("estimators", "plot"):
            return importlib.import_module(f".{name}", __name__)
        if name == "__version__":
            return importlib.import_module("._native", __name__).core.version()
        if name == "__all__" or not name.startswith("_"):
            source = ".estimators" if name in _ESTIMATORS else "._api"
            module = importlib.import_module(source, __name__)
            if name == "__all__" or name in module.__all__:
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'tgc' has no attribute {name!r}")

    def __dir__() -> list[str]:
        from importlib.util import find_spec

        return [*__getattr__("__all__"), *(_ESTIMATORS if find_spec("sklearn") else [])]
