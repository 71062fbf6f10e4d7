"""Measures one search for the neighbours of the workload clouds, and checks its recall.

The seconds run from the points to the graph in memory. The recall is the share of the true
neighbours of a sample that the graph joins, by a search in NumPy. Needs only NumPy and SciPy.
"""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from report import TGC, Row, make_parser, publish
from scipy import sparse

NEIGHBOURS = 10
SAMPLE = 2000
#: Points that are generated, or compared with the sample, at a time.
CHUNK = 50_000

Floats = NDArray[np.float32]


def clouds(count: int) -> Floats:
    """1,000 Gaussian clouds in 16 dimensions, turned into 128 at random, with a little noise."""
    random = np.random.default_rng(0)
    centres = 2 * random.standard_normal((1000, 16), np.float32)
    turn = np.linalg.qr(random.standard_normal((128, 16)))[0].T.astype(np.float32)
    points = np.empty((count, 128), np.float32)
    for first in range(0, count, CHUNK):
        part = points[first : first + CHUNK]
        flat = random.choice(centres, len(part)) + random.standard_normal((len(part), 16), "f")
        part[:] = flat @ turn + 0.1 * random.standard_normal(part.shape, np.float32)
    return points


class Truth:
    """The exact neighbours of a sample of the points."""

    def __init__(self, points: Floats) -> None:
        self.count = len(points)
        self.sample = np.random.default_rng(1).permutation(self.count)[:SAMPLE]
        own = points[self.sample].astype(np.float64)
        best = np.full((len(own), NEIGHBOURS), np.inf)
        self.lists = np.zeros(best.shape, np.int64)
        for first in range(0, self.count, CHUNK):
            part = points[first : first + CHUNK].astype(np.float64)
            scores = own @ (-2 * part.T)
            scores += np.einsum("ij,ij->i", part, part)
            inside = np.flatnonzero((self.sample >= first) & (self.sample < first + CHUNK))
            scores[inside, self.sample[inside] - first] = np.inf
            for row, score in enumerate(scores):
                nearer = np.flatnonzero(score < best[row, -1])
                merged = np.r_[best[row], score[nearer]]
                kept = np.argsort(merged)[:NEIGHBOURS]
                best[row] = merged[kept]
                self.lists[row] = np.r_[self.lists[row], first + nearer][kept]

    def in_lists(self, lists: NDArray[Any]) -> float:
        """The recall of a list for each sampled point."""
        return float((self.lists[:, :, None] == lists[:, None, :]).any(axis=2).mean())

    def in_graph(self, graph: Any) -> float:
        """It is a little higher, since an edge may come from the list of either end."""
        rows = sparse.csr_array(graph)[self.sample]
        joined = np.split(rows.indices, rows.indptr[1:-1])
        return float(np.mean(list(map(np.isin, self.lists, joined))))


def search_with_tgc(program: str, path: Path, truth: Truth, *flags: object) -> Row:
    """Builds the graph of the points in that file."""
    with tempfile.TemporaryDirectory() as folder:
        graph, report = Path(folder, "graph.npz"), Path(folder, "report.json")
        command = program, "graph", path, "--knn", NEIGHBOURS, *flags, "-o", graph
        subprocess.run([*map(str, command), "--report", str(report), "-q"], check=True)
        figures = json.loads(report.read_text())["input"]["points"]
        return {
            "seconds": figures["seconds"],
            "recall of lists": figures["recall"],
            "recall of graph": truth.in_graph(sparse.load_npz(graph)),
        }


def main() -> None:
    parser = make_parser(
        __doc__,
        ("--tgc", str(TGC), "the program to measure"),
        ("--points", 1e7, "to generate"),
        ("--recall", 0.95, "to ask for"),
        ("--device", "cpu", "cpu or cuda"),
    )
    options = parser.parse_args()
    points = clouds(round(options.points))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clouds.npy")
        np.save(path, points)
        flags = "--recall", options.recall, "--device", options.device
        row = search_with_tgc(options.tgc, path, Truth(points), *flags)
    publish([{"workload": "clouds", "points": len(points), **row}], options.output)


if __name__ == "__main__":
    main()
