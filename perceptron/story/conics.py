"""A lift as it stands over the view's square: its bent surface, its flat sheet, and the curve where they meet."""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from functools import lru_cache
from math import copysign, pi, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.data.numbers import EXACT, ONE, ROUGH, ZERO
from perceptron.learning.lifting import FourWeights, Lift
from perceptron.story.geometry import Line, Spot, positive_side
from perceptron.story.view import View

Floats = NDArray[np.float64]

_SAMPLES = 48
# Heights that are further from 0 than this many times their range are drawn from the lowest, or all would look alike.
_FAR = 2


class Quadric(NamedTuple):
    """The factors of u², v², uv, u, v and 1. It has the first two, or the third."""

    uu: float
    vv: float
    uv: float
    u: float
    v: float
    one: float

    def at(self, spots: Floats) -> Floats:
        u, v = spots[..., 0], spots[..., 1]
        return np.asarray((self.uu * u + self.uv * v + self.u) * u + (self.vv * v + self.v) * v + self.one)

    @property
    def centre(self) -> Spot:
        if self.uv:
            return -self.v / self.uv, -self.u / self.uv
        return -self.u / (2 * self.uu), -self.v / (2 * self.vv)


class Lifted(NamedTuple):
    """`surface` and `sheet` are heights, in which the points span 1. `total` has the sign of the neuron's sum."""

    surface: Quadric
    sheet: Line
    total: Quadric


def lifted(lift: Lift, view: View) -> Lifted:
    a, b, c, bias = lift.weights
    with localcontext(EXACT):
        low, high = min(lift.heights), max(lift.heights)
        base = low if min(abs(low), abs(high)) > _FAR * (high - low) else ZERO
        span = max(high, base) - min(low, base)
        third = _third_input(lift, view)
        flat = view.terms((a, b, bias))
        u, v, one = _over([flat[0], flat[1], flat[2] + c * base], -c * span)
        surface = _over([*third[:5], third[5] - base], span)
        return Lifted(Quadric(*surface), (u, v, one), total_of(lift, lift.weights, view))


def total_of(lift: Lift, weights: FourWeights, view: View) -> Quadric:
    """The sum under any weights. A straight line is drawn as a curve that is too near to it to tell."""
    a, b, c, bias = weights
    with localcontext(EXACT):
        third, flat = _third_input(lift, view), (ZERO, ZERO, ZERO, *view.terms((a, b, bias)))
        least = ROUGH.divide(max(map(abs, flat)) or ONE, 10**5 * max(map(abs, third)))
        total = [(c if abs(c) > least else least) * term + other for term, other in zip(third, flat, strict=True)]
        return Quadric(*_over(total, max(map(abs, total))))


def _third_input(lift: Lift, view: View) -> list[Decimal]:
    (x, across), (y, up) = (view.x.centre, view.x.half), (view.y.centre, view.y.half)
    if lift.kind == "product":
        return [ZERO, ZERO, across * up, across * y, up * x, x * y]
    x, y = x - lift.centre[0], y - lift.centre[1]
    return [across * across, up * up, ZERO, 2 * across * x, 2 * up * y, x * x + y * y]


def _over(terms: Sequence[Decimal], divisor: Decimal) -> list[float]:
    return [float(ROUGH.divide(term, divisor)) for term in terms]


@lru_cache(maxsize=4)
def insides(total: Quadric, window: tuple[Spot, ...]) -> tuple[int, list[list[Spot]]]:
    """The convex regions that the curve cuts from a window, and the sign of the sum in them."""
    middle = float(total.at(np.array(total.centre)))
    (left, low), (right, high) = min(window), max(window)
    if total.uv:
        # Two crossing lines are drawn as a hyperbola that is too near to them to tell.
        product = -middle / total.uv or 1e-12
        sign, regions = copysign(1, product * total.uv), [_branch(total, product, side, window) for side in (1, -1)]
    else:
        # A sum that has one sign everywhere has no curve.
        sign, regions = -copysign(1, total.uu), [_ellipse(total, middle, window)] if middle * total.uu < 0 else []
    for edge in ((1, 0, -left), (-1, 0, right), (0, 1, -low), (0, -1, high)):
        regions = [positive_side(edge, region) for region in regions]
    return int(sign), [region for region in regions if len(region) > 2]


def _branch(total: Quadric, product: float, side: int, window: Sequence[Spot]) -> list[Spot]:
    """What lies beyond one branch of the curve on which the offsets from the centre have this product."""
    size, signs = abs(product), np.array([side, side * copysign(1, product)])
    across, up = (np.linspace(min(window), max(window), _SAMPLES) - total.centre).T * signs[:, None]
    far = max(np.abs(across).max(), np.abs(up).max(), sqrt(size)) + 1
    bend = sqrt(size) * np.geomspace(1 / 8, 8, 25)
    offsets = np.concatenate([across[across > 0], size / up[up > 0], bend, [far, size / far]])
    offsets = np.unique(offsets.clip(size / far, far))
    corners = np.vstack([np.column_stack([offsets, size / offsets]), [far, far]])
    return [(u, v) for u, v in (corners * signs + total.centre).tolist()]


def _ellipse(total: Quadric, middle: float, window: Sequence[Spot]) -> list[Spot]:
    """All of it, or the sector that covers the window if its centre is outside."""
    radii = np.sqrt(np.abs(middle / np.array([total.uu, total.vv])))
    corners = (np.array(window) - total.centre) / radii @ (1, 1j)
    facing = np.angle(corners.mean())
    turns = np.angle(corners / np.exp(1j * facing))
    is_outside = np.ptp(turns) < 0.9 * pi
    first, last = (turns.min(), turns.max()) if is_outside else (-pi, pi)
    angles = facing + np.linspace(first, last, 3 * _SAMPLES)
    rim = np.column_stack([np.cos(angles), np.sin(angles)]) * radii + total.centre
    return [(u, v) for u, v in rim.tolist()] + [total.centre] * bool(is_outside)


def shared_spot(first: Sequence[Spot], second: Sequence[Spot]) -> Spot:
    """A spot that is in both of two hulls that meet: a mix of the corners of each, and as even a one as will do."""
    from scipy.optimize import nnls

    corners, own = np.array([*first, *second]), np.arange(len(first) + len(second)) < len(first)
    rows = np.vstack([corners.T * np.where(own, 1, -1), own, ~own, 1e-5 * np.eye(len(own))])
    shares = nnls(rows, np.concatenate([[0, 0, 1, 1], np.zeros(len(own))]), maxiter=100 * len(own))[0]
    u, v = (shares[own] @ corners[own]).tolist()
    return u, v
