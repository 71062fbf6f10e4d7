"""Judges all-nodes clustering, from the rows of the parts that ran."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from statistics import mean

from gpu_targets import LEAST_ARI
from report import Row, cell

#: tgc's constants were chosen on these graphs, so its lead is judged on the others.
TUNING_GRAPHS = (
    "football",
    "email-eu-core",
    "polblogs",
    "cora",
    "usps",
    "citeseer",
    "amazon-photo",
)
#: The mean AMI has its target on these.
FIVE_GRAPHS = "football", "email-eu-core", "polblogs", "cora", "usps"
#: The generated graph that stands in for missing data. It has no target.
STAND_IN = "blocks"
#: Graphs of fewer nodes are judged by their total time.
SMALL_NODES = 40_000
#: The graphs of a quick run have fewer edges, and their times have no target.
LEAST_EDGES = 500_000
#: For ten times the edges. It allows twice the time for each, as a graph leaves the caches.
MOST_GROWTH = 20
SCALE_EDGES = 1e8


def judged(title: str, workload: str, figure: str, verdict: str) -> Row:
    row = {"target": f"all-nodes, {title}", "workload": workload}
    return row | {"figure": figure, "verdict": verdict}


def at_least(title: str, workload: str, figure: float, least: float) -> Row:
    verdict = "met" if figure >= least else "missed"
    return judged(f"{title}: at least {least:g}", workload, cell(figure), verdict)


def at_most(title: str, workload: str, figure: float, most: float, capped: bool = False) -> Row:
    """Over a capped peer's time, the figure is only an upper bound."""
    verdict = "met" if figure <= most else "undecided" if capped else "missed"
    shown = f"under {cell(figure)}" if capped else cell(figure)
    return judged(f"{title}: at most {most:g}", workload, shown, verdict)


def accuracy_verdicts(rows: list[Row]) -> Iterator[Row]:
    rows = [row for row in rows if row["graph"] != STAND_IN]
    five = {row["graph"]: row["tgc"] for row in rows if row["graph"] in FIVE_GRAPHS}
    if len(five) == len(FIVE_GRAPHS):
        yield at_least("mean AMI", ", ".join(FIVE_GRAPHS), mean(five.values()), 0.72)
    if others := [row for row in rows if row["graph"] not in TUNING_GRAPHS]:
        title, workload = "AMI over Leiden's", f"mean of {len(others)} not used in tuning"
        if any(row["Leiden"] is None for row in others):
            yield judged(title, workload, "Leiden was capped", "undecided")
        else:
            yield at_least(title, workload, mean(r["tgc"] - r["Leiden"] for r in others), 0.02)
    if small := [row for row in rows if row["nodes"] < SMALL_NODES]:
        ratio = sum(row["tgc, s"] for row in small) / sum(row["Leiden, s"] for row in small)
        workload = f"total of {len(small)} under {SMALL_NODES:,} nodes"
        capped = any(row["Leiden"] is None for row in small)
        yield at_most("time over Leiden's", workload, ratio, 3, capped)


def speed_verdicts(graph: str, by_method: dict[str, Row]) -> Iterator[Row]:
    own = by_method["tgc"]
    for peer, most in (("Leiden", 1), ("ParallelLeiden", 2)):
        ratio = own["seconds"] / by_method[peer]["seconds"]
        yield at_most(f"time over {peer}'s", graph, ratio, most, by_method[peer]["capped"])
    yield at_least("share in device plans", graph, own["device share"], 0.8)
    if one := by_method.get("tgc, one thread"):
        gain = one["seconds"] / by_method.get("tgc, two threads", own)["seconds"]
        yield at_least("two threads' speed over one's", graph, gain, 1.6)


def cliff_verdict(row: Row) -> Row:
    title = "time over that for a tenth of the edges"
    if row["tgc capped"]:
        return judged(title, row["shape"], "tgc was capped", "missed")
    return at_most(title, row["shape"], row["tgc ratio"], MOST_GROWTH)


def verdicts(results: Mapping[str, list[Row]]) -> Iterator[Row]:
    def large(part: str, edges: float = LEAST_EDGES) -> list[Row]:
        return [row for row in results.get(part, []) if row["edges"] >= edges]

    yield from accuracy_verdicts(results.get("all-nodes", []))
    for graph, rows in groupby(large("all-nodes-speed"), lambda row: row["graph"]):
        yield from speed_verdicts(graph, {row["method"]: row for row in rows})
    yield from map(cliff_verdict, large("all-nodes-cliffs"))
    for row in large("all-nodes-scale", 0.9 * SCALE_EDGES):  # Some of the drawn edges are repeats.
        workload = f"{row['workload']}, {row['edges']:.0e} edges"
        yield at_most("peak GB", workload, row["peak GB"], 12)
        yield at_least("ARI with the planted blocks", workload, row["ARI"], LEAST_ARI)
