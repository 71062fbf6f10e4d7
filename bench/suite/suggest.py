"""The parts that hold `tgc suggest` to its targets."""

import json
from collections.abc import Iterator, Mapping
from statistics import mean, median

from report import Row, cell, solve_seconds

from .beside_peers import with_classes
from .label_speed import CLASSES, labelled_files
from .run import Run, call

#: Their edges say little of their classes, so they serve only the runs with features.
FEATURE_GRAPHS = ("actor", "blogcatalog")
#: The points of accuracy to gain over uniform draws, by the number of rounds.
LEAST_GAINS = {3: 6, 10: 3}
#: The speed has its target from this size on.
LEAST_NODES = 1_000_000


def accuracy(run: Run) -> list[Row]:
    """Accuracy from suggested labels, beside uniform draws and GraphLearning's active learning"""
    folders = [path for path in with_classes(run, "draws.csv") if path.name not in FEATURE_GRAPHS]
    draws = "--draws", run.draws(10), "--uniform-draws", run.draws(30), "--peer-draws", run.draws(2)
    return run.script("suggestions.py", *folders, *draws, "--threads", run.threads)


def speed(run: Run) -> Iterator[Row]:
    """The time and memory of 100 suggestions, beside those of `label`"""
    for kind, flags in (("blocks", ("--blocks", CLASSES, "--across", 0.2)), ("moons", ())):
        folder = labelled_files(run, kind, 2 * run.nodes, *flags)
        report = folder / "report.json"
        files = folder / "edges.csv", "--labels", folder / "labels.csv", "-o", folder / "result.csv"
        where = "--device", run.device, "--threads", run.threads
        row: Row = {"workload": kind, "nodes": 2 * run.nodes}
        for command, *own in (["label"], ["suggest", "-n", "100"]):
            seconds = []
            for _ in range(run.draws(3)):
                call(run.tgc, command, *files, *own, *where, "--report", report, "-q")
                seconds.append(solve_seconds(report))
            row[f"{command}, s"] = median(seconds)
            row[f"{command}, peak MB"] = json.loads(report.read_text())["peak_memory_bytes"] / 1e6
        yield row


def verdicts(results: Mapping[str, list[Row]]) -> Iterator[Row]:
    def judged(title: str, workload: str, figure: float, met: bool) -> Row:
        row = {"target": f"suggest, {title}", "workload": workload, "figure": cell(figure)}
        return row | {"verdict": "met" if met else "missed"}

    for rounds, least in LEAST_GAINS.items():
        # The generated blocks only stand in for missing data, and have no target.
        real = (row for row in results.get("suggest", []) if row["graph"] != "blocks")
        rows = [row for row in real if row["rounds"] == rounds]
        if not rows:
            continue
        methods = [name for name in rows[0] if name not in ("graph", "rounds", "tgc")]
        leads = {name: mean(row["tgc"] - row[name] for row in rows) for name in methods}
        workload, gain = f"{rounds} rounds, mean of {len(rows)}", leads.pop("uniform")
        yield judged(f"points over uniform draws: at least {least}", workload, gain, gain >= least)
        lead, peer = min((lead, name) for name, lead in leads.items())
        yield judged(f"points over the best peer, {peer}: above 0", workload, lead, lead > 0)
    for row in results.get("suggest-speed", []):
        if row["nodes"] >= LEAST_NODES:
            ratio = row["suggest, s"] / row["label, s"]
            yield judged("time over label's: at most 3", row["workload"], ratio, ratio <= 3)
