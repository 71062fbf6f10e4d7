"""Scores `tgc cluster --method all-nodes` beside igraph's Leiden, by adjusted mutual information.

Each folder has edges.csv or edges.csv.gz, and truth.csv. FOLDER:B also tries the balance B. Both
programs get the largest component. Leiden maximises modularity, with igraph's two iterations; its
AMI and time are means over seeds. Times leave out reading. Needs igraph, pandas and scikit-learn.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
from clustering import TGC, read_graph
from report import Row, publish
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score


def score_case(case: str, draws: int, scratch: Path) -> Row:
    folder, _, balance = case.partition(":")
    weights, truth = read_graph(Path(folder), whole=False)
    known = truth.notna().to_numpy()
    upper = sparse.triu(weights).tocoo()
    graph, result, report = (scratch / name for name in ("g.csv", "c.csv", "r.json"))
    rows = pd.DataFrame({"source": upper.row, "target": upper.col, "weight": upper.data})
    rows.to_csv(graph, index=False)

    def ami(clusters: pd.Series) -> float:
        return float(adjusted_mutual_info_score(truth[known], clusters[known]))

    def run_tgc(*flags: str) -> float:
        command = [TGC, "cluster", graph, "-o", result, "--report", report, "-q", *flags]
        subprocess.run(list(map(str, command)), check=True)
        return ami(pd.read_csv(result, index_col="node").cluster.sort_index())

    row: Row = {"graph": Path(folder).name, "B": balance}
    row["tgc at B"] = run_tgc("--balance", balance) if balance else None
    row["tgc"] = run_tgc()
    facts = json.loads(report.read_text())
    row["default B"] = facts["options"]["balance"]
    row["seconds"] = facts["seconds"]["prepare"] + facts["seconds"]["solve"]

    peer = igraph.Graph(weights.shape[0], np.column_stack([upper.row, upper.col]))
    runs = []
    for draw in range(draws):
        random.seed(draw)
        start = time.perf_counter()
        found = peer.community_leiden("modularity", weights=upper.data)
        runs.append((time.perf_counter() - start, ami(pd.Series(found.membership))))
    seconds, score = np.mean(runs, axis=0)
    return row | {"Leiden": score, "Leiden's seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", metavar="FOLDER[:B]")
    parser.add_argument("--draws", type=int, default=3, help="Leiden's seeds")
    parser.add_argument("-o", "--output", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = (score_case(case, options.draws, Path(scratch)) for case in options.cases)
        publish(rows, options.output)


if __name__ == "__main__":
    main()
