"""The part of the plane that a film shows, mapped onto the square from −1 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from itertools import product
from math import ceil, floor, hypot

import numpy as np
from numpy.typing import NDArray

from perceptron.data.dataset import Point
from perceptron.data.numbers import EXACT, ONE, ROUGH, canonical, significant
from perceptron.messages import InputError
from perceptron.story.geometry import Line, Spot, segment
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, weighted_sum

Ranges = tuple[tuple[Decimal, Decimal], tuple[Decimal, Decimal]]

_MARGIN, _HALF = Decimal("0.12"), Decimal("0.5")
_LEAST_LIKENESS = Decimal("0.4")
_GROWTHS = (0, 0.2, 0.5, 1, 1.6)
# Doubling an axis must bring about a third of the lines into sight.
_COST_OF_ROOM = 0.45
# A line that only clips a corner is as good as lost.
_WELL_INSIDE = 0.85
_SAMPLED = 40


@dataclass(frozen=True)
class Axis:
    centre: Decimal
    half: Decimal

    def place(self, value: Decimal) -> float:
        # Subtracted exactly: far from 0, floats may not tell the values apart.
        return float(EXACT.subtract(value, self.centre)) / self._half

    def value(self, place: float) -> Decimal:
        """The value at this place, rounded to a twentieth of the axis or finer."""
        unit = EXACT.scaleb(ONE, ROUGH.divide(self.half, 5).adjusted())
        return canonical(EXACT.quantize(EXACT.fma(Decimal(f"{place:.4f}"), self.half, self.centre), unit))

    def gap(self, least: float) -> Decimal:
        """The smallest round step that is at least so long on the square."""
        wanted = ROUGH.multiply(self.half, Decimal(least))
        rounds = (EXACT.scaleb(Decimal(digit), wanted.adjusted()) for digit in (1, 2, 5, 10))
        return next(gap for gap in rounds if gap >= wanted)

    def ticks(self, gap: Decimal, low: float, high: float) -> list[Decimal]:
        """The multiples of a round step between two places."""
        with localcontext(EXACT):
            # Quotients by 1, 2 and 5 always end, so the exact context is safe.
            first, last = ((self.centre + self.half * Decimal(place)) / gap for place in (low, high))
            return [canonical(gap * multiple) for multiple in range(ceil(first), floor(last) + 1)]

    def grown(self, below: float, above: float) -> "Axis":
        """Longer at each end, by so many of its halves."""
        with localcontext(EXACT):
            low = self.centre - self.half * Decimal(f"{1 + below:.3f}")
            high = self.centre + self.half * Decimal(f"{1 + above:.3f}")
        return axis_between(low, high)

    @cached_property
    def _half(self) -> float:
        return float(self.half)


def axis_between(low: Decimal, high: Decimal) -> Axis:
    with localcontext(EXACT):
        return Axis((low + high) * _HALF, significant((high - low) * _HALF, 12))


def _axis_around(values: Sequence[Decimal]) -> Axis:
    with localcontext(EXACT):
        low, high = min(values), max(values)
        if low == high:
            return Axis(low, abs(low) * _HALF or ONE)
        margin = max((high - low) * _MARGIN * _roominess(len(values)), Decimal("1e-250"))
        return axis_between(low - margin, high + margin)


def _roominess(count: int) -> Decimal:
    """Few points are drawn large. Very few sit in the corners of their range, where the line needs room to pass."""
    if count < 8:
        return Decimal(3)
    return Decimal("1.4") if count <= 40 else ONE


class View:
    """`equal` says that both axes get one scale. `fixed` says that the author chose the ranges."""

    def __init__(self, traces: Sequence[Trace], extra: Sequence[Point] = (), ranges: Ranges | None = None) -> None:
        points = traces[0].dataset.points
        self.fixed = ranges is not None
        if ranges:
            self.x, self.y = (axis_between(*ends) for ends in ranges)
        else:
            self.x, self.y = (_axis_around([point[i] for point in (*points, *extra)]) for i in (0, 1))
        self.equal = not ranges and _LEAST_LIKENESS <= ROUGH.divide(self.x.half, self.y.half) <= 1 / _LEAST_LIKENESS
        if not ranges:
            self._hold_the_line(traces)
        self.spots: NDArray[np.float64] = np.array([self.spot(point) for point in points])
        if np.abs(self.spots).max(axis=1).min() > 1:
            x, y = (f"{min(values)}:{max(values)}" for values in zip(*points, strict=True))
            raise InputError(f"--view holds none of the points, which lie in {x},{y}. Widen it, or leave it out.")
        if outside := [point for point in extra if max(map(abs, self.spot(point))) > 1]:
            raise InputError(f"--new {outside[0][0]},{outside[0][1]} lies outside --view. Widen it, or leave it out.")

    def _hold_the_line(self, traces: Sequence[Trace]) -> None:
        """Widen the view toward where the run's lines pass, as far as that is worth smaller points."""
        lines = np.array([self.line(weights) for trace in traces for weights in _some_weights(trace)])
        lines = lines[np.hypot(lines[:, 0], lines[:, 1]) > 0]
        if not len(lines):
            return
        growths = np.array(list(product(_GROWTHS, repeat=4)))
        centres = (growths[:, 1::2] - growths[:, ::2]) / 2
        halves = 1 + (growths[:, 1::2] + growths[:, ::2]) / 2
        offsets = np.abs(centres @ lines[:, :2].T + lines[:, 2])
        in_sight = (offsets < _WELL_INSIDE * halves @ np.abs(lines[:, :2]).T).mean(axis=1)
        # A handful of points stay readable however small a part of the plot they take.
        cost = _COST_OF_ROOM * min(1, len(traces[0].dataset.points) / 10) ** 2
        left, right, below, above = growths[np.argmax(in_sight - cost * np.log(halves).sum(axis=1))].tolist()
        self.x, self.y = self.x.grown(left, right), self.y.grown(below, above)

    def spot(self, point: Point) -> Spot:
        return self.x.place(point[0]), self.y.place(point[1])

    def point(self, spot: Spot) -> Point:
        return self.x.value(spot[0]), self.y.value(spot[1])

    def terms(self, weights: Weights) -> Weights:
        """Weights in the data's units, as they act on the square."""
        middle = weighted_sum(weights, (self.x.centre, self.y.centre))
        return EXACT.multiply(weights[0], self.x.half), EXACT.multiply(weights[1], self.y.half), middle

    def line(self, weights: Weights) -> Line:
        """The directed line of weights in the data's units, scaled to length 1."""
        terms = self.terms(weights)
        largest = max(term.copy_abs() for term in terms) or ONE
        a, b, c = (float(ROUGH.divide(term, largest)) for term in terms)
        size = hypot(a, b, c) or 1
        return a / size, b / size, c / size

    def shows(self, weights: Weights) -> bool:
        return segment(self.line(weights)) is not None


def _some_weights(trace: Trace) -> list[Weights]:
    """The first states, which a film dwells on, and an even sample of the rest."""
    updates = trace.updates
    steps = {0, *updates[:_SAMPLED], *updates[:: 1 + len(updates) // _SAMPLED], trace.result.step}
    return [trace.in_data_units(trace.moment(step).weights) for step in sorted(steps)]
