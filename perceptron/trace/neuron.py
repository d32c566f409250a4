"""The neuron: its sum, its answer and its line. Every sign here is exact."""

from decimal import Decimal

from perceptron.data.dataset import Label, Point
from perceptron.data.numbers import EXACT, ROUGH, ZERO, significant
from perceptron.trace.rules import Weights as Weights
from perceptron.trace.rules import Zero

# Under "mistake" a point on the line gets no answer, so it is wrong for either class.
ANSWER_ON_LINE: dict[Zero, Label | None] = {"positive": 1, "negative": -1, "mistake": None}


def weighted_sum(weights: Weights, point: Point) -> Decimal:
    return EXACT.fma(weights[0], point[0], EXACT.fma(weights[1], point[1], weights[2]))


def answer(weights: Weights, point: Point, on_line: Label = 1) -> Label:
    total = weighted_sum(weights, point)
    if not total:
        return on_line
    return 1 if total > 0 else -1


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
