"""The widest empty band between the classes, and the bound that it puts on Rosenblatt's updates."""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm
from typing import NamedTuple

from msgspec.structs import replace

from perceptron.data.dataset import Dataset, Point
from perceptron.data.numbers import EXACT, ONE, ROUGH, ZERO, canonical
from perceptron.learning.separability import against_origin, difference, holds_origin, outer_points
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, weighted_sum

_HALF = Decimal("0.5")
_LARGEST_WHOLE_WEIGHT = 999


class Band(NamedTuple):
    """`weights` give the middle line exactly, in the data's units, with +1 on their positive side."""

    weights: Weights
    half_width: Decimal
    touching: list[int]


class Bound(NamedTuple):
    """From zero weights there are at most `limit` = (radius / gamma)² updates. All is in the units trained on.

    `direction` is the widest band's middle line as weights of length 1. After update k, made on `steps[k − 1]`, the
    weights have `reach[k − 1]` ≥ k·rate·gamma along it, and `length[k − 1]` ≤ rate·radius·√k.
    """

    radius: float
    gamma: float
    direction: tuple[float, float, float]
    limit: int
    rate: float
    steps: list[int]
    reach: list[float]
    length: list[float]


def widest_band(dataset: Dataset, *, bias: bool = True) -> Band | None:
    """None if no line separates the classes. With no `bias`, the widest whose middle goes through the origin."""
    parted = dataset if bias else against_origin(dataset)
    outer = outer_points(parted)
    corners = difference(parted, outer)
    if holds_origin(corners):
        return None
    a, b = _toward_nearest(corners)
    # Without a bias the origin was added as a last point.
    indices = [index for index in outer if index < len(dataset.points)]
    with localcontext(EXACT):
        reach = {index: weighted_sum((a, b, ZERO), dataset.points[index]) for index in indices}
        c = ZERO
        if bias:
            lowest = min(reach[index] for index in indices if dataset.labels[index] > 0)
            highest = max(reach[index] for index in indices if dataset.labels[index] < 0)
            c = -(lowest + highest) * _HALF
        margins = {index: dataset.labels[index] * (reach[index] + c) for index in indices}
    least = min(margins.values())
    touching = [index for index, margin in margins.items() if margin == least]
    return Band(_simplest((a, b, c)), ROUGH.divide(least, _length((a, b))), touching)


def trained_band(trace: Trace) -> Band | None:
    """The widest band in the units trained on. Standardised inputs share a scale, which the data's own may not."""
    return widest_band(replace(trace.dataset, points=tuple(trace.judge.points)), bias=trace.has_bias)


def bound(trace: Trace) -> Bound | None:
    """None unless the theorem applies: Rosenblatt's rule from zero weights, with no flip, on separable data."""
    settings = trace.settings
    if not settings or settings.rule != "rosenblatt" or any(trace.start.weights) or trace.flips:
        return None
    if not (band := trained_band(trace)):
        return None
    line = band.weights
    points, labels = trace.judge.points, trace.judge.labels
    least = EXACT.multiply(labels[band.touching[0]], weighted_sum(line, points[band.touching[0]]))
    third = ONE if settings.bias else ZERO
    longest = max(_dot((*points[index], third), (*points[index], third)) for index in outer_points(trace.dataset))
    size = _length(line)
    a, b, c = (float(ROUGH.divide(weight, size)) for weight in line)
    states = [trace.state(step).weights for step in trace.updates]
    return Bound(
        radius=float(ROUGH.sqrt(longest)),
        gamma=float(ROUGH.divide(least, size)),
        direction=(a, b, c),
        limit=Fraction(longest) * Fraction(_dot(line, line)) // Fraction(least) ** 2,
        rate=float(settings.learning_rate),
        steps=trace.updates,
        reach=[float(ROUGH.divide(_dot(weights, line), size)) for weights in states],
        length=[float(_length(weights)) for weights in states],
    )


def _toward_nearest(corners: Sequence[Point]) -> Point:
    """The direction from the origin to the nearest point of a convex polygon that does not hold it."""
    with localcontext(EXACT):
        for start, end in pairwise(corners):
            along = end[0] - start[0], end[1] - start[1]
            inward = -along[1], along[0]
            if _dot(inward, start) > 0 and _dot(along, start) < 0 < _dot(along, end):
                return inward
    return min(corners, key=lambda corner: _dot(corner, corner))


def _simplest(weights: Weights) -> Weights:
    """The same line in small whole numbers, or else with its larger slope weight from 1 to 10."""
    ratios = [Fraction(weight) for weight in weights]
    common = lcm(*(ratio.denominator for ratio in ratios))
    whole = [int(ratio * common) for ratio in ratios]
    a, b, c = (Decimal(number // gcd(*whole)) for number in whole)
    largest = max(a.copy_abs(), b.copy_abs())
    if largest > _LARGEST_WHOLE_WEIGHT:
        a, b, c = (canonical(EXACT.scaleb(weight, -largest.adjusted())) for weight in (a, b, c))
    return a, b, c


def _dot(first: Sequence[Decimal], second: Sequence[Decimal]) -> Decimal:
    total = ZERO
    for one, other in zip(first, second, strict=True):
        total = EXACT.fma(one, other, total)
    return total


def _length(vector: Sequence[Decimal]) -> Decimal:
    return ROUGH.sqrt(_dot(vector, vector))
