"""The neuron: its sum, its answer and Q. Every sign here is exact."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron.data.dataset import Label, Point
from perceptron.data.numbers import EXACT, ROUGH, ZERO, significant

Weights = tuple[Decimal, Decimal, Decimal]

# A float sum is off by under 1e-15 of its terms, so anything ten times further from 0 has the right sign.
_DOUBT = 1e-14
_UNDERFLOW = 1e-200


def weighted_sum(weights: Weights, point: Point) -> Decimal:
    return EXACT.fma(weights[0], point[0], EXACT.fma(weights[1], point[1], weights[2]))


def answer(weights: Weights, point: Point) -> Label:
    return 1 if weighted_sum(weights, point) >= 0 else -1


def negated(weights: Weights) -> Weights:
    return EXACT.minus(weights[0]), EXACT.minus(weights[1]), EXACT.minus(weights[2])


def rounded(weights: Weights, digits: int) -> Weights:
    return significant(weights[0], digits), significant(weights[1], digits), significant(weights[2], digits)


def has_line(weights: Weights) -> bool:
    return bool(weights[0] or weights[1])


def is_vertical(weights: Weights) -> bool:
    return bool(weights[0]) and not weights[1]


def is_horizontal(weights: Weights) -> bool:
    return bool(weights[1]) and not weights[0]


def slope_form(weights: Weights) -> tuple[Decimal, Decimal]:
    """k and b of y = kx + b, to 34 digits. For a vertical line, 0 and the b of x = b."""
    divisor = EXACT.minus(weights[1] or weights[0])
    slope = ROUGH.divide(weights[0], divisor) if weights[1] else ZERO
    return ROUGH.plus(slope), ROUGH.plus(ROUGH.divide(weights[2], divisor))


class Judge:
    """Finds the mistakes that weights make on fixed points: in floats, with only the near-ties settled exactly."""

    def __init__(self, points: Sequence[Point], labels: Sequence[Label]) -> None:
        self.points = points
        self.labels = labels
        inputs = np.array([[float(x) for x, _ in points], [float(y) for _, y in points], [1.0] * len(points)])
        self._signs = np.array(labels)
        self._signed_inputs = inputs * self._signs
        self._largest = np.abs(inputs).max(axis=1).tolist()
        # The article's rule walks on a grid of weights, so runs keep coming back to the same ones.
        self.both_ways = lru_cache(maxsize=50_000)(self._both_ways)

    def q(self, weights: Weights) -> int:
        return self.both_ways(weights)[0]

    def _both_ways(self, weights: Weights) -> tuple[int, int]:
        """Q, and Q after a flip. They add up to all the points, unless some lie on the line."""
        margins, doubt = self._margins(weights)
        surely_wrong = int(np.count_nonzero(margins < -doubt))
        if surely_wrong == np.count_nonzero(margins <= doubt):
            return surely_wrong, len(margins) - surely_wrong
        near, signs = self._near_ties(weights, margins, doubt)
        surely_right, positive = len(margins) - len(near) - surely_wrong, self._signs[near] > 0
        wrong, wrong_flipped = (signs >= 0) != positive, (signs <= 0) != positive
        return surely_wrong + int(wrong.sum()), surely_right + int(wrong_flipped.sum())

    def mistakes(self, weights: Weights) -> NDArray[np.bool_]:
        margins, doubt = self._margins(weights)
        wrong = margins < 0
        near, signs = self._near_ties(weights, margins, doubt)
        wrong[near] = (signs >= 0) != (self._signs[near] > 0)
        return wrong

    def on_line(self, weights: Weights) -> int:
        """How many points have a sum of exactly 0."""
        return int(np.count_nonzero(self._near_ties(weights, *self._margins(weights))[1] == 0))

    def _margins(self, weights: Weights) -> tuple[NDArray[np.float64], float]:
        """Each point's sum times its label, and how near to 0 a margin must be for its sign to be in doubt."""
        a, b, c = map(float, weights)
        doubt = _DOUBT * (abs(a) * self._largest[0] + abs(b) * self._largest[1] + abs(c)) + _UNDERFLOW
        if not doubt < 1e290:
            return np.zeros(len(self.points)), 1.0
        return np.dot((a, b, c), self._signed_inputs), doubt

    def _near_ties(
        self, weights: Weights, margins: NDArray[np.float64], doubt: float
    ) -> tuple[NDArray[np.intp], NDArray[np.int_]]:
        """The points whose sign is in doubt, and the exact signs of their sums."""
        near = np.flatnonzero(np.abs(margins) <= doubt)
        # A run on standardised data keeps coming back to three zeros, which put every point on the line.
        if not len(near) or not any(weights):
            return near, np.zeros_like(near)
        distinct, which = np.unique(self._first_twin[near], return_inverse=True)
        sums = [weighted_sum(weights, self.points[index]) for index in distinct.tolist()]
        return near, np.array([(total > 0) - (total < 0) for total in sums])[which]

    @cached_property
    def _first_twin(self) -> NDArray[np.intp]:
        # On a grid thousands of points may share the few places that lie on the line.
        first: dict[Point, int] = {}
        return np.array([first.setdefault(point, index) for index, point in enumerate(self.points)])
