"""`tgc plot`: the pictures of `tgc.plot`, from the command line's files."""

import argparse
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

from . import plot
from ._drawing import SIZES
from ._errors import ResourceError, UsageError
from ._graph import Graph
from ._native import extra
from ._reading import advising_flags


def _add_reading_flags(command: argparse.ArgumentParser, graph: bool, labels: bool) -> None:
    """One that is not given is left out, so that the function's default holds."""
    answer: dict[str, Any] = {"choices": ("yes", "no")}
    switch: dict[str, Any] = {"action": "store_true"}
    flags: list[tuple[str, str, dict[str, Any]]] = []
    if graph:
        flags += [
            ("--columns", "the columns of the graph or the points, by name or number", {}),
            ("--header", "whether their table has a header", answer),
            ("--format", "of the graph's file, if its content does not tell", {}),
            ("--bipartite", "the graph's sources and targets are separate name spaces", switch),
        ]
    if labels:
        flags += [
            ("--label-columns", "the columns of nodes and labels, by name or number", {}),
            ("--label-header", "whether a table of labels has a header", answer),
            ("--unlabelled", "a mark for no label", {}),
            ("--skip-unknown", "ignore labels of absent nodes", switch),
        ]
    for flag, meaning, kind in flags:
        command.add_argument(flag, help=meaning, default=argparse.SUPPRESS, **kind)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tgc plot", description="Draws a result")
    kinds = parser.add_subparsers(dest="kind", required=True)
    for kind, source in (
        ("labelling", "the result of cut, label, expand or cluster"),
        ("clusters", "the result of cluster, cut, label or expand, with its graph"),
        ("convergence", "the report of cut"),
        ("spectrum", "the result of spectrum"),
        ("bounds", "the result of bound"),
        ("reliability", "the result of label, against the truth"),
        ("precision", "the result of label, against the truth"),
        ("confusion", "the result of cut, label or expand, against the truth"),
        ("neighbourhood", "the result of explain"),
    ):
        command = kinds.add_parser(kind, help=f"from {source}")
        command.add_argument("result", type=Path, help=source)
        command.add_argument("-o", "--output", type=Path, required=True, help=".png, .svg or .pdf")
        if kind == "labelling":
            place = command.add_mutually_exclusive_group(required=True)
            place.add_argument("--points", type=Path, help="where the nodes lie")
            place.add_argument("--graph", type=Path, help="for a layout of its nodes")
            command.add_argument("--labels", type=Path, help="the given labels, to ring")
        elif kind == "clusters":
            command.add_argument("--graph", type=Path, required=True, help="whose edges tie them")
            command.add_argument(
                "--most", type=int, default=argparse.SUPPRESS, help="the number of clusters to draw"
            )
        elif source.endswith("the truth"):
            command.add_argument("--truth", type=Path, required=True, help="rows of node,label")
            command.add_argument("--labels", type=Path, help="the given labels, to leave out")
        labels = kind == "labelling" or source.endswith("the truth")
        _add_reading_flags(command, kind in ("labelling", "clusters"), labels)
    return parser


def _draw(kind: str, options: dict[str, Any]) -> None:
    if options.get("graph"):
        keys = options.keys() & {"columns", "header", "format", "bipartite"}
        options["graph"] = Graph(options["graph"], **{key: options.pop(key) for key in keys})
    for key in options.keys() & {"format", "bipartite"}:
        raise UsageError(f"--{key} applies only to --graph")
    getattr(plot, kind)(**options)


def _print_warning(message: Warning | str, *_: object) -> None:
    print(f"tgc: warning: {message}", file=sys.stderr)


def run(arguments: list[str]) -> int:
    """Returns the exit code."""
    options = vars(_parser().parse_args(arguments))
    kind, output = options.pop("kind"), options.pop("output")
    figure = extra("matplotlib.figure", "matplotlib").Figure(
        SIZES.get("graph" if options.get("graph") else kind), layout="constrained", dpi=150
    )
    code = 3
    try:
        if output.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
            raise UsageError(f"{output}: the ending is no picture's, such as .png, .svg or .pdf")
        with advising_flags(), warnings.catch_warnings():
            warnings.showwarning = _print_warning  # type: ignore[assignment]
            _draw(kind, options | {"ax": figure.subplots()})
        code = 4
        with tempfile.TemporaryDirectory(prefix=".tgc-", dir=output.parent) as folder:
            figure.savefig(Path(folder, output.name), bbox_inches="tight")
            Path(folder, output.name).replace(output)
    except (OSError, ValueError, ResourceError) as error:
        print(f"tgc: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 4 if type(error) is ResourceError else code
    return 0
