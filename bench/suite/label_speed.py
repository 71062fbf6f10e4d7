"""The parts that hold the default labelling to its targets."""

import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import mean, median

import numpy as np
from cluster_run import read_pairs
from report import Row, solve_seconds
from scipy import sparse

from .run import BIN, Run, call

CLASSES = 20
STAGES = ("folds", "near", "disagreement", "calibration", "mbo", "loose", "cut")


def labelled_files(run: Run, kind: str, nodes: int, *flags: object) -> Path:
    labels = run.scratch / kind / "labels.csv"
    return run.generate(kind, nodes, "--labels", labels, "--per-class", 20, *flags)


def peers_on_blocks(run: Run, nodes: int) -> Row:
    """A product is one `W @ Y` by SciPy, in float32, with a column for each class."""
    folder = labelled_files(run, "blocks", nodes, "--blocks", CLASSES, "--across", 0.2)
    low, high = read_pairs(folder / "edges.csv").T
    half = sparse.csr_matrix((np.ones(len(low), np.float32), (low, high)), (nodes, nodes))
    weights = (half + half.T).tocsr()
    columns = np.ones((nodes, CLASSES), np.float32)
    products = []
    for _ in range(5):
        start = time.perf_counter()
        weights.dot(columns)
        products.append(time.perf_counter() - start)
    model = import_module("sknetwork.classification").DiffusionClassifier()
    given = dict(read_pairs(folder / "labels.csv").tolist())
    start = time.perf_counter()
    found = model.fit_predict(weights, given)
    seconds = time.perf_counter() - start
    known, truth = read_pairs(folder / "truth.csv").T
    right = 100 * float(np.mean(found[known] == truth))
    return {"product, s": median(products), "peer, s": seconds, "peer right, %": right}


def over_baseline(run: Run, nodes: int) -> Row:
    """Both programs label the same files, and are timed from the graph in memory."""
    if run.baseline is None:
        return {}
    folder = labelled_files(run, "moons", nodes)
    report = folder / "report.json"
    seconds = []
    for program in (run.baseline, BIN / "tgc"):
        files = "--labels", folder / "labels.csv", "-o", folder / "result.csv", "--report", report
        where = "--device", run.device, "--threads", run.threads
        call(program, "label", folder / "edges.csv", *files, *where, "-q")
        seconds.append(solve_seconds(report))
    return {"baseline, s": seconds[0], "over baseline": seconds[0] / seconds[1]}


def label(run: Run) -> Iterator[Row]:
    """The default labelling against nodes, threads, classes and length"""
    unit = run.nodes

    def case(name: str, kind: str, nodes: int, *flags: object, threads: int | None = None) -> Row:
        size = "--workloads", f"label-{kind}", "--nodes", nodes, "--draws", run.draws(3)
        return {"case": name} | run.native("label", *size, *flags, threads=threads)[0]

    others = "product, s", "peer, s", "peer right, %", "baseline, s", "over baseline"
    blank: Row = dict.fromkeys(others, "")
    yield case("blocks", "blocks", 2 * unit) | blank | peers_on_blocks(run, 2 * unit)
    yield case("blocks, one thread", "blocks", 2 * unit, threads=1) | blank
    yield case("moons", "moons", unit) | blank | over_baseline(run, unit)
    yield case("moons, one thread", "moons", unit, threads=1) | blank
    yield case("moons, four times the nodes", "moons", 4 * unit) | blank
    for name, classes in (("few classes", CLASSES), ("many classes", 100 if run.quick else 1000)):
        yield case(name, "blocks", 2 * unit // 5, "--classes", classes, "--per-class", 5) | blank
    yield case("short path", "path", unit // 5) | blank
    yield case("long path", "path", 2 * unit) | blank
    largest = "--workloads", "label-blocks", "--edges", run.most_edges, "--draws", 1
    yield {"case": "largest blocks"} | run.native("label", *largest)[0] | blank


def stages(run: Run) -> Iterator[Row]:
    """The accuracy of the default labelling with each stage taken out"""
    if not run.folders("draws.csv"):
        return
    for stage in ("", *STAGES):
        method = f"auto-{stage}" if stage else "auto"
        flags = "--draws", run.draws(10), "--methods", f"{method},{method}+sizes"
        rows = run.native("accuracy", *flags)
        yield {
            "without": stage or "nothing",
            "right, %": mean(row[method] for row in rows),
            "with sizes, %": mean(row[f"{method}+sizes"] for row in rows),
        }
