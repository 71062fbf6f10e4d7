"""Places a graph's nodes in the plane, by its edges alone.

The graph is contracted level by level. On the way back igraph's UMAP refines each level that is
small enough, and the nodes of a larger level are scattered around the place of their group. At
every level, one of the graph's own nodes has a unit of area.
"""

import numpy as np

from ._arrays import Array
from ._graph import Graph
from ._network import Network, seeded_igraph
from ._spacing import discs, in_square, shelves, uncrowded

_MOST_REFINED = 20_000  # Nodes, of all components together. UMAP takes 4 s to 10 s for them.
_MOST_BY_SPRINGS = 30  # Nodes. UMAP needs more than these to sample from.
_MOST_COMPONENTS = 100  # Any smaller component has under 1% of the picture, and shows no shape.
_RESOLUTION = 0.05  # Of modularity, for each group allowed. It left 20% to 90% of those allowed.
_NEIGHBOURS = 5  # The edges that pull at each node. More cost time, and draw hubs into one knot.
_WEAKEST = 0.2  # Beside a node's strongest edge, a weaker one does not pull. All others pull alike.
_CLOSEST = 4  # The communities that pull at each. Fewer tear a grid, and more blur a small world.
_STRAY = _WEAKEST / 2  # Scales the edges between other communities, so that few of them pull.
_EPOCHS = 80  # A level starts from the one before, so it needs fewer than UMAP's usual hundreds.
_MIN_DIST = 0.3  # UMAP's. Its default packs a cluster so tightly that its nodes hide each other.
_UMAP_AREA = 0.04  # About what UMAP gives a node, so that it starts at its own scale.
_CLOUD = 0.45  # A group's deviation over the root of its area. A tighter one looks like one node.
_MARGIN = 0.1  # Between components, as a share of their width.


def layout(graph: Graph) -> Array:
    """A row for each node. Each component has a square to itself, whose area follows its size."""
    if not graph.n_nodes:
        return np.empty((0, 2))
    network = Network.of(graph)
    found = graph.components()
    components = np.argsort(np.argsort(-np.bincount(found), kind="stable"))[found]
    sizes = np.bincount(components)
    places = discs(components) / 2
    with seeded_igraph():
        for component, size in enumerate(sizes[:_MOST_COMPONENTS].tolist()):
            members = components == component
            own = network.contracted(np.where(members, np.cumsum(members) - 1, -1))
            budget = max(_MOST_REFINED * size // graph.n_nodes, _MOST_BY_SPRINGS)
            places[members] = in_square(_connected(own, np.ones(size), budget), np.sqrt(size) - 1)
    # The first row is full, and about as wide as all the rows are high.
    widths = np.cumsum(np.sqrt(sizes))
    width = widths[np.argmin(np.abs(widths - np.sqrt(graph.n_nodes)))]
    centres: Array = shelves(np.sqrt(sizes), width)[components]
    return centres + (1 - _MARGIN) * places


def _connected(network: Network, sizes: Array, budget: int) -> Array:
    """Lays out one component, whose nodes each stand for `sizes` of the graph's own."""
    network = network.relative()
    if network.nodes <= _MOST_BY_SPRINGS:
        return in_square(_by_springs(network), np.sqrt(sizes.sum()))
    groups = _communities(network, 1)
    weights = np.where(_strays(network, groups), _STRAY, 1) * network.weights
    network = network._replace(weights=weights)
    if network.nodes > budget:
        # Groups are cut from the communities, since small ones alone would straddle them.
        groups = _communities(network.only(np.equal(*groups[network.ends])), _RESOLUTION * budget)
    groups = _without_loners(network, groups)
    areas = np.bincount(groups, sizes)
    if len(areas) == 1:  # A star or a clique has no shape, and UMAP would invent one.
        return discs(groups) * float(np.sqrt(sizes.mean() / np.pi))
    places = _scattered(groups, _connected(network.contracted(groups), areas, budget), areas)
    if network.nodes > budget:
        return places
    return uncrowded(_refined(network, places / np.sqrt(sizes.mean())), sizes)


def _by_springs(network: Network) -> Array:
    """Kamada and Kawai's layout, of a spanning tree and each node's strongest edges."""
    strengths = network.strengths()
    kept = network.ranks(strengths).min(axis=0) < _CLOSEST
    kept[network.to_igraph().spanning_tree((-strengths).tolist(), return_tree=False)] = True
    return np.array(network.only(kept).to_igraph().layout_kamada_kawai().coords)


def _communities(network: Network, resolution: float) -> Array:
    found = network.to_igraph().community_leiden(
        "modularity", network.weights.tolist(), resolution=resolution, n_iterations=1
    )
    return np.array(found.membership)


def _strays(network: Network, communities: Array) -> Array:
    """The edges between two communities of which neither is among the other's closest."""
    ties = network.contracted(communities)
    weak = ties.ends[:, ties.ranks(ties.strengths()).min(axis=0) >= _CLOSEST]
    pairs = np.sort(communities[network.ends], axis=0)
    return np.isin(pairs[0] * ties.nodes + pairs[1], weak[0] * ties.nodes + weak[1])


def _without_loners(network: Network, groups: Array) -> Array:
    """A node that is alone joins its strongest neighbour, so each level at least halves."""
    alone = (np.bincount(groups)[groups] == 1)[network.ends]
    near = alone.any(axis=0)
    strongest = network.only(near).ranks(network.strengths()[near]) == 0
    joins = network.only(near).only((strongest & alone[:, near]).any(axis=0)).contracted(groups)
    merged: Array = np.array(joins.to_igraph().connected_components().membership)[groups]
    return merged


def _scattered(groups: Array, centres: Array, areas: Array) -> Array:
    """Each group becomes a cloud around its centre."""
    chance = np.random.default_rng(0).normal(size=(len(groups), 2))
    places: Array = centres[groups] + _CLOUD * np.sqrt(areas)[groups, None] * chance
    return places


def _refined(network: Network, start: Array) -> Array:
    """The weights only choose the edges, as igraph 1.0's UMAP drops most edges that have one."""
    strengths = network.strengths()
    strongest = np.zeros(network.nodes)
    np.maximum.at(strongest, network.ends.ravel(), np.tile(strengths, 2))
    pulls = network.ranks(strengths).min(axis=0) < _NEIGHBOURS
    pulls &= strengths > _WEAKEST * strongest[network.ends].min(axis=0)
    seed = (start * np.sqrt(_UMAP_AREA)).tolist()
    placed = (
        network.only(pulls).to_igraph().layout_umap(seed=seed, min_dist=_MIN_DIST, epochs=_EPOCHS)
    )
    return np.array(placed.coords)
