"""Geometry that keeps the things of a picture from covering each other."""

import numpy as np

from ._arrays import Array

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_FILLED = 0.35  # The share of its square that `uncrowded` fills. More closes the gaps of a layout.
_MOST_CELLS = 192  # Across its grid. A finer one is slower, and changes nothing that can be seen.
_FLOW_STEPS, _FLOW = 20, 0.25  # A step moves this share of the excess. Longer ones overshoot.
_MOST_PUSHES = 500  # What overlaps after these is parted by scaling all the distances.
_BENDS = 0.06 * np.arange(-10, 11)  # An arc's control point, over its chord. More makes a loop.
_DETOUR = 10  # The depth in other discs' room that is as bad as a bend of 1, in points.
_CURVE_POINTS = 33  # Enough to look smooth, and to meet a small disc on the way.


def discs(groups: Array) -> Array:
    """Offsets that spread each group like a sunflower, whose radius is the root of its size."""
    sizes = np.bincount(groups)
    order = np.argsort(groups, kind="stable")
    turn = np.empty(len(groups))
    turn[order] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    angles = _GOLDEN_ANGLE * turn + groups
    offsets: Array = np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(turn)[:, None]
    return offsets


def in_square(points: Array, side: float) -> Array:
    """Centred on 0, and scaled alike in both directions."""
    low, high = points.min(axis=0), points.max(axis=0)
    centred: Array = points - (low + high) / 2
    return centred * float(side / ((high - low).max() or 1))


def shelves(sides: Array, width: float) -> Array:
    """The centres of squares of falling size, in rows that run right and down from 0."""
    edges = np.append(0, np.cumsum(sides))
    centres = np.empty((len(sides), 2))
    first, top = 0, 0.0
    while first < len(sides):
        last = max(int(np.searchsorted(edges, edges[first] + width, "right")) - 1, first + 1)
        centres[first:last, 0] = edges[first:last] - edges[first] + sides[first:last] / 2
        centres[first:last, 1] = top - sides[first] / 2
        first, top = last, top - sides[first]
    return centres


def uncrowded(points: Array, areas: Array) -> Array:
    """Scales the points to their areas, and lets them flow from where they lack room."""
    side = np.sqrt(areas.sum() / _FILLED)
    # The grid is twice as wide as the points, and a cell is about the room of one.
    across = min(4 * int(np.sqrt(len(points))), _MOST_CELLS)
    cell = 2 * side / across
    at = in_square(points, side / cell) + across / 2
    waves = 2 * np.pi * np.array(np.meshgrid(*[np.fft.fftfreq(across)] * 2, indexing="ij"))
    squares = (waves**2).sum(axis=0)
    # Over the spacing of the points, so that a single one is not a crowd.
    blur = np.exp(-squares * max(areas.mean() / cell**2, 1) / 2)
    squares[0, 0] = np.inf
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])[:, None]
    for _ in range(_FLOW_STEPS):
        around = np.floor(at).astype(int) + corners
        shares = (1 - np.abs(around - at)).prod(axis=2)
        cells = np.ravel_multi_index(tuple(np.moveaxis(around, 2, 0)), blur.shape, "wrap")
        counted = np.bincount(cells.ravel(), (shares * areas).ravel(), blur.size) / cell**2
        density = np.fft.ifft2(np.fft.fft2(counted.reshape(blur.shape)) * blur).real.clip(min=1)
        # The flow whose divergence is the excess.
        flow = np.fft.ifft2(-1j * waves / squares * np.fft.fft2(density)).real / density
        at += _FLOW * (flow.reshape(2, -1)[:, cells] * shares).sum(axis=1).T
    return at * float(cell)


def apart(centres: Array, radii: Array) -> Array:
    """Moves discs until none overlaps another. The smaller of two gives way."""
    if len(centres) < 2:
        return centres
    # No two may start at one place.
    centres = centres + 1e-3 * radii.min() * discs(np.zeros(len(centres), int))
    needed = radii[:, None] + radii
    yields = radii**2 / (radii[:, None] ** 2 + radii**2)
    for _ in range(_MOST_PUSHES):
        steps = centres[:, None] - centres
        distances = np.linalg.norm(steps, axis=2) + np.diag(np.full(len(radii), np.inf))
        crowding = needed / distances
        if crowding.max() < 1.01:
            break
        centres = centres + ((yields * (crowding - 1).clip(min=0))[..., None] * steps).sum(axis=1)
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    np.fill_diagonal(distances, np.inf)
    parted: Array = centres * max((needed / distances).max(), 1)
    return parted


def routes(ends: Array, centres: Array, radii: Array, room: Array) -> Array:
    """For each pair of discs, the flattest arc from rim to rim that keeps out of the others' room.

    If none does, it is the one that enters least.
    """
    along = np.linspace(0, 1, _CURVE_POINTS)
    places = centres @ [1, 1j]
    found = np.empty((ends.shape[1], _CURVE_POINTS), complex)
    for route, pair in zip(found, ends.T, strict=True):
        first, last = places[pair]
        control = (first + (last - first) * (0.5 + 1j * _BENDS))[:, None]
        start, end = (
            places[at] + radii[at] * np.exp(1j * np.angle(control - places[at])) for at in pair
        )
        arcs = (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end
        depths = (room - np.abs(arcs[..., None] - places)).clip(min=0)
        depths[..., pair] = 0
        route[:] = arcs[np.argmin(depths.max(axis=1).sum(axis=1) + _DETOUR * np.abs(_BENDS))]
    return np.stack([found.real, found.imag], axis=2)
