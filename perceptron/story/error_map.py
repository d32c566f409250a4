"""Every directed line as a spot on a map: its angle across, its offset from the data's centre up."""

from functools import cached_property, lru_cache
from itertools import pairwise
from math import atan2, cos, hypot, pi, sin, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.data.numbers import ZERO
from perceptron.story.facts import Facts
from perceptron.story.geometry import Line, Spot, blend, passes_through_zero

COLUMNS, ROWS = 480, 320
# The map grows by up to this much, to hold lines of the run that miss the data.
_MOST_GROWTH = 1.6
_FOOTPRINTS = 160


class Valley(NamedTuple):
    """The lowest Q that is known, and a spot that has it."""

    q: int
    spot: Spot


class ErrorMap:
    """Map spots run from −1 to 1 both ways. The seam is at "arrow down", so vertical lines lie at ±0.5.

    A line with a point on it lies on a border between two Qs, so the cells are the same under every zero convention.
    """

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.centre: Spot = tuple(facts.view.spots.mean(axis=0).tolist())
        self._spots = facts.view.spots - self.centre
        self._positive = facts.labels > 0
        self.reach = self._reach()
        self.q = self._count()

    def line(self, spot: Spot) -> Line:
        angle = _angle(spot[0])
        a, b = cos(angle), sin(angle)
        c = -float(a * self.centre[0] + b * self.centre[1]) - spot[1] * self.reach
        size = hypot(1, c)
        return a / size, b / size, c / size

    def spot(self, line: Line) -> Spot | None:
        """Where a line is. Its height may be past the map's edge. None when there is no line."""
        if not (line[0] or line[1]):
            return None
        return wrapped(atan2(line[1], line[0]) / pi - 0.5), self._offset(line) / self.reach

    def path(self, before: Line, after: Line) -> list[list[Spot]]:
        """The way of an update on the map, in pieces that end at the seam and where the line is lost."""
        if passes_through_zero(before, after):
            return []
        lines = [blend(before, after, index / 24) for index in range(25)]
        # A blend hurries over lines that are out of sight on the plane, and the map shows those too.
        for _ in range(3):
            lines = [*(line for pair in pairwise(lines) for line in self._halved(*pair)), after]
        spots = [self.spot(line) for line in lines]
        pieces: list[list[Spot]] = [[]]
        for (u, v), (next_u, next_v) in pairwise(on_map(spot) for spot in spots if spot):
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
        first, last = (self._facts.view.line((*self._facts.normals[i], ZERO)) for i in (0, -1))
        start = atan2(last[1], last[0])
        sweep = (atan2(first[1], first[0]) - start + 1e-9) % tau
        angles = start + np.linspace(0, sweep, 49)
        heights = self._spots @ np.array([np.cos(angles), np.sin(angles)]) / self.reach
        across = (wrapped(start / pi - 0.5) + (angles - start) / pi).tolist()
        low = heights[~self._positive].max(axis=0).tolist()
        high = heights[self._positive].min(axis=0).tolist()
        outline = [*zip(across, low, strict=True), *zip(across[::-1], high[::-1], strict=True)]
        # Once more a turn to the left, for a region that lies over the seam.
        return [outline, [(u - 2, v) for u, v in outline]]

    @cached_property
    def valley(self) -> Valley:
        if self._facts.separable:
            return Valley(0, self._inside_correct_region())
        facts, q = self._facts, int(self.q.min())
        weights = facts.trace.state(facts.trace.best.step).weights
        # The run may have found a hollow that is smaller than a cell.
        if facts.trace.best.q < q and not facts.trace.judge.on_line(weights):
            return Valley(facts.trace.best.q, self.spot(facts.line(weights)) or (0, 0))
        lowest = self.q == q
        column = int(np.argmax(lowest.sum(axis=1)))
        rows = np.flatnonzero(lowest[column])
        return Valley(q, middle_of(column, int(rows[len(rows) // 2])))

    def through_origin(self) -> list[Spot]:
        """The lines that a neuron with no bias can draw, from one side of the map to the other."""
        scaling = self._facts.trace.scaling
        u, v = np.subtract(self._facts.view.spot(scaling.centre if scaling else (ZERO, ZERO)), self.centre).tolist()
        columns = np.linspace(-1, 1, 241).tolist()
        return [(across, (u * cos(_angle(across)) + v * sin(_angle(across))) / self.reach) for across in columns]

    @cached_property
    def visited(self) -> dict[int, Line]:
        """Some of the run's lines, by step. Gradient descent does its moving early, so half of them are from there."""
        trace = self._facts.trace
        steps = [0, *trace.updates]
        spread = np.concatenate([space(1, len(steps), _FOOTPRINTS) for space in (np.geomspace, np.linspace)])
        chosen = [steps[index - 1] for index in np.unique(spread.round().astype(int))]
        return {step: self._facts.line(trace.state(step).weights) for step in chosen}

    def _halved(self, first: Line, second: Line) -> list[Line]:
        """The first line, and then one half way to the second if they are far apart on the map."""
        start, end = self.spot(first), self.spot(second)
        if not start or not end or not 0.04 < abs(wrapped(end[0] - start[0])) < 0.99:
            return [first]
        a, b, c = ((old + new) / 2 for old, new in zip(first, second, strict=True))
        return [first, (a, b, c)]

    def _offset(self, line: Line) -> float:
        a, b, c = line
        return -float(a * self.centre[0] + b * self.centre[1] + c) / hypot(a, b)

    def _reach(self) -> float:
        data = 1.15 * max(float(np.linalg.norm(self._spots, axis=1).max()), 0.3)
        offsets = [1.1 * abs(self._offset(line)) for line in self.visited.values() if line[0] or line[1]]
        return max([data, *(offset for offset in offsets if offset <= _MOST_GROWTH * data)])

    def _inside_correct_region(self) -> Spot:
        outline, spots = self.correct_region()[0], []
        for part in range(1, 6):
            index = len(outline) * part // 12
            (across, low), (_, high) = outline[index], outline[-1 - index]
            spots += [(wrapped(across), low + (high - low) * share) for share in (0.25, 0.75)]
        # Away from offset 0, where the mirroring of a flip would not show.
        return max(spots, key=lambda spot: abs(spot[1]))

    def _count(self) -> NDArray[np.int_]:
        """Q at the middle of each cell, as [column, row] with row 0 at the bottom."""
        q = np.empty((COLUMNS, ROWS), int)
        x, y = (self._spots * ROWS / 2 / self.reach).T.copy()
        # Raising the offset past a point turns its answer to −1, which adds a mistake or mends one.
        signs = np.where(self._positive, 1.0, -1.0)
        for column in range(COLUMNS):
            angle = _angle(middle_of(column, 0)[0])
            first_row_above = (x * cos(angle) + y * sin(angle) + (ROWS + 1) / 2).astype(np.intp)
            q[column] = np.bincount(first_row_above, signs, ROWS + 1)[:ROWS].cumsum()
        return q + np.count_nonzero(~self._positive)


@lru_cache(maxsize=4)
def error_map(facts: Facts) -> ErrorMap:
    return ErrorMap(facts)


def middle_of(column: int, row: int) -> Spot:
    return (column + 0.5) * 2 / COLUMNS - 1, (row + 0.5) * 2 / ROWS - 1


def wrapped(across: float) -> float:
    return (across + 1) % 2 - 1


def on_map(spot: Spot) -> Spot:
    """A spot past the top or the bottom is shown at the edge."""
    return spot[0], min(1, max(-1, spot[1]))


def mirrored(spot: Spot) -> Spot:
    """The same line, facing the other way."""
    return wrapped(spot[0] + 1), -spot[1]


def _angle(across: float) -> float:
    return (across + 0.5) * pi
