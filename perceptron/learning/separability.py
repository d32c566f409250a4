"""Does a separating line exist? It does when the classes' convex hulls do not meet. All exact."""

from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from functools import cmp_to_key
from heapq import merge
from itertools import accumulate, pairwise

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from perceptron.data.dataset import Dataset, Point
from perceptron.data.numbers import EXACT, ZERO

_DIRECTIONS = np.linspace(0, 2 * np.pi, 16, endpoint=False)


def is_separable(dataset: Dataset, *, bias: bool = True) -> bool:
    """With no `bias`, the line must go through the origin."""
    return bool(separating_normals(dataset if bias else against_origin(dataset)))


def against_origin(dataset: Dataset) -> Dataset:
    """Each point times its label, against the origin. A line parts these just when one through 0 parts the classes."""
    rows = zip(dataset.points, dataset.labels, strict=True)
    signed = [(x, y) if label > 0 else (EXACT.minus(x), EXACT.minus(y)) for (x, y), label in rows]
    return replace(dataset, points=(*signed, (ZERO, ZERO)), labels=(*[1] * len(signed), -1))


def conflicts(dataset: Dataset) -> list[int]:
    """The indices of the points that are in both classes."""
    rows = list(zip(dataset.points, dataset.labels, strict=True))
    shared = {point for point, label in rows if label > 0} & {point for point, label in rows if label < 0}
    return [index for index, point in enumerate(dataset.points) if point in shared]


def separating_normals(dataset: Dataset) -> list[Point]:
    """The (w0, w1) of the lines that bound the set of all correct lines. Empty when there is no correct line.

    The hulls meet when the origin lies in their Minkowski difference. If it does not, the bounding directions are
    the two tangents from the origin and the edges that face it.
    """
    corners = difference(dataset, outer_points(dataset))
    if holds_origin(corners):
        return []
    with localcontext(EXACT):
        turn = cmp_to_key(_clockwise)
        first, last = min(corners, key=turn), max(corners, key=turn)
        # With no facing edge the difference lies on one ray from the origin, which then points to +1.
        return [(-first[1], first[0]), *(_facing(corners) or [first]), (last[1], -last[0])]


def hulls(dataset: Dataset) -> list[list[Point]]:
    """The corners of each class's convex hull: −1, then +1."""
    outer = outer_points(dataset)
    sides = (sorted(set(_of_class(dataset, outer, label))) for label in (-1, 1))
    with localcontext(EXACT):
        return [_chain(points) + _chain(reversed(points))[1:-1] for points in sides]


def difference(dataset: Dataset, outer: Sequence[int]) -> list[Point]:
    """The hull of every +1 point minus every −1 point: its corners, anticlockwise, with the first one again."""
    with localcontext(EXACT):
        mirrored = [(-x, -y) for x, y in _of_class(dataset, outer, -1)]
        return _minkowski_sum(_of_class(dataset, outer, 1), mirrored)


def holds_origin(corners: Sequence[Point]) -> bool:
    in_box = all(min(c[axis] for c in corners) <= 0 <= max(c[axis] for c in corners) for axis in (0, 1))
    return in_box and not _facing(corners)


def outer_points(dataset: Dataset) -> list[int]:
    """The indices of all points but those that floats show to lie well inside their class's hull."""
    x, y = (np.array([float(point[axis]) for point in dataset.points]) for axis in (0, 1))
    labels = np.array(dataset.labels)
    inside = np.zeros(len(labels), dtype=bool)
    for members in (labels < 0, labels > 0):
        inside[members] = _well_inside(x[members], y[members])
    return [int(index) for index in np.flatnonzero(~inside)]


def _well_inside(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Inside the polygon of the furthest points in a few directions, by far more than floats can be off."""
    across, up = x / (np.ptp(x) or 1), y / (np.ptp(y) or 1)
    furthest = [int(np.argmax(np.cos(angle) * across + np.sin(angle) * up)) for angle in _DIRECTIONS]
    edges = [(a, b) for a, b in pairwise([*furthest, furthest[0]]) if a != b]
    doubt = 1e-13 * np.abs(x).max() * np.abs(y).max()
    inside = np.full(len(x), bool(edges))
    for a, b in edges:
        inside &= (x[b] - x[a]) * (y - y[a]) - (y[b] - y[a]) * (x - x[a]) > doubt
    return inside


def _of_class(dataset: Dataset, indices: Iterable[int], label: int) -> list[Point]:
    return [dataset.points[index] for index in indices if dataset.labels[index] == label]


def _facing(corners: Sequence[Point]) -> list[Point]:
    """The inward normals of the edges that face the origin."""
    with localcontext(EXACT):
        return [(a[1] - b[1], b[0] - a[0]) for a, b in pairwise(corners) if _cross(a, b) < 0]


def _cross(a: Point, b: Point) -> Decimal:
    return a[0] * b[1] - a[1] * b[0]


def _clockwise(a: Point, b: Point) -> int:
    return int(ZERO.compare(_cross(a, b)))


def _chain(points: Iterable[Point]) -> list[Point]:
    """The corners of half a hull, anticlockwise, from points in sorted order."""
    chain: list[Point] = []
    for x, y in points:
        while len(chain) > 1:
            (ax, ay), (bx, by) = chain[-2:]
            if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                break
            chain.pop()
        chain.append((x, y))
    return chain


def _edges(points: Iterable[Point]) -> list[Point]:
    return [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(_chain(points))]


def _minkowski_sum(first: Sequence[Point], second: Sequence[Point]) -> list[Point]:
    """The corners of the sum of two hulls, anticlockwise, with the first one again at the end."""
    one, other = sorted(set(first)), sorted(set(second))
    turn = cmp_to_key(_clockwise)
    lower = merge(_edges(one), _edges(other), key=turn)
    upper = merge(_edges(reversed(one)), _edges(reversed(other)), key=turn)
    return list(accumulate([one[0], other[0], *lower, *upper], lambda a, b: (a[0] + b[0], a[1] + b[1])))[1:]
