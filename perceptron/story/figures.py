"""Sums and equations short enough for a screen, and true for the numbers that they show."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from perceptron.data.dataset import Point
from perceptron.data.numbers import EXACT, ONE, ROUGH, canonical, significant
from perceptron.story.view import View
from perceptron.story.words import Words
from perceptron.trace.neuron import Weights, has_line, slope_form, weighted_sum

DIGITS = 4


def short(value: Decimal, digits: int = DIGITS) -> Decimal:
    """Rounded to so many digits, but never within the whole part of an everyday number."""
    shown = significant(value, max(digits, value.adjusted() + 1) if value.adjusted() < 7 else digits)
    return canonical(shown) if shown != value or len(value.as_tuple().digits) > digits else value


def short_pair(before: Decimal, after: Decimal) -> tuple[Decimal, Decimal]:
    """An old and a new value, with enough digits to tell them apart."""
    pairs = [(short(before, digits), short(after, digits)) for digits in range(DIGITS, 9)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def equals(shown: object, true: object) -> str:
    return "=" if shown == true else "≈"


class Sum(NamedTuple):
    """`total` is the sum of exactly these numbers, rounded when `relation` is ≈. It has the true sum's sign."""

    weights: Weights
    inputs: Point
    total: Decimal
    relation: str

    def terms(self, words: Words) -> str:
        inputs = [f"({words.number(x)})" if x < 0 else words.number(x) for x in self.inputs]
        return _signed_terms(words, self.weights, [f"·{inputs[0]}", f"·{inputs[1]}", ""])

    def outcome(self, words: Words) -> str:
        side = "" if not self.total else " > 0" if self.total > 0 else " < 0"
        return f"{self.relation} {words.number(self.total)}{side}"


def worked_sum(weights: Weights, inputs: Point, input_digits: int = DIGITS) -> Sum:
    sign = weighted_sum(weights, inputs).compare(0)
    for more in (*range(12), 10**6):
        a, b, c = (short(weight, DIGITS + more) for weight in weights)
        x, y = (canonical(short(value, input_digits + more)) for value in inputs)
        total = canonical(weighted_sum((a, b, c), (x, y)))
        if total.compare(0) == sign:
            break
    shown = total if len(total.as_tuple().digits) <= 5 else short(total)
    return Sum((a, b, c), (x, y), shown, equals(shown, total))


def short_slope_form(weights: Weights, view: View) -> tuple[Decimal, Decimal]:
    """k and b with the fewest digits that put the line within half a percent of the plot from its true place."""
    k, b = slope_form(weights)
    reach = EXACT.add(view.x.centre.copy_abs(), view.x.half)
    allowed = ROUGH.divide(ROUGH.fma(k.copy_abs(), view.x.half, view.y.half) if weights[1] else view.x.half, 100)
    for digits in range(DIGITS, 13):
        near_k, near_b = canonical(short(k, digits)), canonical(short(b, digits))
        if ROUGH.fma(ROUGH.subtract(near_k, k).copy_abs(), reach, ROUGH.subtract(near_b, b).copy_abs()) <= allowed:
            break
    return near_k, near_b


def line_equation(weights: Weights, view: View, words: Words) -> str:
    """`y = kx + b` or `x = b`, for weights in the data's units."""
    if not has_line(weights):
        return words("label.no_line")
    k, b = short_slope_form(weights, view)
    left = f"{'y' if weights[1] else 'x'} {equals((k, b), slope_form(weights))} "
    if not k:
        return left + words.number(b)
    slope = ("−" if k < 0 else "") if k.copy_abs() == ONE else words.number(k)
    gap = " " if "×" in slope else ""
    return f"{left}{slope}{gap}x" + (f" {'+' if b > 0 else '−'} {words.number(b.copy_abs())}" if b else "")


def zero_equation(weights: Weights, variables: Sequence[str], words: Words) -> str:
    """`w0·x + w1·y + w2 = 0`, with numbers for the weights."""
    shown = [short(weight) for weight in weights]
    return _signed_terms(words, shown, [f"·{variables[0]}", f"·{variables[1]}", ""]) + " = 0"


def _signed_terms(words: Words, weights: Sequence[Decimal], tails: Sequence[str]) -> str:
    rest = (
        f" {'−' if weight < 0 else '+'} {words.number(weight.copy_abs())}{tail}"
        for weight, tail in zip(weights[1:], tails[1:], strict=True)
    )
    return words.number(weights[0]) + tails[0] + "".join(rest)
