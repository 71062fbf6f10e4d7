"""Times tgc's approximate search for ten neighbours beside Faiss and PyNNDescent, at one recall.

It takes the workload clouds and any .npy files of points. Times run from the points in memory to
the graph for tgc, and only to the lists for the peers. Their tuning and PyNNDescent's compilation
are not counted. Faiss gets the fastest of several indexes, as chosen on a subsample, and both peers
get the least effort that reaches the recall on all the points. Recalls are those of clouds.py,
except that tgc reports that of its own lists.
"""

import itertools
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from clouds import NEIGHBOURS, Floats, Truth, clouds, search_with_tgc
from pynndescent import NNDescent
from report import TGC, Row, WrongAnswerError, make_parser, publish
from scipy import sparse

SUBSAMPLE = 100_000
#: The queries on which a setting of Faiss is timed.
TIMED_QUERIES = 4000
EFFORTS = 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 32, 48, 64, 96, 128, 256


def figures(seconds: float, lists: Any, truth: Truth) -> Row:
    """Of a peer's lists, which may include each point itself."""
    lists = lists[:, : NEIGHBOURS + 1]
    owners = np.repeat(np.arange(len(lists)), lists.shape[1])
    others = np.where(lists.ravel() < 0, owners, lists.ravel())
    graph = sparse.csr_array((np.ones(len(owners), bool), (owners, others)), (len(lists),) * 2)
    return {
        "seconds": seconds,
        "recall of lists": truth.in_lists(lists[truth.sample]),
        "recall of graph": truth.in_graph(graph + graph.T),
    }


@dataclass(frozen=True)
class Recipe:
    """An inverted file with `lists` times the root of the points, or else HNSW."""

    lists: float = 0
    components: int = 0
    #: For the fast scan, how many coordinates share a code of four bits.
    fast_scan: int = 0

    def spelled(self, points: Floats) -> str:
        if not self.lists:
            return "HNSW16"
        width = self.components or points.shape[1]
        parts = [
            f"PCA{width}" if self.components else "",
            f"IVF{round(self.lists * len(points) ** 0.5)}",
            f"PQ{width // self.fast_scan}x4fsr" if self.fast_scan else "Flat",
            "RFlat" if self.components or self.fast_scan else "",
        ]
        return ",".join(filter(None, parts))


def recipes(dimensions: int) -> Iterator[Recipe]:
    yield Recipe()
    widths = [0, *(width for width in (16, 32, 64, 128, 192) if dimensions / 16 <= width)]
    for lists, width, fast in itertools.product((1, 2), widths, (0, 1, 2)):
        if 2 * width <= dimensions and (width or dimensions) % (fast or 1) == 0:
            yield Recipe(lists, width, fast)


