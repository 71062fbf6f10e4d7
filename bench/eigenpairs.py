"""Times `tgc spectrum` beside ARPACK, SciPy's LOBPCG with PyAMG, Spectra and PRIMME.

`./dev eigenpairs [ARGS]` installs the peers, builds and runs this. By hand: install Debian's
libspectra-dev and PyPI's scipy, pyamg and primme, and build with -DTGC_BENCH=ON.

Each solver gets the graph as tgc reads it, and is timed from there to the smallest eigenvectors of
the normalized Laplacian in memory, all set-up included. Each must bring its residuals under the
tolerance times the largest wanted eigenvalue, which the peers are told. Every answer is rechecked.
"""

import argparse
import json
import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from eigen_peers import read_weights
from recheck import ROUNDING, Vectors, normalize, recheck
from report import Row, WrongAnswerError, make_parser, publish, solve_seconds
from scipy import sparse

HERE = Path(__file__).resolve().parent


@dataclass
class Problem:
    """One graph, with what tgc found."""

    path: Path
    folder: Path
    matrix: sparse.csr_array
    values: Vectors
    target: float
    """The largest residual allowed."""

    def check(self, vectors: Vectors) -> float:
        return recheck(self.matrix, vectors, self.values, self.target)


def time_tgc(
    args: argparse.Namespace, path: Path, folder: Path, solver: str
) -> tuple[Problem, float, float, str]:
    """The problem, tgc's median seconds, its largest residual over the target, and what ran."""
    matrix = normalize(read_weights(folder))[0]
    command = [args.bin / "tgc", "spectrum", path, "-k", str(args.k), "--tol", str(args.tol), "-q"]
    command += ["--device", args.device, "--solver", solver, "--vectors", folder / "tgc.npy"]
    command += ["-o", folder / "tgc.csv", "--report", folder / "tgc.json"]
    times = []
    for _ in range(args.runs):
        subprocess.run(command, check=True)
        times.append(solve_seconds(folder / "tgc.json"))
        values = np.loadtxt(folder / "tgc.csv", delimiter=",", skiprows=1, usecols=1, ndmin=1)
        problem = Problem(path, folder, matrix, values, max(args.tol * values[-1], ROUNDING))
        residual = problem.check(np.load(folder / "tgc.npy"))
    ran = json.loads((folder / "tgc.json").read_text())["solver"]
    return problem, statistics.median(times), residual, ran


def outcome(
    seconds: float | None, own: float, residual: float | str | None, capped: bool = False
) -> Row:
    return {
        "seconds": seconds,
        "capped": capped,
        "over tgc's": seconds and seconds / own,
        "residual over its target": residual,
    }


def time_peer(args: argparse.Namespace, problem: Problem, peer: str, own: float) -> Row:
    """The peer's median seconds, their ratio to tgc's `own`, and its recheck."""
    multiple = args.arpack_cap if peer == "arpack" else args.peer_cap
    cap = math.ceil(min(max(multiple * own, args.least_cap), args.most_cap))
    basis = args.k + args.spare if peer == "lobpcg" else args.basis or 3 * args.k
    command = [sys.executable, HERE / "eigen_peers.py", peer]
    if peer == "spectra":
        command = [args.bin / "tgc-spectra", problem.path]
    settings = problem.folder, args.k, min(basis, problem.matrix.shape[0]), problem.target, cap
    times = []
    for _ in range(args.runs):
        child = subprocess.run(
            [str(word) for word in (*command, *settings)], capture_output=True, text=True
        )
        if child.returncode == -signal.SIGALRM:
            return outcome(cap, own, None, capped=True)
        if child.returncode != 0:
            cause = (child.stderr.strip() or f"exit {child.returncode}").splitlines()[-1]
            return outcome(None, own, f"failed: {cause}")
        times.append(float(child.stdout.split()[-1]))
        try:
            residual = problem.check(np.fromfile(problem.folder / "vectors").reshape(args.k, -1).T)
        except WrongAnswerError as error:
            return outcome(None, own, f"wrong after {times[-1]:.3g} s: {error}")
    return outcome(statistics.median(times), own, residual)


def parse_arguments() -> argparse.Namespace:
    """The command line."""
    parser = make_parser(
        __doc__,
        ("--nodes", 100_000, "of the generated graph"),
        ("-k", 16, "eigenpairs"),
        ("--tol", 1e-6, "residuals, as a share of the largest wanted eigenvalue"),
        ("--threads", os.cpu_count() or 1, "for every solver"),
        ("--runs", 1, "times are medians of this many; a capped run is not repeated"),
        ("--basis", 0, "Lanczos vectors of ARPACK and Spectra; 0 is 3 k"),
        ("--spare", 4, "vectors beyond k of SciPy's LOBPCG"),
        ("--arpack-cap", 5.0, "as a multiple of tgc's time"),
        ("--peer-cap", 2.0, "the same for the other peers"),
        ("--least-cap", 15.0, "no cap is under this many seconds"),
        ("--most-cap", 120.0, "no cap is over this many seconds"),
    )
    parser.add_argument("graphs", nargs="*", type=Path, help="edge files; default: generated moons")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build/bin")
    parser.add_argument("--device", default="cpu", help="for tgc")
    parser.add_argument(
        "--solvers",
        nargs="*",
        choices=["lanczos", "lobpcg"],
        default=[],
        help="tgc's own, to time beside the one that auto chooses",
    )
    peers = ["arpack", "lobpcg", "spectra", "primme"]
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    args = parser.parse_args()
    if min(args.k, args.runs, args.threads, args.least_cap, args.most_cap) < 1:
        parser.error("-k, --runs, --threads, --least-cap and --most-cap must be at least 1")
    return args


def measure(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    graphs = args.graphs or [folder / "moons.csv"]
    if not args.graphs:
        generate = ["generate", "moons", "--size", str(args.nodes), "-q", "-o", graphs[0]]
        subprocess.run([args.bin / "tgc", *generate], check=True)
    for path in graphs:
        stem = path.name.split(".")[0]
        name = path.resolve().parent.name if stem == "edges" else stem
        subprocess.run([args.bin / "tgc-spectra", path, folder], check=True)
        problem, own, residual, chosen = time_tgc(args, path, folder, "auto")
        yield {"graph": name, "solver": f"tgc auto: {chosen}"} | outcome(own, own, residual)
        for solver in args.solvers:
            if solver != chosen:
                _, seconds, residual, _ = time_tgc(args, path, folder, solver)
                yield {"graph": name, "solver": f"tgc {solver}"} | outcome(seconds, own, residual)
        for peer in args.peers:
            yield {"graph": name, "solver": peer} | time_peer(args, problem, peer, own)


def main() -> None:
    args = parse_arguments()
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = str(args.threads)
    print(f"{args.k} eigenpairs at {args.tol}; threads: {args.threads}; runs: {args.runs}\n")
    with tempfile.TemporaryDirectory() as scratch:
        publish(measure(args, Path(scratch)), args.output)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError, WrongAnswerError) as failure:
        sys.exit(f"eigenpairs: tgc's run failed: {failure}")
