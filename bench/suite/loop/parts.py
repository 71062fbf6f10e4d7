"""Each part's rows. A figure is a mean over the draws."""

import json
import time
from collections.abc import Iterator
from statistics import median

import numpy as np
import pandas as pd
from report import Row
from sklearn.metrics import average_precision_score, roc_auc_score

from ..features.own_runs import call_tgc
from ..label_speed import CLASSES, labelled_files
from ..run import Run
from .labelled import Labelled, Table

PRECISION = 0.9


def mean_of(rows: list[Row]) -> Row:
    return dict(pd.DataFrame(rows).astype(float).mean().items())


def trust_of(rows: Table, report: Row) -> Row:
    rows = rows.sort_values("confidence", ascending=False, kind="stable")
    right, confidence = rows.right.to_numpy(), rows.confidence.to_numpy()
    precise = np.flatnonzero(np.cumsum(right) >= PRECISION * np.arange(1, len(right) + 1))
    accepted = right[rows.status == "inferred"]
    gaps = np.array_split(confidence - right, 10)
    return {
        "right, %": 100 * right.mean(),
        "calibration error": sum(abs(gap.sum()) for gap in gaps) / len(right),
        "AUC": roc_auc_score(right, confidence),
        "in interval, %": 100 * (report["low"] <= right.mean() <= report["high"]),
        "at chance, %": 100 * report["at_chance"],
        "accepted, %": 100 * len(accepted) / len(right),
        "best threshold's, %": 100 * (precise.max(initial=-1) + 1) / len(right),
        "runs with 87% right, %": 100 * (len(accepted) == 0 or accepted.mean() >= 0.87),
    }


def probabilities(run: Run) -> Iterator[Row]:
    """The confidence against the accuracy, and the nodes that --precision 0.9 accepts"""
    for data in Labelled.suite(run):
        for size in (5, 20):
            answers = (data.tgc("label", g, "--precision", PRECISION) for g in data.draws(size))
            rows = [trust_of(data.judged(one), one.report["calibration"]) for one in answers]
            yield {"graph": data.folder.name, "labels a class": size} | mean_of(rows)


def rare(run: Run) -> Iterator[Row]:
    """A rare class against the rest, beside personalised PageRank from its labels"""
    for folder in run.folders("edges.csv*", "truth.csv*"):
        data = Labelled(run, folder)
        sizes = data.truth.value_counts()
        small = sizes[(sizes >= 100) & (sizes < 0.1 * sizes.sum())]
        if small.empty or (run.features.graphs and folder.name not in run.features.graphs):
            continue
        is_rare = data.truth == small.idxmin()
        rows = []
        for draw in range(run.draws(run.features.draws)):
            given = is_rare[data.scored.index].groupby(is_rare).sample(25, random_state=draw)
            found = (
                data.tgc("label", given.astype(int)).table.reindex(is_rare.index).drop(given.index)
            )
            chance = found.confidence.where(found.label == 1, 1 - found.confidence)
            truth = is_rare[found.index]
            rank = data.page_rank(given.index[given]).reindex(found.index)
            rows.append(
                {
                    "true, %": 100 * truth.mean(),
                    "flagged, %": 100 * (found.label == 1).mean(),
                    "tgc": average_precision_score(truth, chance.where(found.label.notna(), 0)),
                    "PageRank": average_precision_score(truth, rank.fillna(0)),
                }
            )
        yield {"graph": folder.name} | mean_of(rows)


