"""bench/gpu-check, as far as it runs without a GPU: its limits and its table of targets."""

import json
import subprocess
import sys

import pytest

CALLS = [
    "",
    "repeats unfused eigenpairs",
    "exact",
    "features",
    "all-nodes",
    "neighbours",
    "sanitizer",
    "peer",
    "billion-blocks",
    "billion-moons",
    "others",
]


def limits(root, parts):
    command = [root / "bench/gpu-check", "--limits", *parts.split()]
    return subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("parts", CALLS)
def test_each_call_fits_its_time(root, parts):
    printed = limits(root, parts)
    assert printed.returncode == 0
    assert sum(int(line.split()[0]) for line in printed.stdout.splitlines()[:-1]) <= 570


def test_too_many_parts_do_not_fit(root):
    assert limits(root, "peer tests").returncode == 1


def test_what_tells_most_comes_first(root):
    steps = [line.split()[1].rstrip(":") for line in limits(root, "").stdout.splitlines()[:-1]]
    expected = ["node", "tests", "label", "product", "cuts-blocks", "cuts-moons", "profile"]
    assert list(dict.fromkeys(steps)) == expected


def test_each_filter_of_the_sanitizer_selects_a_test(root, build):
    """One that selected none would pass on the node."""
    lines = limits(root, "sanitizer").stdout.splitlines()
    chosen = {tuple(line.split()[-2:]) for line in lines if "compute-sanitizer" in line}
    assert chosen
    for program, pattern in chosen:
        command = [build / "bin" / program, "--gtest_list_tests", f"--gtest_filter={pattern}"]
        listed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        assert "/cuda" in listed, (program, pattern)


@pytest.mark.parametrize(
    ("seconds", "product", "shown", "verdict"),
    [
        (4, "passed", "200 cuSPARSE products of 20 ms", "met"),
        (6, "failed", "no cuSPARSE product", "missed"),
    ],
)
def test_a_labelling_is_shown_beside_a_product(root, tmp_path, seconds, product, shown, verdict):
    (tmp_path / "steps").write_text(f"label passed\nproduct {product}\n")
    rows = {
        "label": {"seconds": seconds, "right, %": 99.5, "device share": 0.9},
        "product": {"seconds": 0.02},
    }
    for step, row in rows.items():
        (tmp_path / f"{step}.json").write_text(json.dumps({"rows": [row]}))
    command = [sys.executable, "-B", root / "bench/gpu_targets.py", tmp_path]
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    (line,) = (line for line in table.splitlines() if "label-blocks" in line)
    assert shown in line
    assert line.split("|")[-2].strip() == verdict


def test_features_are_judged_on_time_and_on_memory(root, tmp_path):
    (tmp_path / "steps").write_text("features passed\n")
    row = {"command ratio": 3.5, "solver ratio": 4.5, "memory ratio": -0.1, "right, %": 99.9}
    (tmp_path / "features.json").write_text(json.dumps({"rows": [row]}))
    command = [sys.executable, "-B", root / "bench/gpu_targets.py", tmp_path]
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = (line for line in table.splitlines() if "128 features" in line)
    assert [line.split("|")[-2].strip() for line in lines] == ["met", "missed", "met"]


@pytest.mark.parametrize(
    ("seconds", "ari", "verdict"), [(15, 0.99, "met"), (25, 0.99, "missed"), (15, 0.5, "missed")]
)
def test_a_clustering_must_be_both_fast_and_right(root, tmp_path, seconds, ari, verdict):
    (tmp_path / "steps").write_text("same-clusters failed\nall-nodes passed\n")
    row = {"seconds": seconds, "ARI": ari, "device share": 0.9}
    (tmp_path / "all-nodes.json").write_text(json.dumps({"rows": [row]}))
    command = [sys.executable, "-B", root / "bench/gpu_targets.py", tmp_path]
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = (line for line in table.splitlines() if "All-nodes" in line)
    assert [line.split("|")[-2].strip() for line in lines] == ["missed", verdict]


@pytest.mark.parametrize(
    ("seconds", "recall", "verdict"), [(50, 0.97, "met"), (70, 0.97, "missed"), (50, 0.9, "missed")]
)
def test_neighbours_must_be_both_fast_and_true(root, tmp_path, seconds, recall, verdict):
    (tmp_path / "steps").write_text("neighbours passed\n")
    row = {"seconds": seconds, "recall of graph": recall}
    (tmp_path / "neighbours.json").write_text(json.dumps({"rows": [row]}))
    command = [sys.executable, "-B", root / "bench/gpu_targets.py", tmp_path]
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    (line,) = (line for line in table.splitlines() if "`clouds`" in line)
    assert line.split("|")[-2].strip() == verdict


def test_the_step_for_neighbours_runs_on_a_cpu(root, build, tmp_path):
    """So few points have an exact search, which the script's own must agree with."""
    flags = ["--tgc", build / "bin/tgc", "--points", "2500", "-o", tmp_path / "out.json"]
    subprocess.run([sys.executable, "-B", root / "bench/clouds.py", *flags], check=True)
    (row,) = json.loads((tmp_path / "out.json").read_text())["rows"]
    assert row["recall of graph"] == row["recall of lists"] == 1
