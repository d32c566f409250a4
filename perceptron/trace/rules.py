"""Every rule, declared once. `--help` reads this table, so nothing slow is imported at the top."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from perceptron.data.numbers import EXACT, ONE

if TYPE_CHECKING:
    from random import Random

    import numpy as np
    from numpy.typing import NDArray

    from perceptron.data.dataset import Label, Point

    Floats = NDArray[np.float64]

Weights = tuple[Decimal, Decimal, Decimal]
Zero = Literal["positive", "negative", "mistake"]
Flip = Literal["worse", "never", "better"]
Order = Literal["random", "cyclic"]


class Update(NamedTuple):
    weights: Weights
    chosen: Literal[0, 1, 2] | None


def nudge_one_weight(weights: Weights, point: Point, label: Label, rate: Decimal, bias: bool, rng: Random) -> Update:
    """The article's rule: move one weight, chosen at random, so that the sum moves toward the label."""
    chosen = cast("Literal[0, 1, 2]", rng.randint(0, 2 if bias else 1))
    direction = label if (*point, ONE)[chosen] >= 0 else -label
    moved = list(weights)
    moved[chosen] = EXACT.fma(direction, rate, weights[chosen])
    return Update((moved[0], moved[1], moved[2]), chosen)


def add_the_point(weights: Weights, point: Point, label: Label, rate: Decimal, bias: bool, rng: Random) -> Update:
    """Rosenblatt's rule: add rate × label × (x, y, 1) to the weights."""
    change = EXACT.multiply(rate, label)
    a = EXACT.fma(change, point[0], weights[0])
    b = EXACT.fma(change, point[1], weights[1])
    c = EXACT.add(change, weights[2]) if bias else weights[2]
    return Update((a, b, c), None)


def squared_loss(margins: Floats) -> Floats:
    """(sum − label)² for each point. A margin is label × sum."""
    return (margins - 1) ** 2


def squared_slope(margins: Floats, losses: Floats) -> Floats:
    return 2 * (margins - 1)


def logistic_loss(margins: Floats) -> Floats:
    """ln(1 + exp(−label × sum)) for each point, written so that no power overflows."""
    import numpy as np

    # In place, because a run makes thousands of these on up to 200,000 points.
    losses: Floats = np.copysign(margins, -1)
    np.log1p(np.exp(losses, out=losses), out=losses)
    losses -= np.minimum(margins, 0)
    return losses


def logistic_slope(margins: Floats, losses: Floats) -> Floats:
    import numpy as np

    return np.expm1(-losses)


class MistakeRule(NamedTuple):
    """Looks at one point, and updates the weights if it is wrong. `draws` if the update is itself random."""

    meaning: str
    update: Callable[[Weights, Point, Label, Decimal, bool, Random], Update]
    flip: Flip = "never"
    flip_once_scaled: Flip = "never"
    zero: Zero = "positive"
    draws: bool = False


class GradientRule(NamedTuple):
    """Moves against the gradient of the points' mean loss. `endless` if weights that separate them always grow."""

    meaning: str
    loss: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]
    endless: bool = False
    flip: Flip = "never"
    flip_once_scaled: Flip = "never"
    zero: Zero = "positive"


RULES: dict[str, MistakeRule | GradientRule] = {
    "article": MistakeRule(
        "moves one weight after a mistake", nudge_one_weight, flip="worse", flip_once_scaled="better", draws=True
    ),
    "rosenblatt": MistakeRule("moves all three", add_the_point, zero="mistake"),
    "adaline": GradientRule("descends the squared loss", squared_loss, squared_slope),
    "logistic": GradientRule("descends the logistic loss", logistic_loss, logistic_slope, endless=True),
}


def is_gradient(rule: str) -> bool:
    return isinstance(RULES[rule], GradientRule)


def draws_at_random(name: str, order: Order) -> bool:
    """After the start, does a run of this rule depend on the seed?"""
    rule = RULES[name]
    return isinstance(rule, MistakeRule) and (rule.draws or order == "random")
