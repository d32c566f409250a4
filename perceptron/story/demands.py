"""The short proof that no line exists: what four points demand of the weights, and why they cannot all have it."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from perceptron.data.dataset import Point
from perceptron.data.numbers import EXACT, canonical
from perceptron.learning.defaults import HANDFUL
from perceptron.story.facts import Facts

Pair = tuple[int, int]

# Longer coordinates would not make a short proof.
_MOST_DIGITS = 3


class Crosswise(NamedTuple):
    """Two points of each class. The pairs have one midpoint, as XOR's do."""

    positive: Pair
    negative: Pair


def crosswise(facts: Facts) -> Crosswise | None:
    if facts.count > HANDFUL:
        return None
    points = facts.trace.judge.points

    def pairs(label: int) -> list[Pair]:
        own = [index for index in range(facts.count) if facts.labels[index] == label and _is_short(points[index])]
        return list(combinations(own, 2))

    negatives = {factors(facts, pair): pair for pair in pairs(-1)}
    for pair in pairs(1):
        other = negatives.get(factors(facts, pair))
        if other and len({points[index] for index in (*pair, *other)}) == 4:
            return Crosswise(pair, other)
    return None


def _is_short(point: Point) -> bool:
    return all(len(format(canonical(value), "f").strip("-").replace(".", "")) <= _MOST_DIGITS for value in point)


def factors(facts: Facts, indices: Sequence[int]) -> tuple[Decimal, ...]:
    """What multiplies each weight, when these points' sums are added."""
    across = up = Decimal(0)
    for x, y in (facts.trace.judge.points[index] for index in indices):
        across, up = EXACT.add(across, x), EXACT.add(up, y)
    return canonical(across), canonical(up), Decimal(len(indices) * facts.trace.has_bias)


def demand(facts: Facts, *indices: int) -> str:
    """What must hold if these points of one class are right, added up: `w₁ + w₂ + 2b > 0`."""
    return f"{total(facts, *indices)} {relation(facts, indices[0])} 0"


def total(facts: Facts, *indices: int) -> str:
    text = ""
    for factor, weight in zip(factors(facts, indices), facts.words.weights, strict=True):
        if factor:
            sign = " − " if factor < 0 else " + "
            size = "" if factor.copy_abs() == 1 else facts.words.number(factor.copy_abs())
            text += sign + size + weight
    if text.startswith(" − "):
        return "−" + text[3:]
    return text[3:] or "0"


def relation(facts: Facts, index: int) -> str:
    """A sum of 0 is right only for the class that the run's convention gives it to."""
    if facts.labels[index] > 0:
        return "≥" if facts.trace.zero == "positive" else ">"
    return "≤" if facts.trace.zero == "negative" else "<"
