"""Rosenblatt's rule on the lifted points: the same perceptron, with one more input."""

from decimal import Decimal, localcontext
from itertools import cycle, islice
from typing import NamedTuple

from perceptron.data.dataset import Dataset
from perceptron.data.numbers import EXACT, ONE, ZERO
from perceptron.learning.lifting import FourWeights, Lift

MOST_STEPS = 20_000
NO_WEIGHTS: FourWeights = ZERO, ZERO, ZERO, ZERO


class LiftedUpdate(NamedTuple):
    point: int
    weights: FourWeights


def run_lifted(dataset: Dataset, lift: Lift) -> tuple[LiftedUpdate, ...]:
    """From zero, in order, at a rate of 1, until a whole pass is clean. Empty if that takes over `MOST_STEPS`."""
    weights, updates, clean = NO_WEIGHTS, [], 0
    with localcontext(EXACT):
        for index in islice(cycle(range(len(dataset.points))), MOST_STEPS):
            label, inputs = dataset.labels[index], (*dataset.points[index], lift.heights[index], ONE)
            pairs = list(zip(weights, inputs, strict=True))
            clean += 1
            if label * sum((weight * value for weight, value in pairs), Decimal(0)) <= 0:
                a, b, c, bias = (weight + label * value for weight, value in pairs)
                weights, clean = (a, b, c, bias), 0
                updates.append(LiftedUpdate(index, weights))
            if clean == len(dataset.points):
                return tuple(updates)
    return ()
