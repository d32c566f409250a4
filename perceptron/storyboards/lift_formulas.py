"""The formulas of the `lift` scene, and how the dials' values come down into them."""

from decimal import Decimal
from fractions import Fraction

from perceptron.data.numbers import EXACT, ONE, ROUGH, canonical
from perceptron.drawing.markup import as_maths, inked
from perceptron.drawing.shapes import XY, ramp
from perceptron.drawing.text import CENTRE, width
from perceptron.learning.lifting import FourWeights, Lift
from perceptron.stage.parts.learner import FourDials
from perceptron.stage.parts.raised import Formula
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, change, hide, in_turn, show, together
from perceptron.story.figures import short
from perceptron.story.formula import quoted
from perceptron.story.symbols import as_symbol
from perceptron.storyboards.lift_views import Views


def third_letter(stage: Stage) -> str:
    facts, symbols = stage.facts, stage.words.symbols
    taken = {*stage.words.weights, symbols.x, symbols.y, *map(as_symbol, stage.trace.dataset.features)}
    letters = ["x₃"] * ((symbols.x, symbols.y) == ("x₁", "x₂")) + ["z"] * (not facts.trace.scaling) + [*"hgsrfd"]
    return next(letter for letter in letters if letter not in taken)


def third(stage: Stage) -> str:
    return inked(as_maths(third_letter(stage)), stage.theme.flip)


def _inputs(stage: Stage) -> list[str]:
    symbols = stage.words.symbols
    return [inked(as_maths(name), stage.theme.of_input(index)) for index, name in enumerate((symbols.x, symbols.y))]


def _digits(stage: Stage, value: Decimal) -> str:
    return quoted(stage.words.number(canonical(value.copy_abs())))


def _plus(stage: Stage, name: str, number: Decimal) -> str:
    return f"({name} {'-' if number < 0 else '+'} {_digits(stage, number)})" if number else name


def third_input(stage: Stage, found: Lift) -> str:
    if found.kind == "product":
        return " dot ".join(_inputs(stage))
    offsets = (_plus(stage, name, at.copy_negate()) for name, at in zip(_inputs(stage), found.centre, strict=True))
    return " + ".join(f"attach({offset}, tr: 2)" for offset in offsets)


def _partial_sums(stage: Stage, weights: FourWeights, new_input: str) -> list[str]:
    """The sum up to each of its terms. Every digit is written, since a rounded sheet might not part the points."""
    sums = [""]
    for weight, name in zip(weights, (*_inputs(stage), new_input, ""), strict=True):
        sign = " - " if weight < 0 else " + " * bool(sums[-1])
        term = name if name and weight.copy_abs() == ONE else f"{_digits(stage, weight)} {name}"
        sums.append(sums[-1] + (sign + term) * bool(weight))
    return sums


def equation(stage: Stage, weights: FourWeights, new_input: str) -> str:
    return f"{_partial_sums(stage, weights, new_input)[-1]} = 0"


def is_two_lines(found: Lift) -> bool:
    a, b, c, bias = found.weights
    return found.kind == "product" and EXACT.multiply(a, b) == EXACT.multiply(c, bias)


def factor_scale(weights: FourWeights) -> Decimal:
    """What stands before the brackets. It divides all four weights, so its digits end."""
    a, b, c, _ = map(Fraction, weights)
    return EXACT.divide(weights[2], (a / c).denominator * (b / c).denominator)


def factored(stage: Stage, weights: FourWeights) -> str:
    """The sum of two crossing lines, as a product with whole numbers in its brackets."""
    a, b, c, _ = map(Fraction, weights)
    factors, scale = [], factor_scale(weights)
    for name, offset in zip(_inputs(stage), (b / c, a / c), strict=True):
        scaled = name if offset.denominator == 1 else f"{_digits(stage, Decimal(offset.denominator))} {name}"
        factors.append(_plus(stage, scaled, Decimal(offset.numerator)))
    number = f"{_digits(stage, scale)} dot " * (scale.copy_abs() != ONE)
    return f"{'-' * (scale < 0)}{number}{' dot '.join(factors)} = 0"


def dial_values(stage: Stage, weights: FourWeights) -> tuple[str, ...]:
    return tuple(stage.words.about(canonical(short(weight, 4)), weight) for weight in weights)


def rolling_values(stage: Stage, weights: FourWeights, *ends: FourWeights) -> tuple[str, ...]:
    """Between two states the weights run like meters, with a fixed number of places."""
    texts = []
    for weight, *limits in zip(weights, *ends, strict=True):
        unit = ROUGH.scaleb(ONE, max(map(Decimal.copy_abs, limits)).adjusted() - 2)
        shown = ROUGH.add(ROUGH.quantize(weight, unit), 0)
        texts.append(stage.words.number(shown))
    still = dial_values(stage, weights)
    return tuple(still[row] if ends[0][row] == ends[1][row] else text for row, text in enumerate(texts))


def written(views: Views, maths: str, row: int, shorter: str = "") -> Verb:
    """In place of whatever this row's box holds."""
    box = views.rows[row]
    leaving = [hide(Formula, tag=str(other), seconds=0.2) for other, its in enumerate(views.rows) if its == box]
    part = Formula(maths=maths, shorter=shorter, box=box, align=CENTRE, tag=str(row))
    return in_turn(together(*leaving), show(part, seconds=0.4))


def from_dials(stage: Stage, views: Views, weights: FourWeights, new_input: str, row: int) -> Verb:
    """The values leave the dials, and become the equation. They travel where its row is under the neuron."""
    sums, whole, box = _partial_sums(stage, weights, new_input), equation(stage, weights, new_input), views.rows[row]
    full = width(whole, 1, "formula")
    size = min(Formula(maths=whole, box=box).size, box.width / full)
    goals: list[XY | None] = [None] * 4
    for index, weight in enumerate(weights):
        if weight and box.top >= views.dials.bottom:
            before = width(sums[index], size, "formula") if sums[index] else -0.7 * size
            goals[index] = box.centre[0] - full * size / 2 + before + 1.2 * size, box.centre[1]
    flight = change(FourDials, 0, goals=tuple(goals)), change(FourDials, 1.5, easing=ramp, sent=1)
    return in_turn(*flight, change(FourDials, 0, valued=0, sent=0), written(views, whole, row))
