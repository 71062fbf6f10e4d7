"""Ctrl-C, progress, threads and processes."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tgc


@pytest.fixture(scope="module")
def endless():
    """A flow must cross a long path step by step, since a constrained cut is never shrunk."""
    nodes = np.arange(200_000)
    graph = tgc.Graph.from_edges(nodes[:-1], nodes[1:], 1 + np.sin(nodes[1:]) / 2)
    options = {"mu": 0.5, "solver": "pdlp", "tol": 1e-9, "balance": 0.5}
    return lambda **more: tgc.cut(graph, {0: 1, len(nodes) - 1: -1}, **options, **more)


def test_ctrl_c_stops_a_solve_and_keeps_its_best(endless):
    # The callback is Python that runs during the solve, so the GIL is free.
    with pytest.raises(KeyboardInterrupt) as caught:
        endless(progress=lambda _: signal.raise_signal(signal.SIGINT))
    result = caught.value.result
    assert result.status == "interrupted"
    assert result.lower_bound <= result.objective


def test_a_callbacks_error_stops_the_solve(endless):
    with pytest.raises(ZeroDivisionError):
        endless(progress=lambda _: 1 / 0)


@pytest.mark.filterwarnings("ignore:.*collapsed")
def test_a_limit_warns(endless):
    with pytest.warns(tgc.TgcWarning, match="limit"):
        assert endless(time_limit=0).status == "limit"


def test_the_bar_ends_full(moons, capsys):
    tgc.cut(moons.graph, moons.labels, mu=0.002, solver="pdlp", progress=True)
    last = capsys.readouterr().err.split("\r")[-1]
    assert "#" * 24 in last
    assert "gap" in last


def test_a_callback_hears_every_stage_of_label():
    moons = tgc.generate("moons", 2000, noise=0.2, per_class=10)  # They touch.
    heard = []
    tgc.label(moons.graph, moons.labels, progress=heard.append)
    assert {"components", "diffusion", "sharpening", "cut"} <= {at.stage for at in heard}
    shares = [at.share for at in heard]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_callback_of_cut_hears_only_its_checks(moons):
    heard = []
    result = tgc.cut(moons.graph, moons.labels, mu=0.002, solver="pdlp", progress=heard.append)
    assert heard[-1] == result.history[-1]
    assert not any(at.mark for at in heard)


def test_a_batch_has_one_share_and_one_bar(moons, capsys):
    jobs = [{"command": "label", "labels": moons.labels}] * 2
    jobs.append({"command": "cut", "labels": moons.labels, "mu": [0.002, 0.004]})
    heard = []
    tgc.batch(moons.graph, jobs, progress=heard.append)
    shares = [at.share for at in heard]
    assert shares == sorted(shares)
    assert {0.5, 0.75, 1} <= set(shares)
    tgc.batch(moons.graph, jobs, progress=True)
    shown = capsys.readouterr().err
    assert shown.count("\n") == 1
    assert "100%" in shown.split("\r")[-1]


def test_threads_may_share_a_graph(moons):
    def solve(threads):
        return tgc.label(moons.graph, moons.labels, threads=threads).confidence

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(solve, [1, 2, 3, 1])
    for other in others:
        np.testing.assert_array_equal(other, first)


def eigenvalues(graph):
    return tgc.spectrum(graph, 3, threads=2).values


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_may_fork_after_a_solve():
    graph = tgc.generate("blocks", 20_000).graph
    expected = eigenvalues(graph)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply(eigenvalues, [graph]), expected)


def test_auto_leaves_a_gpu_that_is_full_or_was_opened_before_a_fork():
    script = """if True:
        import multiprocessing, os, tgc
        made = tgc.generate("blocks", 20_000, degree=120)
        def device():
            return tgc.cut(made.graph, made.labels, mu=1e-4, max_iterations=1).device
        assert device().kind == "cuda"
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(device).reason)
        os.environ["TGC_MOCK_ROOM"] = "1000"
        print(device().reason)"""
    mock = {**os.environ, "TGC_CUDA_MODULE": "libmock_gpu.so"}
    command = [sys.executable, "-B", "-c", script]
    ran = subprocess.run(command, env=mock, check=True, stdout=subprocess.PIPE, text=True)
    forked, full = ran.stdout.splitlines()
    assert "forked" in forked
    assert full == "the GPU cannot serve this job: the mock is full"


def test_a_result_has_its_cost_and_an_older_pickle_loads_without(moons):
    result = tgc.cut(moons.graph, moons.labels, mu=0.005, solver="pdlp")
    assert 0 < result.seconds["device"] <= result.seconds["solve"]
    assert result.transferred_bytes > 0
    del vars(result)["transferred_bytes"]
    older = pickle.loads(pickle.dumps(result))
    assert "transferred_bytes=0" in repr(older)
    np.testing.assert_array_equal(older.labels, result.labels)


def test_cuda_never_falls_back(moons):
    if tgc.devices()[1].available:
        assert moons.graph.to("cuda").device.kind == "cuda"
    else:
        with pytest.raises(tgc.ResourceError):
            moons.graph.to("cuda")
