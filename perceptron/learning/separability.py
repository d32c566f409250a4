"""Does a separating line exist? It does when the classes' convex hulls do not meet. All exact."""

from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from functools import cmp_to_key
from heapq import merge
from itertools import accumulate, pairwise

from msgspec.structs import replace

from perceptron.data.dataset import Dataset, Point
from perceptron.data.numbers import EXACT, ZERO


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
    with localcontext(EXACT):
        rows = list(zip(dataset.points, dataset.labels, strict=True))
        positive = [point for point, label in rows if label > 0]
        mirrored = [(-x, -y) for (x, y), label in rows if label < 0]
        corners = _minkowski_sum(positive, mirrored)
        facing = [(a[1] - b[1], b[0] - a[0]) for a, b in pairwise(corners) if _cross(a, b) < 0]
        in_box = all(min(c[axis] for c in corners) <= 0 <= max(c[axis] for c in corners) for axis in (0, 1))
        if in_box and not facing:
            return []
        turn = cmp_to_key(_clockwise)
        first, last = min(corners, key=turn), max(corners, key=turn)
        # With no facing edge the difference lies on one ray from the origin, which then points to +1.
        return [(-first[1], first[0]), *(facing or [first]), (last[1], -last[0])]


def hulls(dataset: Dataset) -> list[list[Point]]:
    """The corners of each class's convex hull: −1, then +1."""
    rows = sorted(set(zip(dataset.points, dataset.labels, strict=True)))
    sides = ([point for point, label in rows if label == side] for side in (-1, 1))
    with localcontext(EXACT):
        return [_chain(points) + _chain(reversed(points))[1:-1] for points in sides]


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
