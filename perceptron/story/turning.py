"""One of Rosenblatt's updates as arrows, and the choice of the update to show."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from math import cos, hypot, sin

import numpy as np

from perceptron.data.numbers import EXACT, ONE, ROUGH, ZERO, canonical, significant
from perceptron.story.figures import short
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, has_line

XY = tuple[float, float]

_SWING = 0.45
# Arrows of weights within these shares of the point's own length are drawn at their true size.
_TRUE_SIZE = 0.4, 4
_CANDIDATES = 40
# A triangle whose height is this share of its longest side is as easy to read as any.
_FAT = 0.25
# In a thinner one, the arrows cannot be told apart.
_SLIVER = 0.05
_OFF_AXIS = 0.05


@dataclass(frozen=True)
class Update:
    """One update as arrows. Those of the weights are `zoom` times their true length. A made-up one has `step` 0."""

    step: int
    index: int
    label: int
    rate: Decimal
    before: Weights
    after: Weights
    point: XY
    zoom: Decimal

    def arrow(self, weights: Weights) -> XY:
        return float(ROUGH.multiply(weights[0], self.zoom)), float(ROUGH.multiply(weights[1], self.zoom))

    @property
    def push(self) -> XY:
        (a, b), (c, d) = self.arrow(self.before), self.arrow(self.after)
        return c - a, d - b

    @property
    def side(self) -> float:
        """1 if the old arrow's right is outside the triangle of the three arrows, and −1 if its left is."""
        (a, b), (c, d) = self.arrow(self.before), self.push
        return 1 if a * d - b * c >= 0 else -1

    @property
    def fatness(self) -> float:
        """The height of the three arrows' triangle, as a share of its longest side."""
        (a, b), (c, d) = old, new = self.arrow(self.before), self.arrow(self.after)
        return abs(a * d - b * c) / max(hypot(*old), hypot(*new), hypot(*self.push)) ** 2

    def clear_share(self, weights: Weights) -> float:
        """How far along this arrow its name is clear of the line."""
        a, b, c = map(float, weights)
        crossed = -c / ((a * a + b * b) * float(self.zoom) or 1)
        return 0.3 if 0.52 < crossed < 1 else 0.75

    @property
    def turned(self) -> Weights:
        """The new arrow with the old bias."""
        return self.after[0], self.after[1], self.before[2]

    @property
    def swung(self) -> Weights:
        """The old arrow turned a little, away from where the update will take it."""
        a, b, c = self.before
        along, across = Decimal(f"{cos(_SWING):.3f}"), Decimal(f"{-self.side * sin(_SWING):.3f}")
        return short(a * along - b * across, 2), short(a * across + b * along, 2), c

    @property
    def is_slanted(self) -> bool:
        """Does the point's arrow stand clear of both axes?"""
        return min(map(abs, self.point)) > _OFF_AXIS * hypot(*self.point)


def turning_steps(trace: Trace) -> list[int]:
    """The first updates that turn an existing line, or else the first that makes a line."""
    turning, making = list[int](), list[int]()
    for step in trace.updates:
        (a, b, _), after = trace.state(step - 1).weights, trace.moment(step).weights
        if EXACT.multiply(a, after[1]) != EXACT.multiply(b, after[0]):
            turning.append(step)
        elif not (a or b) and has_line(after):
            making.append(step)
        if len(turning) == _CANDIDATES:
            break
    return turning or making[:1]


def as_arrows(trace: Trace, step: int, rate: Decimal) -> Update | None:
    """None if its numbers are too large or too small to draw."""
    before, after = trace.state(step - 1).weights, trace.moment(step).weights
    return _drawable(trace, step, trace.steps[step - 1].point or 0, rate, before, after)


def example(trace: Trace, rate: Decimal) -> Update | None:
    """The rule's update on a real point, from weights made up so that the arrows stand apart and it is mended."""
    for index, (x, y) in enumerate(trace.judge.points[:_CANDIDATES]):
        push = EXACT.multiply(rate, trace.dataset.labels[index])
        with localcontext(EXACT):
            # The new arrow is square to the point's, so the bias decides. With no bias it leans to the right side.
            lean, bias = (ZERO, push / 4) if trace.has_bias else (push / 4, ZERO)
            a, b = lean * x + rate * y / 2, lean * y - rate * x / 2
            before = canonical(a - push * x), canonical(b - push * y), canonical(bias - push * trace.has_bias)
        update = _drawable(trace, 0, index, rate, before, (canonical(a), canonical(b), canonical(bias)))
        if update and update.is_slanted:
            return update
    return None


def _drawable(trace: Trace, step: int, index: int, rate: Decimal, before: Weights, after: Weights) -> Update | None:
    x, y = map(float, trace.judge.points[index])
    longest = max(hypot(float(weights[0]), float(weights[1])) for weights in (before, after))
    share = longest / (hypot(x, y) or 1)
    if not 1e-100 < longest < 1e100 or not 1e-100 < share < 1e100:
        return None
    zoom = ONE if _TRUE_SIZE[0] <= share <= _TRUE_SIZE[1] else canonical(significant(Decimal(1 / share), 1))
    return Update(step, index, trace.dataset.labels[index], rate, before, after, (x, y), zoom)


def is_plain(trace: Trace, update: Update) -> bool:
    """Is its point really on the wrong side, with arrows that lie neither on one another nor on an axis?"""
    verdict = trace.verdict(update.step)
    return update.fatness >= _SLIVER and update.is_slanted and not (verdict and verdict.on_line)


def clearness(trace: Trace, update: Update) -> float:
    """High for a plain mistake whose arrows make an open triangle, and leave much of the picture to the points."""
    old, new = update.arrow(update.before), update.arrow(update.after)
    across, up = np.ptp([(0, 0), old, new, update.point, update.push], axis=0).tolist()
    plain = 1 if is_plain(trace, update) else 0.3
    return float(min(update.fatness, _FAT) * plain * hypot(*update.point) / max(across / 1.5, up))
