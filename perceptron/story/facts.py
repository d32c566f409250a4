"""The runs that a film tells of, and what its scenes need to know about them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron.data.builtin import BUILTINS
from perceptron.data.dataset import Point
from perceptron.data.numbers import EXACT, ONE, ROUGH, ZERO, canonical, significant
from perceptron.learning.lifted_run import LiftedUpdate
from perceptron.learning.lifting import Lift
from perceptron.learning.separability import separating_normals
from perceptron.learning.series import Outcome
from perceptron.story.figures import Sum, line_equation, near_enough, worked_sum
from perceptron.story.geometry import SQUARE, Line, Spot
from perceptron.story.symbols import as_symbol
from perceptron.story.view import View
from perceptron.story.words import Words
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, weighted_sum

_SEARCHED = 300


@dataclass(frozen=True, eq=False)
class Facts:
    """`steps` is the first and last step to replay, and `at` the steps that are asked for as stills.

    `series` holds, for each trace, the runs from other seeds that a scene asked for. `names` are the author's for
    compared runs. `lift` is a third input that separates the data, and `lifted_run` the rule's run with it.
    Unless a method says otherwise, weights are in the units trained on, and points in the data's.
    """

    traces: tuple[Trace, ...]
    words: Words
    view: View
    steps: tuple[int, int] | None = None
    at: tuple[int, ...] = ()
    new: tuple[Point, ...] = ()
    series: tuple[tuple[Outcome, ...], ...] = ()
    names: tuple[str, ...] = ()
    lift: Lift | None = None
    lifted_run: tuple[LiftedUpdate, ...] = ()

    @property
    def trace(self) -> Trace:
        return self.traces[0]

    def for_run(self, index: int) -> "Facts":
        return replace(self, traces=(self.traces[index],), series=self.series[index : index + 1])

    @cached_property
    def count(self) -> int:
        return len(self.trace.dataset.points)

    @cached_property
    def labels(self) -> NDArray[np.int_]:
        return np.array(self.trace.dataset.labels)

    @cached_property
    def examples(self) -> NDArray[np.intp]:
        """The points that are in sight: those of the +1 class, if there are any."""
        seen = np.flatnonzero(np.abs(self.view.spots).max(axis=1) <= 1)
        positive = seen[self.labels[seen] > 0]
        return positive if len(positive) else seen

    @cached_property
    def middle(self) -> Spot:
        u, v = np.clip(self.view.spots, -1, 1).mean(axis=0).tolist()
        return u, v

    @cached_property
    def extent(self) -> Spot:
        """How much of the view's square the points span, across and up."""
        u, v = np.clip(np.ptp(self.view.spots, axis=0), 0.5, 2).tolist()
        return u, v

    @cached_property
    def insects(self) -> bool:
        """Are these the article's insects, which can be drawn to their own measurements?"""
        return self.trace.dataset.builtin == "insects" and self.trace.dataset == BUILTINS["insects"]()

    @cached_property
    def lamp(self) -> bool:
        """The built-in XOR is told as a lamp with two switches."""
        return self.count == 4 and self.trace.dataset == BUILTINS["xor"]()

    @cached_property
    def classes(self) -> tuple[str, str]:
        return self.words.names(self.trace.dataset, self.trace.dataset.classes)

    @cached_property
    def features(self) -> tuple[str, str]:
        """A column that is named like a variable goes by the film's own letter, so that it has one name."""
        first, second = self.words.names(self.trace.dataset, self.trace.dataset.features)
        symbols = self.words.symbols
        return symbols.x if as_symbol(first) else first, symbols.y if as_symbol(second) else second

    @cached_property
    def bare_features(self) -> tuple[str, str]:
        """As they are spoken, without underscores or a unit. The axes keep those."""
        first, second = (re.sub(r"(?<=\S)(\s*[(\[].*[)\]]|_[ck]?m|_mm|_[mk]?g)$", "", name) for name in self.features)
        first, second = (re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", name) for name in (first, second))
        return (first, second) if first != second else self.features

    @cached_property
    def normals(self) -> list[Point]:
        """The directions that bound all correct lines; none when no line separates the data."""
        return separating_normals(self.trace.dataset)

    @property
    def separable(self) -> bool:
        return bool(self.normals)

    @property
    def variables(self) -> tuple[str, str]:
        """The names of the inputs that the weights multiply."""
        symbols = self.words.symbols
        return (symbols.z0, symbols.z1) if self.trace.scaling else (symbols.x, symbols.y)

    @property
    def formula(self) -> str:
        (x, y), (w0, w1, w2) = self.variables, self.words.weights
        return f"{w0}·{x} + {w1}·{y}" + (f" + {w2}" if self.trace.has_bias else "")

    @property
    def result(self) -> Weights:
        return self.trace.state(self.trace.result.step).weights

    @cached_property
    def terms(self) -> Callable[[Weights], Weights]:
        """Weights as they act on the view's square."""
        return lru_cache(64)(lambda weights: self.view.terms(self.trace.in_data_units(weights)))

    @cached_property
    def line(self) -> Callable[[Weights], Line]:
        return lru_cache(64)(lambda weights: self.view.line(self.trace.in_data_units(weights)))

    @cached_property
    def mistakes(self) -> Callable[[Weights], NDArray[np.bool_]]:
        return lru_cache(8)(self.trace.judge.mistakes)

    def nearest(self, spot: Spot) -> int:
        return int(np.argmin(np.linalg.norm(self.view.spots - spot, axis=1)))

    def q(self, weights: Weights) -> int:
        return int(np.count_nonzero(self.mistakes(weights)))

    def shows(self, weights: Weights) -> bool:
        return self.view.shows(self.trace.in_data_units(weights))

    def is_among_points(self, weights: Weights) -> bool:
        """A line that only clips a corner of the plot teaches nothing."""
        a, b, c = self.line(weights)
        least = min(0.1, float(np.mean(self.labels > 0)) / 2, float(np.mean(self.labels < 0)) / 2)
        return bool(a or b) and bool(least <= np.mean(self.view.spots @ (a, b) + c >= 0) <= 1 - least)

    def weights_of(self, line: Line) -> Weights:
        """Weights whose line this is."""
        view, trace = self.view, self.trace
        middle = trace.as_input((view.x.centre, view.y.centre))
        corner = trace.as_input((EXACT.add(view.x.centre, view.x.half), EXACT.add(view.y.centre, view.y.half)))
        # The cosine of a right angle is not quite 0, and would give an upright line a slope.
        a, b = (ROUGH.divide(Decimal(round(line[i], 12)), EXACT.subtract(corner[i], middle[i])) for i in (0, 1))
        return a, b, EXACT.subtract(Decimal(line[2]), weighted_sum((a, b, ZERO), middle))

    def sum(self, weights: Weights, point: Point) -> Sum:
        return worked_sum(weights, self.trace.as_input(point), self._input_spreads)

    def rounded(self, point: Point) -> Point:
        """With the fewest digits that still tell it from its neighbours."""
        return near_enough(point[0], self.view.x.half), near_enough(point[1], self.view.y.half)

    def coordinate(self, point: Point, axis: int) -> str:
        return self.words.about(self.rounded(point)[axis], point[axis])

    def pair(self, point: Point) -> str:
        shown = self.rounded(point)
        return ("" if shown == point else "≈ ") + self.words.pair(shown)

    def equation(self, weights: Weights) -> str:
        """The line, in the data's units."""
        return line_equation(self.trace.in_data_units(weights), self.view, self.words)

    @cached_property
    def _input_spreads(self) -> Point:
        halves = self.view.x.half, self.view.y.half
        factors = self.trace.scaling.factor if self.trace.scaling else (ONE, ONE)
        # A z-score is nobody's own number, so it can do with a digit less.
        coarser = 10 if self.trace.scaling else 1
        x, y = (ROUGH.multiply(half, factor * coarser) for half, factor in zip(halves, factors, strict=True))
        return x, y

    @cached_property
    def specimen(self) -> Weights:
        """Weights to explain a neuron with: the run's own if their line is slanted and well in sight."""
        states = (self.trace.after_update(step) for step in (0, *self.trace.updates[:_SEARCHED]))
        # A line with no errors would leave Q nothing to count.
        for weights in (state.weights for state in states if state.q):
            a, b, _ = self.line(weights)
            if min(abs(a), abs(b)) > 0.1 and self.is_among_points(weights):
                return weights
        spots = (-1, -1), (self.middle[0] + 0.1, self.middle[1]), (1, 1)
        low, middle, high = (self.trace.as_input(self.view.point(spot)) for spot in spots)
        ratio = significant(ROUGH.divide(ROUGH.subtract(low[0], high[0]), ROUGH.subtract(high[1], low[1])), 1)
        ratio = canonical(ROUGH.multiply(ratio, Decimal("0.5")))
        bias = near_enough(weighted_sum((ONE, ratio, ZERO), middle), ROUGH.multiply(high[0] - low[0], 20))
        return ONE, ratio, canonical(bias.copy_negate()) if self.trace.has_bias else ZERO

    def sway(self, weights: Weights, index: int) -> Decimal:
        """A round change of one weight that moves its line visibly, but not out of sight."""
        a, b, _ = self.terms(weights)
        corners = [(*self.trace.as_input(self.view.point(spot)), ONE)[index].copy_abs() for spot in SQUARE]
        return significant(
            ROUGH.divide(ROUGH.add(a.copy_abs(), b.copy_abs()), ROUGH.multiply(max(corners), Decimal("1.5"))), 1
        )


def with_weight(weights: Weights, index: int, value: Decimal) -> Weights:
    a, b, c = (value if place == index else weight for place, weight in enumerate(weights))
    return a, b, c