class FaissSearch:
    """Builds an index, and finds its fastest settings."""

    def __init__(self, recipe: Recipe, points: Floats, truth: Truth, recall: float) -> None:
        self.recipe, self.points = recipe, points
        start = time.perf_counter()
        self.index = faiss.index_factory(points.shape[1], recipe.spelled(points))
        self.order = np.arange(len(points))
        if recipe.lists:
            file = faiss.extract_index_ivf(self.index)
            file.cp.niter = 5
            trained = np.random.default_rng(0).permutation(len(points))[: 40 * file.nlist]
            self.index.train(points[trained])
        self.index.add(points)
        if recipe.lists:
            # Queries that come list by list find their lists in the cache.
            stored, sizes = file.invlists, map(file.invlists.list_size, range(file.nlist))
            ids = (faiss.rev_swig_ptr(stored.get_ids(at), n) for at, n in enumerate(sizes) if n)
            self.order = np.concatenate(list(ids))
        self.building = time.perf_counter() - start
        tried = filter(None, (self.tune(factor, truth, recall) for factor in self.factors()))
        self.estimate, self.settings = min(tried, default=(np.inf, ""))

    def factors(self) -> tuple[float, ...]:
        """How many candidates are ranked for each neighbour."""
        return (
            (1.25, 1.5, 2, 3, 5, 8, 12) if self.recipe.components or self.recipe.fast_scan else (0,)
        )

    def search(self, settings: str, queries: Any) -> Any:
        faiss.ParameterSpace().set_index_parameters(self.index, settings)
        parts = np.array_split(queries, len(queries) // 20_000 + 1)
        return np.vstack([self.index.search(self.points[at], NEIGHBOURS + 1)[1] for at in parts])

    def tune(self, factor: float, truth: Truth, recall: float) -> tuple[float, str] | None:
        """The least effort that reaches the recall, after the time that it should take in all."""

        def settings(effort: int) -> str:
            own = f"nprobe={effort}" if self.recipe.lists else f"efSearch={effort}"
            return f"{own},k_factor_rf={factor}" if factor else own

        def suffices(effort: int) -> bool:
            return truth.in_lists(self.search(settings(effort), truth.sample)) >= recall

        # Too few candidates leave the recall short at any effort.
        if factor and not suffices(32):
            return None
        effort = next(filter(suffices, EFFORTS), None)
        if effort is None:
            return None
        runs = np.array_split(self.order, 20)
        timed = np.concatenate([run[: TIMED_QUERIES // len(runs)] for run in runs])
        start = time.perf_counter()
        self.search(settings(effort), timed)
        searching = (time.perf_counter() - start) * len(self.order) / len(timed)
        return self.building + searching, settings(effort)

    def run(self, truth: Truth) -> Row:
        start = time.perf_counter()
        lists = np.empty((len(self.order), NEIGHBOURS + 1), np.int64)
        lists[self.order] = self.search(self.settings, self.order)
        seconds = self.building + time.perf_counter() - start
        name = f"Faiss, {self.recipe.spelled(self.points)}, {self.settings}"
        return {"search": name, **figures(seconds, lists, truth)}


def search_with_faiss(points: Floats, truth: Truth, recall: float) -> Row:
    few = points[:SUBSAMPLE]
    their_truth = Truth(few)
    ranked = sorted(
        recipes(points.shape[1]),
        key=lambda one: FaissSearch(one, few, their_truth, recall).estimate,
    )
    # The order may change with the size, so the first few are all built in full.
    finalists = (FaissSearch(recipe, points, truth, recall) for recipe in ranked[:3])
    return min(finalists, key=lambda search: search.estimate).run(truth)


def descend(points: Floats, truth: Truth, width: int, trees: int, rounds: int) -> Row:
    start = time.perf_counter()
    index = NNDescent(points, n_neighbors=width, n_trees=trees, n_iters=rounds, random_state=0)
    seconds = time.perf_counter() - start
    name = f"PyNNDescent, n_neighbors={width}, n_trees={trees}, n_iters={rounds}"
    return {"search": name, **figures(seconds, index.neighbor_graph[0], truth)}


def search_with_descent(points: Floats, truth: Truth, recall: float) -> Row:
    # The lists grow only when more rounds no longer help.
    efforts = [(NEIGHBOURS + 1, rounds) for rounds in (1, 2, 3, 4, 6)]
    efforts += [(width, 6) for width in range(NEIGHBOURS + 3, 200, 2)]

    def least(own: Floats, known: Truth, trees: int, first: int) -> tuple[float, int, int, Row]:
        for at, (width, rounds) in enumerate(efforts[first:], first):
            if (row := descend(own, known, width, trees, rounds))["recall of lists"] >= recall:
                return row["seconds"], trees, at, row
        raise WrongAnswerError("PyNNDescent does not reach the recall")

    few = points[:SUBSAMPLE]
    their_truth = Truth(few)
    descend(few, their_truth, NEIGHBOURS + 1, 2, 1)  # It compiles.
    _, trees, at, row = min(least(few, their_truth, trees, 0) for trees in (2, 4, 8))
    return row if len(few) == len(points) else least(points, truth, trees, at)[3]


def measure(name: str, points: Floats, options: Any) -> Iterator[Row]:
    truth = Truth(points)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.npy")
        np.save(path, points)
        flags = "--recall", options.recall, "--device", "cpu"
        runs = [search_with_tgc(options.tgc, path, truth, *flags) for _ in range(3)]
    own = sorted(runs, key=lambda row: row["seconds"])[1]
    yield {"points": name, "search": "tgc", **own, "times tgc's": 1}
    for peer in search_with_faiss, search_with_descent:
        row = peer(points, truth, options.recall)
        yield {"points": name, **row, "times tgc's": row["seconds"] / own["seconds"]}


def main() -> None:
    parser = make_parser(
        __doc__,
        ("--tgc", str(TGC), "the program to measure"),
        ("--clouds", 1e6, "the points of that workload, or 0 to leave it out"),
        ("--recall", 0.95, "that every search must reach"),
    )
    parser.add_argument("files", nargs="*", type=Path)
    options = parser.parse_args()

    def rows() -> Iterator[Row]:
        for path in options.files:
            yield from measure(path.stem, np.load(path).astype(np.float32, "C"), options)
        if options.clouds:
            yield from measure("clouds", clouds(round(options.clouds)), options)

    publish(rows(), options.output)


if __name__ == "__main__":
    main()
