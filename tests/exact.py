"""A second neuron, in fractions, that shares no arithmetic with the product."""

import re
from fractions import Fraction
from functools import cache
from itertools import permutations

POWERS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def fractions(values):
    return tuple(map(Fraction, values))


def total(weights, point):
    (a, b, c), (x, y) = fractions(weights), fractions(point)
    return a * x + b * y + c


def sign(value):
    return (value > 0) - (value < 0)


def mistakes(weights, dataset):
    return [(total(weights, p) >= 0) != (label > 0) for p, label in zip(dataset.points, dataset.labels, strict=True)]


def q(weights, dataset):
    return sum(mistakes(weights, dataset))


def unscaled(weights, scaling):
    a, b, c = fractions(weights)
    if not scaling:
        return a, b, c
    (x, y), (across, up) = fractions(scaling.centre), fractions(scaling.factor)
    return a * across, b * up, c - a * across * x - b * up * y


@cache
def separable(dataset):
    """Tries each direction along and across a pair of points, one of which parts two hulls that do not meet."""
    rows = [(fractions(point), label) for point, label in zip(dataset.points, dataset.labels, strict=True)]
    for ((x, y), _), ((u, v), _) in permutations(rows, 2):
        for a, b in (x - u, y - v), (v - y, x - u):
            low, high = ([a * p[0] + b * p[1] for p, label in rows if label == side] for side in (-1, 1))
            if max(low) < min(high):
                return True
    return False


def corners(view):
    xs, ys = ([Fraction(axis.centre) + side * Fraction(axis.half) for side in (-1, 1)] for axis in (view.x, view.y))
    return [(x, y) for x in xs for y in ys]


def number(text):
    """A number as an English or a Russian film spells it."""
    digits, _, power = text.replace("−", "-").replace(",", ".").replace(" ", "").partition("×10")
    return Fraction(digits) * Fraction(10) ** int(power.translate(POWERS) or 0)


def is_equation_of(text, weights, view):
    """With = it is the very line. With ≈ it is not, and is within half a percent of the plot from it."""
    a, b, c = fractions(weights)
    left, relation, slope, offset = re.fullmatch(r"([xy]) ([=≈]) (?:(.*)x)? ?\+?(.*)", text).groups()
    k = 0 if slope is None else number({"": "1", "−": "-1"}.get(slope, slope))
    shown, true = (k, number(offset or "0")), (-a / b, -c / b) if b else (0, -c / a)
    size = 2 * Fraction(view.y.half) + abs(true[0]) * 2 * Fraction(view.x.half) if b else 2 * Fraction(view.x.half)
    off = max(abs((shown[0] - true[0]) * x + shown[1] - true[1]) for x, _ in corners(view))
    return left == ("y" if b else "x") and (relation == "=") == (shown == true) and off <= size / 200


def separable_through_origin(dataset):
    """Times their labels, the points must lie in an open half-plane: then one of them has all others on its left."""
    rows = [
        (label * x, label * y) for (x, y), label in zip(map(fractions, dataset.points), dataset.labels, strict=True)
    ]
    return any(all(x * v > y * u or (x * v == y * u and x * u + y * v > 0) for u, v in rows) for x, y in rows)
