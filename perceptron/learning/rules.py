"""What a mistake does to the weights, and when all three are negated."""

from collections.abc import Callable
from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple, cast

from perceptron.data.dataset import Label, Point
from perceptron.data.numbers import EXACT, ONE
from perceptron.trace.model import State
from perceptron.trace.neuron import Weights, negated


class Update(NamedTuple):
    weights: Weights
    chosen: Literal[0, 1, 2] | None


def nudge_one_weight(weights: Weights, point: Point, label: Label, rate: Decimal, rng: Random) -> Update:
    """The article's rule: move one weight, chosen at random, so that the sum moves toward the label."""
    chosen = cast("Literal[0, 1, 2]", rng.randint(0, 2))
    direction = label if (*point, ONE)[chosen] >= 0 else -label
    moved = list(weights)
    moved[chosen] = EXACT.fma(direction, rate, weights[chosen])
    return Update((moved[0], moved[1], moved[2]), chosen)


def add_the_point(weights: Weights, point: Point, label: Label, rate: Decimal, rng: Random) -> Update:
    """Rosenblatt's rule: add rate × label × (x, y, 1) to the weights."""
    change = EXACT.multiply(rate, label)
    a, b = EXACT.fma(change, point[0], weights[0]), EXACT.fma(change, point[1], weights[1])
    return Update((a, b, EXACT.add(change, weights[2])), None)


RULES: dict[str, Callable[[Weights, Point, Label, Decimal, Random], Update]] = {
    "article": nudge_one_weight,
    "rosenblatt": add_the_point,
}


def flip_of(policy: str, weights: Weights, q: int, flipped_q: int, previous_q: int) -> State | None:
    """The negated state, if the policy calls for it."""
    flips = q > previous_q if policy == "worse" else policy == "better" and flipped_q < q
    return State(negated(weights), flipped_q) if flips else None
