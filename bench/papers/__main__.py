"""Reruns the experiments of the two papers behind tgc, and writes their tables and figures."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from . import huang, one_label, ripley, two_labels
from .common import Run

#: Each experiment, and the files that it reads from --data.
EXPERIMENTS = {
    "figure1": (ripley.figure, ripley.FILES),
    "figure2": (two_labels.figure, ()),
    "figure3": (one_label.figure, ()),
    "table1": (two_labels.table, ()),
    "huang": (huang.figure, huang.FILES),
}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("./dev papers", description=__doc__)
    parser.add_argument(
        "experiments",
        nargs="*",
        metavar="EXPERIMENT",
        help=f"any of {', '.join(EXPERIMENTS)} (default: all)",
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="holds ripley/ and usps/; without it figure1 draws its points and huang is skipped",
    )
    parser.add_argument(
        "-o", "--output", type=Path, default="papers", metavar="DIR", help="(default: papers)"
    )
    parser.add_argument(
        "--trials",
        type=int,
        metavar="N",
        help=f"draws for each setting (default: figure3 {one_label.TRIALS}, "
        f"table1 {two_labels.TRIALS}, huang {huang.TRIALS})",
    )
    options = parser.parse_intermixed_args(arguments)
    names = options.experiments or list(EXPERIMENTS)
    if options.trials is not None and options.trials < 1:
        parser.error("--trials must be at least 1")
    for name in names:
        if name not in EXPERIMENTS:
            parser.error(f"there is no experiment {name!r}; choose from {', '.join(EXPERIMENTS)}")
        for file in EXPERIMENTS[name][1] if options.data else ():
            if not (options.data / file).is_file():
                parser.error(f"{name} needs {options.data / file}, which is missing")

    run = Run(options.data, options.output, options.trials)
    for name in names:
        start = time.perf_counter()
        try:
            run.output.mkdir(parents=True, exist_ok=True)
            EXPERIMENTS[name][0](run)
        except (OSError, EOFError, ValueError) as error:
            parser.exit(2, f"{parser.prog}: error: {name}: {error}\n")
        print(f"\n{name}: {time.perf_counter() - start:.0f} s", flush=True)
    print(f"\nThe tables and figures are in {run.output}")


if __name__ == "__main__":
    main()
