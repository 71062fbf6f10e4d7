"""The parts that follow tgc's own time as the problem or the machine grows."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from statistics import median

from report import Row, WrongAnswerError

from .run import BIN, Run, call

JOBS = 32


def doubling(most: int) -> list[int]:
    return sorted({most, *(2**power for power in range(most.bit_length()))})


def kernels(run: Run) -> list[Row]:
    """Each main kernel: the bytes that it moves, and its share of copy bandwidth"""
    return run.native("kernels")


def scaling(run: Run) -> Iterator[Row]:
    """Time and memory against edges"""
    for workload in ("moons", "blocks"):
        edges = 1e4 if run.quick else 1e5
        while edges <= run.most_edges:
            yield from run.native("scaling", "--workloads", workload, "--edges", edges)
            edges *= 10


def threads(run: Run) -> Iterator[Row]:
    """Time against threads"""
    setting = "workload", "edges", "labelled", "solver"
    times: dict[tuple[object, ...], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    # The counts take turns, so that a busy spell on the machine does not fall on one alone.
    for _, count in product(range(run.draws(5)), doubling(run.threads)):
        for row in run.native("cuts", "--peer-limit", 0, "--draws", 1, threads=count):
            times[tuple(row[name] for name in setting)][count].append(row["seconds"])
    for case, by_count in times.items():
        for count, runs in by_count.items():
            seconds = median(runs)
            figures = {"seconds": seconds, "speed-up": median(by_count[1]) / seconds}
            yield dict(zip(setting, case, strict=True)) | {"threads": count} | figures


def width(run: Run) -> list[Row]:
    """One iteration against the batch's width"""
    return run.native("iterations", "--lanes", "1,2,4,8,16")


def batch(run: Run) -> list[Row]:
    """64 cuts one by one and as a batch of width 8, and the time of a sweep over mu"""
    return run.native("batch", "--draws", 1, "--width", 8, "--nodes", run.nodes // 5)


def classes(run: Run) -> Iterator[Row]:
    """The multi-class cut against the number of classes"""
    for count in (2, 4, 8, 16, 32, 64):
        yield from run.native("multiclass", "--classes", count, "--nodes", run.nodes // 5)


def ranks(run: Run) -> Iterator[Row]:
    """A batch of exact cuts against MPI ranks, each with one thread"""
    labels = run.scratch / "labels.csv"
    graph = run.generate("blocks", run.nodes // 5, "--labels", labels, "--share", 0.2) / "edges.csv"
    jobs = run.scratch / "jobs.jsonl"
    job = {"command": "cut", "labels": labels.name}
    # Cuts that differ in mu alone would form a sweep, which stays on one rank.
    lines = (job | {"name": str(k), "mu": 0.01 + k / 1e4, "tol": k / 1e15} for k in range(JOBS))
    jobs.write_text("".join(json.dumps(line) + "\n" for line in lines))
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    first: tuple[float, list[bytes]] | None = None
    for count in doubling(run.threads):
        folder = run.scratch / f"ranks-{count}"
        launch = "mpirun", *as_root, "--mca", "btl", "self,vader", "--oversubscribe", "-np", count
        work = "batch", graph, "--jobs", jobs, "-o", folder, "--device", run.device
        start = time.perf_counter()
        call(*launch, BIN / "tgc", *work, "--threads", 1, "-q")
        seconds = time.perf_counter() - start
        results = [(folder / f"{k}.csv").read_bytes() for k in range(JOBS)]
        first = first or (seconds, results)
        if results != first[1]:
            raise WrongAnswerError(f"the results of {count} ranks differ from those of one")
        yield {"ranks": count, "jobs": JOBS, "seconds": seconds, "speed-up": first[0] / seconds}