def audit(run: Run) -> Iterator[Row]:
    """With a tenth of 20 labels a class changed, those that an audit puts in its first fifth"""
    for data in Labelled.suite(run):
        rows = []
        for draw, given in enumerate(data.draws(20)):
            random, classes = np.random.default_rng(draw), given.unique()
            changed = random.choice(given.index, len(given) // 10, replace=False)
            labels = given.copy()
            labels[changed] = [random.choice(classes[classes != given[node]]) for node in changed]
            table = data.tgc("audit", labels).table
            rows.append(
                {
                    "found, %": 100 * np.isin(changed, table.index[: len(given) // 5]).mean(),
                    "mended, %": 100 * (table.suggested[changed] == given[changed]).mean(),
                }
            )
        yield {"graph": data.folder.name} | mean_of(rows)


def one_rerun(data: Labelled, given: Table, change: str, seed: int) -> Row:
    """The earlier run lacks 1% of the edges or of the labels, and at least one."""
    random = np.random.default_rng(seed)
    if change == "edges":
        new = data.edges.sample(frac=0.01, random_state=seed)
        data.edges.drop(new.index).to_csv(edges := data.run.scratch / "fewer.csv", index=False)
        still = given[given.index.isin(data.edges.drop(new.index).iloc[:, :2].to_numpy().ravel())]
        first = data.tgc("label", still, name="first", edges=edges)
        near = np.unique(new.iloc[:, :2])
        close = data.around(near, 1)
    else:
        added = random.choice(given.index, max(len(given) // 100, 1), replace=False)
        first = data.tgc("label", given.drop(added), name="first")
        near = close = data.around(added, 2)
    row: Row = {}
    for name, flags in (("rerun", ("--start-result", first.path)), ("solve", ())):
        answer = data.tgc("label", given, *flags)
        rows = data.judged(answer)
        far = rows[~rows.index.isin(close)]
        row |= {
            f"{name} right, %": 100 * rows.right.mean(),
            f"{name} right nearby, %": 100 * rows.right[rows.index.isin(near)].mean(),
            f"{name} far flips, %": 100
            * (far.label != first.table.label.reindex(far.index)).mean(),
            f"{name}, s": answer.report["seconds"]["solve"],
        }
    return row


def rerun(run: Run) -> Iterator[Row]:
    """A rerun after 1% more edges or labels, beside a fresh solve"""
    for data in Labelled.suite(run):
        for change in ("edges", "labels"):
            rows = [one_rerun(data, g, change, seed) for seed, g in enumerate(data.draws(20))]
            yield {"graph": data.folder.name, "more": change} | mean_of(rows)


def times(run: Run) -> Iterator[Row]:
    """The whole commands of the loop, on generated graphs in tgc's own format"""
    for kind, flags in (("blocks", ("--blocks", CLASSES, "--across", 0.2)), ("moons", ())):
        folder = labelled_files(run, kind, 2 * run.nodes, *flags)
        edges, labels = pd.read_csv(folder / "edges.csv"), pd.read_csv(folder / "labels.csv")
        graph, first = folder / "graph.tgc", folder / "first.csv"
        call_tgc(run, "graph", folder / "edges.csv", "-o", graph)
        edges.sample(frac=0.99, random_state=0).to_csv(folder / "fewer.csv", index=False)
        given = "--labels", folder / "labels.csv"
        call_tgc(
            run, "label", folder / "fewer.csv", "--nodes", folder / "truth.csv", *given, "-o", first
        )
        # The worst new label is one that contradicts the earlier result.
        truth = pd.read_csv(folder / "truth.csv", index_col="node").label
        before = pd.read_csv(first, index_col="node").query("status == 'inferred'").label
        wrong = truth[before.index][before != truth[before.index]].head(max(len(labels) // 100, 1))
        pd.concat([labels, wrong.reset_index()]).to_csv(folder / "more.csv", index=False)
        commands = {
            "label": ("label", *given),
            "label --probabilities": ("label", *given, "--probabilities", folder / "p.csv"),
            "audit": ("audit", *given),
            "rerun, more edges": ("label", *given, "--start-result", first),
            "rerun, labels too": (
                "label",
                "--labels",
                folder / "more.csv",
                "--start-result",
                first,
            ),
        }
        for name, (command, *words) in commands.items():
            report, whole, solve = folder / "report.json", [], []
            for _ in range(run.draws(3)):
                start = time.perf_counter()
                call_tgc(run, command, graph, *words, "-o", folder / "out.csv", "--report", report)
                whole.append(time.perf_counter() - start)
                solve.append(json.loads(report.read_text())["seconds"]["solve"])
            yield {
                "workload": kind,
                "command": name,
                "seconds": median(whole),
                "solve, s": median(solve),
            }
