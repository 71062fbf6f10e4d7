"""Runs tgc beside its peers, checks every answer, and writes JSON, tables and plots."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from report import Row, WrongAnswerError, markdown, publish

from . import beside_peers, growth, label_speed, suggest
from .clusters import parts as clusters
from .features import parts as features
from .features.peers import PEERS
from .loop import parts as loop
from .plots import Plot, bars, columns_as_bars, lines
from .run import BIN, FeatureOptions, Run
from .targets import verdicts

#: What each part measures, and its plot. The function's docstring is the title.
PARTS: dict[str, tuple[Callable[[Run], Iterable[Row]], Plot]] = {
    "cuts": (beside_peers.cuts, bars("case", "solver", "speed-up", log=True)),
    "flows": (beside_peers.flows, bars("case", "peer", "speed-up", log=True)),
    "lp": (beside_peers.lp, bars("case", "peer", "speed-up", log=True)),
    "kernels": (growth.kernels, bars("workload", "kernel", "share of copy")),
    "scaling": (
        growth.scaling,
        lines("edges", ["seconds", "exact s", "step ms", "workspace GB"], ["workload"]),
    ),
    "threads": (growth.threads, lines("threads", ["speed-up"], ["case", "solver"])),
    "width": (growth.width, lines("lanes", ["nominal GB/s"], ["workload"])),
    "batch": (growth.batch, columns_as_bars("workload", ["one by one, s", "batch, s"], "seconds")),
    "classes": (growth.classes, lines("classes", ["seconds", "workspace GB"], ["problem"])),
    "ranks": (growth.ranks, lines("ranks", ["seconds"])),
    "eigenpairs": (beside_peers.eigenpairs, bars("graph", "solver", "over tgc's", log=True)),
    "label": (label_speed.label, columns_as_bars("case", ["seconds"], "seconds")),
    "stages": (
        label_speed.stages,
        columns_as_bars("without", ["right, %", "with sizes, %"], "right, %"),
    ),
    "labelling": (beside_peers.labelling, bars("graph", "method", "right, %")),
    "probabilities": (loop.probabilities, bars("graph", "labels a class", "calibration error")),
    "rare": (loop.rare, columns_as_bars("graph", ["tgc", "PageRank"], "average precision")),
    "audit": (loop.audit, columns_as_bars("graph", ["found, %", "mended, %"], "changed labels, %")),
    "rerun": (loop.rerun, bars("graph", "more", "rerun far flips, %")),
    "loop-time": (loop.times, bars("workload", "command", "seconds")),
    "suggest": (suggest.accuracy, columns_as_bars("graph", ["tgc", "uniform"], "right, %")),
    "suggest-speed": (
        suggest.speed,
        columns_as_bars("workload", ["label, s", "suggest, s"], "seconds"),
    ),
    "spectral": (beside_peers.spectral, columns_as_bars("graph", ["tgc", "scikit-learn"], "AMI")),
    "all-nodes": (clusters.accuracy, columns_as_bars("graph", clusters.METHODS, "AMI")),
    "all-nodes-speed": (clusters.speed, bars("graph", "method", "over tgc's", log=True)),
    "all-nodes-cliffs": (
        clusters.cliffs,
        columns_as_bars("shape", ["tgc, s", "Leiden, s"], "seconds"),
    ),
    "all-nodes-scale": (clusters.scale, columns_as_bars("workload", ["peak GB"], "GB")),
    "features-peers": (features.peers, columns_as_bars("graph", PEERS, "right, %")),
    "features-accuracy": (
        features.accuracy,
        columns_as_bars("graph", ["tgc", "no features", *PEERS], "right, %"),
    ),
    "features-points": (
        features.points,
        columns_as_bars("labels a class", ["tgc", "regression"], "right, %"),
    ),
    "features-time": (features.times, columns_as_bars("graph", ["over fastest"], "tgc's time")),
    "features-blocks": (
        features.blocks,
        columns_as_bars("workload", ["command, s", "without, s"], "seconds"),
    ),
}

#: These need PyTorch, so they run only when they are named, or all together as `features`.
FEATURE_PARTS = [name for name in PARTS if name.startswith("features-")]


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev benchmark", description=__doc__)
    add = parser.add_argument
    choices = f"any of {', '.join(PARTS)}; `features` for all of that name (default: the others)"
    add("parts", nargs="*", metavar="PART", help=choices)
    add("--data", type=Path, action="append", default=[], metavar="DIR", help="holds data sets")
    add("-o", "--output", type=Path, default="benchmark", metavar="DIR", help="(%(default)s)")
    add("--device", choices=["cpu", "cuda"], default="cpu")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="(%(default)s)")
    add("--most-edges", type=float, metavar="N", help="for scaling (1e8, or 1e9 on a GPU)")
    add("--baseline", type=Path, metavar="TGC", help="an earlier tgc, to time `label` against")
    add("--quick", action="store_true", help="tiny generated graphs, to try the benchmark itself")
    add = parser.add_argument_group(
        "for the parts on features, the labelling loop and all-nodes clustering"
    ).add_argument
    usual = FeatureOptions()
    add("--tgc", type=Path, default=BIN / "tgc", help="the program to measure (this checkout's)")
    add("--graphs", metavar="A,B", help="only the data sets of these names")
    add("--draws", type=int, default=usual.draws, help="of each number of labels (%(default)s)")
    kept = "keeps `packages` and the peers' results (build/features)"
    add("--cache", type=Path, default=usual.cache, metavar="DIR", help=kept)
    budget = "the peers start no draw that would pass this; with 0, only the cache is used"
    add("--cpu-minutes", type=float, default=usual.cpu_minutes, metavar="M", help=budget)
    options = parser.parse_intermixed_args(arguments)
    named = options.parts or [name for name in PARTS if name not in FEATURE_PARTS]
    options.parts = [p for name in named for p in (FEATURE_PARTS if name == "features" else [name])]
    for name in options.parts:
        if name not in PARTS:
            parser.error(f"there is no part {name!r}; choose from {', '.join(PARTS)}")
    for folder in options.data:
        if not folder.is_dir():
            parser.error(f"--data {folder} is not a folder")
    for count in ("threads", "draws"):
        if getattr(options, count) < 1:
            parser.error(f"--{count} must be at least 1")
    graphs = tuple(options.graphs.split(",")) if options.graphs else ()
    for name in graphs:
        if name != "packages" and not any((folder / name).is_dir() for folder in options.data):
            parser.error(f"no folder of --data holds the graph {name!r}")
    options.features = FeatureOptions(options.cache, graphs, options.draws, options.cpu_minutes)
    if options.most_edges is None:
        options.most_edges = 1e5 if options.quick else 1e9 if options.device == "cuda" else 1e8
    if not options.most_edges >= 1e5:
        parser.error("--most-edges must be at least 1e5")
    return options


def write_report(output: Path, judge: bool) -> None:
    """Of every part that the folder holds, so that parts can run at different times."""
    saved = {name: output / f"{name}.json" for name in PARTS}
    results = {
        n: json.loads(path.read_text())["rows"] for n, path in saved.items() if path.exists()
    }
    sections = []
    if judge and (judged := list(verdicts(results))):
        sections.append(f"## Targets\n\n{markdown(judged)}\n")
        print("\n" + sections[0])
    for name, rows in results.items():
        if not rows:
            continue
        measure, plot = PARTS[name]
        plot(rows).savefig(output / f"{name}.png", dpi=100)
        sections.append(f"## {measure.__doc__}\n\n![{name}]({name}.png)\n\n{markdown(rows)}\n")
    (output / "report.md").write_text("\n".join(sections), "utf-8")


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse_arguments(arguments)
    options.output.mkdir(parents=True, exist_ok=True)
    failures = []
    for name in options.parts:
        measure = PARTS[name][0]
        print(f"\n## {measure.__doc__}\n", flush=True)
        saved = options.output / f"{name}.json"
        saved.unlink(missing_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            settings = options.threads, options.device, options.most_edges, options.quick
            try:
                programs = options.baseline, options.tgc
                run = Run(options.data, Path(scratch), *settings, *programs, options.features)
                publish(measure(run), saved)
            except (OSError, subprocess.CalledProcessError, WrongAnswerError) as error:
                failures.append(f"{name} failed: {error}")
                print(failures[-1], flush=True)
    write_report(options.output, options.device == "cpu")
    print(f"The tables and plots are in {options.output / 'report.md'}")
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
