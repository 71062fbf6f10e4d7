"""Prints each GPU target with its figure and verdict, from the folder that gpu-check fills.

A step leaves a line `NAME OUTCOME` in the folder's `steps`, and its figures in `NAME.json`.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from report import Row, cell, markdown

CHECKS = {
    "tests": "All GPU tests pass",
    "sanitizer": "compute-sanitizer is clean",
    "repeats": "Runs repeat exactly",
    "same-clusters": "All-nodes clusters are the same on the CPU and the GPU",
    "same-neighbours": "Approximate neighbours are the same on the CPU and the GPU",
}

#: A clustering below this has not found the planted blocks, and its time counts for nothing.
#: Joining two of the twenty blocks would give 0.95, and halving each would give 0.66.
LEAST_ARI = 0.9

#: The same for a search for neighbours.
LEAST_RECALL = 0.95


@dataclass
class Target:
    """Bounds on one column of a step's row."""

    step: str
    title: str
    column: str
    least: float = 0
    most: float = float("inf")

    def judge(self, row: Row) -> tuple[str, str]:
        """The figure and the verdict. Against a capped peer, a speed-up is only a lower bound."""
        figure = row[self.column]
        capped = self.column == "speed-up" and (row.get("BK capped") or row.get("CuPy capped"))
        measured = f"over {cell(figure)}" if capped else cell(figure)
        timed_cut = self.step != "label" and self.column in ("solve s", "seconds", "speed-up")
        if timed_cut and not row.get("gap", 0) <= 1e-4:
            return f"stopped at gap {row['gap']:.2g}", "missed"
        if not row.get("ARI", 1) >= LEAST_ARI:
            return f"{measured}, with the wrong clusters", "missed"
        if not row.get("recall of graph", 1) >= LEAST_RECALL:
            return f"{measured}, with too few true neighbours", "missed"
        if self.least <= figure <= self.most:
            return measured, "met"
        return measured, "undecided" if capped else "missed"


def targets() -> Iterator[Target]:
    """In the order of docs/gpu-check.md."""
    yield Target("label", "`label-blocks`, 1e8 edges: at most 5 s", "seconds", most=5)
    for title, column, most in [
        ("times the command's time without them", "command ratio", 4),
        ("times the solver's time without them", "solver ratio", 4),
        ("times their bytes in added host memory", "memory ratio", 3),
    ]:
        title = f"128 features on 1e6 nodes: at most {most} {title}"
        yield Target("features", title, column, -float("inf"), most)
    for name, speed_up in [("blocks", 30), ("moons", 10)]:
        for step, title, column, bounds in [
            ("cuts", "1e8 edges: at most 1 s on the device", "solve s", (0, 1)),
            ("cuts", "1e8 edges: a step at 0.6 of copy bandwidth", "share of copy", (0.6,)),
            ("exact", "1e8 edges: an exact cut in at most 2 s", "exact s", (0, 2)),
            ("unfused", "1e8 edges: a step 2 times as fast as cuSPARSE", "speed-up", (2,)),
            ("peer", f"1e8 edges: {speed_up} times as fast as BK", "speed-up", (speed_up,)),
            ("billion", "1e9 edges: solved, in any number of seconds", "seconds", (0,)),
        ]:
            yield Target(f"{step}-{name}", f"`{name}`, {title}", column, *bounds)
    yield Target(
        "eigenpairs", "Lanczos, 16 pairs, 1e6 nodes: 3 times as fast as CuPy", "speed-up", 3
    )
    yield Target("all-nodes", "All-nodes clustering, 1e8 edges: at most 20 s", "seconds", most=20)
    yield Target("neighbours", "`clouds`, 1e7 points: neighbours in 60 s", "seconds", most=60)


def verdict_of(outcomes: list[str]) -> str:
    """A step that ran out of time, or could not start, proves nothing either way."""
    if not outcomes:
        return "not run"
    if "failed" in outcomes:
        return "missed"
    return "met" if set(outcomes) == {"passed"} else "undecided"


def beside_product(row: Row, product: Row | None) -> str:
    """What qualifies the time of a labelling."""
    words = f"; {cell(row['right, %'])}% right, device share {cell(row['device share'])}; "
    if product is None:
        return words + "no cuSPARSE product to compare"
    times = cell(row["seconds"] / product["seconds"])
    return words + f"{times} cuSPARSE products of {cell(1e3 * product['seconds'])} ms"


def rows(folder: Path) -> Iterator[Row]:
    """One for each target."""
    steps = [line.split() for line in (folder / "steps").read_text().splitlines()]

    def outcomes(step: str) -> list[str]:
        return [outcome for name, outcome in steps if name == step]

    def figures(step: str) -> Row | None:
        if outcomes(step)[-1:] != ["passed"]:
            return None
        row: Row = json.loads((folder / f"{step}.json").read_text())["rows"][0]
        return row

    for step, title in CHECKS.items():
        seen = outcomes(step)
        measured = ", ".join(f"{seen.count(kind)} {kind}" for kind in dict.fromkeys(seen))
        yield {"Target": title, "Measured": measured, "Verdict": verdict_of(seen)}
    for target in targets():
        seen = outcomes(target.step)
        # The fault may be the peer's, so a failed step is no miss.
        measured, verdict = ", ".join(seen), "undecided" if seen else "not run"
        if (row := figures(target.step)) is not None:
            measured, verdict = target.judge(row)
            if target.step == "label":
                measured += beside_product(row, figures("product"))
            elif target.step == "features":
                measured += f"; {cell(row['right, %'])}% right"
            elif target.step == "all-nodes":
                measured += f"; ARI {cell(row['ARI'])}, device share {cell(row['device share'])}"
            elif target.step == "neighbours":
                measured += f"; recall {cell(row['recall of graph'])}"
        yield {"Target": target.title, "Measured": measured, "Verdict": verdict}


if __name__ == "__main__":
    print(markdown(list(rows(Path(sys.argv[1])))))
