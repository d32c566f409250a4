"""What a story is asked to tell, and the slow facts that its chapters share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from perceptron.data.dataset import Point
from perceptron.data.numbers import ONE, ROUGH, ZERO, canonical, significant
from perceptron.learning.separability import separating_normals
from perceptron.learning.series import Outcome, outcomes
from perceptron.story.figures import DIGITS, Sum, worked_sum
from perceptron.story.geometry import SQUARE, Line
from perceptron.story.view import View
from perceptron.story.words import Words
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, weighted_sum

_SEARCHED = 300


class FalseForTrace(Exception):
    """A chapter has nothing true to say about this trace. The message says why."""


@dataclass(frozen=True)
class Budget:
    """What the replay of a run may spend. `frames` limits a GIF's distinct pictures at `fps`."""

    seconds: float
    frames: float = float("inf")
    fps: float = 25


@dataclass(frozen=True, eq=False)
class Brief:
    """`steps` is the first and last step to replay. `still` asks for everything there is to say about them."""

    traces: tuple[Trace, ...]
    words: Words
    steps: tuple[int, int] | None = None
    still: bool = False
    new: tuple[Point, ...] = ()
    runs: int | None = None

    @property
    def trace(self) -> Trace:
        return self.traces[0]

    @cached_property
    def view(self) -> View:
        return View(self.trace, self.new)

    @cached_property
    def classes(self) -> tuple[str, str]:
        return self.words.names(self.trace.dataset, self.trace.dataset.classes)

    @cached_property
    def features(self) -> tuple[str, str]:
        return self.words.names(self.trace.dataset, self.trace.dataset.features)

    @cached_property
    def bare_features(self) -> tuple[str, str]:
        """Without a unit in brackets, for narrow places. The axes keep it."""
        first, second = (re.sub(r"(?<=\S)\s*[(\[].*[)\]]$", "", name) for name in self.features)
        return (first, second) if first != second else self.features

    @cached_property
    def normals(self) -> list[Point]:
        """The directions that bound all correct lines; none when no line separates the data."""
        return separating_normals(self.trace.dataset)

    @property
    def separable(self) -> bool:
        return not self.trace.result.q or bool(self.normals)

    @property
    def variables(self) -> tuple[str, str]:
        return ("z₀", "z₁") if self.trace.scaling else ("x", "y")

    @property
    def formula(self) -> str:
        (x, y), (w0, w1, w2) = self.variables, self.words.weights
        return f"{w0}·{x} + {w1}·{y} + {w2}"

    @property
    def best(self) -> Weights:
        """The result's weights, in the units trained on."""
        return self.trace.state(self.trace.result.step).weights

    def line(self, weights: Weights) -> Line:
        """The line of weights in the units trained on."""
        return self.view.line(self.trace.in_data_units(weights))

    def shows(self, weights: Weights) -> bool:
        return self.view.shows(self.trace.in_data_units(weights))

    def sum(self, weights: Weights, point: Point) -> Sum:
        return worked_sum(weights, self.trace.as_input(point), DIGITS - bool(self.trace.scaling))

    def series(self, index: int, runs: int) -> list[Outcome]:
        """Runs like the trace at `index`, trained once however many outputs tell the story."""
        trace = self.traces[index]
        if trace.settings and (index, runs) not in self._series:
            self._series[index, runs] = outcomes(trace, trace.settings, runs)
        return self._series.get((index, runs), [])

    @cached_property
    def _series(self) -> dict[tuple[int, int], list[Outcome]]:
        return {}

    @cached_property
    def specimen(self) -> Weights:
        """Weights to explain a neuron with: the run's own if their line is slanted and well in sight."""
        states = (self.trace.after_update(step) for step in (0, *self.trace.updates[:_SEARCHED]))
        # A line with no errors would leave Q nothing to count.
        for weights in (state.weights for state in states if state.q):
            a, b, c = self.line(weights)
            if min(abs(a), abs(b)) > 0.1 and abs(c) < 0.55 * (abs(a) + abs(b)):
                return weights
        low, middle, high = (self.trace.as_input(self.view.point((t, t))) for t in (-1, 0, 1))
        ratio = significant(ROUGH.divide(ROUGH.subtract(low[0], high[0]), ROUGH.subtract(high[1], low[1])), 1)
        return ONE, canonical(ratio), canonical(weighted_sum((ONE, ratio, ZERO), middle).copy_negate())

    def sway(self, weights: Weights, index: int) -> Decimal:
        """A round change of one weight that moves its line visibly, but not out of sight."""
        a, b, _ = self.view.terms(self.trace.in_data_units(weights))
        corners = [(*self.trace.as_input(self.view.point(spot)), ONE)[index].copy_abs() for spot in SQUARE]
        return significant(ROUGH.divide(ROUGH.add(a.copy_abs(), b.copy_abs()), ROUGH.multiply(max(corners), 3)), 1)


def changed(weights: Weights, index: int, change: Callable[[Decimal], Decimal]) -> Weights:
    a, b, c = (change(weight) if place == index else weight for place, weight in enumerate(weights))
    return a, b, c
