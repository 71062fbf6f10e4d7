"""Times `tgc spectrum` beside CuPy's `eigsh` on generated moons. It needs NumPy, SciPy and CuPy.

Each solver is timed from the graph in host memory to the smallest eigenvectors of the normalized
Laplacian in host memory. Each must bring its residuals under the tolerance times the largest wanted
eigenvalue, which the peer is told. Both answers are rechecked.

CuPy first solves a small graph, untimed, to compile its kernels and load its libraries. tgc's time
includes loading its own.
"""

import argparse
import json
import math
import multiprocessing
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from recheck import ROUNDING, Vectors, normalize, recheck
from report import Row, WrongAnswerError, make_parser, publish, solve_seconds
from scipy import sparse


def by_cupy(weights: sparse.csr_array, count: int, basis: int, target: float) -> Vectors:
    """CuPy's tolerance is absolute, and bounds the norm of the residuals."""
    import cupy
    from cupyx.scipy.sparse import csr_matrix
    from cupyx.scipy.sparse.linalg import eigsh

    parts = weights.data, weights.indices, weights.indptr
    matrix = csr_matrix(tuple(map(cupy.asarray, parts)), shape=weights.shape)
    roots = cupy.sqrt(matrix @ cupy.ones(weights.shape[0]))
    matrix.data /= roots[matrix.tocoo().row] * roots[matrix.indices]
    cupy.random.seed(0)
    return np.asarray(cupy.asnumpy(eigsh(matrix, count, which="LA", ncv=basis, tol=target)[1]))


def read_weights(path: Path) -> sparse.csr_array:
    """With 32-bit indices, which suit cuSPARSE best."""
    weights = sparse.csr_array(sparse.load_npz(path), dtype=np.float64)
    weights.indices = weights.indices.astype(np.int32)
    weights.indptr = weights.indptr.astype(np.int32)
    return weights


def run_peer(folder: Path, count: int, basis: int, target: float, cap: int) -> None:
    """Runs in a process of its own, which SIGALRM ends after the cap."""
    by_cupy(read_weights(folder / "small.npz"), count, basis, 1e-8)
    weights = read_weights(folder / "large.npz")
    signal.alarm(cap)
    start = time.perf_counter()
    vectors = by_cupy(weights, count, basis, target)
    seconds = time.perf_counter() - start
    signal.alarm(0)
    np.savez(folder / "peer.npz", vectors=vectors, seconds=seconds)


def measure(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    """One row. A capped peer is given the cap as its time, and has no residual."""

    def tgc(*words: object) -> None:
        subprocess.run([args.tgc, *map(str, words), "-q"], cwd=folder, check=True)

    basis = args.basis or 3 * args.k
    for name, nodes in [("small", 40 * basis), ("large", args.nodes)]:
        tgc("generate", "moons", "--size", nodes, "-o", f"{name}.csv")
        tgc("graph", f"{name}.csv", "-o", f"{name}.npz")
    outputs = "-o", "values.csv", "--vectors", "tgc.npy", "--report", "tgc.json"
    request = "-k", args.k, "--tol", args.tol, "--solver", args.solver, "--device", args.device
    tgc("spectrum", "large.csv", *request, *outputs)
    seconds = solve_seconds(folder / "tgc.json")
    report = json.loads((folder / "tgc.json").read_text())
    values = np.array(report["eigenvalues"])
    target = max(args.tol * float(values[-1]), ROUNDING)
    matrix = normalize(read_weights(folder / "large.npz"))[0]
    residual = recheck(matrix, np.load(folder / "tgc.npy"), values, target)
    print(f"tgc passed its recheck, and took {seconds:.3g} s\n", flush=True)

    cap = math.ceil(min(max(4 * seconds, args.least_cap), args.most_cap))
    peer = multiprocessing.get_context("spawn").Process(
        target=run_peer, args=(folder, args.k, basis, target, cap)
    )
    peer.start()
    peer.join()
    peer_seconds, peer_residual = float(cap), None
    if peer.exitcode == 0:
        with np.load(folder / "peer.npz") as answer:
            peer_seconds = float(answer["seconds"])
            peer_residual = recheck(matrix, answer["vectors"], values, target)
    elif peer.exitcode != -signal.SIGALRM:
        raise ChildProcessError(f"CuPy's run ended with {peer.exitcode}")
    yield {
        "workload": "moons",
        "nodes": matrix.shape[0],
        "solver": report["solver"],
        "seconds": seconds,
        "residual / target": residual,
        "CuPy seconds": peer_seconds,
        "CuPy capped": int(peer_residual is None),
        "CuPy residual / target": peer_residual,
        "speed-up": peer_seconds / seconds,
    }


def parse_arguments() -> argparse.Namespace:
    """The command line."""
    parser = make_parser(
        __doc__,
        ("--tgc", "tgc", "the program: a name on the PATH, or an absolute path"),
        ("--device", "cuda", "for tgc"),
        ("--solver", "lanczos", "tgc's: auto, lanczos or lobpcg"),
        ("--nodes", 1_000_000, "of the generated graph"),
        ("-k", 16, "eigenpairs"),
        ("--tol", 1e-6, "residuals, as a share of the largest wanted eigenvalue"),
        ("--basis", 0, "CuPy's Lanczos vectors; 0 is 3 k"),
        ("--least-cap", 15.0, "CuPy gets 4 times tgc's seconds, but at least this many"),
        ("--most-cap", 60.0, "and at most this many"),
    )
    args = parser.parse_args()
    if min(args.k, args.least_cap, args.most_cap) < 1:
        parser.error("-k, --least-cap and --most-cap must be at least 1")
    return args


def main() -> None:
    """Prints the row, and saves it."""
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        publish(measure(args, Path(scratch)), args.output)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError, WrongAnswerError) as failure:
        sys.exit(f"gpu_eigenpairs: {failure}")
