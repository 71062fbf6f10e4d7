"""Runs `tgc cluster`, and checks its answer. Needs only NumPy and SciPy."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from report import Row, WrongAnswerError, solve_seconds
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Integers = NDArray[np.integer]


def read_pairs(path: Path) -> Integers:
    """The first two columns of a table with a header."""
    return np.loadtxt(path, np.int32, delimiter=",", skiprows=1, usecols=(0, 1), ndmin=2)


@dataclass(frozen=True)
class Clustering:
    nodes: Integers  #: In ascending order.
    clusters: Integers  #: Of those nodes.
    figures: Row

    def check(self, tails: Integers, heads: Integers) -> None:
        """Each end of these edges must have one cluster, and each cluster must be connected."""
        size = 1 + int(max(tails.max(), heads.max()))
        is_end = np.zeros(size, bool)
        is_end[tails] = is_end[heads] = True
        if not np.array_equal(self.nodes, np.flatnonzero(is_end)) or self.clusters.min() < 0:
            raise WrongAnswerError("tgc does not give each node one cluster")
        cluster = np.empty(size, self.clusters.dtype)
        cluster[self.nodes] = self.clusters
        inside = cluster[tails] == cluster[heads]
        entries = inside[inside], (tails[inside], heads[inside])
        piece = connected_components(sparse.csr_array(entries, (size, size)), directed=False)[1]
        pieces, count = len(np.unique(piece[self.nodes])), len(np.unique(self.clusters))
        if pieces != count:
            raise WrongAnswerError(f"tgc's {count} clusters fall into {pieces} connected pieces")


def cluster(tgc: Path, graph: Path, *flags: object, cap: float | None = None) -> Clustering:
    """The graph's nodes must be integers. Raises `subprocess.TimeoutExpired` at the cap."""
    # A folder of its own keeps a run from resuming the checkpoint of one that was capped.
    with tempfile.TemporaryDirectory() as folder:
        result, report = Path(folder, "result.csv"), Path(folder, "report.json")
        command = tgc, "cluster", graph, *flags, "-o", result, "--report", report, "-q"
        start = time.perf_counter()
        # With a pipe, the end of the program is seen at once. Without one, a cap makes it poll.
        subprocess.run(list(map(str, command)), check=True, timeout=cap, stdout=subprocess.PIPE)
        seconds = time.perf_counter() - start
        reported = json.loads(report.read_text())
        figures = {
            "seconds": solve_seconds(report),
            "command, s": seconds,
            "device share": reported["seconds"]["device"] / reported["seconds"]["solve"],
            "peak GB": reported["peak_memory_bytes"] / 1e9,
        }
        rows = read_pairs(result)
    nodes, clusters = rows[np.argsort(rows[:, 0])].T
    return Clustering(nodes, clusters, figures)
