"""The data's markers, and the marks on those that are wrong. Both shrink as the points grow in number."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.shapes import CIRCLE, CROSS, TRIANGLE, XY, Array, Dots, Picture, Shape, disc, marker, stamped
from perceptron.drawing.theme import Theme

_COUNTS, _RADII = (16, 100, 400, 2_000, 10_000), (12, 7.5, 5.6, 3.6, 2.3)
# Up to here a cross stands clear of its point, then on its shoulder, and past the second it is a dot.
_FEW, _SOME = 30, 600


class Points:
    def __init__(self, centres: Array, positive: NDArray[np.bool_], theme: Theme, scale: float, pixel: float) -> None:
        self.centres, self._positive, self._theme, self._pixel = centres, positive, theme, pixel
        self.radius = max(pixel, scale**0.7 * float(np.interp(np.log(len(centres)), np.log(_COUNTS), _RADII)))
        # How far a marker and its cross reach.
        self.reach = 2.75 * self.radius if len(centres) <= _FEW else self.radius + 9 * scale
        # Markers within a fraction of their size of each other look like one, and are drawn once.
        cells = np.round(centres / (self.radius * 0.5)).astype(np.int64) + 2**15
        self._drawn = np.unique((cells[:, 0] << 20) + (cells[:, 1] << 1) + positive, return_index=True)[1]
        self._sample = centres[self._drawn[:: 1 + len(self._drawn) // 1000]]
        self._last_marks: tuple[bytes, Picture] = (b"", [])

    def at(self, index: int) -> XY:
        x, y = self.centres[index].tolist()
        return x, y

    def show(self, wrong: NDArray[np.bool_] | None) -> Picture:
        return self.markers if wrong is None else [*self.markers, *self.marks(wrong)]

    @cached_property
    def markers(self) -> Picture:
        return self.some_markers(self._drawn)

    def some_markers(self, indices: NDArray[np.intp], size: float = 1) -> Picture:
        opacity = 1 if len(self.centres) <= _FEW else 0.9 if len(self.centres) <= _SOME else 0.75
        return [
            Shape(
                stamped(form, self.centres[indices[self._positive[indices] == (label > 0)]], self.radius * size),
                self._theme.of_class(label),
                opacity,
            )
            for label, form in ((1, CIRCLE), (-1, TRIANGLE))
        ]

    def enlarged(self, index: int) -> Picture:
        """In a crowd, a ring alone would not say which point is meant."""
        if len(self.centres) <= _FEW:
            return []
        at, label, theme = self.at(index), 1 if self._positive[index] else -1, self._theme
        return [
            disc(at, self.reach + 5, theme.background, 0.8),
            marker(at, 0.62 * self.reach, label, theme.of_class(label)),
        ]

    def in_groups(self, count: int) -> list[NDArray[np.intp]]:
        """The points that are drawn, from left to right."""
        return np.array_split(self._drawn, min(count, len(self._drawn)))

    def marks(self, wrong: NDArray[np.bool_]) -> Picture:
        if (key := wrong.tobytes()) != self._last_marks[0]:
            self._last_marks = (
                key,
                [
                    self._marks(
                        self.centres[self._drawn[wrong[self._drawn]]] if len(wrong) > _SOME else self.centres[wrong]
                    )
                ],
            )
        return self._last_marks[1]

    def distance(self, place: XY) -> float:
        """From a place to the edge of the nearest marker."""
        return float(np.hypot(*(self._sample - place).T).min()) - 1.6 * self.radius

    def hidden_by(self, centre: XY, half_width: float, half_height: float) -> int:
        reach = min(self.reach, 2.2 * self.radius)
        return int((np.abs(self._sample - centre) < (half_width + reach, half_height + reach)).all(axis=1).sum())

    def _marks(self, centres: Array) -> Shape | Dots:
        colour, radius = self._theme.text, self.radius
        if len(self.centres) > _SOME:
            return Dots(centres, colour, max(1, round(0.8 * radius / self._pixel)))
        if len(self.centres) > _FEW:
            return Shape(
                stamped(CROSS, centres + np.array([1.15, -1.1]) * radius, 0.58 * radius), colour, width=0.3 * radius
            )
        return Shape(
            stamped(CROSS, centres + np.array([1.45, -1.35]) * radius, 0.5 * radius), colour, width=0.28 * radius
        )
