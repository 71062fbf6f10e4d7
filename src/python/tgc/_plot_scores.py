"""Pictures of a result against the truth."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._arrays import Array, is_path
from ._drawing import axes, literal
from ._errors import InputError, warn
from ._labels import Known, LabelsLike, own_labels
from ._native import core
from ._reading import LabelReading, ReadingKeywords
from ._results import Labelled
from ._score import Predictions, predictions_of, score_of, true_classes
from ._task import described

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

_NO_CONFIDENCE = "result: there is no confidence; only label and expand give one"
_MOST_POINTS = 2000  # More than a picture has pixels across.
_MOST_CLASSES = 45  # Whose names can be read along an axis.
_MOST_WITH_COUNTS = 20  # Whose cells have room for a number.


class _Scored(NamedTuple):
    """The nodes that `score` would count. The last two may be empty."""

    names: list[str]  #: The true classes, and then any others of the result.
    actual: Array
    predicted: Array  #: -1 for no label.
    confidence: Array
    uncertain: Array


def _compared(
    result: Labelled | LabelsLike, truth: LabelsLike, labels: LabelsLike | None, options: Any
) -> tuple[Predictions, Known, Known | None]:
    """Files meet on the nodes of the truth, as they do in the command `score`."""
    reading = LabelReading.take_all(options, truth, labels)
    predicted = predictions_of(result, reading)
    if not (is_path(result) and is_path(truth) and (labels is None or is_path(labels))):
        return predicted, *true_classes(predicted, truth, labels, reading)
    nodes, actual, _ = own_labels(truth, reading, "truth")
    warn(core.check_agreement(predicted.known.names, actual.names))
    given = None
    if labels is not None:
        given = Predictions(*own_labels(labels, reading, "labels")[:2]).onto(nodes).known
    return predicted.onto(nodes), actual, given


def _scored(
    result: Labelled | LabelsLike, truth: LabelsLike, labels: LabelsLike | None, options: Any
) -> _Scored:
    predicted, actual, given = _compared(result, truth, labels, options)
    kept = actual.codes >= 0 if given is None else (actual.codes >= 0) & (given.codes < 0)
    if not kept.any():
        raise InputError("nothing to score: no node has a true class, apart from the given ones")
    names = list(dict.fromkeys([*actual.names, *predicted.known.names]))
    place = {name: index for index, name in enumerate(names)}
    guesses = np.array([*map(place.get, predicted.known.names), -1])[predicted.known.codes]
    columns = predicted.confidence, predicted.uncertain
    confidence, uncertain = (each[kept] if len(each) else each for each in columns)
    return _Scored(names, actual.codes[kept], guesses[kept], confidence, uncertain.astype(bool))


def _in_percent(ax: "Axes") -> None:
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    ax.grid(color="0.92")
    ax.set_axisbelow(True)


@described()
def reliability(
    result: Labelled | LabelsLike,
    truth: LabelsLike,
    *,
    labels: LabelsLike | None = None,
    ax: "Axes | None" = None,
    **options: "Unpack[ReadingKeywords]",
) -> "Axes":
    """Accuracy against confidence, in the ten bins of `score`. Under the diagonal it is too sure.

    labels: the labels that were given; their nodes are left out.
    """
    figures = score_of(*_compared(result, truth, labels, options))
    if not figures.reliability:
        raise InputError(_NO_CONFIDENCE)
    nodes, confidence, accuracy = (
        np.array([one[key] for one in figures.reliability])
        for key in ("nodes", "confidence", "accuracy")
    )
    ax = axes(ax)
    # Wilson's interval, which stays between 0 and 1 and is not empty at either end.
    spread = 1.96**2 / nodes
    middle = (accuracy + spread / 2) / (1 + spread)
    half = np.sqrt(spread * (accuracy * (1 - accuracy) + spread / 4)) / (1 + spread)
    ax.plot(confidence, accuracy, "o-", ms=5, clip_on=False, label="bins of equal size")
    ax.vlines(confidence, middle - half, middle + half, alpha=0.45, label="95% interval")
    ax.plot([0, 1], [0, 1], color="0.5", linestyle="--", zorder=1, label="perfectly calibrated")
    low = max(np.floor(10 * min(confidence.min(), (middle - half).min()) - 0.2) / 10, 0)
    ax.set(xlim=(low, 1), ylim=(low, 1), aspect="equal")
    ax.set(xlabel="mean confidence", ylabel="share that is right")
    ax.set_title(f"Calibration error {figures.calibration_error:.3f} on {nodes.sum():,} nodes")
    ax.text(0.97, 0.03, "too sure", transform=ax.transAxes, ha="right", color="0.45")
    ax.text(0.03, 0.97, "too cautious", transform=ax.transAxes, va="top", color="0.45")
    ax.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), frameon=False)
    _in_percent(ax)
    return ax


@described()
def precision(
    result: Labelled | LabelsLike,
    truth: LabelsLike,
    *,
    labels: LabelsLike | None = None,
    ax: "Axes | None" = None,
    **options: "Unpack[ReadingKeywords]",
) -> "Axes":
    """The share that is right among the accepted nodes, as ever less sure ones are accepted.

    If the result has uncertain nodes, a dot marks what it accepted.

    labels: the labels that were given; their nodes are left out.
    """
    scored = _scored(result, truth, labels, options)
    labelled = scored.predicted >= 0
    if not len(scored.confidence) or not labelled.any():
        raise InputError(_NO_CONFIDENCE)
    right = (scored.predicted == scored.actual)[labelled]
    confidence = scored.confidence[labelled].astype(float)
    order = np.argsort(-confidence)
    # A threshold takes all the nodes of one confidence, or none.
    ends = np.flatnonzero(np.diff(confidence[order], append=-1))
    ends = ends[np.unique(np.linspace(len(ends) - 1, 0, _MOST_POINTS).astype(int))]
    shares = (ends + 1) / len(labelled)
    ax = axes(ax)
    marker = "." if len(ends) == 1 else ""
    ax.plot(shares, right[order].cumsum()[ends] / (ends + 1), marker=marker, label="measured")
    promised = confidence[order].cumsum()[ends] / (ends + 1)
    ax.plot(shares, promised, "--", marker=marker, color="0.5", label="promised by the confidence")
    if scored.uncertain.any() and (accepted := ~scored.uncertain[labelled]).any():
        share, accuracy = accepted.sum() / len(labelled), right[accepted].mean()
        name = f"accepted: {share:.1%} of the nodes, {accuracy:.1%} of them right"
        ax.plot(share, accuracy, "o", color="C3", clip_on=False, label=name)
    ax.set(xlim=(0, 1), xlabel="share of the nodes accepted, the surest first")
    ax.set(ylabel="share of those that is right")
    ax.set_title(f"Precision of what is accepted, on {len(labelled):,} nodes")
    ax.legend(frameon=False)
    _in_percent(ax)
    return ax


def _confusion_counts(scored: _Scored) -> tuple[Array, list[str], list[str]]:
    """The counts, and the names of their rows and columns. Of many classes, the largest lead."""
    sizes = np.bincount(scored.actual, minlength=len(scored.names))
    guessed = np.bincount(scored.predicted + 1, minlength=len(sizes) + 1)[1:]
    shown = np.flatnonzero(sizes + guessed)
    if len(shown) > _MOST_WITH_COUNTS:
        shown = shown[np.lexsort((-guessed[shown], -sizes[shown]))]
    names = [literal(scored.names[place]) for place in shown[:_MOST_CLASSES]]
    if len(shown) > _MOST_CLASSES:
        names[-1] = f"{len(shown) - _MOST_CLASSES + 1:,} others"
    place = np.full(len(sizes) + 1, len(names))  # The last stands for no label.
    place[shown] = np.minimum(np.arange(len(shown)), len(names) - 1)
    counts = np.zeros((len(names), len(names) + 1), int)
    np.add.at(counts, (place[scored.actual], place[scored.predicted]), 1)
    rows = np.flatnonzero(counts.any(axis=1))
    columns = [*names, "no label"] if counts[:, -1].any() else names
    return counts[rows, : len(columns)], [names[row] for row in rows], columns


@described()
def confusion(
    result: Labelled | LabelsLike,
    truth: LabelsLike,
    *,
    labels: LabelsLike | None = None,
    ax: "Axes | None" = None,
    **options: "Unpack[ReadingKeywords]",
) -> "Axes":
    """A row for each true class, coloured by the share of it that got each label.

    Over 45 classes, the smallest share a row and a column.

    labels: the labels that were given; their nodes are left out.
    """
    scored = _scored(result, truth, labels, options)
    counts, rows, columns = _confusion_counts(scored)
    sizes = counts.sum(axis=1)
    shares = counts / sizes[:, None]
    ax = axes(ax, "confusion")
    # The mistakes are the small shares, which a linear scale would leave white.
    cells = ax.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1)
    ticks = [0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1]
    bar = ax.figure.colorbar(cells, ax=ax, shrink=0.6, label="share of the true class")
    bar.set_ticks(np.sqrt(ticks).tolist(), labels=[f"{tick:.0%}" for tick in ticks])
    size = 10 if len(columns) <= _MOST_WITH_COUNTS // 2 else 7
    if len(columns) <= _MOST_WITH_COUNTS + 1:
        for row, column in np.argwhere(counts):
            count = counts[row, column]
            short = str(count) if count < 10_000 else f"{count / 1000:.0f}k"
            ink = "white" if shares[row, column] > 0.35 else "black"
            ax.text(column, row, short, ha="center", va="center", size=size, color=ink)
    slanted: dict[str, Any] = {
        "rotation": 45 if size == 10 else 90,
        "ha": "right",
        "rotation_mode": "anchor",
    }
    if size < 10:
        slanted["va"] = "center"
    fits = size == 10 and max(map(len, columns)) <= len("no label")
    ax.set_xticks(range(len(columns)), columns, size=size, **({} if fits else slanted))
    names = [f"{name} ({nodes:,})" for name, nodes in zip(rows, sizes, strict=True)]
    ax.set_yticks(range(len(rows)), names, size=size)
    ax.set(xlabel="label in the result", ylabel="true class (nodes)")
    accuracy = np.mean(scored.actual == scored.predicted)
    ax.set_title(f"{accuracy:.1%} of {sizes.sum():,} nodes are right")
    return ax
