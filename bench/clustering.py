"""Scores `tgc cluster` beside scikit-learn's spectral clustering, by adjusted mutual information.

Each folder has edges.csv and truth.csv. Both programs get the largest component, or with --whole
every node that has an edge, and k is the number of true classes there. Needs pandas and
scikit-learn.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from report import Row, publish
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import spectral_clustering
from sklearn.metrics import adjusted_mutual_info_score

TGC = Path(__file__).parent.parent / "build/bin/tgc"
VARIANTS = {
    "tgc": [],
    "`--regularisation 0`": ["--regularisation=0"],
    "`ratio-cut`": ["--method=ratio-cut"],
}


def read_graph(folder: Path, whole: bool) -> tuple[sparse.csr_matrix, pd.Series]:
    """The weights, and the class of each of their rows."""
    edges = pd.read_csv(min(folder.glob("edges.csv*")))
    ends, names = pd.factorize(pd.concat([edges.source, edges.target]), sort=True)
    entries = (edges.get("weight", np.ones(len(edges))), tuple(ends.reshape(2, -1)))
    upper = sparse.csr_matrix(entries, shape=(len(names), len(names)))
    weights = upper.maximum(upper.T)
    component = connected_components(weights)[1]
    kept = whole | (component == np.bincount(component).argmax())
    truth = pd.read_csv(folder / "truth.csv", index_col="node").label.reindex(names[kept])
    return weights[kept][:, kept], truth


def score_folder(folder: Path, options: argparse.Namespace, scratch: Path) -> Row:
    weights, truth = read_graph(folder, options.whole)
    known, parts = truth.notna().to_numpy(), truth.nunique()

    def ami(clusters: pd.Series) -> float:
        return float(adjusted_mutual_info_score(truth[known], clusters[known]))

    graph, result, report = (scratch / name for name in ("g.csv", "c.csv", "r.json"))
    upper = sparse.triu(weights).tocoo()
    rows = pd.DataFrame({"source": upper.row, "target": upper.col, "weight": upper.data})
    rows.to_csv(graph, index=False)
    row: Row = {"graph": folder.name, "k": parts}
    for name, flags in VARIANTS.items():
        command = [TGC, "cluster", graph, "-k", parts, "-o", result, "--report", report, "-q"]
        subprocess.run([*map(str, command), *flags], check=True)
        row[name] = ami(pd.read_csv(result, index_col="node").cluster.sort_index())
        if not flags:
            row["regularisation"] = json.loads(report.read_text())["options"]["regularisation"]
    if not options.no_peer:
        found = spectral_clustering(weights, n_clusters=parts, random_state=0)
        row["scikit-learn"] = ami(pd.Series(found))
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--whole", action="store_true", help="keep the small components")
    parser.add_argument("--no-peer", action="store_true", help="skip scikit-learn")
    parser.add_argument("-o", "--output", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = (score_folder(folder, options, Path(scratch)) for folder in options.folders)
        publish(rows, options.output)


if __name__ == "__main__":
    main()
