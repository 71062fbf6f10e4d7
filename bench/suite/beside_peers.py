"""The parts that run tgc beside its peers."""

import statistics
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from report import Row, WrongAnswerError

from . import flow_peers, lp_peers
from .capped import timed
from .problem import Problem
from .run import Run

#: Peers are capped at these multiples of tgc's time, which are enough to judge the targets.
FLOW_CAP, PDLP_CAP, HIGHS_CAP = 40, 125, 30
LEAST_CAP = 5.0

EIGEN_GRAPHS = "fashion", "com-dblp"


def cuts(run: Run) -> list[Row]:
    """Time to a certified cut, beside Boykov-Kolmogorov"""
    return run.native("cuts", "--draws", run.draws(5))


def setting_of(row: Row) -> Row:
    return {name: row[name] for name in ("workload", "edges", "labelled")}


def time_flow_peer(peer: str, draws: list[Row], cap: float) -> Row:
    module, solve = flow_peers.PEERS[peer]
    times = []
    for draw in draws:
        problem = Problem.load(draw)
        seconds, positive = timed(module, partial(solve, problem), cap)
        if positive is None:
            return {"seconds": seconds, "capped": True}
        # Rounding to integer capacities may pick a cut that is slightly dearer.
        gap = problem.gap(problem.objective(positive), draw["optimum"])
        if not -1e-9 <= gap <= lp_peers.GAP:
            raise WrongAnswerError(f"{peer} is {gap:.2g} from the optimum on {draw['workload']}")
        times.append(seconds)
    return {"seconds": statistics.median(times), "capped": False}


def flows(run: Run) -> Iterator[Row]:
    """An exact cut, beside the max-flow solvers of PyPI"""
    problems = run.native("problems", "--draws", run.draws(3), "--folder", run.scratch)
    for setting, group in groupby(problems, setting_of):
        draws = list(group)
        own = statistics.median(draw["auto exact"] for draw in draws)
        for peer in flow_peers.PEERS:
            row = time_flow_peer(peer, draws, max(FLOW_CAP * own, LEAST_CAP))
            yield setting | {"tgc s": own, "peer": peer} | row | {"speed-up": row["seconds"] / own}


def lp(run: Run) -> Iterator[Row]:
    """The first-order solver, beside general LP solvers at the same certified gap"""
    peers = ("PDLP", lp_peers.time_pdlp, PDLP_CAP), ("HiGHS", lp_peers.time_highs, HIGHS_CAP)
    for draw in run.native("problems", "--draws", 1, "--folder", run.scratch):
        problem, own = Problem.load(draw), draw["pdlp 1e-4"]
        for peer, time_peer, multiple in peers:
            row = time_peer(problem, max(multiple * own, LEAST_CAP), run.threads)
            if not row["capped"] and row["gap"] > lp_peers.GAP:
                raise WrongAnswerError(f"{peer} ends at gap {row['gap']:.2g} on {draw['workload']}")
            row |= {"speed-up": row["seconds"] / own}
            yield setting_of(draw) | {"tgc s": own, "peer": peer} | row


def eigenpairs(run: Run) -> list[Row]:
    """Sixteen eigenpairs, beside ARPACK, LOBPCG, Spectra and PRIMME"""
    stored = [folder for folder in run.folders("edges.csv*") if folder.name in EIGEN_GRAPHS]
    graphs = [min(folder.glob("edges.csv*")) for folder in stored]
    graphs.append(run.generate("moons", run.nodes) / "edges.csv")
    return run.script("eigenpairs.py", *graphs, "--device", run.device, "--threads", run.threads)


def with_classes(run: Run, *files: str) -> list[Path]:
    """The data sets that have those files, or else planted blocks."""
    found = run.folders("edges.csv", "truth.csv", *files)
    return found or [run.generate("blocks", 2000, "--blocks", 5, "--degree", 10, "--across", 0.2)]


def labelling(run: Run) -> list[Row]:
    """Labelling from few labels, beside GraphLearning, scikit-learn and scikit-network"""
    return run.script("labelling.py", *with_classes(run, "draws.csv"), "--draws", run.draws(2))


def spectral(run: Run) -> list[Row]:
    """Spectral clustering (AMI), beside scikit-learn's"""
    # The peer factorises the Laplacian, which takes minutes on the larger graphs.
    small = [path for path in with_classes(run) if (path / "edges.csv").stat().st_size < 2e6]
    return run.script("clustering.py", *small)
