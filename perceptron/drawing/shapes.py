"""Mobjects that are values: cheap to make, never changed, and equal in `key` when they look the same.

A picture is a list of them, made afresh for each frame. What did not change comes from a cache, and the renderer
repaints only around what did.
"""

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from math import cos, dist, pi, sin
from typing import NamedTuple, Self

import numpy as np
from manim import CapStyleType, LineJointType, Mobject, PMobject, VMobject
from numpy.typing import NDArray

from perceptron.drawing.layout import Box

# Page units in one Manim unit: a wide page fills Manim's default frame.
UNIT = 112.5

XY = tuple[float, float]
Array = NDArray[np.float64]

_PLAIN = vars(VMobject(stroke_width=0, stroke_opacity=0, joint_type=LineJointType.ROUND, cap_style=CapStyleType.ROUND))
_PLAIN_DOTS = vars(PMobject())
_TO_MANIM = np.array([[1, 0, 0], [0, -1, 0]]) / UNIT
_THIRDS = np.array([[1, 0], [2 / 3, 1 / 3], [1 / 3, 2 / 3], [0, 1]])


class Label(NamedTuple):
    """What a shape says, if it is text."""

    text: str
    size: float


class Shape(VMobject):
    """Curves that are either filled or, with a `width`, stroked. `form` names the curves and the width."""

    def __init__(
        self, curves: Array, colour: str, opacity: float = 1, width: float = 0, label: Label | None = None
    ) -> None:
        # VMobject's own constructor would cost more than painting the shape does.
        vars(self).update(_PLAIN, submobjects=[], updaters=[])
        self.points = curves[:, :1] * _TO_MANIM[0] + curves[:, 1:] * _TO_MANIM[1]
        self.stroke_width = width * 100 / UNIT
        self.form: Hashable = (curves.tobytes(), width)
        self.label = label
        self._paint(colour, opacity)

    def _paint(self, colour: str, opacity: float) -> None:
        self.paint = colour, opacity
        self.key: Hashable = (self.form, colour, opacity)
        setattr(self, "stroke_rgbas" if self.stroke_width else "fill_rgbas", np.array([[*_rgb(colour), opacity]]))

    def faded(self, share: float) -> Self:
        if share >= 1:
            return self
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._paint(self.paint[0], self.paint[1] * share)
        return twin

    def thawed(self) -> Mobject:
        """An ordinary mobject that looks the same, and may be changed."""
        twin = self.copy()
        twin.__class__ = VMobject  # type: ignore[assignment]
        return twin


class Dots(PMobject):
    """Square dots, `pixels` wide: for thousands of marks that change on every frame."""

    label = None

    def __init__(self, centres: Array, colour: str, pixels: int) -> None:
        vars(self).update(_PLAIN_DOTS, submobjects=[], updaters=[])
        self.points = centres[:, :1] * _TO_MANIM[0] + centres[:, 1:] * _TO_MANIM[1]
        self.rgbas = np.broadcast_to([*_rgb(colour), 1], (len(centres), 4))
        self.stroke_width = pixels
        self.key: Hashable = (centres.tobytes(), colour, pixels)

    def faded(self, share: float) -> Self:
        # Manim cannot blend dots, so they come and go half way.
        return self if share >= 0.5 else type(self)(np.empty((0, 2)), "#000000", 1)

    def thawed(self) -> Mobject:
        twin = self.copy()
        twin.__class__ = PMobject  # type: ignore[assignment]
        return twin


Picture = list[Shape | Dots]


def faded(picture: Sequence[Shape | Dots], share: float) -> Picture:
    return [shape.faded(share) for shape in picture] if share > 0 else []


@cache
def _rgb(colour: str) -> tuple[float, ...]:
    return tuple(value / 255 for value in bytes.fromhex(colour[1:]))


def straight(corners: Sequence[XY] | Array) -> Array:
    """The cubic curves of a polyline, or of a stack of polylines with as many corners each."""
    points = np.asarray(corners, float)
    ends = np.stack([points[..., :-1, :], points[..., 1:, :]], axis=-2)
    return np.reshape(_THIRDS @ ends, (-1, 2))


