"""The picture of an explanation: a tree of the ways that lead to the explained node."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import PathLike
from ._drawing import axes, hues, literal, numbers, table_columns
from ._errors import InputError
from ._explain import ExplainResult
from ._nodes import is_missing, text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NEIGHBOURS = 20  # With more, their names would touch.
_MOST_COLOURS = 18  # The palette's, without its greys.
_NO_CLASS, _OTHER_CLASS = "white", "0.7"
#: By a node's side: what follows its id, and the id of the next node on its way.
_SUFFIXES = {"source": ("", " (target)"), "target": (" (target)", "")}
_RIM = 2.6  # The radius of the farthest label, where the neighbours' is 1.


@dataclass(eq=False)
class _Dot:
    name: str
    label: str  #: Empty for no class.
    given: bool
    weights: dict[str, float] = field(default_factory=dict)  #: By role.
    toward: str = ""
    hops: int = 0
    branches: list["_Dot"] = field(default_factory=list)
    angle: float = 0

    @property
    def captions(self) -> list[str]:
        return [
            f"similar {weight:.2f}"
            if role == "similar"
            else f"{role} {weight:.1%}".replace(" 0.0%", " <0.1%")
            for role, weight in self.weights.items()
            if role in ("for", "against", "similar")
        ]


def _read_dots(result: ExplainResult | PathLike) -> list[_Dot]:
    """The explained node comes first."""
    names = "node", "role", "label", "given", "toward", "weight", "hops"
    table = table_columns(result, *names)
    classes = None
    if isinstance(result, ExplainResult):  # Its column of labels may have -1 for none.
        classes = {text(one["label"]) for one in result.evidence} | {text(result.label)}
        classes |= {text(label) for label in table["label"][table["given"]]}
    rows = zip(*map(table.get, names[:5]), *(numbers(table[key]) for key in names[5:]), strict=True)
    dots: dict[str, _Dot] = {}
    sides = table.get("side", [""] * len(table["node"]))
    for (node, role, label, given, toward, weight, hops), side in zip(rows, sides, strict=True):
        missing = is_missing(label) or (classes is not None and text(label) not in classes)
        new = _Dot(
            text(node) + _SUFFIXES.get(side, ("", ""))[0],
            "" if missing else text(label),
            str(given).lower() == "true",
        )
        dot = dots.setdefault(new.name, new)
        dot.weights[role] = weight
        if not is_missing(toward) and hops >= 1:
            dot.toward, dot.hops = text(toward) + _SUFFIXES.get(side, ("", ""))[1], int(hops)
    if table["role"][0] != "explained":
        raise InputError(f"{result}: the first row is not that of the explained node")
    return list(dots.values())


def _grow_tree(dots: list[_Dot]) -> list[_Dot]:
    """Joins the dots, and returns those to draw, each after the one that it hangs from."""
    centre, by_name = dots[0], {dot.name: dot for dot in dots}
    for dot in dots[1:]:
        stem = by_name.get(dot.toward, centre)
        (stem if stem.hops < dot.hops else centre).branches.append(dot)
    plain = [dot for dot in centre.branches if not dot.branches and not dot.captions]
    room = _MOST_NEIGHBOURS - sum(dot.hops == 1 for dot in centre.branches) + len(plain)
    if len(plain) > room:
        # Evenly spaced among the classes, so that those drawn are a fair sample.
        plain.sort(key=lambda dot: dot.label)
        kept = {plain[int((at + 0.5) * len(plain) / room)] for at in range(room)}
        dropped = set(plain) - kept
        centre.branches = [dot for dot in centre.branches if dot not in dropped]
    centre.branches.sort(key=lambda dot: (dot.label != centre.label, dot.label))
    ordered, waiting = [], [centre]
    while waiting:
        ordered.append(waiting.pop())
        waiting += reversed(ordered[-1].branches)
    return ordered


def _places(tree: list[_Dot]) -> dict[_Dot, Any]:
    """The tips share the circle, and the radius grows with the logarithm of the hops."""
    tips = [dot for dot in tree if not dot.branches]
    for at, dot in enumerate(tips):
        dot.angle = np.pi / 2 - 2 * np.pi * (at + 0.5) / len(tips)
    for dot in reversed(tree):
        if dot.branches:
            dot.angle = (dot.branches[0].angle + dot.branches[-1].angle) / 2
    farthest = max(2, *(dot.hops for dot in tree))
    nearest = 1 if any(dot.hops != 1 for dot in tree[1:]) else 0.8 * _RIM
    places = {tree[0]: np.zeros(2)}
    for dot in tree[1:]:
        radius = nearest + (_RIM - nearest) * np.log(dot.hops or farthest) / np.log(farthest)
        places[dot] = radius * np.array([np.cos(dot.angle), np.sin(dot.angle)])
    return places


def _class_colours(ax: "Axes", dots: list[_Dot], tree: list[_Dot]) -> dict[str, Any]:
    """Also lists them for the legend, with the number of neighbours in each."""
    around = Counter(dot.label for dot in dots if "neighbour" in dot.weights)
    drawn = dict.fromkeys(
        [tree[0].label, *sorted((dot.label for dot in tree), key=around.__getitem__, reverse=True)]
    )
    named = [label for label in drawn if label]
    colours: dict[str, Any] = dict(zip(named[:_MOST_COLOURS], hues(), strict=False))
    entries = [(literal(label), colour, around[label]) for label, colour in colours.items()]
    others = around.total() - around[""] - sum(count for _, _, count in entries)
    if others or len(named) > _MOST_COLOURS:
        entries.append(("other classes", _OTHER_CLASS, others))
    if "" in drawn or around[""]:
        entries.append(("no class", _NO_CLASS, around[""]))
    for name, colour, count in entries:
        note = f" ({count:,} neighbour{'s' * (count > 1)})" if count else ""
        ax.scatter([], [], s=70, color=colour, edgecolors="0.4", lw=0.5, label=f" {name}{note}")
    return colours | {"": _NO_CLASS}


def _area(dot: _Dot) -> float:
    """Far along a way the dots lie close together, so they shrink."""
    if "explained" in dot.weights:
        return 420
    return 150 if dot.captions else max(80 / max(dot.hops, 1), 5)


def _caption(ax: "Axes", dot: _Dot, place: Any) -> None:
    """Outward from a tip, and to the side where the way goes on."""
    angle = dot.angle + (np.pi / 2 if dot.branches else 0)
    x, y = np.cos(angle), np.sin(angle)
    lines = [literal(dot.name, 16), *dot.captions]
    if dot.captions and dot.hops > 3:
        lines[0] += f", {dot.hops} hops"
    ax.annotate(
        "\n".join(lines),
        place,
        xytext=(11 * x, 11 * y) if dot.captions else (8 * x, 8 * y),
        textcoords="offset points",
        ha="left" if x > 0.3 else "right" if x < -0.3 else "center",
        va="bottom" if y > 0.5 else "top" if y < -0.5 else "center",
        size=8.5 if dot.captions else 7,
        color="firebrick" if "against" in dot.weights else "black" if dot.captions else "0.35",
        bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5},
        zorder=4,
    )


def neighbourhood(result: ExplainResult | PathLike, *, ax: "Axes | None" = None) -> "Axes":
    """An explained node, its neighbours, and the ways to the given labels that weigh most on it.

    Of over 20 neighbours it draws a sample, and the legend counts them all. A dotted line leads to
    a label that only its features link to the node.
    """
    dots = _read_dots(result)
    tree = _grow_tree(dots)
    centre, places = tree[0], _places(tree)
    ax = axes(ax, "neighbourhood")
    colours = _class_colours(ax, dots, tree)
    for style, joined in (("-", True), (":", False)):
        edges = [(dot, on) for dot in tree for on in dot.branches if (on.hops > 0) == joined]
        ends = [(places[dot], places[on], [np.nan] * 2) for dot, on in edges]
        ax.plot(*np.reshape(ends, (-1, 2)).T, style, color="0.65", linewidth=1, zorder=1)
    for marker, given in (("o", False), ("s", True)):
        some = [dot for dot in tree if dot.given == given]
        ax.scatter(
            [places[dot][0] for dot in some],
            [places[dot][1] for dot in some],
            s=[_area(dot) for dot in some],
            facecolors=[colours.get(dot.label, _OTHER_CLASS) for dot in some],
            edgecolors="black" if given else "0.4",
            linewidths=[1 if given else 0.5 * (dot.hops < 8) for dot in some],
            marker=marker,
            zorder=3,
        )
    for dot in tree[1:]:
        if dot.captions or (dot.hops == 1 and not dot.branches):
            _caption(ax, dot, places[dot])
    ax.scatter([], [], s=70, marker="s", color="white", edgecolors="black", label=" given label")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, title="class")

    verb = "was given" if centre.given else "has"
    title = f"{verb} the class {literal(centre.label)}" if centre.label else "is unreached"
    title = f"Node {literal(centre.name)} {title}"
    drawn, all_of_them = (sum(dot.hops == 1 for dot in each) for each in (tree, dots))
    if drawn < all_of_them:
        title += f"\n{drawn} of its {all_of_them:,} neighbours are drawn"
    ax.set_title(title if all_of_them else f"{title}, and has no neighbours")
    ax.set(xlim=(-_RIM - 0.9, _RIM + 0.9), ylim=(-_RIM - 0.45, _RIM + 0.45), aspect="equal")
    ax.set_axis_off()
    return ax
