"""Which points some weights get wrong, under each convention for a point on the line."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.data.dataset import Dataset, Label, Point
from perceptron.data.numbers import EXACT, ZERO
from perceptron.trace.neuron import ANSWER_ON_LINE, Weights, negated, weighted_sum
from perceptron.trace.parts import Convention, FloatType, Loop, Scaling

# A float sum is off by under 1e-15 of its terms, so anything ten times further from 0 has the right sign.
_DOUBT = 1e-14
_UNDERFLOW = 1e-200

# Each type's spacing just above 1, from the coarsest.
EPSILON: dict[FloatType | None, Decimal] = {
    "bfloat16": Decimal("7.9e-3"),
    "float16": Decimal("9.8e-4"),
    "float32": Decimal("1.2e-7"),
    "float64": Decimal("2.3e-16"),
    None: ZERO,
}
# A term is rounded as a weight, as an input, as a product and in two additions: by half a spacing each time.
_ROUNDINGS = 3
_ZEROS = ZERO, ZERO, ZERO

# For each weights, whether the loop let each point that it looked at pass.
Seen = dict[Weights, dict[int, bool]]


class Verdict(NamedTuple):
    """`answer` is None for a point on the line that is wrong without being given the other class."""

    on_line: bool
    answer: Label | None
    right: bool


class Judge:
    """Finds the mistakes that weights make on fixed points: in floats, with only the near-ties settled exactly."""

    def __init__(self, points: Sequence[Point], labels: Sequence[Label], zero: Convention = "positive") -> None:
        self.points = points
        self.labels = labels
        self.zero = zero
        inputs = np.array([[float(x) for x, _ in points], [float(y) for _, y in points], [1.0] * len(points)])
        self._signs = np.array(labels)
        self.signed_inputs: NDArray[np.float64] = inputs * self._signs
        self.largest_inputs: list[float] = np.abs(inputs).max(axis=1).tolist()
        self._doubts = [_DOUBT * largest for largest in self.largest_inputs]
        # The article's rule walks on a grid of weights, so runs keep coming back to the same ones.
        self.both_ways = lru_cache(maxsize=50_000)(self._both_ways)

    def q(self, weights: Weights) -> int:
        return self.both_ways(weights)[0]

    def mistakes(self, weights: Weights) -> NDArray[np.bool_]:
        margins, doubt = self._margins_and_doubt(weights)
        wrong = margins < 0
        near, sides = self._near_ties(weights, margins, doubt)
        wrong[near] = self._wrong_among(weights, near, sides)
        return wrong

    def on_line(self, weights: Weights) -> int:
        """How many points lie on the line."""
        return int(np.count_nonzero(self._near_ties(weights, *self._margins_and_doubt(weights))[1] == 0))

    def margins(self, weights: Weights) -> NDArray[np.float64]:
        """Each point's sum times its label, in floats."""
        return np.asarray(np.dot([float(weight) for weight in weights], self.signed_inputs))

    def side(self, weights: Weights, point: Point) -> int:
        """The sign of a point's sum, and 0 on the line."""
        total = weighted_sum(weights, point)
        return (total > 0) - (total < 0)

    def verdict(self, weights: Weights, index: int, passed: bool | None = None) -> Verdict:
        """`passed` says that a loop left the weights alone after looking at this point."""
        label = self.labels[index]
        if side := self.side(weights, self.points[index]):
            return Verdict(False, 1 if side > 0 else -1, side == label)
        if self.zero != "observed":
            given = ANSWER_ON_LINE[self.zero]
            return Verdict(True, given, given == label)
        if passed is None or not any(weights):
            passed = not self._wrong_on_line(weights, np.array([index]))[0]
        return Verdict(True, label if passed else None, passed)

    def _both_ways(self, weights: Weights) -> tuple[int, int]:
        """Q, and Q after a flip. They add up to all the points, unless some lie on the line."""
        margins, doubt = self._margins_and_doubt(weights)
        surely_wrong = int(np.count_nonzero(margins < -doubt))
        if surely_wrong == np.count_nonzero(margins <= doubt):
            return surely_wrong, len(margins) - surely_wrong
        near, sides = self._near_ties(weights, margins, doubt)
        surely_right = len(margins) - len(near) - surely_wrong
        wrong = np.count_nonzero(self._wrong_among(weights, near, sides))
        wrong_flipped = np.count_nonzero(self._wrong_among(negated(weights), near, -sides))
        return surely_wrong + int(wrong), surely_right + int(wrong_flipped)

    def _wrong_among(self, weights: Weights, indices: NDArray[np.intp], sides: NDArray[np.int_]) -> NDArray[np.bool_]:
        return np.where(sides, sides != self._signs[indices], self._wrong_on_line(weights, indices))

    def _wrong_on_line(self, weights: Weights, indices: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Which of these points are wrong, should they lie on the line."""
        assert self.zero != "observed"
        return np.asarray(self._signs[indices] != (ANSWER_ON_LINE[self.zero] or 0))

    def _margins_and_doubt(self, weights: Weights) -> tuple[NDArray[np.float64], float]:
        """Each point's sum times its label, and how near to 0 a margin must be for its sign to be in doubt."""
        a, b, c = map(float, weights)
        doubt = abs(a) * self._doubts[0] + abs(b) * self._doubts[1] + abs(c) * self._doubts[2] + _UNDERFLOW
        if not doubt < 1e276:
            return np.zeros(len(self.points)), 1.0
        return np.dot((a, b, c), self.signed_inputs), doubt

    def _near_ties(
        self, weights: Weights, margins: NDArray[np.float64], doubt: float
    ) -> tuple[NDArray[np.intp], NDArray[np.int_]]:
        """The points whose side is in doubt, and their exact sides."""
        near = np.flatnonzero(np.abs(margins) <= doubt)
        # A run on standardised data keeps coming back to three zeros, which put every point on the line.
        if not len(near) or not any(weights):
            return near, np.zeros_like(near)
        distinct, which = np.unique(self._first_twin[near], return_inverse=True)
        sides = [self.side(weights, self.points[index]) for index in distinct.tolist()]
        return near, np.array(sides)[which]

    @cached_property
    def _first_twin(self) -> NDArray[np.intp]:
        # On a grid thousands of points may share the few places that lie on the line.
        first: dict[Point, int] = {}
        return np.array([first.setdefault(point, index) for index, point in enumerate(self.points)])


class LoopJudge(Judge):
    """Judges as a recorded loop did: a sum within the rounding of the loop's floats is on the line."""

    def __init__(self, dataset: Dataset, scaling: Scaling | None, loop: Loop, seen: Seen) -> None:
        super().__init__(inputs_of(dataset, scaling), dataset.labels, loop.zero)
        self._seen = dict(seen)
        # No test passes both classes under three zeros. Such a loop was only saving its updates for the batch's end.
        passed = {dataset.labels[index] for index, right in seen.get(_ZEROS, {}).items() if right}
        if len(passed) == 2:
            del self._seen[_ZEROS]
        self._rounding = EXACT.multiply(_ROUNDINGS, EPSILON[loop.sum_type])
        # Subtracting the centre leaves the rounding of the large numbers in the small difference.
        self._offsets = [ZERO, ZERO, ZERO]
        for axis in (0, 1):
            if scaling:
                centre = EXACT.multiply(scaling.centre[axis], scaling.factor[axis]).copy_abs()
                self._offsets[axis] = EXACT.multiply(centre, EXACT.multiply(2, EPSILON[loop.data_type]))
        for axis, largest in enumerate(self.largest_inputs):
            self._doubts[axis] += 2 * (float(self._rounding) * largest + float(self._offsets[axis]))

    def side(self, weights: Weights, point: Point) -> int:
        total = weighted_sum(weights, point)
        slack = EXACT.multiply(self._rounding, weights[2].copy_abs())
        for axis in (0, 1):
            error = EXACT.fma(self._rounding, point[axis].copy_abs(), self._offsets[axis])
            slack = EXACT.fma(weights[axis].copy_abs(), error, slack)
        if total.copy_abs() <= slack:
            return 0
        return 1 if total > 0 else -1

    def _wrong_on_line(self, weights: Weights, indices: NDArray[np.intp]) -> NDArray[np.bool_]:
        if self.zero != "observed":
            return super()._wrong_on_line(weights, indices)
        seen = self._seen.get(weights, {})
        # Three zeros put every point on the line, and must not pass for a perfect answer.
        passes_unseen = any(weights)
        return np.array([not seen.get(index, passes_unseen) for index in indices.tolist()], dtype=bool)


def inputs_of(dataset: Dataset, scaling: Scaling | None) -> Sequence[Point]:
    """The points in the units that are trained on."""
    return [scaling.apply(point) for point in dataset.points] if scaling else dataset.points


def judge_for(dataset: Dataset, scaling: Scaling | None, zero: Convention = "positive") -> Judge:
    return Judge(inputs_of(dataset, scaling), dataset.labels, zero)


def verdicts_seen(start: Weights, steps: Iterable[tuple[int | None, Weights]]) -> Seen:
    """From each step's point and new weights: a loop lets a point pass when it leaves the weights alone."""
    seen: Seen = {}
    before = start
    for point, weights in steps:
        passed = weights == before
        if point is not None:
            seen.setdefault(before, {})[point] = passed
        if not passed:
            before = weights
    return seen
