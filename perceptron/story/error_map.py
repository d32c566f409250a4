"""Every directed line as a spot on a map: its angle across, its offset from the data's centre up."""

from itertools import pairwise
from math import atan2, cos, hypot, pi, sin, tau

import numpy as np
from numpy.typing import NDArray

from perceptron.data.numbers import ZERO
from perceptron.story.brief import Brief
from perceptron.story.geometry import Line, Spot, blend, passes_through_zero

COLUMNS, ROWS = 480, 320


class ErrorMap:
    """Map spots run from −1 to 1 both ways. The seam is at "arrow down", so vertical lines lie at ±0.5."""

    def __init__(self, brief: Brief) -> None:
        self._brief = brief
        self.centre: Spot = tuple(brief.view.spots.mean(axis=0).tolist())
        self._spots = brief.view.spots - self.centre
        self._positive = np.array(brief.trace.dataset.labels) > 0
        self.reach = 1.15 * max(float(np.linalg.norm(self._spots, axis=1).max()), 0.3)
        self.q = self._count()

    def line(self, spot: Spot) -> Line:
        a, b = cos(angle := _angle(spot[0])), sin(angle)
        c = -float(a * self.centre[0] + b * self.centre[1]) - spot[1] * self.reach
        size = hypot(1, c)
        return a / size, b / size, c / size

    def spot(self, line: Line) -> Spot | None:
        """Where a line is. Its height may be past the map's edge. None when there is no line."""
        a, b, c = line
        if not (size := hypot(a, b)):
            return None
        offset = -float(a * self.centre[0] + b * self.centre[1] + c) / size
        return (atan2(b, a) / pi + 0.5) % 2 - 1, offset / self.reach

    def path(self, before: Line, after: Line, progress: float = 1) -> list[list[Spot]]:
        """The way of an update on the map, in pieces that end at the seam and where the line is lost."""
        if passes_through_zero(before, after):
            return []
        spots = [self.spot(blend(before, after, progress * index / 24)) for index in range(25)]
        pieces: list[list[Spot]] = [[]]
        for (u, v), (next_u, next_v) in pairwise((s[0], min(1, max(-1, s[1]))) for s in spots if s):
            pieces[-1].append((u, v))
            if abs(next_u - u) > 1.5:
                edge = 1 if u > 0 else -1
                height = v + (next_v - v) * (edge - u) / (next_u + 2 * edge - u or 1)
                pieces[-1].append((edge, height))
                pieces.append([(-edge, height)])
            elif abs(next_u - u) > 0.5:
                pieces.append([])
            pieces[-1].append((next_u, next_v))
        return [piece for piece in pieces if len(piece) > 1]

    def correct_region(self) -> list[list[Spot]]:
        """The outline of Q = 0, from the data itself: it may be thinner than a cell."""
        first, last = (self._brief.view.line((*self._brief.normals[i], ZERO)) for i in (0, -1))
        start = atan2(last[1], last[0])
        sweep = (atan2(first[1], first[0]) - start + 1e-9) % tau
        angles = start + np.linspace(0, sweep, 49)
        heights = self._spots @ np.array([np.cos(angles), np.sin(angles)]) / self.reach
        across = (start / pi + 0.5) % 2 - 1 + (angles - start) / pi
        low, high = heights[~self._positive].max(axis=0), heights[self._positive].min(axis=0)
        outline = [
            *zip(across.tolist(), low.tolist(), strict=True),
            *zip(across[::-1].tolist(), high[::-1].tolist(), strict=True),
        ]
        # Once more a turn to the left, for a region that lies over the seam.
        return [outline, [(u - 2, v) for u, v in outline]]

    def _count(self) -> NDArray[np.int_]:
        """Q at the middle of each cell, as [column, row] with row 0 at the bottom."""
        q = np.empty((COLUMNS, ROWS), int)
        x, y = (self._spots * ROWS / 2 / self.reach).T.copy()
        # Raising the offset past a point turns its answer to −1, which adds a mistake or mends one.
        signs = np.where(self._positive, 1.0, -1.0)
        for column in range(COLUMNS):
            angle = _angle((column + 0.5) * 2 / COLUMNS - 1)
            first_row_above = (x * cos(angle) + y * sin(angle) + (ROWS + 1) / 2).astype(np.intp)
            q[column] = np.bincount(first_row_above, signs, ROWS + 1)[:ROWS].cumsum()
        return q + np.count_nonzero(~self._positive)


def _angle(across: float) -> float:
    return (across + 0.5) * pi
