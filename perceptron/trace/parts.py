"""The parts of a trace. These classes are also the schema of its file."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from perceptron.data.dataset import Label, Point
from perceptron.data.numbers import EXACT
from perceptron.trace.rules import Flip, Order, Weights, Zero

Convention = Zero | Literal["observed"]
FloatType = Literal["bfloat16", "float16", "float32", "float64"]
Ending = Literal["solved", "out of steps", "converged", "stalled", "diverged", "growing without end", "recorded"]


class State(Struct, frozen=True, gc=False):
    weights: Weights
    q: int


class Start(Struct, frozen=True, omit_defaults=True):
    weights: Weights
    q: int
    flip: State | None
    loss: float | None = None


class Step(Struct, frozen=True, gc=False, omit_defaults=True):
    """`weights` and `q` are the state after the update and before any flip. `loss` is that after the flip."""

    point: int | None
    predicted: Label | None
    weight: Literal[0, 1, 2] | None
    weights: Weights
    q: int
    flip: State | None
    loss: float | None = None


class Result(Struct, frozen=True):
    """One of a run's states, with its weights in the data's own units."""

    weights: Weights
    q: int
    step: int


class Settings(Struct, frozen=True):
    seed: int
    rule: str
    flip: Flip
    order: Order
    learning_rate: Decimal
    max_steps: int
    start: Weights | None
    scale: Literal["none", "standard"]
    zero: Zero
    bias: bool
    textbook: bool


class Loop(Struct, frozen=True):
    """How a recorded loop judged a point, and the float types of its sums and its data. None means exact."""

    zero: Convention
    sum_type: FloatType | None
    data_type: FloatType | None


class Scaling(Struct, frozen=True):
    """z = (x − centre) × factor, for each coordinate."""

    centre: Point
    factor: Point

    def apply(self, point: Point) -> Point:
        x = EXACT.multiply(EXACT.subtract(point[0], self.centre[0]), self.factor[0])
        y = EXACT.multiply(EXACT.subtract(point[1], self.centre[1]), self.factor[1])
        return x, y

    def undo(self, weights: Weights) -> Weights:
        a, b = (EXACT.multiply(weights[i], self.factor[i]) for i in (0, 1))
        shift = EXACT.fma(a, self.centre[0], EXACT.multiply(b, self.centre[1]))
        return a, b, EXACT.subtract(weights[2], shift)