def stamped(form: Array, centres: Sequence[XY] | Array, size: float) -> Array:
    return np.reshape(form * size + np.asarray(centres, float).reshape(-1, 1, 2), (-1, 2))


def arc(centre: XY, radius: float, start: float = 0, sweep: float = 2 * pi) -> Array:
    pieces = max(1, int(np.ceil(abs(sweep) / (pi / 2))))
    turns = np.exp(1j * np.linspace(start, start + sweep, pieces + 1))
    pull = 1j * 4 / 3 * np.tan(sweep / pieces / 4)
    points = np.stack([turns[:-1], turns[:-1] * (1 + pull), turns[1:] * (1 - pull), turns[1:]], axis=1).ravel()
    return stamped(np.stack([points.real, points.imag], axis=1), [centre], radius)


CIRCLE = arc((0, 0), 1)
TRIANGLE = straight([(0, -1.25), (1.15, 0.78), (-1.15, 0.78), (0, -1.25)])
DIAMOND = straight([(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0), (0, -1.3)])
CROSS = straight(np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]], float))


@lru_cache(maxsize=512)
def polygon(corners: tuple[XY, ...], colour: str, opacity: float = 1, width: float = 0) -> Shape:
    return Shape(straight([*corners, *corners[:1]]) if len(corners) > 2 else np.empty((0, 2)), colour, opacity, width)


@lru_cache(maxsize=512)
def stroke(corners: tuple[XY, ...], colour: str, width: float, opacity: float = 1) -> Shape:
    return Shape(straight(corners), colour, opacity, width)


@lru_cache(maxsize=128)
def dashed(start: XY, end: XY, colour: str, width: float, opacity: float = 1) -> Shape:
    count = max(1, round(dist(start, end) / 22))
    shares = (np.arange(count)[:, None, None] + [[0.22], [0.72]]) / count
    return Shape(straight(np.add(start, shares * np.subtract(end, start))), colour, opacity, width)


@lru_cache(maxsize=512)
def disc(centre: XY, radius: float, colour: str, opacity: float = 1, width: float = 0) -> Shape:
    return Shape(CIRCLE * radius + centre, colour, opacity, width)


@lru_cache(maxsize=256)
def marker(centre: XY, radius: float, label: int, colour: str) -> Shape:
    """Classes differ by shape as well as by colour. Label 0 is a point with no class yet."""
    return Shape((TRIANGLE, DIAMOND, CIRCLE)[label + 1] * radius + centre, colour)


def rectangle(box: Box, colour: str, opacity: float = 1, width: float = 0) -> Shape:
    return polygon((box.at(0, 0), box.at(1, 0), box.at(1, 1), box.at(0, 1)), colour, opacity, width)


@lru_cache(maxsize=256)
def rounded(box: Box, colour: str, radius: float = 14, opacity: float = 1, width: float = 0) -> Shape:
    inner = box.inset(radius, radius)
    corners = [
        arc(inner.at(*corner), radius, turn * pi / 2, pi / 2)
        for turn, corner in enumerate([(1, 1), (0, 1), (0, 0), (1, 0)])
    ]
    sides = [straight([corners[turn][-1], corners[(turn + 1) % 4][0]]) for turn in range(4)]
    return Shape(
        np.concatenate([part for pair in zip(corners, sides, strict=True) for part in pair]), colour, opacity, width
    )


def along(start: XY, angle: float, length: float) -> XY:
    return start[0] + length * cos(angle), start[1] + length * sin(angle)


def between(start: XY, end: XY, share: float) -> XY:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def arrowhead(tip: XY, angle: float, size: float, colour: str) -> Shape:
    return polygon((tip, along(tip, angle + 2.7, size), along(tip, angle - 2.7, size)), colour)


def arrow(start: XY, angle: float, length: float, colour: str, width: float = 4.5) -> Picture:
    head = min(4.6 * width, length)
    shaft = stroke((start, along(start, angle, length - 0.8 * head)), colour, width)
    return [shaft, arrowhead(along(start, angle, length), angle, head, colour)]


def smooth(progress: float, start: float = 0, end: float = 1) -> float:
    """Eases from 0 to 1 as `progress` goes from `start` to `end`."""
    share = min(1, max(0, (progress - start) / (end - start)))
    return share * share * (3 - 2 * share)
