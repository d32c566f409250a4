"""The frozen record of one run. These classes are also the schema of the trace file."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from html import escape
from typing import Any, Literal

from msgspec import Struct

from perceptron.data.dataset import Dataset, Label, Point
from perceptron.data.numbers import EXACT
from perceptron.files import PathLike
from perceptron.messages import counted
from perceptron.trace.neuron import Judge, Weights, answer, is_vertical


class State(Struct, frozen=True, gc=False):
    weights: Weights
    q: int


class Start(Struct, frozen=True):
    weights: Weights
    q: int
    flip: State | None


class Step(Struct, frozen=True, gc=False):
    """`weights` and `q` are the state after the update and before any flip."""

    point: int | None
    predicted: Label | None
    weight: Literal[0, 1, 2] | None
    weights: Weights
    q: int
    flip: State | None


class Result(Struct, frozen=True):
    """The earliest state with the lowest Q, with its weights in the data's own units."""

    weights: Weights
    q: int
    step: int


class Settings(Struct, frozen=True):
    seed: int
    rule: Literal["article", "rosenblatt"]
    flip: Literal["worse", "never", "better"]
    order: Literal["random", "cyclic"]
    learning_rate: Decimal
    max_steps: int
    start: Weights | None
    scale: Literal["none", "standard"]


class Scaling(Struct, frozen=True):
    """z = (x − centre) × factor, for each coordinate."""

    centre: Point
    factor: Point

    def apply(self, point: Point) -> Point:
        x, y = (EXACT.multiply(EXACT.subtract(point[i], self.centre[i]), self.factor[i]) for i in (0, 1))
        return x, y

    def undo(self, weights: Weights) -> Weights:
        a, b = (EXACT.multiply(weights[i], self.factor[i]) for i in (0, 1))
        shift = EXACT.fma(a, self.centre[0], EXACT.multiply(b, self.centre[1]))
        return a, b, EXACT.subtract(weights[2], shift)


def judge_for(dataset: Dataset, scaling: Scaling | None) -> Judge:
    """The judge of weights in the units that are trained on."""
    return Judge([scaling.apply(point) for point in dataset.points] if scaling else dataset.points, dataset.labels)


def best_of(start: Start, steps: Sequence[Step], scaling: Scaling | None) -> Result:
    moments: list[Start | Step] = [start, *steps]
    states = [moment.flip or moment for moment in moments]
    errors = [state.q for state in states]
    step = errors.index(min(errors))
    weights = states[step].weights
    return Result(scaling.undo(weights) if scaling else weights, errors[step], step)


class Trace(Struct, frozen=True, dict=True):
    """One run. Steps are numbered from 1, and 0 is the start. `settings` is None for a recorded loop."""

    dataset: Dataset
    settings: Settings | None
    scaling: Scaling | None
    start: Start
    steps: tuple[Step, ...]
    result: Result

    def save(self, path: PathLike) -> None:
        from perceptron.trace.file import save

        save(self, path)

    def predict(self, points: Iterable[Any]) -> list[Label | None]:
        """−1 or +1 for each point, by the result's weights; None for a row with a missing value."""
        from perceptron.data.source import read_points

        return [point and answer(self.result.weights, point) for point in read_points(points, self.dataset.features)]

    def moment(self, step: int) -> Start | Step:
        return self.steps[step - 1] if step else self.start

    def after_update(self, step: int) -> State:
        moment = self.moment(step)
        return State(moment.weights, moment.q)

    def state(self, step: int) -> State:
        """The state after this step and its flip."""
        return self.moment(step).flip or self.after_update(step)

    def in_data_units(self, weights: Weights) -> Weights:
        return self.scaling.undo(weights) if self.scaling else weights

    def as_input(self, point: Point) -> Point:
        return self.scaling.apply(point) if self.scaling else point

    @cached_property
    def judge(self) -> Judge:
        return judge_for(self.dataset, self.scaling)

    @cached_property
    def updates(self) -> list[int]:
        """The steps on which the weights changed."""
        found, weights = [], self.state(0).weights
        for number, step in enumerate(self.steps, 1):
            if step.flip or step.weights != weights:
                found.append(number)
                weights = (step.flip or step).weights
        return found

    @cached_property
    def flips(self) -> list[int]:
        return [step for step in (0, *self.updates) if self.moment(step).flip]

    @cached_property
    def verticals(self) -> list[int]:
        """The steps on which the line became vertical."""
        upright = [step for step in (0, *self.updates) if is_vertical(self.moment(step).weights)]
        return [step for step in upright if not step or not is_vertical(self.state(step - 1).weights)]

    def __repr__(self) -> str:
        first, second = self.dataset.classes
        return (
            f"<Trace of {first} and {second}: {counted(len(self.dataset.points), 'point')}, "
            f"{counted(len(self.steps), 'step')}, Q from {self.start.q} to {self.result.q}>"
        )

    def _repr_html_(self) -> str:
        from perceptron.trace.report import summary

        return f"<pre>{escape(summary(self))}</pre>"
