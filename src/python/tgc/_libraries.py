"""The edges of a graph of NetworkX, igraph or PyTorch Geometric."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ._arrays import as_array, as_column, on_host
from ._errors import InputError, warn
from ._matching import as_rows
from ._nodes import Listing, Nodes, is_missing


class Edges(NamedTuple):
    sources: Any
    targets: Any
    weights: Any
    nodes: Any  #: Their ids, or their count.


def _check_unweighted(weight: object, attributes: Iterable[tuple[Any, Any]]) -> None:
    """For edges of which none has the attribute `weight`. It is given the others, with a value."""
    if weight is None:
        return
    values = dict(attributes)
    if weight != "weight":
        others = f"; they have {', '.join(map(repr, values))}" if values else ""
        raise InputError(f"the edges have no attribute {weight!r}{others}")
    warn(
        f"the edges' attribute {name!r} is ignored; pass weight={name!r} to use it, or weight=None"
        for name, value in values.items()
        if isinstance(value, Real) and not isinstance(value, bool)
    )


def of_networkx(graph: Any, weight: object) -> Edges:
    edges = list(graph.edges(data=True))
    weights = None
    if weight is not None and any(weight in edge[2] for edge in edges):
        weights = [edge[2].get(weight, 1) for edge in edges]
    elif edges:
        _check_unweighted(weight, (item for edge in edges for item in edge[2].items()))
    return Edges([edge[0] for edge in edges], [edge[1] for edge in edges], weights, list(graph))


def of_igraph(graph: Any, weight: object) -> Edges:
    """Between the vertices' numbers."""
    weighted = weight in graph.es.attributes()
    if not weighted:
        _check_unweighted(weight, graph.es[0].attributes().items() if graph.ecount() else ())
    pairs = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2)
    return Edges(pairs[:, 0], pairs[:, 1], graph.es[weight] if weighted else None, graph.vcount())


def igraph_nodes(graph: Any) -> Nodes | None:
    """The vertices in their own order, if they have names."""
    if "name" not in graph.vs.attributes():
        return None
    names = graph.vs["name"]
    for vertex, name in enumerate(names):
        if is_missing(name):
            raise InputError(f'vertex {vertex} has no name; give it one, or del graph.vs["name"]')
    try:
        nodes = as_rows(as_column(names, "names"), Listing("igraph"), "the vertices")
    except InputError as error:
        raise InputError(f'{error}; to number the vertices, del graph.vs["name"]') from error
    return None if nodes.count_from_zero() else nodes


def is_geometric(value: object) -> bool:
    """Whether it is PyTorch Geometric's Data, or has the same attributes."""
    return hasattr(value, "edge_index") and hasattr(value, "num_nodes")


def of_geometric(data: Any, weight: object) -> Edges:
    if data.edge_index is None:
        raise InputError(f"the {type(data).__name__} has no edge_index")
    ends = as_array(data.edge_index, "edge_index", 2)
    if len(ends) != 2:
        raise InputError(f"edge_index must have 2 rows, not the shape {ends.shape}")
    name = "edge_weight" if weight == "weight" else weight
    weights = None if name is None else on_host(getattr(data, str(name), None))
    if weights is None:
        _check_unweighted(weight, ())
    if weights is not None and np.shape(weights)[1:] == (1,):
        weights = np.asarray(weights)[:, 0]
    return Edges(ends[0], ends[1], weights, None if data.num_nodes is None else int(data.num_nodes))
