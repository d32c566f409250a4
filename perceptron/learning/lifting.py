"""A third input that lets one neuron separate what no line does."""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from typing import Literal, NamedTuple

import numpy as np

from perceptron.data.dataset import Dataset, Point
from perceptron.data.numbers import EXACT, ONE, ROUGH, ZERO, canonical, significant
from perceptron.learning.scaling import standard_scaling
from perceptron.learning.separability import is_separable

Kind = Literal["product", "distance"]
Slopes = tuple[Decimal, Decimal, Decimal]
FourWeights = tuple[Decimal, Decimal, Decimal, Decimal]

_KINDS: tuple[Kind, ...] = ("product", "distance")
_HALF = Decimal("0.5")
# A large input for the bias makes a large bias cheap, so that the shortest weights leave nearly the widest gap.
_BIAS_INPUT = 10.0
_MOST_DIGITS = 17


class Lift(NamedTuple):
    """Each point's height is x·y, or its squared distance from `centre`.

    `weights` are those of x, y and the height, and then the bias. Each sum has its label's sign, and none is 0.
    """

    kind: Kind
    centre: Point
    heights: list[Decimal]
    weights: FourWeights

    def sums(self, dataset: Dataset, weights: FourWeights) -> list[Decimal]:
        a, b, c, bias = weights
        with localcontext(EXACT):
            return [a * x + b * y + c * z + bias for (x, y), z in zip(dataset.points, self.heights, strict=True)]


def lift(dataset: Dataset) -> Lift | None:
    """A level sheet if one will do, or else a tilted one.

    None if a line will do, or if no sheet is found, which is no proof that none exists.
    """
    if is_separable(dataset):
        return None
    centre = standard_scaling(dataset).centre
    heights = {kind: [height(kind, centre, point) for point in dataset.points] for kind in _KINDS}
    for kind in _KINDS:
        for sign in (ONE, -ONE):
            if found := _verified(dataset, kind, centre, heights[kind], (ZERO, ZERO, sign)):
                return found
    tilts = [(*_widest_tilt(dataset, kind, centre), kind) for kind in _KINDS]
    for width, slopes, kind in sorted(tilts, reverse=True):
        if width > 0 and (found := _shortest(dataset, kind, centre, heights[kind], slopes)):
            return found
    return None


def height(kind: Kind, centre: Point, point: Point) -> Decimal:
    """The third input of any point."""
    if kind == "product":
        return canonical(EXACT.multiply(*point))
    across, up = EXACT.subtract(point[0], centre[0]), EXACT.subtract(point[1], centre[1])
    return canonical(EXACT.fma(across, across, EXACT.multiply(up, up)))


def _widest_tilt(dataset: Dataset, kind: Kind, centre: Point) -> tuple[float, Slopes]:
    """A guess in floats: the width of the gap, which is not above 0 if there is none, and the sheet's slopes."""
    from scipy.optimize import nnls

    x, y = (np.array([float(EXACT.subtract(point[i], centre[i])) for point in dataset.points]) for i in (0, 1))
    inputs = np.array([x, y, x * y if kind == "product" else x * x + y * y])
    sizes = np.abs(inputs).max(axis=1)
    sizes[sizes == 0] = 1
    signed = np.vstack([inputs / sizes[:, None], np.full(len(x), _BIAS_INPUT)]) * dataset.labels
    # The shortest weights that separate point toward the nearest mix of the signed points.
    shares = nnls(np.vstack([signed, np.ones(len(x))]), [0, 0, 0, 0, 1], maxiter=10_000)[0]
    weights = signed @ shares
    width = float((weights @ signed).min() / (np.linalg.norm(weights[:3]) or 1))
    a, b, c = (ROUGH.divide(Decimal(weights[i]), Decimal(sizes[i])) for i in range(3))
    if c:
        a, b, c = (ROUGH.divide(slope, c.copy_abs()) for slope in (a, b, c))
    if kind == "product":
        # The guess was made for the product of the centred coordinates.
        a, b = EXACT.subtract(a, EXACT.multiply(c, centre[1])), EXACT.subtract(b, EXACT.multiply(c, centre[0]))
    return width, (a, b, c)


def _shortest(dataset: Dataset, kind: Kind, centre: Point, heights: list[Decimal], slopes: Slopes) -> Lift | None:
    """With the fewest digits that keep half of the gap."""
    low, high = _gap(dataset, heights, slopes)
    enough = EXACT.multiply(EXACT.subtract(high, low), _HALF)
    for digits in range(1, _MOST_DIGITS):
        place = EXACT.scaleb(ONE, max(slope.adjusted() for slope in slopes if slope) - digits + 1)
        a, b = (canonical(EXACT.quantize(slope, place)) for slope in slopes[:2])
        low, high = _gap(dataset, heights, (a, b, slopes[2]))
        if EXACT.subtract(high, low) >= enough:
            return _verified(dataset, kind, centre, heights, (a, b, slopes[2]))
    return _verified(dataset, kind, centre, heights, slopes)


def _verified(dataset: Dataset, kind: Kind, centre: Point, heights: list[Decimal], slopes: Slopes) -> Lift | None:
    low, high = _gap(dataset, heights, slopes)
    if low >= high:
        return None
    a, b, c = map(canonical, slopes)
    level = _short_between(low, high)
    if not (a or b or level):
        # That sheet would be the floor itself, where it could not be seen, so it is raised.
        level = _short_between(ZERO, high) if c > 0 else _short_between(low, ZERO)
    return Lift(kind, centre, heights, (a, b, c, canonical(EXACT.minus(level))))


def _gap(dataset: Dataset, heights: Sequence[Decimal], slopes: Slopes) -> tuple[Decimal, Decimal]:
    """Exactly, and without a bias: the highest sum of a −1 point, and the lowest of a +1 point."""
    a, b, c = slopes
    sums: dict[int, list[Decimal]] = {-1: [], 1: []}
    with localcontext(EXACT):
        for (x, y), z, label in zip(dataset.points, heights, dataset.labels, strict=True):
            sums[label].append(a * x + b * y + c * z)
    return max(sums[-1]), min(sums[1])


def _short_between(low: Decimal, high: Decimal) -> Decimal:
    """A short number in the middle half of the gap."""
    with localcontext(EXACT):
        middle = (low + high) * _HALF
        short, digits = ZERO, 0
        while abs(short - middle) * 4 > high - low:
            digits += 1
            short = significant(middle, digits)
    return short
