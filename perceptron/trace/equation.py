"""A line's equation, for a terminal and for the film."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from perceptron.data.numbers import ROUGH, canonical, significant
from perceptron.trace.neuron import Weights, has_line, slope_form

# The whole part of a number below ten million is never rounded.
_WHOLE_DIGITS = 7


def equation(
    weights: Weights,
    *,
    spell: Callable[[Decimal], str],
    enough: Callable[[Decimal, Decimal], bool],
    names: Sequence[str] = ("x", "y"),
    fewest: int = 4,
    minus: str = "−",
    about: str = "≈",
) -> str | None:
    """`y = kx + b` or `x = b`, with the fewest digits for which `enough(k, b)` holds. None if there is no line."""
    if not has_line(weights):
        return None
    k, b = short_slope_form(weights, enough, fewest)
    subject = names[1] if weights[1] else names[0]
    relation = "=" if (k, b) == slope_form(weights) else about
    if not k:
        return f"{subject} {relation} {spell(b)}"
    slope = {1: "", -1: minus}[int(k)] if k.copy_abs() == 1 else spell(k)
    # 2×10⁹x would read as one power.
    gap = " " if "×" in slope else ""
    offset = f" {'+' if b > 0 else minus} {spell(b.copy_abs())}" if b else ""
    return f"{subject} {relation} {slope}{gap}{names[0]}{offset}"


def short_slope_form(
    weights: Weights, enough: Callable[[Decimal, Decimal], bool], fewest: int = 4
) -> tuple[Decimal, Decimal]:
    """k and b with the fewest digits that are enough. If no number of digits is, the fewest."""
    k, b = slope_form(weights)
    for digits in range(fewest, ROUGH.prec + 1):
        if enough(*(pair := (_short(k, digits), _short(b, digits)))):
            return pair
    return _short(k, fewest), _short(b, fewest)


def _short(value: Decimal, digits: int) -> Decimal:
    if value.adjusted() < _WHOLE_DIGITS:
        digits = max(digits, value.adjusted() + 1)
    return canonical(significant(value, digits))
