"""Writes what a release stores into a new folder, as `make.py PROGRAM FOLDER`.

The release's Python package must be the one that imports. A folder stands for files that users
hold, so it is never changed: a later release that has new formats adds its own.
"""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import tgc

JOBS = [
    {"name": "sweep", "command": "cut", "solver": "pdlp", "tol": 0.05, "mu": [0.02, 0.04]},
    {"name": "label", "command": "label"},
    {"name": "expand", "command": "expand", "balance": 0.5, "labels": "examples.csv"},
    {"name": "bound", "command": "bound"},
]
UNLABELLED_JOBS = [
    {"name": "cluster", "command": "cluster"},
    {"name": "spectrum", "command": "spectrum", "k": 2},
]
# Every kind of option enters a job's fingerprint.
TUNED_JOBS = [
    {"command": "cut", "positive": "0", "budget": 9, "balance": 0.25, "flows": "tuned/flows.csv"},
    {"command": "cut", "tol": 0, "max_iterations": 1e6, "start_result": "result.csv", "seed": 1},
    {"command": "label", "method": "spreading", "alpha": 0.5, "laplacian": "combinatorial"},
    {"command": "label", "method": "cut", "mu": 0.01, "holdout": 0.25, "spreadsheet_safe": True},
    {"command": "bound", "margins": [0.1, 0.2], "budgets": "3", "max_eigenvalues": 9, "delta": 0.1},
]
TUNED_UNLABELLED_JOBS = [
    {"command": "cluster", "k": 2, "regularisation": 0.5, "no_bound": True},
    {"command": "cluster", "cuts": "local", "balance": 0.5, "all_seeds": False, "save_every": 9},
    {"command": "spectrum", "k": 2, "laplacian": "combinatorial", "tol": 1e-7},
]


def write_tuned_batch(run):
    jobs = [{"labels": "labels.csv"} | job for job in TUNED_JOBS] + TUNED_UNLABELLED_JOBS
    lines = [json.dumps({"name": str(place)} | job) + "\n" for place, job in enumerate(jobs)]
    Path("tuned.jsonl").write_text("".join(lines))
    run("batch edges.csv --jobs tuned.jsonl -o tuned --merge sum --device cpu --seed 3")


def write_files(program):
    def run(line):
        return subprocess.run([program, *line.split(), "-q"], check=False).returncode

    run("generate moons --size 60 --neighbours 5 -o edges.csv --labels labels.csv --per-class 4")
    run("graph edges.csv -o graph.tgc")
    outputs = "-o result.csv --flows flows.csv --report cut.json"
    run(f"cut edges.csv --labels labels.csv --solver pdlp {outputs}")
    run("cluster edges.csv --cuts local -o clusters.csv --checkpoint clusters.checkpoint")

    Path("examples.csv").write_text("node,label\n0,chosen\n")
    jobs = [{"labels": "labels.csv"} | job for job in JOBS] + UNLABELLED_JOBS
    Path("jobs.jsonl").write_text("".join(json.dumps(job) + "\n" for job in jobs))
    run("batch edges.csv --jobs jobs.jsonl -o batch")
    write_tuned_batch(run)
    Path("sweep.jsonl").write_text(json.dumps(jobs[0]) + "\n")
    # With folders in its way the sweep's last job fails, which leaves its start behind.
    blocked = [
        Path("stopped", name, "taken") for name in ("sweep-0.04.csv", "sweep-0.04.csv.stale")
    ]
    for folder in blocked:
        folder.mkdir(parents=True)
    run("batch edges.csv --jobs sweep.jsonl -o stopped")
    for folder in blocked:
        shutil.rmtree(folder.parent)


def write_default_checkpoints(program):
    """The default took another way on a graph with very many clusters."""
    corners = [(0, 1), (1, 2), (0, 2), (2, 3)]
    rows = [f"{3 * k + a},{3 * k + b}\n" for k in range(180) for a, b in corners[: 4 - k % 2]]
    Path("triangles.csv").write_text("source,target\n" + "".join(rows))
    for graph in ("edges", "triangles"):
        for name, flags in (("default", []), ("all-seeds", ["--all-seeds"])):
            stem = f"{graph}-{name}"
            files = "--checkpoint", f"{stem}.checkpoint", "--report", f"{stem}.json"
            line = [program, "cluster", f"{graph}.csv", "-q", *files, *flags]
            subprocess.run(line, check=True, stdout=subprocess.DEVNULL)


def write_runs_on_points(program):
    """On a graph from the approximate search, which misses some neighbours of these points."""
    np.save("points.npy", np.random.default_rng(0).integers(0, 256, (900, 32), np.uint8))
    job = {"name": "spectrum", "command": "spectrum", "k": 2}
    Path("points.jsonl").write_text(json.dumps(job) + "\n")
    graph = "points.npy --format points --knn 2 --search approximate -q"
    for line in (
        f"batch {graph} --jobs points.jsonl -o points-batch",
        f"cluster {graph} --checkpoint points.checkpoint --report points.json",
    ):
        subprocess.run([program, *line.split()], check=True, stdout=subprocess.DEVNULL)


def write_pickles():
    graph = tgc.Graph("edges.csv")
    cut = tgc.cut(graph, "labels.csv", flows=True)
    points = np.random.default_rng(0).normal(size=(30, 2)) + 9 * np.eye(2)[np.arange(30) % 2]
    given = np.where(np.arange(30) < 4, np.arange(30) % 2, -1)
    objects = {
        "graph": graph,
        "cut": cut,
        "verdict": tgc.verify(graph, cut),
        "label": tgc.label(graph, "labels.csv"),
        "expand": tgc.expand(graph, {0: 1}, balance=0.5),
        "bound": tgc.bound(graph, "labels.csv"),
        "cluster": tgc.cluster(graph),
        "spectrum": tgc.spectrum(graph, 2),
        "classifier": tgc.GraphCutClassifier().fit(points, given),
        "all-nodes": tgc.AllNodesClustering().fit(points),
        "spectral": tgc.SpectralClustering(2).fit(points),
        "embedding": tgc.SpectralEmbedding(2).fit(points),
    }
    Path("objects.pickle").write_bytes(pickle.dumps(objects))


if __name__ == "__main__":
    released = Path(sys.argv[1]).resolve()
    Path(sys.argv[2]).mkdir()
    os.chdir(sys.argv[2])
    write_files(released)
    write_default_checkpoints(released)
    write_runs_on_points(released)
    write_pickles()
