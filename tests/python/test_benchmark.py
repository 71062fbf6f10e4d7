"""bench/suite: what it gives the peers, how it checks them, and how it judges the targets."""

import itertools
import json
import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse
from scipy.sparse.csgraph import maximum_flow

import tgc

sys.path.insert(0, str(Path(__file__).parents[2] / "bench"))

from report import WrongAnswerError
from suite import beside_peers, flow_peers, lp_peers
from suite.__main__ import main, write_report
from suite.capped import timed
from suite.loop import parts as loop
from suite.loop.labelled import Labelled
from suite.problem import Problem
from suite.run import Run
from suite.targets import verdicts


def random_problem(seed):
    random = np.random.default_rng(seed)
    tails, heads = np.nonzero(np.triu(random.random((9, 9)) < 0.4, 1))
    costs = random.normal(size=9) * (np.arange(9) % 3 > 0)
    return Problem(tails.astype(np.int32), heads.astype(np.int32), random.random(len(tails)), costs)


def optimum(problem):
    signs = np.array(list(itertools.product((-1, 1), repeat=len(problem.costs))))
    jumps = abs(signs[:, problem.tails] - signs[:, problem.heads])
    return (jumps @ problem.capacities - signs @ problem.costs).min()


@pytest.mark.parametrize("seed", range(8))
def test_the_lp_certifies_the_best_labelling(seed):
    problem = random_problem(seed)
    lp = lp_peers.Program.of(problem)
    bounds = np.column_stack([lp.lower, lp.upper])
    found = optimize.linprog(lp.objective, A_eq=lp.matrix, b_eq=np.zeros(9), bounds=bounds)
    assert problem.lower_bound(found.x[: len(problem.tails)]) == pytest.approx(optimum(problem))
    assert lp_peers.judged(problem, 1, (found.x, found.eqlin.marginals))["gap"] < 1e-9
    assert problem.lower_bound(100 * found.x[: len(problem.tails)]) <= optimum(problem) + 1e-9


@pytest.mark.parametrize("seed", range(8))
def test_the_integer_network_has_the_same_minimum_cut(seed):
    problem = random_problem(seed)
    tails, heads, sizes = flow_peers.integer_arcs(problem, 10**8)
    network = sparse.csr_array((sizes.astype(np.int32), (tails, heads)), shape=(11, 11))
    flow = maximum_flow(network, 9, 10).flow_value / 10**8
    assert (2 * flow - 1) * abs(problem.costs).sum() == pytest.approx(optimum(problem), abs=1e-5)


def test_a_wrong_peer_is_caught(monkeypatch):
    problem = random_problem(0)
    monkeypatch.setattr(Problem, "load", lambda _: problem)
    monkeypatch.setitem(flow_peers.PEERS, "odd", ("math", lambda problem, _: problem.costs < 0))
    with pytest.raises(WrongAnswerError, match=r"odd is .* from the optimum on toy"):
        beside_peers.time_flow_peer("odd", [{"workload": "toy", "optimum": optimum(problem)}], 60)


def test_a_peer_answers_is_capped_or_fails():
    assert timed("math", lambda library: library.sqrt(9), 60)[1] == 3
    assert timed("math", lambda _: time.sleep(60), 0.05) == (0.05, None)
    with pytest.raises(ChildProcessError, match="math ended with code 7"):
        timed("math", lambda _: os._exit(7), 60)


@pytest.mark.parametrize(("needed", "capped"), [(5, False), (700, False), (5000, True)])
def test_pdlp_is_charged_only_for_a_run_that_is_just_long_enough(needed, capped, monkeypatch):
    def run(_problem, iterations, cap, _threads):
        gap = 0 if iterations >= needed else 1
        figures = {"seconds": min(iterations, cap), "iterations": iterations, "gap": gap}
        return figures | {"capped": iterations > cap}

    monkeypatch.setattr(lp_peers, "time_pdlp_for", run)
    row = lp_peers.time_pdlp(None, 1500, 1)
    assert row["capped"] == capped
    assert row["seconds"] <= 1500 if capped else needed <= row["seconds"] <= needed * 8 / 7


def test_a_capped_peer_never_makes_a_miss():
    row = {"workload": "moons", "edges": 1e6, "labelled": 0.01, "peer": "PDLP"}
    cases = [(150, False), (150, True), (50, False), (50, True)]
    rows = [row | {"speed-up": ratio, "capped": capped} for ratio, capped in cases]
    judged = verdicts({"lp": [*rows, rows[0] | {"edges": 1e4}]})
    assert [(row["figure"], row["verdict"]) for row in judged] == [
        ("150", "met"),
        ("over 150", "met"),
        ("50", "missed"),
        ("over 50", "undecided"),
    ]


def test_suggestions_are_judged_by_their_means_and_against_the_best_peer():
    rows = [
        {"graph": "a", "rounds": 3, "tgc": 80, "uniform": 70, "weak": 60, "strong": 83},
        {"graph": "b", "rounds": 3, "tgc": 60, "uniform": 57, "weak": 61, "strong": 59},
    ]
    timed_row = {"workload": "blocks", "nodes": 1e6, "label, s": 2, "suggest, s": 5}
    judged = verdicts({"suggest": rows, "suggest-speed": [timed_row, timed_row | {"nodes": 1e4}]})
    assert [(row["figure"], row["verdict"]) for row in judged] == [
        ("6.5", "met"),
        ("-1", "missed"),
        ("2.5", "met"),
    ]


def test_the_report_has_the_saved_parts_and_their_verdicts():
    Path("scaling.json").write_text(
        """{"rows": [{"workload": "moons", "edges": 1e7, "step ms": 1, "workspace GB": 1},
                     {"workload": "moons", "edges": 1e8, "step ms": 30, "workspace GB": 10}]}"""
    )
    write_report(Path(), judge=True)
    report = Path("report.md").read_text()
    assert "| 3 | missed |" in report
    assert "| 1 | met |" in report
    assert "| moons | 100,000,000 | 30 | 10 |" in report
    assert Path("scaling.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["cut"], "no part 'cut'"), (["--data", "none"], "not a folder"), (["--threads=0"], "least")],
)
def test_bad_requests_are_named(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert message in capsys.readouterr().err


def test_the_loop_is_measured_as_score_measures_it(cli, build):
    main(["probabilities", "audit", "rerun", "--quick", "--tgc", str(build / "bin/tgc"), "-o", "."])
    rows = {n: json.loads(Path(f"{n}.json").read_text())["rows"] for n in ("audit", "rerun")}
    assert rows["audit"][0]["found, %"] >= 50
    assert all(row["rerun far flips, %"] < row["solve far flips, %"] for row in rows["rerun"])

    files = "-o", "edges.csv", "--truth", "truth.csv", "--labels", "labels.csv"
    cli("generate", "blocks", "--size", 1010, "--across", 0.3, "--per-class", 5, *files)
    data = Labelled(Run([], Path(), 1, "cpu", 0, quick=True, tgc=build / "bin/tgc"), Path())
    answer = data.tgc("label", pd.read_csv("labels.csv", index_col=0).label)
    figures = loop.trust_of(data.judged(answer), answer.report["calibration"])
    score = tgc.score(answer.path, "truth.csv", labels="labels.csv")
    assert figures["calibration error"] == pytest.approx(score.calibration_error, abs=2e-3)
