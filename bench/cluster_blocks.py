"""Measures one all-nodes clustering of label-blocks, and checks it against the planted blocks.

The seconds run from the graph in memory, and the command's include reading CSV. Memory is the
host's. ARI is the adjusted Rand index. Needs only NumPy and SciPy.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from cluster_run import Integers, cluster, read_pairs
from report import TGC, Row, make_parser, publish

DEGREE = 20
LABEL_BLOCKS = "--blocks", 20, "--degree", DEGREE, "--across", 0.2


def adjusted_rand(first: Integers, second: Integers) -> float:
    """Of two numberings from 0, one of which has both joined and parted pairs."""

    def joined_pairs(groups: Integers) -> float:
        sizes = np.unique(groups, return_counts=True)[1]
        return float((sizes * (sizes - 1)).sum() / 2)

    in_first, in_second = joined_pairs(first), joined_pairs(second)
    in_both = joined_pairs(first.astype(np.int64) * (int(second.max()) + 1) + second)
    by_chance = in_first * in_second / (len(first) * (len(first) - 1) / 2)
    return (in_both - by_chance) / ((in_first + in_second) / 2 - by_chance)


def measure(options: argparse.Namespace, folder: Path) -> Row:
    edges, truth = folder / "edges.csv", folder / "truth.csv"
    shape = "--size", round(2 * options.edges / DEGREE), *LABEL_BLOCKS
    command = options.tgc, "generate", "blocks", *shape, "-o", edges, "--truth", truth, "-q"
    subprocess.run(list(map(str, command)), check=True)
    # Nothing is read before this, since a child's peak memory starts from this process's.
    found = cluster(options.tgc, edges, "--device", options.device, "--threads", options.threads)
    tails, heads = read_pairs(edges).T
    found.check(tails, heads)
    nodes, blocks = read_pairs(truth).T
    return {
        "workload": "label-blocks",
        "nodes": len(found.nodes),
        "edges": len(tails),
        **found.figures,
        "clusters": len(np.unique(found.clusters)),
        "ARI": adjusted_rand(blocks[np.argsort(nodes)][found.nodes], found.clusters),
    }


def main() -> None:
    parser = make_parser(
        __doc__,
        ("--tgc", str(TGC), "the program to measure"),
        ("--edges", 1e8, "to draw; a few are repeats"),
        ("--device", "cpu", "cpu or cuda"),
        ("--threads", len(os.sched_getaffinity(0)), "for tgc"),
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        publish([measure(options, Path(folder))], options.output)


if __name__ == "__main__":
    main()
