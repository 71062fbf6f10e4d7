"""Judges the CPU targets from the rows of the parts that ran. gpu_targets.py has the GPU's."""

from collections.abc import Iterator, Mapping

from report import Row, cell

from . import suggest
from .clusters import targets as clusters
from .features import targets as features

#: A workload under this many edges fits a core's cache, and has no target.
LEAST_EDGES = 500_000

#: Time for each edge rises as a graph leaves the caches. More than this is not linear.
LINEAR = 2.0


def at_least(title: str, row: Row, column: str, least: float) -> Row:
    """Against a capped peer, a speed-up is only a lower bound."""
    capped = row.get("capped") or row.get("BK capped")
    figure = row[column]
    labelled = f", {100 * row['labelled']:g}%" if "labelled" in row else ""
    return {
        "target": f"{title}: at least {least:g}",
        "workload": row["workload"] + labelled,
        "figure": f"over {cell(figure)}" if capped else cell(figure),
        "verdict": "met" if figure >= least else "undecided" if capped else "missed",
    }


def linear(rows: list[Row], workload: str, column: str) -> Iterator[Row]:
    sizes = [row for row in rows if row["workload"] == workload][-2:]
    if len(sizes) == 2:
        smaller, larger = (row[column] / row["edges"] for row in sizes)
        yield {
            "target": f"{column} for each edge, over the last tenfold growth: at most {LINEAR:g}",
            "workload": f"{workload}, {sizes[1]['edges']:.0e} edges",
            "figure": cell(larger / smaller),
            "verdict": "met" if larger <= LINEAR * smaller else "missed",
        }


def label_verdicts(rows: list[Row]) -> Iterator[Row]:
    case = {row["case"]: row for row in rows}
    if not case or case["moons"]["edges"] < LEAST_EDGES:
        return

    def ratio(column: str, upper: str, lower: str) -> float:
        return float(case[upper][column] / case[lower][column])

    def judged(title: str, name: str, figure: float, least: float = 0, most: float = 0) -> Row:
        met = figure <= most if most else figure >= least
        return {
            "target": f"label, {title}: "
            + (f"at most {most:g}" if most else f"at least {least:g}"),
            "workload": name,
            "figure": cell(figure),
            "verdict": "met" if met else "missed",
        }

    blocks, larger = case["blocks"], "moons, four times the nodes"
    yield judged("time in products", "blocks", blocks["seconds"] / blocks["product, s"], most=10)
    if case["moons"]["over baseline"]:
        yield judged("speed over the baseline's", "moons", case["moons"]["over baseline"], 15)
    yield judged("time over the smaller's", larger, ratio("seconds", larger, "moons"), most=5)
    yield judged("peak GB", "largest blocks", case["largest blocks"]["peak MB"] / 1e3, most=12)
    for name in ("blocks", "moons"):
        yield judged("share in device plans", name, case[name]["device share"], 0.9)
        gain = ratio("seconds", f"{name}, one thread", name)
        yield judged("speed over one thread's", name, gain, 1.7)
    for column in ("seconds", "peak MB"):
        growth = ratio(column, "many classes", "few classes")
        yield judged(f"{column} over few classes'", "many classes", growth, most=5)
    growth = ratio("seconds", "long path", "short path")
    yield judged("time over the short path's", "long path", growth, most=15)


def verdicts(results: Mapping[str, list[Row]]) -> Iterator[Row]:
    def large(part: str, **cells: object) -> list[Row]:
        rows = (row for row in results.get(part, []) if row["edges"] >= LEAST_EDGES)
        return [row for row in rows if cells.items() <= row.items()]

    for row in large("cuts", solver="auto exact"):
        least: float = {"blocks": 5, "weak": 10}.get(row["workload"], 3)
        yield at_least("exact speed over BK's", row, "speed-up", least)
    for row in large("flows"):
        yield at_least(f"exact speed over {row['peer']}'s", row, "speed-up", 3)
    for row in results.get("lp", []):
        if row["peer"] == "PDLP" and (row["edges"] >= LEAST_EDGES or row["workload"] == "usps"):
            yield at_least("first-order speed over PDLP's", row, "speed-up", 100)
    for row in large("width", workload="moons", lanes=1):
        yield at_least("an iteration's share of copy bandwidth", row, "share of copy", 0.6)
    for workload in ("moons", "blocks"):
        for column in ("step ms", "workspace GB"):
            yield from linear(large("scaling"), workload, column)
    for row in large("threads", threads=2):
        exact = row["solver"] == "auto exact"
        if not exact or row["workload"] in ("blocks", "weak"):
            title = f"two threads' speed over one's, {row['solver']}"
            yield at_least(title, row, "speed-up", 1.5 if exact else 1.6)
    yield from label_verdicts(results.get("label", []))
    for row in results.get("stages", [])[:1]:
        for column, least in (("right, %", 74.5), ("with sizes, %", 77.5)):
            yield at_least(column, row | {"workload": "accuracy suite"}, column, least)
    yield from suggest.verdicts(results)
    yield from clusters.verdicts(results)
    yield from features.verdicts(results)
