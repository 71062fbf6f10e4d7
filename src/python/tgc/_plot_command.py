"""`tgc plot`: the pictures of `tgc.plot`, from the command line's files."""

import argparse
import sys
import tempfile
from pathlib import Path

from . import plot
from ._drawing import SIZES
from ._errors import ResourceError, UsageError
from ._native import extra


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
    return parser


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
        getattr(plot, kind)(**options, ax=figure.subplots())
        code = 4
        with tempfile.TemporaryDirectory(prefix=".tgc-", dir=output.parent) as folder:
            figure.savefig(Path(folder, output.name), bbox_inches="tight")
            Path(folder, output.name).replace(output)
    except (OSError, ValueError, ResourceError) as error:
        print(f"tgc: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 4 if type(error) is ResourceError else code
    return 0
