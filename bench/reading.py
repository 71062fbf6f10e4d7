"""Times reading a graph with tgc and with pandas and SciPy, as a Markdown table.

The graph is `tgc generate blocks` with its rows shuffled. Each run is a process of its own on a
cached file, and the best of --repeats counts. Needs pandas and SciPy. With pyarrow, it also times
the same rows as Parquet, written with pyarrow's defaults.
"""

import argparse
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from report import TGC

# Symmetric compressed rows, with pairs merged by max. It spares pandas the work of numbering the
# ids, which are 0 to n - 1 here, and the clock starts after the imports.
PEER = """
import json, resource, sys, time
import numpy as np, pandas as pd
from scipy import sparse
start = time.perf_counter()
rows = pd.read_csv(sys.argv[1], engine=sys.argv[2], dtype={"source": "int32", "target": "int32"})
ends = rows.source.to_numpy(), rows.target.to_numpy()
nodes = max(end.max() for end in ends) + 1
weights = rows.weight.to_numpy() if "weight" in rows else np.ones(len(rows), bool)
half = sparse.csr_array((weights, ends), shape=(nodes, nodes))
del rows, ends, weights
graph = half.maximum(half.T)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
print(json.dumps([seconds, peak, (graph.nnz - int(np.count_nonzero(graph.diagonal()))) // 2]))
"""

# In a process of its own, since a child inherits its parent's peak of memory.
TO_PARQUET = """
import sys
from pyarrow import csv, parquet
parquet.write_table(csv.read_csv(sys.argv[1]), sys.argv[2])
"""

Run = tuple[float, float, int]  # Seconds, peak bytes, edges.


def output_of(*command: object) -> str:
    """Runs the command."""
    return subprocess.run(
        [*map(str, command)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def make_csv(path: Path, edges: int, weighted: bool, text_ids: bool) -> None:
    """Writes a graph of mean degree 20, unless it is there."""
    if path.exists():
        return
    weight = ' "," (int(rand() * 9999) + 1) / 10000' if weighted else ""
    ids = '"user_" $1 ",user_" $2' if text_ids else "$0"
    script = f"""set -o pipefail; echo source,target{",weight" * weighted} > "$1"
        "$0" generate blocks --size {edges // 10} --degree 20 -q | tail -n +2 |
        shuf | awk -F, '{{ print {ids}{weight} }}' >> "$1" """
    output_of("bash", "-c", script, TGC, path)


def run_tgc(path: Path) -> Run:
    """The phase `read` ends with a checked graph in memory."""
    report = path.with_name("report.json")
    output_of(TGC, "info", path, "--report", report, "-q")
    found = json.loads(report.read_text())
    return found["seconds"]["read"], found["peak_memory_bytes"], found["input"]["edges"]


def run_peer(path: Path, engine: str) -> Run:
    """One of pandas' parsers, then SciPy."""
    seconds, peak, edges = json.loads(output_of(sys.executable, "-c", PEER, path, engine))
    return seconds, peak, edges


def measure(folder: Path, options: argparse.Namespace) -> None:
    """Prints the table."""
    stem = f"{options.edges}{'-weighted' * options.weighted}{'-text' * options.text_ids}"
    csv, tenth = folder / f"{stem}.csv", folder / f"{stem}-tenth.csv"
    make_csv(csv, options.edges, options.weighted, options.text_ids)
    make_csv(tenth, options.edges // 10, options.weighted, options.text_ids)
    files = [csv.with_suffix(f".{ending}") for ending in options.formats]
    for path in files:
        if not path.exists():
            output_of(TGC, "graph", csv, "-o", path, "-q")

    has_pyarrow = importlib.util.find_spec("pyarrow") is not None
    parquet = folder / f"{stem}-shuffled.parquet"
    if has_pyarrow and not parquet.exists():
        output_of(sys.executable, "-c", TO_PARQUET, csv, parquet)

    runs: dict[str, list[Run]] = {}
    engines = [] if options.no_peer or options.text_ids else ["c", *["pyarrow"] * has_pyarrow]
    for _ in range(options.repeats):
        runs.setdefault("tgc, CSV", []).append(run_tgc(csv))
        runs.setdefault("tgc, CSV of a tenth the size", []).append(run_tgc(tenth))
        if has_pyarrow:
            runs.setdefault("tgc, Parquet", []).append(run_tgc(parquet))
        for ending, path in zip(options.formats, files, strict=True):
            runs.setdefault(f"tgc, `.{ending}`", []).append(run_tgc(path))
        for engine in engines:
            runs.setdefault(f"pandas ({engine}) and SciPy", []).append(run_peer(csv, engine))

    print("| Reader | Edges | Seconds | Against tgc's CSV | Peak MB |\n|---|---|---|---|---|")
    base = min(runs["tgc, CSV"])[0] if runs else 0
    for name, found in runs.items():
        seconds, peak, edges = min(found)
        ratio = f"{seconds / base:.1f}" if seconds >= base else f"1 / {base / seconds:.1f}"
        print(f"| {name} | {edges:,} | {seconds:.3f} | {ratio} | {peak / 1e6:.0f} |")


def main() -> None:
    """Parses the arguments."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=20_000_000)
    parser.add_argument("--weighted", action="store_true")
    parser.add_argument("--text-ids", action="store_true", help="ids such as user_7; no peers")
    parser.add_argument("--formats", nargs="*", default=["tgc"], help="endings to convert to")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true", help="skip pandas and SciPy")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the files for the next run")
    options = parser.parse_args()
    os.environ.setdefault("TGC_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.keep or Path(scratch), options)


if __name__ == "__main__":
    main()
