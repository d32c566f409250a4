"""Standardising features with short decimals, so that weights convert back exactly."""

from collections.abc import Sequence
from decimal import Decimal, localcontext

from perceptron.data.dataset import Dataset
from perceptron.data.numbers import EXACT, ONE, ROUGH, ZERO, canonical, significant
from perceptron.trace.model import Scaling


def standard_scaling(dataset: Dataset, *, centred: bool = True) -> Scaling:
    """A neuron with no bias must not be `centred`, which would bring one back."""
    across, up = (_standardise([point[axis] for point in dataset.points]) for axis in (0, 1))
    centre = (across[0], up[0]) if centred else (ZERO, ZERO)
    return Scaling(centre=centre, factor=(across[1], up[1]))


def _standardise(values: Sequence[Decimal]) -> tuple[Decimal, Decimal]:
    """The mean, rounded at the deviation's second digit, and 1/deviation to two digits."""
    count = len(values)
    with localcontext(EXACT):
        total = sum(values, ZERO)
        spread = count * sum((value * value for value in values), ZERO) - total * total
        if not spread:
            return values[0], ONE
        deviation = ROUGH.divide(ROUGH.sqrt(spread), count)
        # Measured from a value, so that the mean keeps its last digits however far the data is from 0.
        mean = values[0] + ROUGH.divide(total - count * values[0], count)
        centre = mean.quantize(ONE.scaleb(deviation.adjusted() - 1))
    return canonical(centre), canonical(significant(ROUGH.divide(ONE, deviation), 2))
