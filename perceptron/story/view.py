"""The part of the plane that a film shows, mapped onto the square from −1 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from itertools import count
from math import ceil, floor, hypot

import numpy as np
from numpy.typing import NDArray

from perceptron.data.dataset import Point
from perceptron.data.numbers import EXACT, ONE, ROUGH, ZERO, canonical, significant
from perceptron.story.geometry import Line, Spot, segment
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, weighted_sum

_MARGIN, _BEYOND_ORIGIN, _NEAR_ORIGIN = Decimal("0.12"), Decimal("0.15"), Decimal("0.8")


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

    def ticks(self, most: int) -> list[Decimal]:
        """Round values, at most so many."""
        with localcontext(EXACT):
            for index in count():
                gap = Decimal((1, 2, 5)[index % 3]).scaleb(self.half.adjusted() - 1 + index // 3)
                # Quotients by 1, 2 and 5 always end, so the exact context is safe.
                first, last = ceil((self.centre - self.half) / gap), floor((self.centre + self.half) / gap)
                if last - first < most:
                    break
            return [canonical(gap * multiple) for multiple in range(first, last + 1)]

    @cached_property
    def _half(self) -> float:
        return float(self.half)


def axis_for(values: Sequence[Decimal], with_origin: bool) -> Axis:
    with localcontext(EXACT):
        low, high = min(values), max(values)
        if low == high:
            return Axis(low, abs(low) * Decimal("0.5") or ONE)
        span = high - low
        reach = max(high, ZERO) - min(low, ZERO)
        # Tiny data sets sit in the corners of their range, where the line needs room to pass.
        margin = max(span * _MARGIN * (3 if len(values) < 8 else 1), Decimal("1e-250"))
        # Lines with a small bias pass near the origin, and would often be out of sight without it.
        if with_origin and reach <= span * (1 + _NEAR_ORIGIN):
            beyond = reach * _BEYOND_ORIGIN
            margin = max(margin, reach * _MARGIN)
            low, high = min(low - margin, -beyond), max(high + margin, beyond)
        else:
            low, high = low - margin, high + margin
        return Axis((low + high) * Decimal("0.5"), significant((high - low) * Decimal("0.5"), 12))


class View:
    def __init__(self, trace: Trace, extra: Sequence[Point] = ()) -> None:
        points = [*trace.dataset.points, *extra]
        self.x, self.y = (axis_for([point[i] for point in points], not trace.scaling) for i in (0, 1))
        self.spots: NDArray[np.float64] = np.array([self.spot(point) for point in trace.dataset.points])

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
