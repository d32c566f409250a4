"""Shapes are values: cheap to make, never changed, and equal when they look the same.

A picture is a list of them, from the bottom up. Lengths are in page units, with y pointing down.
"""

import cmath
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import atan2, ceil, cos, dist, pi, sin, tan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box

XY = tuple[float, float]
Array = NDArray[np.float64]
# (xx, yx, xy, yy, x0, y0), as Cairo has it.
Matrix = tuple[float, float, float, float, float, float]

IN_PLACE: Matrix = (1, 0, 0, 1, 0, 0)
_THIRDS = np.array([[1, 0], [2 / 3, 1 / 3], [1 / 3, 2 / 3], [0, 1]])
_DASH = 22
# Past any page. A line to a point that is far out of sight would have endless dashes.
_LONGEST_DASHED = 20_000


class Curves:
    """Cubic curves, four points to each. One that does not start where the last ended begins a new outline."""

    __slots__ = ("_key", "points")

    def __init__(self, points: Array) -> None:
        self.points = points
        self._key = points.tobytes()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curves) and self._key == other._key


class Lines(NamedTuple):
    """Polylines. One that ends where it began is closed."""

    runs: tuple[tuple[XY, ...], ...]


class Stamps:
    """One form, scaled by `size`, at each of many centres."""

    __slots__ = ("_key", "centres", "form", "size")

    def __init__(self, form: Curves, centres: Array, size: float) -> None:
        self.form, self.centres, self.size = form, centres, size
        self._key = (form, centres.tobytes(), size)

    def __hash__(self) -> int:
        # A few centres tell crowds apart, and a crowd may have megabytes of them.
        return hash((self._key[1][:256], len(self.centres), self.size))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stamps) and self._key == other._key


class Bitmap(NamedTuple):
    """A PNG picture that fills the square from (0, 0) to (1, 1). `size` is in its own pixels."""

    png: bytes
    size: tuple[int, int]


Form = Curves | Lines | Stamps | Bitmap


class Shape(NamedTuple):
    """A form that is filled or, with a `width`, stroked. `place` moves the form, and leaves the width alone.

    `role` says what the shape stands for, and `text` what it reads. They let tests and mobjects find it.
    """

    form: Form
    colour: str
    opacity: float = 1
    width: float = 0
    place: Matrix = IN_PLACE
    role: str = ""
    text: str = ""

    def curves(self) -> Array:
        """The shape as cubic curves on the page."""
        xx, yx, xy, yy, x0, y0 = self.place
        return np.asarray(_cubics(self.form) @ np.array([[xx, yx], [xy, yy]]) + np.array([x0, y0]))

    def bounds(self) -> Box:
        """Around its curves' points, without the stroke's width."""
        points = self.curves()
        return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


Picture = list[Shape]


def _cubics(form: Form) -> Array:
    if isinstance(form, Bitmap):
        return straight([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    if isinstance(form, Curves):
        return form.points
    if isinstance(form, Stamps):
        return stamped(form.form.points, form.centres, form.size)
    return np.concatenate([np.empty((0, 2)), *(straight(run) for run in form.runs if len(run) > 1)])


def faded(picture: Iterable[Shape], share: float) -> Picture:
    if share >= 1:
        return list(picture)
    if share <= 0:
        return []
    return [Shape(shape.form, shape.colour, shape.opacity * share, *shape[3:]) for shape in picture]


def as_role(role: str, picture: Iterable[Shape]) -> Picture:
    return [Shape(*shape[:5], role, shape.text) for shape in picture]


def placed(at: XY, size: float = 1, angle: float = 0) -> Matrix:
    across, down = size * cos(angle), size * sin(angle)
    return across, down, -down, across, *at


def straight(corners: Sequence[XY] | Array) -> Array:
    """The cubic curves of a polyline, or of a stack of polylines with as many corners each."""
    points = np.asarray(corners, float)
    ends = np.stack([points[..., :-1, :], points[..., 1:, :]], axis=-2)
    return np.reshape(_THIRDS @ ends, (-1, 2))


def stamped(curves: Array, centres: Sequence[XY] | Array, size: float) -> Array:
    return np.reshape(curves * size + np.asarray(centres, float).reshape(-1, 1, 2), (-1, 2))


def arc(centre: XY, radius: float, start: float = 0, sweep: float = 2 * pi) -> Array:
    pieces = max(1, ceil(abs(sweep) / (pi / 2)))
    turns = [cmath.rect(radius, start + sweep * piece / pieces) for piece in range(pieces + 1)]
    pull = 1j * 4 / 3 * tan(sweep / pieces / 4)
    points = [(first, first * (1 + pull), last * (1 - pull), last) for first, last in pairwise(turns)]
    return np.reshape((np.array(points) + complex(*centre)).view(float), (-1, 2))


CIRCLE = Curves(arc((0, 0), 1))
TRIANGLE = Curves(straight([(0, -1.25), (1.15, 0.78), (-1.15, 0.78), (0, -1.25)]))
DIAMOND = Curves(straight([(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0), (0, -1.3)]))
CROSS = Curves(straight(np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]], float)))
# Classes differ by shape as well as by colour. Label 0 is a point with no class yet.
MARKERS = {-1: TRIANGLE, 0: DIAMOND, 1: CIRCLE}


