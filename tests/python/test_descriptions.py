"""The front ends, the reports and the reference all follow the tasks' descriptions."""

import inspect
import json
import runpy
from pathlib import Path

import numpy as np
import pytest

import tgc
from tgc import _core

PROBLEM = "edges.csv --labels labels.csv"
RUNS = {
    "label": [
        f"{PROBLEM} --holdout 0.3",
        f"{PROBLEM} --features points.csv",
        f"{PROBLEM} --precision 0.9 --start-result labels.csv",
        "rare.csv --labels rare-labels.csv",
    ],
    "audit": [PROBLEM],
    "explain": [f"{PROBLEM} --node 3 --features points.csv"],
    "suggest": ["edges.csv -n 2", f"{PROBLEM} -n 2 --features points.csv"],
    "cluster": ["edges.csv --levels levels.csv", "edges.csv -k 2"],
    "cut": [f"{PROBLEM} --margin 0.01", f"{PROBLEM} --margin 9"],
    "expand": ["edges.csv --labels one.csv --balance 0.5"],
    "spectrum": ["edges.csv -k 2"],
    "bound": [f"{PROBLEM} --steps 2", f"{PROBLEM} --steps 2 --capacity"],
    "score": ["labels.csv --truth labels.csv --graph edges.csv", "one.csv --truth one.csv"],
    "graph": ["edges.csv"],
    "generate": ["moons --size 20"],
    "info": [""],
}


def test_the_generated_files_are_current(root):
    for path, text in runpy.run_path(root / "docs/generate.py")["generated"]().items():
        assert path.read_text() == text, f"{path} is out of date; run ./dev docs"


@pytest.mark.parametrize("task", RUNS)
def test_runs_write_all_that_is_described_and_no_more(cli, task):
    files = "-o", "edges.csv", "--labels", "labels.csv", "--points", "points.csv"
    cli("generate", "moons", "--size", 16, "--neighbours", 6, "--per-class", 4, *files)
    Path("one.csv").write_text("node,label,status\n0,x,uncertain\n")
    # A tight group of 30 nodes, in a random graph of 900.
    random = np.random.default_rng(0)
    ends = [np.arange(1800) // 2, random.integers(900, size=1800)]
    np.savetxt("rare.csv", [*np.transpose(ends), *random.integers(30, size=(150, 2))], "%d")
    np.savetxt("rare-labels.csv", [(node, node < 30) for node in range(15, 45)], "%d")
    described = _core.describe(task, True)
    keys, columns = set(), set()
    for arguments in RUNS[task]:
        cli(task, *arguments.split(), "-o", "out.csv", "--report", "report.json", check=False)
        report = json.loads(Path("report.json").read_text())
        assert list(report["options"]) == [option["key"] for option in described["options"]]
        keys |= set(report)
        columns |= set(Path("out.csv").read_text().splitlines()[0].split(","))
    assert keys - set(described["shared_figures"]) == set(described["figures"])
    assert not described["columns"] or columns == set(described["columns"])


@pytest.mark.parametrize(
    "task", ["label", "explain", "cluster", "cut", "expand", "spectrum", "bound", "suggest"]
)
def test_a_function_shows_each_option(task):
    function = getattr(tgc, task)
    settings = {o["key"] for o in _core.describe(task, False)["options"] if o["kind"] != "input"}
    assert settings <= set(inspect.signature(function).parameters)
    assert all(key in function.__doc__ for key in settings)


def test_the_defaults_of_a_signature_may_be_passed(moons):
    call = inspect.signature(tgc.label).bind(moons.graph, moons.labels)
    call.apply_defaults()
    assert tgc.label(**call.arguments).to_dict() == tgc.label(moons.graph, moons.labels).to_dict()


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"colour": 1}, TypeError, "colour"),
        ({"holdout": "much"}, TypeError, "holdout must be a number"),
        ({"seed": 1.5}, TypeError, "seed must be an integer"),
        ({"seed": -1}, tgc.UsageError, "seed takes a whole number"),
        ({"holdout": 2}, tgc.UsageError, "holdout takes a finite number from 0 to 1"),
        ({"method": "guess"}, tgc.UsageError, "method takes one of auto"),
    ],
)
def test_a_bad_keyword_fails_before_the_graph_is_read(keywords, error, cause):
    with pytest.raises(error, match=cause):
        tgc.label("absent.csv", {}, **keywords)
