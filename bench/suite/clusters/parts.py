"""The parts that hold all-nodes clustering to its targets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from cluster_blocks import LABEL_BLOCKS
from report import Row, WrongAnswerError

from ..run import Run
from .graph import Graph
from .peers import PEERS
from .shapes import SHAPES
from .targets import SCALE_EDGES, STAND_IN
from .trials import Trials, try_peer, try_peers, try_tgc

METHODS = "tgc", "no cuts", *PEERS
LARGE_GRAPHS = "com-dblp", "fashion"
#: Seconds for a shape, which has two million edges at most. A cliff would take hours.
CLIFF_CAP = 30.0


def data_sets(run: Run) -> list[Path]:
    """Those with classes, as far as `--graphs` names them."""
    named = run.features.graphs
    return [f for f in run.folders("edges.csv*", "truth.csv") if not named or f.name in named]


def accuracy(run: Run) -> Iterator[Row]:
    """All-nodes clustering (AMI), with and without its cuts, beside its peers"""
    folders = {folder.name: folder for folder in data_sets(run)}
    if not folders:
        folders[STAND_IN] = run.generate("blocks", 2000, *LABEL_BLOCKS)
    for name, folder in folders.items():
        graph = Graph.largest_component(folder, run.scratch)
        own = try_tgc(run, graph)
        tried = {"tgc": own, "no cuts": try_tgc(run, graph, "--cuts", "none")}
        tried |= try_peers(run, graph, own)
        yield {
            "graph": name,
            "nodes": graph.nodes,
            **{method: trials.ami(graph) for method, trials in tried.items()},
            **{f"{method}, clusters": trials.clusters() for method, trials in tried.items()},
            **{f"{method}, s": trials.seconds for method, trials in tried.items()},
            "command, s": own.figures["command, s"],
            "capped peers": ", ".join(method for method, trials in tried.items() if trials.capped),
        }


def speed_rows(run: Run, name: str, graph: Graph) -> Iterator[Row]:
    def row(method: str, trials: Trials) -> Row:
        return {
            "graph": name,
            "edges": graph.edges,
            "method": method,
            "runs": len(trials.answers),
            "seconds": trials.seconds,
            "capped": trials.capped,
            "over tgc's": trials.seconds / own.seconds,
            "command, s": trials.figures.get("command, s"),
            "device share": trials.figures.get("device share"),
            "clusters": trials.clusters(),
            "first AMI": trials.ami(graph, seeds=1),
        }

    own = try_tgc(run, graph)
    yield row("tgc", own)
    for threads, method in ((2, "tgc, two threads"), (1, "tgc, one thread")):
        if threads < run.threads:
            fewer = try_tgc(replace(run, threads=threads), graph)
            if not all(map(np.array_equal, own.answers, fewer.answers)):
                raise WrongAnswerError(f"tgc's clusters of {name} depend on the threads")
            yield row(method, fewer)
    for peer, trials in try_peers(run, graph, own).items():
        yield row(peer, trials)


def speed(run: Run) -> Iterator[Row]:
    """The time of all-nodes clustering on large graphs, beside its peers and on one thread"""
    for folder in data_sets(run):
        if folder.name in LARGE_GRAPHS:
            yield from speed_rows(run, folder.name, Graph.whole(folder))
    if not run.features.graphs:
        blocks = run.generate("blocks", 2 * run.nodes, *LABEL_BLOCKS)
        yield from speed_rows(run, "label-blocks", Graph.whole(blocks))


def cliffs(run: Run) -> Iterator[Row]:
    """All-nodes clustering of awkward shapes at two sizes, beside igraph's Leiden"""
    for name, shape in SHAPES.items():
        sizes: list[dict[str, Trials]] = []
        for edges in (run.nodes // 5, 2 * run.nodes):
            graph = Graph.shuffled(*shape(edges), run.scratch)
            own = try_tgc(run, graph, cap=CLIFF_CAP)
            sizes.append({"tgc": own, "Leiden": try_peer(run, graph, "Leiden", CLIFF_CAP)})
        smaller, larger = sizes
        row: Row = {"shape": name, "nodes": graph.nodes, "edges": graph.edges}
        for method, large in larger.items():
            small = smaller[method]
            row[f"{method}, a tenth, s"] = small.seconds
            row[f"{method}, s"] = large.seconds
            row[f"{method} ratio"] = None if small.capped else large.seconds / small.seconds
            row[f"{method} capped"] = small.capped or large.capped
            row[f"{method}, clusters"] = large.clusters()
        yield row | {"command, s": own.figures.get("command, s")}


def scale(run: Run) -> list[Row]:
    """The time and memory of one all-nodes clustering of the largest blocks"""
    where = "--tgc", run.tgc, "--device", run.device, "--threads", run.threads
    return run.script("cluster_blocks.py", "--edges", min(run.most_edges, SCALE_EDGES), *where)