def polygon(corners: Sequence[XY], colour: str, opacity: float = 1, width: float = 0, role: str = "") -> Shape:
    runs = ((*corners, corners[0]),) if len(corners) > 2 else ()
    return Shape(Lines(runs), colour, opacity, width, role=role)


def stroke(corners: Sequence[XY], colour: str, width: float, opacity: float = 1, role: str = "") -> Shape:
    return Shape(Lines((tuple(corners),)), colour, opacity, width, role=role)


def strokes(runs: Iterable[Sequence[XY]], colour: str, width: float, opacity: float = 1, role: str = "") -> Shape:
    return Shape(Lines(tuple(map(tuple, runs))), colour, opacity, width, role=role)


def dashed(start: XY, end: XY, colour: str, width: float, opacity: float = 1, role: str = "") -> Shape:
    """Dashes are counted from the start, so that they stay still while the line grows."""
    length = dist(start, end)
    shares = [
        (at / length, min(1, (at + _DASH / 2) / length)) for at in range(0, int(min(length, _LONGEST_DASHED)), _DASH)
    ]
    dashes = [(between(start, end, first), between(start, end, last)) for first, last in shares]
    return strokes(dashes, colour, width, opacity, role)


def disc(centre: XY, radius: float, colour: str, opacity: float = 1, width: float = 0, role: str = "") -> Shape:
    return Shape(CIRCLE, colour, opacity, width, placed(centre, radius), role)


def marker(centre: XY, radius: float, label: int, colour: str, role: str = "") -> Shape:
    return Shape(MARKERS[label], colour, place=placed(centre, radius), role=role)


def cross(centre: XY, radius: float, colour: str, role: str = "") -> Shape:
    return Shape(CROSS, colour, width=0.52 * radius, place=placed(centre, radius), role=role)


def rectangle(box: Box, colour: str, opacity: float = 1, width: float = 0, role: str = "") -> Shape:
    return polygon((box.at(0, 0), box.at(1, 0), box.at(1, 1), box.at(0, 1)), colour, opacity, width, role)


def fitted(bitmap: Bitmap, box: Box, align: float = 0.5, role: str = "") -> Shape:
    """As large as the box allows, in its own proportions. `align` is 0 for the box's left side, and 1 for its right."""
    scale = min(box.width / bitmap.size[0], box.height / bitmap.size[1])
    width, height = bitmap.size[0] * scale, bitmap.size[1] * scale
    corner = box.left + align * (box.width - width), box.centre[1] - height / 2
    return Shape(bitmap, "#000000", place=(width, 0, 0, height, *corner), role=role)


@lru_cache(maxsize=256)
def rounded(box: Box, colour: str, radius: float = 14, opacity: float = 1, width: float = 0) -> Shape:
    inner, pieces = box.inset(radius, radius), []
    corners = [inner.at(1, 1), inner.at(0, 1), inner.at(0, 0), inner.at(1, 0)]
    arcs = [arc(corner, radius, turn * pi / 2, pi / 2) for turn, corner in enumerate(corners)]
    for one, following in zip(arcs, [*arcs[1:], arcs[0]], strict=True):
        pieces += [one, straight([one[-1], following[0]])]
    return Shape(Curves(np.concatenate(pieces)), colour, opacity, width)


def along(start: XY, angle: float, length: float) -> XY:
    return start[0] + length * cos(angle), start[1] + length * sin(angle)


def between(start: XY, end: XY, share: float) -> XY:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def bowed(start: XY, end: XY, share: float, bow: float = 0.18) -> XY:
    """On a slight arc from one place to the other, as a thing is carried by hand."""
    x, y = between(start, end, share)
    lift = bow * sin(pi * share) * (1 if end[0] >= start[0] else -1)
    return x + lift * (end[1] - start[1]), y - lift * (end[0] - start[0])


def arrowhead(tip: XY, angle: float, size: float, colour: str) -> Shape:
    return polygon((tip, along(tip, angle + 2.7, size), along(tip, angle - 2.7, size)), colour)


def arrow(start: XY, end: XY, colour: str, width: float = 4.5, role: str = "") -> Picture:
    length, angle = dist(start, end), atan2(end[1] - start[1], end[0] - start[0])
    if length < 1:
        return []
    head = min(4.2 * width, length)
    shaft = stroke((start, along(start, angle, length - 0.8 * head)), colour, width)
    return as_role(role, [shaft, arrowhead(end, angle, head, colour)])


def ramp(progress: float, start: float = 0, end: float = 1) -> float:
    """Goes evenly from 0 to 1 as `progress` goes from `start` to `end`."""
    return min(1, max(0, (progress - start) / (end - start)))


def smooth(progress: float, start: float = 0, end: float = 1) -> float:
    """Eases from 0 to 1 as `progress` goes from `start` to `end`."""
    share = ramp(progress, start, end)
    return share * share * (3 - 2 * share)


def staggered(progress: float, order: int, count: int, length: float = 0.4) -> float:
    """The eased progress of one of many things that start in turn, each taking this share of the time."""
    start = (1 - length) * order / max(1, count - 1)
    return smooth(progress, start, start + length) if progress < 1 else 1
