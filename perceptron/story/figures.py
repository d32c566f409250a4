"""Sums and equations short enough for a screen, and true for the numbers that they show."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from perceptron.data.dataset import Point
from perceptron.data.numbers import EXACT, ROUGH, canonical, significant
from perceptron.story.view import View
from perceptron.story.words import Words
from perceptron.trace.equation import equation
from perceptron.trace.neuron import Weights, has_line, slope_form, weighted_sum

DIGITS = 4


def short(value: Decimal, digits: int = DIGITS) -> Decimal:
    """Rounded to so many digits, but never within the whole part of an everyday number."""
    shown = significant(value, max(digits, value.adjusted() + 1) if value.adjusted() < 7 else digits)
    return canonical(shown) if shown != value or len(value.as_tuple().digits) > digits else value


def near_enough(value: Decimal, spread: Decimal) -> Decimal:
    """Rounded within a thousandth of the spread of such values, however far they are from 0."""
    return short(value, max(2, value.adjusted() - ROUGH.divide(spread, 500).adjusted() + 1))


def short_pair(before: Decimal, after: Decimal) -> tuple[Decimal, Decimal]:
    """An old and a new value, with enough digits to tell them apart."""
    pairs = [(short(before, digits), short(after, digits)) for digits in range(DIGITS, 9)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def equals(shown: object, true: object) -> str:
    return "=" if shown == true else "≈"


class Sum(NamedTuple):
    """`total` is the sum of these numbers, and has the true sum's sign. `relation` is ≈ when anything is rounded."""

    weights: Weights
    inputs: Point
    total: Decimal
    relation: str

    def terms(self, words: Words) -> str:
        (w0, w1, w2), (x, y) = self.weights, self.inputs
        return f"{words.number(w0)}·{words.factor(x)}{_added(words, w1)}·{words.factor(y)}{_added(words, w2)}"

    def outcome(self, words: Words) -> str:
        value = f"{self.relation} {words.number(self.total)}"
        if not self.total:
            return value
        return f"{value} {'>' if self.total > 0 else '<'} 0"


def _added(words: Words, weight: Decimal) -> str:
    return f" {'−' if weight < 0 else '+'} {words.number(weight.copy_abs())}"


def worked_sum(weights: Weights, inputs: Point, spreads: Point) -> Sum:
    """With the fewest digits whose own sum is within a hundredth of the true one."""
    true = weighted_sum(weights, inputs)
    allowed = EXACT.scaleb(true.copy_abs(), -2)
    for more in (*range(24), 10**5):
        a, b, c = (short(weight, DIGITS + more) for weight in weights)
        x, y = (canonical(near_enough(inputs[i], EXACT.scaleb(spreads[i], -more))) for i in (0, 1))
        total = canonical(weighted_sum((a, b, c), (x, y)))
        if EXACT.subtract(total, true).copy_abs() <= allowed:
            break
    shown = total if len(total.as_tuple().digits) <= 5 else short(total)
    return Sum((a, b, c), (x, y), shown, equals((shown, (a, b, c), (x, y)), (true, weights, inputs)))


def in_place(weights: Weights, view: View) -> Callable[[Decimal, Decimal], bool]:
    """Tells whether a rounded k and b put the line within half a percent of the plot from its true place."""
    k, b = slope_form(weights)
    reach = EXACT.add(view.x.centre.copy_abs(), view.x.half)
    allowed = ROUGH.divide(ROUGH.fma(k.copy_abs(), view.x.half, view.y.half) if weights[1] else view.x.half, 100)

    def enough(near_k: Decimal, near_b: Decimal) -> bool:
        return ROUGH.fma(ROUGH.subtract(near_k, k).copy_abs(), reach, ROUGH.subtract(near_b, b).copy_abs()) <= allowed

    return enough


def line_equation(weights: Weights, view: View, words: Words) -> str:
    """`y = kx + b` or `x = b`, for weights in the data's units."""
    if not has_line(weights):
        return words("label.no_line")
    names = words.symbols.x, words.symbols.y
    return equation(weights, spell=words.number, enough=in_place(weights, view), names=names) or ""
